/* Rounds the operands to the input type, and packs them as a kernel reads them. */
#include "matrix/product.h"

#include "base/errors.h"
#include "base/parallel.h"

#include <glib/gi18n.h>
#include <math.h>
#include <stdatomic.h>

/* What a thread rounds or packs at a time. */
#define VALUES_PER_SHARE 65536

typedef struct {
    const Table *from;
    FloatFormat type;
    gsize count;
    gpointer to;
    atomic_uint_least64_t rounded, overflowed;
} Conversion;

gboolean product_check_shapes(const Table *a, const Table *b, GError **error)
{
    return a->columns == b->rows ||
           fail(error, LOCKSTEP_ERROR_INPUT,
                _("A is %zu×%zu and B is %zu×%zu. To multiply them, A needs as many columns as B "
                  "has rows."),
                a->rows, a->columns, b->rows, b->columns);
}

static void convert(Conversion *conversion, ParallelBody share)
{
    parallel_for((conversion->count + VALUES_PER_SHARE - 1) / VALUES_PER_SHARE, share, conversion);
}

static gsize share_end(const Conversion *conversion, gsize share)
{
    return MIN((share + 1) * VALUES_PER_SHARE, conversion->count);
}

static void round_share(gsize share, gpointer data)
{
    Conversion *conversion = data;
    guint64 rounded = 0, overflowed = 0;
    for (gsize i = share * VALUES_PER_SHARE; i < share_end(conversion, share); i++) {
        double given = table_at(conversion->from, i), held = float_round(conversion->type, given);
        table_put(conversion->to, i, held);
        rounded += !float_same(given, held);
        overflowed += isinf(held) && !isinf(given);
    }
    conversion->rounded += rounded;
    conversion->overflowed += overflowed;
}

static Table *round_operand(Product *product, Table *given, GError **error)
{
    if (given->format == product->type)
        return table_ref(given);
    Table *held = table_new(given->rows, given->columns, sum_format(product->type), error);
    if (!held)
        return NULL;
    Conversion conversion = {
        .from = given,
        .type = product->type,
        .count = table_count(given),
        .to = held,
    };
    convert(&conversion, round_share);
    product->inputs_rounded += conversion.rounded;
    product->inputs_overflowed += conversion.overflowed;
    return held;
}

gboolean product_init(Product *product, Table *a, Table *b, FloatFormat type, GError **error)
{
    *product = (Product){.type = type, .m = a->rows, .n = b->columns, .k = a->columns};
    return product_check_shapes(a, b, error) && (product->a = round_operand(product, a, error)) &&
           (product->b = round_operand(product, b, error));
}

void product_clear(Product *product)
{
    g_clear_pointer(&product->a, table_unref);
    g_clear_pointer(&product->b, table_unref);
}

static void pack_share(gsize share, gpointer data)
{
    const Conversion *conversion = data;
    guint16 *packed = conversion->to;
    for (gsize i = share * VALUES_PER_SHARE; i < share_end(conversion, share); i++)
        packed[i] = float_bits(conversion->type, table_at(conversion->from, i));
}

void product_pack(const Table *operand, FloatFormat type, gpointer packed)
{
    if (type == operand->format)
        memcpy(packed, operand->values, table_bytes(operand));
    else
        convert(
            &(Conversion){
                .from = operand,
                .type = type,
                .count = table_count(operand),
                .to = packed,
            },
            pack_share);
}
