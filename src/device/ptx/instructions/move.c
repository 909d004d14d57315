/* Moving values between registers, and converting them between types and between address spaces. */
#include "device/ptx/instructions/instructions.h"

#include "device/ptx/instructions/real.h"
#include "device/ptx/machine/access.h"

#include <math.h>

#define MOST_PARTS 4

MEANING(copy)
{
    return a;
}

/* "mov.b64 {low, high}, whole", or the other way round. */
PTX_VECTORIZED static void repack(PtxWarp *warp, const PtxInstruction *instruction, PtxLanes lanes)
{
    guint results = instruction->result_count, sources = instruction->operand_count - results;
    guint bits = ptx_types[instruction->form.type].bits / MAX(results, sources);
    guint64 parts[MOST_PARTS][PTX_WARP_SIZE], kept = G_MAXUINT64 >> (64 - bits);
    for (guint i = 0; i < sources; i++)
        ptx_read_raw(warp->registers, &instruction->operands[results + i], parts[i]);
    for (guint i = 1; i < sources && results == 1; i++)
        FOR_EACH_LANE (lane)
            parts[0][lane] = (parts[0][lane] & (G_MAXUINT64 >> (64 - bits * i))) |
                             (parts[i][lane] & kept) << bits * i;
    for (guint i = results; i-- > 0 && sources == 1;)
        FOR_EACH_LANE (lane)
            parts[i][lane] = parts[0][lane] >> bits * i & kept;
    for (guint i = 0; i < results; i++)
        ptx_write_raw(warp->registers, &instruction->operands[i], parts[i], lanes);
}

static gboolean prepare_move(PtxInstruction *instruction)
{
    guint results = instruction->result_count, sources = instruction->operand_count - results;
    if (results == 1 && sources == 1)
        return instruction->form.type != PTX_B128;
    instruction->execute = repack;
    if (instruction->form.type == PTX_B128)
        return results == 2 && sources == 2;
    return MIN(results, sources) == 1 && MAX(results, sources) <= MOST_PARTS &&
           instruction->form.type != PTX_PRED;
}

static guint64 saturate(PtxType type, guint64 value, gboolean is_negative)
{
    gboolean is_signed = ptx_type_is(type, PTX_SIGNED);
    guint64 greatest = G_MAXUINT64 >> (64 - ptx_types[type].bits + is_signed);
    if (!is_negative)
        return MIN(value, greatest);
    return is_signed ? MAX(value, ~greatest) : 0;
}

/* What does not fit is clamped. A NaN gives 0, or the top bit where either side has 64 bits. */
static guint64 real_to_integer(PtxType to, PtxType from, double value)
{
    guint bits = ptx_types[to].bits;
    if (isnan(value))
        return bits == 64 || from == PTX_F64 ? (guint64)1 << (bits - 1) : 0;
    value = nearbyint(value);
    if (value < 0)
        return saturate(to, value < -0x1p63 ? (guint64)G_MININT64 : (guint64)(gint64)value, TRUE);
    return saturate(to, value >= 0x1p64 ? G_MAXUINT64 : (guint64)value, FALSE);
}

static double integer_to_real(PtxType to, PtxType from, guint64 value)
{
    /* Through a double, a long one would be rounded twice. */
    if (to == PTX_F32)
        return ptx_type_is(from, PTX_SIGNED) ? (float)(gint64)value : (float)value;
    return ptx_type_is(from, PTX_SIGNED) ? (double)(gint64)value : (double)value;
}

/* Most conversions give the card's own NaN. These keep the sign and what fits of the rest. */
static gboolean passes_nan_on(const PtxForm *form, PtxType from)
{
    if (from == PTX_F64)
        return form->type != PTX_F64 && !(form->modifiers & PTX_MOD_SAT);
    return (from == PTX_BF16 && form->type == PTX_F32) || form->rounding == PTX_TIES_AWAY;
}

static guint64 pass_nan_on(PtxType to, PtxType from, guint64 bits)
{
    if (from == PTX_BF16)
        return bits << 16;
    if (to == PTX_TF32)
        return bits >> 13 << 13;
    guint32 single = ptx_f32_bits((float)ptx_f64(bits));
    return to == PTX_F32    ? single
           : to == PTX_BF16 ? single >> 16
                            : (single >> 16 & 0x8000) | (single >> 13 & 0x7fff);
}

static guint64 convert_one(const PtxForm *form, PtxType from, guint64 value)
{
    PtxType to = form->type;
    /* .ftz applies only to the side that is f32. */
    PtxForm flushing = *form;
    flushing.modifiers &= to == PTX_F32 ? ~0U : ~(guint)PTX_MOD_FTZ;
    if (!ptx_type_is(from, PTX_FLOATS)) {
        if (ptx_type_is(to, PTX_FLOATS))
            return ptx_real_result(&flushing, integer_to_real(to, from, value));
        gboolean is_negative = ptx_type_is(from, PTX_SIGNED) && (gint64)value < 0;
        return form->modifiers & PTX_MOD_SAT ? saturate(to, value, is_negative) : value;
    }
    double real =
        from == PTX_F32 ? ptx_real_source(form, from, value) : ptx_real_from_bits(from, value);
    if (!ptx_type_is(to, PTX_FLOATS))
        return real_to_integer(to, from, real);
    if (isnan(real) && passes_nan_on(form, from))
        return pass_nan_on(to, from, value);
    /* It is flushed by a multiplication, which gives the card's own NaN. */
    if (isnan(real) && from == PTX_F32 && (form->modifiers & PTX_MOD_FTZ))
        real = ptx_f32(G_MAXINT32);
    return ptx_real_result(&flushing,
                           form->modifiers & PTX_MOD_TO_INTEGER ? nearbyint(real) : real);
}

MEANING(convert)
{
    return convert_one(form, form->types[1], a);
}

/* From a pair, or from two floats of which the first becomes the upper half. */
MEANING(convert_to_pair)
{
    PtxType from = ptx_types[form->types[1]].half;
    guint bits = ptx_types[form->type].bits;
    guint64 high = from ? convert_one(form, from, a >> ptx_types[from].bits)
                        : convert_one(form, form->types[1], a);
    guint64 low = from ? convert_one(form, from, a) : convert_one(form, form->types[1], b);
    return high << bits | low;
}

static gboolean prepare_conversion(PtxInstruction *instruction)
{
    /* The meaning deals with both halves itself. */
    instruction->form.types[0] = instruction->form.type;
    return ptx_type_is(instruction->form.types[1], PTX_INTEGERS | PTX_FLOATS);
}

/* Two clamped values go into the lowest places, and the third source fills the rest. */
MEANING(convert_and_pack)
{
    guint bits = ptx_types[form->type].bits;
    guint64 kept = ((guint64)1 << bits) - 1;
    return (saturate(form->type, b, (gint64)b < 0) & kept) |
           (saturate(form->type, a, (gint64)a < 0) & kept) << bits | c << 2 * bits;
}

MEANING(to_generic_address)
{
    guint64 window = ptx_window_of(form->spaces[0]);
    return window ? window | (guint32)a : a;
}

MEANING(from_generic_address)
{
    return a - ptx_window_of(form->spaces[0]);
}

MEANING(is_in_space)
{
    return a >> PTX_WINDOW_SHIFT << PTX_WINDOW_SHIFT == ptx_window_of(form->spaces[0]);
}

#define PAIRS PTX_RANGE(PTX_E4M3X2, PTX_BF16X2)
#define ADDRESSES (PTX_ONLY(PTX_U32) | PTX_ONLY(PTX_U64))
#define CONVERTS                                                                                   \
    .heeds = PTX_MOD_ROUNDING | PTX_MOD_TO_INTEGER | PTX_MOD_FTZ | PTX_MOD_SAT |                   \
             PTX_MOD_SATFINITE | PTX_MOD_RELU,                                                     \
    .prepare = prepare_conversion

const PtxOpcode ptx_move_opcodes[] = {
    {"mov", PTX_VALUES | PTX_ONLY(PTX_PRED) | PTX_ONLY(PTX_B128), "T*=T*", copy, .role = PTX_MOVES,
     .prepare = prepare_move},
    {"cvt", PAIRS, "T=S?S", convert_to_pair, CONVERTS},
    {"cvt", PTX_INTEGERS, "T=S", convert, .heeds = PTX_MOD_SAT, .role = PTX_MOVES_BITS,
     .prepare = prepare_conversion},
    {"cvt", PTX_INTEGERS | PTX_FLOATS, "T=S", convert, CONVERTS},
    {"cvt.pack.sat", PTX_RANGE(PTX_U4, PTX_U16) | PTX_RANGE(PTX_S4, PTX_S16), "u=ss?u",
     convert_and_pack},
    {"cvta", ADDRESSES, "T=T", to_generic_address, .heeds = PTX_MOD_SPACE},
    {"cvta.to", ADDRESSES, "T=T", from_generic_address, .heeds = PTX_MOD_SPACE},
    {"isspacep", PTX_UNTYPED, "p=q", is_in_space, .heeds = PTX_MOD_SPACE},
    {0},
};
