/* Private to the vector forms: each macro defines a PtxExecute from an expression for one lane. */
#pragma once

#include "device/ptx/instructions/real.h"
#include "device/ptx/machine/operand.h"
#include "device/ptx/machine/warp.h"

typedef guint32 u32;
typedef gint32 s32;
typedef guint64 u64;
typedef gint64 s64;
typedef float f32;
typedef double f64;

typedef struct {
    const char *spellings; /* with blanks between; NULL ends a table */
    const char *widths; /* the bytes in a lane of the result and each source; 0 for a predicate */
    PtxExecute execute;
} VectorForm;

extern const VectorForm ptx_approximate_vector_forms[], ptx_half_vector_forms[];

/* A card's NaN in single precision has every bit but the sign. */
PTX_INLINE f32 card_nan(f32 value)
{
    u32 is_nan = -(u32)(value != value);
    return ptx_f32((ptx_f32_bits(value) & ~is_nan) | is_nan >> 1);
}

#define FORM(name)                                                                                 \
    PTX_VECTORIZED static void name(PtxWarp *warp, const PtxInstruction *instruction,              \
                                    PtxLanes lanes)
#define SOURCE(index) ptx_source(warp->registers, &instruction->operands[index])
#define TARGET (warp->registers + instruction->operands[0].offset)
#define PUT(results)                                                                               \
    (sizeof *(results) == 8 ? ptx_put_64(TARGET, results, lanes)                                   \
                            : ptx_put_32(TARGET, results, lanes))

/* Sources that an instruction does not have repeat its last one. */
#define COMPUTE(name, count, Result, A, B, C, expression)                                          \
    FORM(name)                                                                                     \
    {                                                                                              \
        const A *first = SOURCE(1);                                                                \
        const B *second = SOURCE(MIN(2, count));                                                   \
        const C *third = SOURCE(count);                                                            \
        Result results[PTX_WARP_SIZE];                                                             \
        FOR_EACH_LANE (lane) {                                                                     \
            A a = first[lane];                                                                     \
            G_GNUC_UNUSED B b = second[lane];                                                      \
            G_GNUC_UNUSED C c = third[lane];                                                       \
            results[lane] = (Result)(expression);                                                  \
        }                                                                                          \
        PUT(results);                                                                              \
    }

#define UNARY(name, Result, A, expression) COMPUTE(name, 1, Result, A, A, A, expression)
#define BINARY(name, Result, A, B, expression) COMPUTE(name, 2, Result, A, B, B, expression)

#define COMPARE(name, Type, Narrow, operator)                                                      \
    FORM(name)                                                                                     \
    {                                                                                              \
        const Type *a = SOURCE(1), *b = SOURCE(2);                                                 \
        PtxLanes holds = 0;                                                                        \
        FOR_EACH_LANE (lane)                                                                       \
            holds |=                                                                               \
                ptx_lane_bits[lane] & -(PtxLanes)(operator((Narrow)a[lane], (Narrow)b[lane]));     \
        ptx_put_predicate(TARGET, holds, lanes);                                                   \
    }

#define LOGIC(name, count, expression)                                                             \
    static void name(PtxWarp *warp, const PtxInstruction *instruction, PtxLanes lanes)             \
    {                                                                                              \
        PtxLanes a = ptx_read_predicate(warp->registers, &instruction->operands[1]);               \
        G_GNUC_UNUSED PtxLanes b =                                                                 \
            ptx_read_predicate(warp->registers, &instruction->operands[count]);                    \
        ptx_put_predicate(TARGET, expression, lanes);                                              \
    }

#define SELECT(name, Type)                                                                         \
    FORM(name)                                                                                     \
    {                                                                                              \
        const Type *a = SOURCE(1), *b = SOURCE(2);                                                 \
        PtxLanes chosen = ptx_read_predicate(warp->registers, &instruction->operands[3]);          \
        Type results[PTX_WARP_SIZE];                                                               \
        FOR_EACH_LANE (lane)                                                                       \
            results[lane] =                                                                        \
                b[lane] ^ ((a[lane] ^ b[lane]) & (Type)(s64)ptx_lane_filter(chosen, lane));        \
        PUT(results);                                                                              \
    }
