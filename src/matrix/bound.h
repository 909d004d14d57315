/* How far a correct product may be from the exact one. The bound holds for every order of
 * summation, fused or not, and follows from k and the data. docs/matrices.md derives it. */
#pragma once

#include "matrix/reference.h"

/* What the hardware is assumed to do, from strictest to loosest. */
typedef enum {
    MODEL_ASKED,    /* IEEE arithmetic in the type asked for */
    MODEL_FLUSHING, /* the same, flushing subnormal numbers to zero */
    MODEL_F32,      /* the rest keep fewer bits than were asked for */
    MODEL_TF32,
    MODEL_F16,
    MODEL_BF16,
    MODEL_COUNT,
} ArithmeticModel;

/* The format that a narrower model is named after. */
FloatFormat model_format(ArithmeticModel model);

typedef struct Bound Bound;

/* Surveys the rows of A and the columns of B. It may then be used from any thread. With
 * `inputs_split` it allows for a kernel that cuts each input into two f16 halves. */
Bound *bound_new(const Product *product, gboolean inputs_split);
void bound_free(Bound *bound);

/* The largest error that the model allows in one entry. 0 where the data are such small multiples
 * of a power of two that every order is exact. */
long double bound_allowance(const Bound *bound, ArithmeticModel model, gsize row, gsize column,
                            long double scale);

/* Whether the model explains `value`, which may be infinite or NaN. */
gboolean bound_explains(const Bound *bound, ArithmeticModel model, gsize row, gsize column,
                        const ReferenceEntry *exact, double value);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Bound, bound_free)
