/* The numbers that both sides multiply. */
#pragma once

#include "base/table/table.h"

/* The operands of C = A·B, rounded to the input type, so that every side gets the same numbers.
 * A is m×k and B is k×n. Both are held in the format of the sums, which holds them exactly. */
typedef struct {
    Table *a, *b;
    FloatFormat type;
    gsize m, n, k;
    guint64 inputs_rounded, inputs_overflowed; /* how many the type changed, or made infinite */
} Product;

/* f16 and bf16 are input types: their sums and results are f32. */
static inline FloatFormat sum_format(FloatFormat type)
{
    return type == FLOAT_F64 ? FLOAT_F64 : FLOAT_F32;
}

static inline double product_terms(const Product *product)
{
    return (double)product->m * (double)product->n * (double)product->k;
}

gboolean product_check_shapes(const Table *a, const Table *b, GError **error);

/* Shares a table that needs no rounding. */
gboolean product_init(Product *product, Table *a, Table *b, FloatFormat type, GError **error);
void product_clear(Product *product);

/* Writes an operand as a kernel reads it: float_traits(type)->size bytes to a value. */
void product_pack(const Table *operand, FloatFormat type, gpointer packed);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Product, product_clear)
