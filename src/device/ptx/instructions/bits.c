/* Logic, shifts, and instructions that count, extract and rearrange bits. */
#include "device/ptx/instructions/instructions.h"

#define NOT_FOUND G_MAXUINT32

static guint width_of(const PtxForm *form)
{
    return ptx_types[form->type].bits;
}

static guint64 low_ones(guint64 count)
{
    return count >= 64 ? G_MAXUINT64 : ((guint64)1 << count) - 1;
}

MEANING(bitwise_and)
{
    return a & b;
}

MEANING(bitwise_or)
{
    return a | b;
}

MEANING(bitwise_xor)
{
    return a ^ b;
}

MEANING(bitwise_not)
{
    return ~a;
}

MEANING(logical_not)
{
    return a == 0;
}

/* `d` is a truth table, with a bit for each combination of the three sources. */
MEANING(any_logic_of_3)
{
    guint64 result = 0;
    for (guint row = 0; row < 8; row++)
        if (d >> row & 1)
            result |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
    return result;
}

/* A shift by the whole width or more leaves nothing, where a CPU's would wrap around. */
MEANING(shift_left)
{
    return b >= 64 ? 0 : a << b;
}

MEANING(shift_right)
{
    if (ptx_type_is(form->type, PTX_SIGNED))
        return (guint64)((gint64)a >> MIN(b, 63));
    return b >= 64 ? 0 : a >> b;
}

MEANING(funnel_left_clamped)
{
    return (b << 32 | a) << MIN(c, 32) >> 32;
}

MEANING(funnel_right_clamped)
{
    return (b << 32 | a) >> MIN(c, 32);
}

MEANING(funnel_left_wrapped)
{
    return funnel_left_clamped(form, a, b, c % 32, d);
}

MEANING(funnel_right_wrapped)
{
    return funnel_right_clamped(form, a, b, c % 32, d);
}

MEANING(count_ones)
{
    return __builtin_popcountll(a);
}

MEANING(count_leading_zeros)
{
    return a ? width_of(form) - (64 - __builtin_clzll(a)) : width_of(form);
}

/* In a negative number, that is the highest zero. */
MEANING(highest_bit)
{
    if (ptx_type_is(form->type, PTX_SIGNED) && (gint64)a < 0)
        a = ~a;
    return a ? 63U - __builtin_clzll(a) : NOT_FOUND;
}

MEANING(shift_to_highest_bit)
{
    guint64 position = highest_bit(form, a, b, c, d);
    return position == NOT_FOUND ? NOT_FOUND : width_of(form) - 1 - position;
}

/* The c-th one of `a` from position `b`, upwards or, if c is negative, downwards. */
MEANING(nth_one)
{
    gint64 left = ABS((gint64)c), step = (gint64)c < 0 ? -1 : 1;
    if (left == 0)
        return b < 32 && (a >> b & 1) ? b : NOT_FOUND;
    for (guint64 position = b; position < 32; position += step)
        if ((a >> position & 1) && --left == 0)
            return position;
    return NOT_FOUND;
}

MEANING(reverse_bits)
{
    guint64 reversed = 0;
    for (guint i = 0; i < width_of(form); i++)
        reversed = reversed << 1 | (a >> i & 1);
    return reversed;
}

/* `c` bits from position `b`. */
MEANING(extract_field)
{
    guint64 position = b & 0xff, length = c & 0xff;
    guint64 field = shift_right(form, a, position, 0, 0) & low_ones(length);
    gboolean is_negative =
        ptx_type_is(form->type, PTX_SIGNED) && length > 0 && (field >> (MIN(length, 64) - 1) & 1);
    return is_negative ? field | ~low_ones(length) : field;
}

/* `d` bits of `a` go into `b` at position `c`. */
MEANING(insert_field)
{
    guint64 place = shift_left(form, low_ones(d & 0xff), c & 0xff, 0, 0);
    return (b & ~place) | (shift_left(form, a, c & 0xff, 0, 0) & place);
}

/* `b` ones from position `a`. */
MEANING(mask_clamped)
{
    return shift_left(form, low_ones(b), a, 0, 0);
}

MEANING(mask_wrapped)
{
    return mask_clamped(form, a % 32, b % 32, 0, 0);
}

MEANING(extend_clamped)
{
    return extract_field(form, a, 0, MIN(b, 32), 0);
}

MEANING(extend_wrapped)
{
    return extract_field(form, a, 0, b % 32, 0);
}

/* Each hex digit of `c` picks one of the eight bytes, or with its top bit that byte's sign. */
MEANING(permute_bytes)
{
    guint64 bytes = b << 32 | a, result = 0;
    for (guint i = 0; i < 4; i++) {
        guint64 choice = c >> 4 * i, byte = bytes >> 8 * (choice & 7) & 0xff;
        result |= (choice & 8 ? (byte >> 7) * 0xff : byte) << 8 * i;
    }
    return result;
}

MEANING(four_bytes_from)
{
    return (b << 32 | a) >> 8 * (c & 3);
}

#define LOGICAL (PTX_BITS | PTX_ONLY(PTX_PRED))
#define MOVES_BITS .role = PTX_MOVES_BITS
#define WORD PTX_ONLY(PTX_B32)

const PtxOpcode ptx_bit_opcodes[] = {
    {"and", LOGICAL, "T=TT", bitwise_and, MOVES_BITS},
    {"or", LOGICAL, "T=TT", bitwise_or, MOVES_BITS},
    {"xor", LOGICAL, "T=TT", bitwise_xor},
    {"not", LOGICAL, "T=T", bitwise_not},
    {"cnot", PTX_BITS, "T=T", logical_not},
    {"lop3", WORD, "T=TTTu", any_logic_of_3, MOVES_BITS},
    {"shl", PTX_BITS, "T=Tu", shift_left, MOVES_BITS},
    {"shr", PTX_BITS | PTX_INTEGERS, "T=Tu", shift_right, MOVES_BITS},
    {"shf.l.clamp", WORD, "T=TTu", funnel_left_clamped},
    {"shf.r.clamp", WORD, "T=TTu", funnel_right_clamped},
    {"shf.l.wrap", WORD, "T=TTu", funnel_left_wrapped},
    {"shf.r.wrap", WORD, "T=TTu", funnel_right_wrapped},
    {"popc", PTX_BITS, "u=T", count_ones},
    {"clz", PTX_BITS, "u=T", count_leading_zeros},
    {"bfind", PTX_INTEGERS, "u=T", highest_bit},
    {"bfind.shiftamt", PTX_INTEGERS, "u=T", shift_to_highest_bit},
    {"fns", WORD, "u=uus", nth_one},
    {"brev", PTX_BITS, "T=T", reverse_bits},
    {"bfe", PTX_INTEGERS, "T=Tuu", extract_field, MOVES_BITS},
    {"bfi", PTX_BITS, "T=TTuu", insert_field, MOVES_BITS},
    {"bmsk.clamp", WORD, "T=uu", mask_clamped},
    {"bmsk.wrap", WORD, "T=uu", mask_wrapped},
    {"szext.clamp", PTX_INTEGERS, "T=Tu", extend_clamped},
    {"szext.wrap", PTX_INTEGERS, "T=Tu", extend_wrapped},
    {"prmt", WORD, "T=TTT", permute_bytes, MOVES_BITS},
    {"prmt.f4e", WORD, "T=TTT", four_bytes_from},
    {0},
};
