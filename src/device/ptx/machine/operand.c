/* Operands of any width and type, for the instructions that have no quicker way. */
#include "device/ptx/machine/operand.h"

PTX_INLINE void extend(PtxType type, const guint64 *from, guint64 *to)
{
    guint64 kept = G_MAXUINT64 >> ((64 - ptx_types[type].bits) & 63);
    guint64 sign = ptx_type_is(type, PTX_SIGNED) ? kept ^ kept >> 1 : 0;
    FOR_EACH_LANE (lane)
        to[lane] = ((from[lane] & kept) ^ sign) - sign;
}

PTX_VECTORIZED void ptx_read(const guint8 *registers, const PtxOperand *operand, guint64 *values)
{
    guint64 raw[PTX_WARP_SIZE];
    ptx_read_raw(registers, operand, raw);
    extend(operand->type, raw, values);
}

PTX_VECTORIZED void ptx_write(guint8 *registers, const PtxOperand *operand, const guint64 *values,
                              PtxLanes lanes)
{
    guint64 extended[PTX_WARP_SIZE];
    extend(operand->type, values, extended);
    ptx_write_raw(registers, operand, extended, lanes);
}

guint64 ptx_read_lane(const guint8 *registers, const PtxOperand *operand, guint lane)
{
    const void *source = ptx_source(registers, operand);
    if (operand->lane_bytes == 0)
        return ptx_has_lane(ptx_read_predicate(registers, operand), lane);
    return ptx_type_extend(operand->type, operand->lane_bytes == 8
                                              ? ((const guint64 *)source)[lane]
                                              : ((const guint32 *)source)[lane]);
}

PTX_VECTORIZED void ptx_write_same(guint8 *registers, const PtxOperand *operand, guint64 value,
                                   PtxLanes lanes)
{
    guint64 values[PTX_WARP_SIZE], extended = ptx_type_extend(operand->type, value);
    FOR_EACH_LANE (lane)
        values[lane] = extended;
    ptx_write_raw(registers, operand, values, lanes);
}
