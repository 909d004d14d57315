/* Reading and writing an instruction's operands, in the frame that `registers` belongs to. */
#pragma once

#include "device/ptx/code.h"

PTX_INLINE const void *ptx_source(const guint8 *registers, const PtxOperand *operand)
{
    return operand->constant ? operand->constant : registers + operand->offset;
}

PTX_INLINE PtxLanes ptx_read_predicate(const guint8 *registers, const PtxOperand *operand)
{
    return *(const PtxLanes *)ptx_source(registers, operand) ^ -(PtxLanes)operand->is_negated;
}

/* Every lane's value as it is stored. A predicate's is 0 or 1. */
PTX_INLINE void ptx_read_raw(const guint8 *registers, const PtxOperand *operand,
                             guint64 *restrict values)
{
    const void *source = ptx_source(registers, operand);
    if (operand->lane_bytes == 8) {
        FOR_EACH_LANE (lane)
            values[lane] = ((const guint64 *)source)[lane];
    } else if (operand->lane_bytes == 4) {
        FOR_EACH_LANE (lane)
            values[lane] = ((const guint32 *)source)[lane];
    } else {
        PtxLanes holds = ptx_read_predicate(registers, operand);
        FOR_EACH_LANE (lane)
            values[lane] = ptx_has_lane(holds, lane);
    }
}

PTX_INLINE void ptx_write_raw(guint8 *registers, const PtxOperand *operand,
                              const guint64 *restrict values, PtxLanes lanes)
{
    if (operand->lane_bytes == 8) {
        ptx_put_64(registers + operand->offset, values, lanes);
    } else if (operand->lane_bytes == 4) {
        guint32 narrow[PTX_WARP_SIZE];
        FOR_EACH_LANE (lane)
            narrow[lane] = (guint32)values[lane];
        ptx_put_32(registers + operand->offset, narrow, lanes);
    } else {
        PtxLanes holds = 0;
        FOR_EACH_LANE (lane)
            holds |= ptx_lane_bits[lane] & -(PtxLanes)(values[lane] & 1);
        ptx_put_predicate(registers + operand->offset, holds, lanes);
    }
}

/* These extend each value as the operand's type says. */
void ptx_read(const guint8 *registers, const PtxOperand *operand, guint64 *values);
void ptx_write(guint8 *registers, const PtxOperand *operand, const guint64 *values, PtxLanes lanes);
guint64 ptx_read_lane(const guint8 *registers, const PtxOperand *operand, guint lane);
void ptx_write_same(guint8 *registers, const PtxOperand *operand, guint64 value, PtxLanes lanes);

/* The first of the operands that make up a group, such as a braced vector. */
static inline const PtxOperand *ptx_group(const PtxInstruction *instruction, guint group)
{
    const PtxOperand *operand = instruction->operands;
    for (guint i = 0; i < group; i++)
        operand += instruction->group_sizes[i];
    return operand;
}
