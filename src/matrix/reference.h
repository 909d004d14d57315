/* The product to more bits than either side has: doubles for f32 sums, pairs of doubles for f64.
 * It is made a tile at a time and never kept, so it needs little memory. */
#pragma once

#include "base/progress.h"
#include "matrix/product.h"

typedef struct {
    long double value;
    long double scale; /* Σ|aᵢbᵢ|, which every rounding error is proportional to */
} ReferenceEntry;

/* Gets `count` entries of one row, from `first_column` on. Called from several threads at once,
 * but never for one row from two. */
typedef void (*ReferenceVisit)(gpointer data, gsize row, gsize first_column,
                               const ReferenceEntry *entries, gsize count);

gboolean reference_visit(const Product *product, ReferenceVisit visit, gpointer data,
                         Progress *progress, GError **error);

/* The host memory that it takes. */
double reference_bytes(gsize m, gsize n, gsize k);
