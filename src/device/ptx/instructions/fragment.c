/* Gathers a matrix from a warp's registers, and spreads one over them. */
#include "device/ptx/instructions/fragment.h"

#include "device/ptx/instructions/real.h"
#include "device/ptx/machine/operand.h"

#define MOST_RUN 8 /* of 4-bit numbers */

PtxFragment ptx_fragment_of(const PtxInstruction *instruction, guint group, PtxMatrix matrix,
                            PtxType type)
{
    const PtxForm *form = &instruction->form;
    PtxFragment fragment = {
        .matrix = matrix,
        .type = type,
        .lines = matrix == PTX_MATRIX_B ? form->n : form->m,
        .length = matrix == PTX_MATRIX_C ? form->n : form->k,
        .bits = ptx_types[type].bits,
        .run = matrix == PTX_MATRIX_C ? 2 : MAX(32 / ptx_types[type].bits, 1),
        .operands = ptx_group(instruction, group),
        .operand_count = instruction->group_sizes[group],
    };
    fragment.tile_count = fragment.lines * fragment.length / (PTX_WARP_SIZE * fragment.run);
    fragment.registers_per_tile = fragment.bits >= 32 ? fragment.run : 1;
    return fragment;
}

gboolean ptx_fragment_is_sound(const PtxFragment *fragment)
{
    guint32 inputs =
        PTX_RANGE(PTX_E4M3, PTX_TF32) | PTX_RANGE(PTX_U4, PTX_U8) | PTX_RANGE(PTX_S4, PTX_S8);
    guint32 sums = PTX_ONLY(PTX_F16) | PTX_ONLY(PTX_F32) | PTX_ONLY(PTX_S32);
    guint needed = fragment->tile_count * fragment->registers_per_tile;
    for (guint i = 0; i < fragment->operand_count; i++)
        if (fragment->operands[i].lane_bytes != (fragment->type == PTX_F64 ? 8 : 4))
            return FALSE;
    return ptx_type_is(fragment->type,
                       (fragment->matrix == PTX_MATRIX_C ? sums : inputs) | PTX_ONLY(PTX_F64)) &&
           needed > 0 && fragment->operand_count % needed == 0 &&
           fragment->lines % PTX_TILE_LINES == 0 &&
           fragment->length % (PTX_LANES_PER_LINE * fragment->run) == 0 &&
           fragment->lines * fragment->length <= PTX_MOST_FRAGMENT_ELEMENTS;
}

#define UNPACK(Stored, count, expression)                                                          \
    for (guint i = 0; i < (count)*PTX_WARP_SIZE; i++) {                                            \
        Stored bits = ((const Stored *)source)[i];                                                 \
        values[i] = expression;                                                                    \
    }

/* All the elements in one register, lane after lane. */
PTX_INLINE void unpack(PtxType type, const void *source, double *restrict values)
{
    switch (type) {
    case PTX_F16:
        UNPACK(guint16, 2, ptx_f16(bits))
        break;
    case PTX_BF16:
        UNPACK(guint16, 2, ptx_f32((guint32)bits << 16))
        break;
    case PTX_TF32:
        UNPACK(guint32, 1, ptx_f32(bits >> 13 << 13))
        break;
    case PTX_F32:
        UNPACK(float, 1, bits)
        break;
    case PTX_F64:
        UNPACK(double, 1, bits)
        break;
    case PTX_S32:
        UNPACK(gint32, 1, bits)
        break;
    case PTX_S8:
        UNPACK(gint8, 4, bits)
        break;
    case PTX_U8:
        UNPACK(guint8, 4, bits)
        break;
    case PTX_E4M3:
    case PTX_E5M2:
        UNPACK(guint8, 4, ptx_real_from_bits(type, bits))
        break;
    default:
        for (guint i = 0; i < MOST_RUN * PTX_WARP_SIZE; i++)
            values[i] =
                (double)(gint64)ptx_type_extend(type, ((const guint8 *)source)[i / 2] >> i % 2 * 4);
    }
}

/* A copy of a known size is a few moves, and any other a call. */
PTX_INLINE void copy_lines(double *to, gsize to_stride, const double *from, gsize from_stride,
                           gsize width)
{
    for (gsize line = 0; line < PTX_TILE_LINES; line++)
        for (gsize i = 0; i < width; i += PTX_LANES_PER_LINE)
            memcpy(to + line * to_stride + i, from + line * from_stride + i,
                   PTX_LANES_PER_LINE * sizeof *to);
}

PTX_VECTORIZED void ptx_fragment_read(const PtxFragment *fragment, const guint8 *registers,
                                      double *values)
{
    const PtxOperand *operand = fragment->operands;
    gsize width = (gsize)PTX_LANES_PER_LINE * fragment->run;
    for (guint index = 0, line, along; index < fragment->tile_count; index++) {
        double tile[MOST_RUN * PTX_WARP_SIZE], halves[2][MOST_RUN * PTX_WARP_SIZE];
        if (fragment->registers_per_tile == 1) {
            unpack(fragment->type, ptx_source(registers, operand++), tile);
        } else {
            for (int half = 0; half < 2; half++)
                unpack(fragment->type, ptx_source(registers, operand++), halves[half]);
            FOR_EACH_LANE (lane) {
                tile[(gsize)2 * lane] = halves[0][lane];
                tile[(gsize)2 * lane + 1] = halves[1][lane];
            }
        }
        ptx_fragment_tile_start(fragment, index, &line, &along);
        copy_lines(values + (gsize)line * fragment->length + along, fragment->length, tile, width,
                   width);
    }
}

PTX_INLINE guint64 pack(PtxType type, double value, gboolean saturates)
{
    if (type == PTX_F64)
        return ptx_f64_bits(value);
    if (type == PTX_F32)
        return value != value ? G_MAXINT32 : ptx_f32_bits((float)value);
    return (guint64)(gint64)(saturates ? CLAMP(value, G_MININT32, G_MAXINT32) : value);
}

PTX_VECTORIZED void ptx_fragment_write(const PtxFragment *fragment, guint8 *registers,
                                       const double *values, gboolean saturates)
{
    const PtxOperand *operand = fragment->operands;
    for (guint index = 0, line, along; index < fragment->tile_count; index++) {
        double tile[PTX_WARP_SIZE][2];
        guint64 bits[PTX_WARP_SIZE];
        ptx_fragment_tile_start(fragment, index, &line, &along);
        copy_lines((double *)tile, PTX_TILE_LINES, values + (gsize)line * fragment->length + along,
                   fragment->length, PTX_TILE_LINES);
        for (guint half = 0; half < fragment->registers_per_tile; half++) {
            if (fragment->type == PTX_F16) {
                FOR_EACH_LANE (lane)
                    bits[lane] = ptx_real_to_bits(PTX_F16, tile[lane][0], PTX_TO_NEAREST) |
                                 ptx_real_to_bits(PTX_F16, tile[lane][1], PTX_TO_NEAREST) << 16;
            } else {
                FOR_EACH_LANE (lane)
                    bits[lane] = pack(fragment->type, tile[lane][half], saturates);
            }
            ptx_write_raw(registers, operand++, bits, PTX_ALL_LANES);
        }
    }
}
