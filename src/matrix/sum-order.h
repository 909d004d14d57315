/* The ways in which a kernel may add up an entry's terms. */
#pragma once

#include "matrix/product.h"

/* A warp. */
#define SUM_MAX_LANES 32

/* One way to evaluate a dot product. All zeros is the plain loop: first term to last, rounding
 * each product and then each sum. */
typedef struct {
    gboolean fused;    /* a product and its addition round once */
    gboolean flushes;  /* subnormal numbers become zero */
    gboolean tf32;     /* inputs are first rounded to TF32 */
    gboolean reversed; /* last term first */
    guint lanes;       /* if not 0: terms are dealt out to this many sums, then added as a tree */
} SumOrder;

/* Evaluates one entry of the product that way, on the CPU. Unless it is NULL, `partials` receives
 * k values: for each term, the sum that it went into, just afterwards. */
double sum_order_replay(SumOrder order, const Product *product, gsize row, gsize column,
                        double *partials);

gboolean sum_order_same_sequence(SumOrder first, SumOrder second);

/* "first to last, with FMA" */
char *sum_order_describe(SumOrder order);
