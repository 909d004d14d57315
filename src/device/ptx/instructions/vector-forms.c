/* The commonest instructions once more, for all 32 lanes at a time. The other files say what an
 * instruction means; these only do it some twenty times faster, and a test holds them to that. */
#include "device/ptx/instructions/instructions.h"

#include "device/ptx/instructions/real.h"
#include "device/ptx/instructions/vector-macros.h"

#include <math.h>
#include <string.h>

/* Doubles divide 32-bit numbers exactly enough, and unlike whole numbers they do it as vectors. */
PTX_INLINE u32 quotient(f64 a, f64 b)
{
    return (u32)(s64)(a / b);
}

// clang-format off
UNARY(copy_32, u32, u32, a)
UNARY(copy_64, u64, u64, a)
UNARY(shared_to_generic, u64, u64, PTX_SHARED_WINDOW | (u32)a)
UNARY(local_to_generic, u64, u64, PTX_LOCAL_WINDOW | (u32)a)
UNARY(generic_to_shared, u64, u64, a - PTX_SHARED_WINDOW)
UNARY(narrow_64, u32, u64, a)
UNARY(widen_u32, u64, u32, a)
UNARY(widen_s32, s64, s32, a)
UNARY(low_16_bits, u32, u32, a & 0xffff)
UNARY(s32_to_f32, f32, s32, a)
UNARY(u32_to_f32, f32, u32, a)
UNARY(s32_to_f64, f64, s32, a)
UNARY(f32_to_f64, f64, f32, a)
UNARY(f64_to_f32, f32, f64, a)
UNARY(f16_to_f32, f32, u32, card_nan(ptx_f16(a)))
UNARY(f32_to_s32, s32, f32, a != a ? 0 : CLAMP((f64)a, G_MININT32, G_MAXINT32))
UNARY(round_f32_to_s32, s32, f32, a != a ? 0 : CLAMP((f64)rintf(a), G_MININT32, G_MAXINT32))

BINARY(add_32, u32, u32, u32, a + b)
BINARY(subtract_32, u32, u32, u32, a - b)
BINARY(multiply_32, u32, u32, u32, a * b)
COMPUTE(multiply_add_32, 3, u32, u32, u32, u32, a * b + c)
UNARY(negate_32, u32, u32, -a)
BINARY(and_32, u32, u32, u32, a & b)
BINARY(or_32, u32, u32, u32, a | b)
BINARY(xor_32, u32, u32, u32, a ^ b)
UNARY(not_32, u32, u32, ~a)
BINARY(shift_left_32, u32, u32, u32, a << (b % 32) & -(u32)(b < 32))
BINARY(shift_right_u32, u32, u32, u32, a >> (b % 32) & -(u32)(b < 32))
BINARY(shift_right_s32, s32, s32, u32, a >> MIN(b, 31))

BINARY(add_64, u64, u64, u64, a + b)
BINARY(subtract_64, u64, u64, u64, a - b)
BINARY(multiply_64, u64, u64, u64, a * b)
COMPUTE(multiply_add_64, 3, u64, u64, u64, u64, a * b + c)
UNARY(negate_64, u64, u64, -a)
BINARY(and_64, u64, u64, u64, a & b)
BINARY(or_64, u64, u64, u64, a | b)
BINARY(xor_64, u64, u64, u64, a ^ b)
UNARY(not_64, u64, u64, ~a)
BINARY(shift_left_64, u64, u64, u32, a << (b % 64) & -(u64)(b < 64))
BINARY(shift_right_u64, u64, u64, u32, a >> (b % 64) & -(u64)(b < 64))
BINARY(shift_right_s64, s64, s64, u32, a >> MIN(b, 63))

BINARY(multiply_wide_u32, u64, u32, u32, (u64)a * b)
COMPUTE(multiply_add_wide_u32, 3, u64, u32, u32, u64, (u64)((u64)a * b) + c)
BINARY(multiply_high_u32, u32, u32, u32, (u64)a * b >> 32)
BINARY(minimum_u32, u32, u32, u32, MIN(a, b))
BINARY(maximum_u32, u32, u32, u32, MAX(a, b))
BINARY(divide_u32, u32, u32, u32, b ? quotient(a, b) : G_MAXUINT32)
BINARY(remainder_u32, u32, u32, u32, b ? (u32)a - quotient(a, b) * (u32)b : G_MAXUINT32)
BINARY(multiply_wide_s32, s64, s32, s32, (s64)a * b)
COMPUTE(multiply_add_wide_s32, 3, u64, s32, s32, u64, (u64)((s64)a * b) + c)
BINARY(multiply_high_s32, s32, s32, s32, (s64)a * b >> 32)
BINARY(minimum_s32, s32, s32, s32, MIN(a, b))
BINARY(maximum_s32, s32, s32, s32, MAX(a, b))
BINARY(divide_s32, u32, s32, s32, b ? quotient(a, b) : G_MAXUINT32)
BINARY(remainder_s32, u32, s32, s32, b ? (u32)a - quotient(a, b) * (u32)b : G_MAXUINT32)
UNARY(count_ones, u32, u32, __builtin_popcount(a))
COMPUTE(funnel_left, 3, u32, u32, u32, u32, ((u64)b << 32 | a) << c % 32 >> 32)
COMPUTE(funnel_right, 3, u32, u32, u32, u32, ((u64)b << 32 | a) >> c % 32)

BINARY(add_f32, f32, f32, f32, card_nan(a + b))
BINARY(subtract_f32, f32, f32, f32, card_nan(a - b))
BINARY(multiply_f32, f32, f32, f32, card_nan(a * b))
BINARY(divide_f32, f32, f32, f32, card_nan(a / b))
COMPUTE(multiply_add_f32, 3, f32, f32, f32, f32, card_nan(fmaf(a, b, c)))
UNARY(reciprocal_f32, f32, f32, card_nan(1 / a))
UNARY(root_f32, f32, f32, card_nan(sqrtf(a)))
UNARY(negate_f32, f32, f32, card_nan(-a))
UNARY(absolute_f32, f32, f32, card_nan(fabsf(a)))
UNARY(flip_sign_f32, u32, u32, a ^ 1U << 31)
UNARY(clear_sign_f32, u32, u32, a & ~(1U << 31))

BINARY(add_f64, f64, f64, f64, ptx_prefer_nan(b, a + b))
BINARY(subtract_f64, f64, f64, f64, ptx_prefer_nan(b, a - b))
BINARY(subtract_swapped_f64, f64, f64, f64, ptx_prefer_nan(a, a - b))
BINARY(multiply_f64, f64, f64, f64, ptx_prefer_nan(b, a * b))
BINARY(divide_f64, f64, f64, f64, ptx_prefer_nan(a, a / b))
COMPUTE(multiply_add_f64, 3, f64, f64, f64, f64, ptx_prefer_nan(b, ptx_prefer_nan(c, fma(a, b, c))))
UNARY(reciprocal_f64, f64, f64, 1 / a)
UNARY(root_f64, f64, f64, sqrt(a))
UNARY(negate_f64, f64, f64, ptx_prefer_nan(a, -a))
UNARY(absolute_f64, f64, f64, ptx_prefer_nan(a, fabs(a)))

BINARY(minimum_f32, f32, f32, f32, card_nan(b != b || a < b || (a == b && signbit(a)) ? a : b))
BINARY(maximum_f32, f32, f32, f32, card_nan(b != b || a > b || (a == b && signbit(b)) ? a : b))

SELECT(select_32, u32)
SELECT(select_64, u64)
LOGIC(mov_predicate, 1, a)
LOGIC(not_predicate, 1, ~a)
LOGIC(and_predicate, 2, a & b)
LOGIC(or_predicate, 2, a | b)
LOGIC(xor_predicate, 2, a ^ b)

#define EQUAL(a, b) ((a) == (b))
#define UNEQUAL(a, b) ((a) != (b))
#define LESS(a, b) ((a) < (b))
#define AT_MOST(a, b) ((a) <= (b))
#define GREATER(a, b) ((a) > (b))
#define AT_LEAST(a, b) ((a) >= (b))
#define NOT_LESS(a, b) (!LESS(a, b))
#define NOT_AT_MOST(a, b) (!AT_MOST(a, b))
#define NOT_GREATER(a, b) (!GREATER(a, b))
#define NOT_AT_LEAST(a, b) (!AT_LEAST(a, b))

#define EQUALITIES(name, Type, Narrow) \
    COMPARE(eq_##name, Type, Narrow, EQUAL) \
    COMPARE(ne_##name, Type, Narrow, UNEQUAL)
#define ORDERINGS(Type) \
    COMPARE(lt_##Type, Type, Type, LESS) \
    COMPARE(le_##Type, Type, Type, AT_MOST) \
    COMPARE(gt_##Type, Type, Type, GREATER) \
    COMPARE(ge_##Type, Type, Type, AT_LEAST)
#define UNORDERED(Type) \
    COMPARE(ltu_##Type, Type, Type, NOT_AT_LEAST) \
    COMPARE(leu_##Type, Type, Type, NOT_GREATER) \
    COMPARE(gtu_##Type, Type, Type, NOT_AT_MOST) \
    COMPARE(geu_##Type, Type, Type, NOT_LESS)

EQUALITIES(16, u32, guint16)
EQUALITIES(32, u32, u32)
EQUALITIES(64, u64, u64)
EQUALITIES(f32, f32, f32)
EQUALITIES(f64, f64, f64)
ORDERINGS(u32)
ORDERINGS(s32)
ORDERINGS(f32)
ORDERINGS(u64)
ORDERINGS(s64)
ORDERINGS(f64)
UNORDERED(f32)
UNORDERED(f64)
// clang-format on

#define ORDERING_ROW(order, Type, unordered, widths)                                               \
    {                                                                                              \
        "setp." #order #unordered "." #Type, widths, order##unordered##_##Type                     \
    }
#define ORDERING_ROWS(Type, unordered, widths)                                                     \
    ORDERING_ROW(lt, Type, unordered, widths), ORDERING_ROW(le, Type, unordered, widths),          \
        ORDERING_ROW(gt, Type, unordered, widths), ORDERING_ROW(ge, Type, unordered, widths)

static const VectorForm forms[] = {
    {"mov.b32 mov.u32 mov.s32 mov.f32 mov.b16 mov.u16 mov.s16", "44", copy_32},
    {"mov.b64 mov.u64 mov.s64 mov.f64 cvta.global.u64 cvta.to.global.u64 cvta.const.u64", "88",
     copy_64},
    {"cvta.shared.u64", "88", shared_to_generic},
    {"cvta.local.u64", "88", local_to_generic},
    {"cvta.to.shared.u64", "88", generic_to_shared},
    {"cvt.u32.u64 cvt.s32.s64", "48", narrow_64},
    {"cvt.u64.u32", "84", widen_u32},
    {"cvt.s64.s32", "84", widen_s32},
    {"cvt.u32.u16 cvt.u16.u32", "44", low_16_bits},
    {"cvt.rn.f32.s32", "44", s32_to_f32},
    {"cvt.rn.f32.u32", "44", u32_to_f32},
    {"cvt.rn.f64.s32", "84", s32_to_f64},
    {"cvt.f64.f32", "84", f32_to_f64},
    {"cvt.rn.f32.f64", "48", f64_to_f32},
    {"cvt.f32.f16", "44", f16_to_f32},
    {"cvt.rzi.s32.f32", "44", f32_to_s32},
    {"cvt.rni.s32.f32", "44", round_f32_to_s32},
    {"add.s16 add.u16 add.s32 add.u32", "444", add_32},
    {"sub.s16 sub.u16 sub.s32 sub.u32", "444", subtract_32},
    {"mul.lo.s16 mul.lo.u16 mul.lo.s32 mul.lo.u32", "444", multiply_32},
    {"mad.lo.s16 mad.lo.u16 mad.lo.s32 mad.lo.u32", "4444", multiply_add_32},
    {"neg.s16 neg.s32", "44", negate_32},
    {"and.b16 and.b32", "444", and_32},
    {"or.b16 or.b32", "444", or_32},
    {"xor.b16 xor.b32", "444", xor_32},
    {"not.b16 not.b32", "44", not_32},
    {"shl.b16 shl.b32", "444", shift_left_32},
    {"shr.u32 shr.b32", "444", shift_right_u32},
    {"shr.s32", "444", shift_right_s32},
    {"add.s64 add.u64", "888", add_64},
    {"sub.s64 sub.u64", "888", subtract_64},
    {"mul.lo.s64 mul.lo.u64", "888", multiply_64},
    {"mad.lo.s64 mad.lo.u64", "8888", multiply_add_64},
    {"neg.s64", "88", negate_64},
    {"and.b64", "888", and_64},
    {"or.b64", "888", or_64},
    {"xor.b64", "888", xor_64},
    {"not.b64", "88", not_64},
    {"shl.b64", "884", shift_left_64},
    {"shr.u64 shr.b64", "884", shift_right_u64},
    {"shr.s64", "884", shift_right_s64},
    {"mul.wide.u32", "844", multiply_wide_u32},
    {"mad.wide.u32", "8448", multiply_add_wide_u32},
    {"mul.hi.u32", "444", multiply_high_u32},
    {"min.u32", "444", minimum_u32},
    {"max.u32", "444", maximum_u32},
    {"div.u32", "444", divide_u32},
    {"rem.u32", "444", remainder_u32},
    {"mul.wide.s32", "844", multiply_wide_s32},
    {"mad.wide.s32", "8448", multiply_add_wide_s32},
    {"mul.hi.s32", "444", multiply_high_s32},
    {"min.s32", "444", minimum_s32},
    {"max.s32", "444", maximum_s32},
    {"div.s32", "444", divide_s32},
    {"rem.s32", "444", remainder_s32},
    {"popc.b32", "44", count_ones},
    {"shf.l.wrap.b32", "4444", funnel_left},
    {"shf.r.wrap.b32", "4444", funnel_right},
    {"add.f32 add.rn.f32", "444", add_f32},
    {"sub.f32 sub.rn.f32", "444", subtract_f32},
    {"mul.f32 mul.rn.f32", "444", multiply_f32},
    {"div.rn.f32", "444", divide_f32},
    {"fma.rn.f32", "4444", multiply_add_f32},
    {"rcp.rn.f32", "44", reciprocal_f32},
    {"sqrt.rn.f32", "44", root_f32},
    {"neg.f32", "44", negate_f32},
    {"abs.f32", "44", absolute_f32},
    {"add.f64 add.rn.f64", "888", add_f64},
    {"sub.f64 sub.rn.f64", "888", subtract_f64},
    {"mul.f64 mul.rn.f64", "888", multiply_f64},
    {"div.rn.f64", "888", divide_f64},
    {"fma.rn.f64", "8888", multiply_add_f64},
    {"rcp.rn.f64", "88", reciprocal_f64},
    {"sqrt.rn.f64", "88", root_f64},
    {"neg.f64", "88", negate_f64},
    {"abs.f64", "88", absolute_f64},
    {"min.f32", "444", minimum_f32},
    {"max.f32", "444", maximum_f32},
    {"selp.b32 selp.u32 selp.s32 selp.f32 selp.b16 selp.u16 selp.s16", "4440", select_32},
    {"selp.b64 selp.u64 selp.s64 selp.f64", "8880", select_64},
    {"mov.pred", "00", mov_predicate},
    {"not.pred", "00", not_predicate},
    {"and.pred", "000", and_predicate},
    {"or.pred", "000", or_predicate},
    {"xor.pred", "000", xor_predicate},
    {"setp.eq.s16 setp.eq.u16 setp.eq.b16", "044", eq_16},
    {"setp.ne.s16 setp.ne.u16 setp.ne.b16", "044", ne_16},
    {"setp.eq.s32 setp.eq.u32 setp.eq.b32", "044", eq_32},
    {"setp.ne.s32 setp.ne.u32 setp.ne.b32", "044", ne_32},
    {"setp.eq.s64 setp.eq.u64 setp.eq.b64", "088", eq_64},
    {"setp.ne.s64 setp.ne.u64 setp.ne.b64", "088", ne_64},
    {"setp.eq.f32", "044", eq_f32},
    {"setp.neu.f32", "044", ne_f32},
    {"setp.eq.f64", "088", eq_f64},
    {"setp.neu.f64", "088", ne_f64},
    ORDERING_ROWS(u32, , "044"),
    ORDERING_ROWS(s32, , "044"),
    ORDERING_ROWS(f32, , "044"),
    ORDERING_ROWS(u64, , "088"),
    ORDERING_ROWS(s64, , "088"),
    ORDERING_ROWS(f64, , "088"),
    ORDERING_ROWS(f32, u, "044"),
    ORDERING_ROWS(f64, u, "088"),
    {0},
};

static void add_forms(GHashTable *by_spelling, const VectorForm *table)
{
    for (const VectorForm *form = table; form->spellings; form++) {
        g_autofree char **spellings = g_strsplit(form->spellings, " ", -1);
        for (char **each = spellings; *each; each++)
            g_hash_table_insert(by_spelling, *each, (gpointer)form);
    }
}

static gpointer index_forms(gpointer unused)
{
    GHashTable *by_spelling = g_hash_table_new(g_str_hash, g_str_equal);
    add_forms(by_spelling, forms);
    add_forms(by_spelling, ptx_approximate_vector_forms);
    add_forms(by_spelling, ptx_half_vector_forms);
    return by_spelling;
}

static GHashTable *forms_by_spelling(void)
{
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, index_forms, NULL);
}

void ptx_choose_vector_form(PtxInstruction *instruction, const char *spelling)
{
    const VectorForm *form = g_hash_table_lookup(forms_by_spelling(), spelling);
    if (!form || strlen(form->widths) != instruction->operand_count)
        return;
    for (guint i = 0; i < instruction->operand_count; i++)
        if (instruction->operands[i].lane_bytes != form->widths[i] - '0')
            return;
    instruction->execute = form->execute;
}

gboolean ptx_choose_nan_variant(PtxInstruction *instruction)
{
    static const VectorForm variants[] = {{.spellings = "neg", .execute = flip_sign_f32},
                                          {.spellings = "abs", .execute = clear_sign_f32},
                                          {.spellings = "sub", .execute = subtract_swapped_f64}};
    for (gsize i = 0; i < G_N_ELEMENTS(variants); i++) {
        if (!g_str_equal(instruction->opcode->spelling, variants[i].spellings))
            continue;
        if (instruction->execute != ptx_execute_by_lane)
            instruction->execute = variants[i].execute;
        return TRUE;
    }
    return FALSE;
}

GList *ptx_list_vector_forms(void)
{
    return g_hash_table_get_keys(forms_by_spelling());
}
