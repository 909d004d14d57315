/* Arithmetic on whole numbers. Sources arrive extended to 64 bits, and results are cut to size. */
#include "device/ptx/instructions/instructions.h"

#include "device/ptx/machine/operand.h"
#include "device/ptx/machine/warp.h"

__extension__ typedef __int128 Wide;
__extension__ typedef unsigned __int128 UnsignedWide;

static gboolean is_signed(const PtxForm *form)
{
    return ptx_type_is(form->type, PTX_SIGNED);
}

static Wide widen(const PtxForm *form, guint64 value)
{
    return is_signed(form) ? (Wide)(gint64)value : (Wide)value;
}

/* .sat is only for s32, and .relu only for the signed types. */
static guint64 limit(const PtxForm *form, guint64 value)
{
    if (form->modifiers & PTX_MOD_SAT)
        return CLAMP((gint64)value, G_MININT32, G_MAXINT32);
    return (form->modifiers & PTX_MOD_RELU) && (gint64)value < 0 ? 0 : value;
}

MEANING(add)
{
    return limit(form, a + b);
}

MEANING(subtract)
{
    return limit(form, a - b);
}

/* A product with no addend has 0 for `c`. The wide one differs only in the size of its result. */
MEANING(multiply_low)
{
    return a * b + c;
}

static guint64 high_half(const PtxForm *form, guint64 a, guint64 b)
{
    UnsignedWide product = (UnsignedWide)widen(form, a) * (UnsignedWide)widen(form, b);
    return (guint64)(product >> ptx_types[form->type].bits);
}

MEANING(multiply_high)
{
    return limit(form, high_half(form, a, b) + c);
}

static guint64 low_24_bits(const PtxForm *form, guint64 value)
{
    return is_signed(form) ? (guint64)((gint64)(value << 40) >> 40) : value << 40 >> 40;
}

MEANING(multiply_24_low)
{
    return low_24_bits(form, a) * low_24_bits(form, b) + c;
}

MEANING(multiply_24_high)
{
    return limit(form, (guint64)((gint64)(low_24_bits(form, a) * low_24_bits(form, b)) >> 16) + c);
}

/* A card does not stop at a division by zero. It gives all ones. */
MEANING(divide)
{
    return b == 0 ? G_MAXUINT64 : (guint64)(widen(form, a) / widen(form, b));
}

MEANING(remainder_of)
{
    return b == 0 ? G_MAXUINT64 : (guint64)(widen(form, a) % widen(form, b));
}

MEANING(absolute)
{
    return (gint64)a < 0 ? -a : a;
}

MEANING(negate)
{
    return -a;
}

MEANING(minimum)
{
    return limit(form, widen(form, a) < widen(form, b) ? a : b);
}

MEANING(maximum)
{
    return limit(form, widen(form, a) > widen(form, b) ? a : b);
}

MEANING(add_distance)
{
    return c + (widen(form, a) < widen(form, b) ? b - a : a - b);
}

/* Part `index` of a word of parts that are `bits` wide, signed if `type` is. */
static guint64 part_of(PtxType type, guint64 word, guint bits, guint index)
{
    guint64 top = word >> bits * index << (64 - bits);
    return ptx_type_is(type, PTX_SIGNED) ? (guint64)((gint64)top >> (64 - bits))
                                         : top >> (64 - bits);
}

MEANING(dot_of_4_bytes)
{
    for (guint i = 0; i < 4; i++)
        c += part_of(form->types[0], a, 8, i) * part_of(form->types[1], b, 8, i);
    return c;
}

MEANING(dot_of_2_low)
{
    for (guint i = 0; i < 2; i++)
        c += part_of(form->types[0], a, 16, i) * part_of(form->types[1], b, 8, i);
    return c;
}

MEANING(dot_of_2_high)
{
    return dot_of_2_low(form, a, b >> 16, c, d);
}

static guint64 byte_distance(const PtxForm *form, guint64 a, guint64 b, guint index)
{
    gint64 difference =
        (gint64)(part_of(form->types[1], a, 8, index) - part_of(form->types[2], b, 8, index));
    return ABS(difference);
}

MEANING(distances_of_4_bytes)
{
    guint64 distances = 0;
    for (guint i = 0; i < 4; i++)
        distances |= byte_distance(form, a, b, i) << 8 * i;
    return distances;
}

MEANING(add_distances_of_4_bytes)
{
    for (guint i = 0; i < 4; i++)
        c += byte_distance(form, a, b, i);
    return c;
}

/* Sums of many words. Each meaning below gives the two terms' first, and the second is the last
 * source. An opcode that ends in "c" takes the carry in, and .cc gives it out. */
MEANING(first_source)
{
    return a;
}

MEANING(low_product)
{
    return a * b;
}

MEANING(high_product)
{
    return high_half(form, a, b);
}

static void sum_with_carry(PtxWarp *warp, const PtxInstruction *instruction, PtxLanes lanes)
{
    const PtxForm *form = &instruction->form;
    const char *opcode = instruction->opcode->spelling;
    gboolean subtracts = g_str_has_prefix(opcode, "sub"), takes_carry = opcode[3] == 'c';
    guint bits = ptx_types[form->type].bits;
    guint64 a[PTX_WARP_SIZE], b[PTX_WARP_SIZE], last[PTX_WARP_SIZE],
        kept = G_MAXUINT64 >> (64 - bits);
    ptx_read(warp->registers, &instruction->operands[1], a);
    ptx_read(warp->registers, &instruction->operands[2], b);
    ptx_read(warp->registers, &instruction->operands[instruction->operand_count - 1], last);
    PtxLanes carries = 0;
    FOR_LANES_IN (lane, lanes) {
        Wide first = instruction->opcode->meaning(form, a[lane], b[lane], 0, 0) & kept;
        Wide rest = (Wide)(last[lane] & kept) + (takes_carry && ptx_has_lane(warp->carry, lane));
        Wide sum = subtracts ? first - rest : first + rest;
        carries |= sum >> bits ? ptx_lane_bits[lane] : 0;
        a[lane] = (guint64)sum;
    }
    ptx_write(warp->registers, instruction->operands, a, lanes);
    if ((form->modifiers & PTX_MOD_CARRY_OUT) || !takes_carry)
        ptx_put_predicate(&warp->carry, carries, lanes);
}

#define WORDS (PTX_ONLY(PTX_U32) | PTX_ONLY(PTX_S32))
#define LONG_WORDS (WORDS | PTX_ONLY(PTX_U64) | PTX_ONLY(PTX_S64))

const PtxOpcode ptx_integer_opcodes[] = {
    {"add", PTX_INTEGERS, "T=TT", add, .heeds = PTX_MOD_SAT},
    {"sub", PTX_INTEGERS, "T=TT", subtract, .heeds = PTX_MOD_SAT},
    {"mul.lo", PTX_INTEGERS, "T=TT", multiply_low},
    {"mul.hi", PTX_INTEGERS, "T=TT", multiply_high},
    {"mul.wide", PTX_INTEGERS, "W=TT", multiply_low},
    {"mad.lo", PTX_INTEGERS, "T=TTT", multiply_low},
    {"mad.hi", PTX_INTEGERS, "T=TTT", multiply_high, .heeds = PTX_MOD_SAT},
    {"mad.wide", PTX_INTEGERS, "W=TTW", multiply_low},
    {"mul24.lo", WORDS, "T=TT", multiply_24_low},
    {"mul24.hi", WORDS, "T=TT", multiply_24_high},
    {"mad24.lo", WORDS, "T=TTT", multiply_24_low},
    {"mad24.hi", WORDS, "T=TTT", multiply_24_high, .heeds = PTX_MOD_SAT},
    {"div", PTX_INTEGERS, "T=TT", divide, .role = PTX_DIVIDES},
    {"rem", PTX_INTEGERS, "T=TT", remainder_of, .role = PTX_DIVIDES},
    {"abs", PTX_SIGNED, "T=T", absolute},
    {"neg", PTX_SIGNED, "T=T", negate},
    {"min", PTX_INTEGERS, "T=TT", minimum, .heeds = PTX_MOD_RELU},
    {"max", PTX_INTEGERS, "T=TT", maximum, .heeds = PTX_MOD_RELU},
    {"sad", PTX_INTEGERS, "T=TTT", add_distance},
    {"dp4a", WORDS, "u=uuu", dot_of_4_bytes},
    {"dp2a.lo", WORDS, "u=uuu", dot_of_2_low},
    {"dp2a.hi", WORDS, "u=uuu", dot_of_2_high},
    {"vabsdiff4", WORDS, "u=uuu", distances_of_4_bytes},
    {"vabsdiff4.add", WORDS, "u=uuu", add_distances_of_4_bytes},

    {"add.cc", LONG_WORDS, "T=TT", first_source, sum_with_carry},
    {"sub.cc", LONG_WORDS, "T=TT", first_source, sum_with_carry},
    {"mad.lo.cc", LONG_WORDS, "T=TTT", low_product, sum_with_carry},
    {"mad.hi.cc", LONG_WORDS, "T=TTT", high_product, sum_with_carry},
    {"addc", LONG_WORDS, "T=TT", first_source, sum_with_carry, .heeds = PTX_MOD_CARRY_OUT},
    {"subc", LONG_WORDS, "T=TT", first_source, sum_with_carry, .heeds = PTX_MOD_CARRY_OUT},
    {"madc.lo", LONG_WORDS, "T=TTT", low_product, sum_with_carry, .heeds = PTX_MOD_CARRY_OUT},
    {"madc.hi", LONG_WORDS, "T=TTT", high_product, sum_with_carry, .heeds = PTX_MOD_CARRY_OUT},
    {0},
};
