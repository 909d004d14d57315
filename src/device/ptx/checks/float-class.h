/* Tells NaNs and infinities from other numbers, by their bits. */
#pragma once

#include "device/ptx/form.h"

typedef enum { PTX_FINITE, PTX_INFINITE, PTX_NOT_A_NUMBER } PtxFloatClass;

static inline gboolean ptx_type_is_one_float(PtxType type)
{
    return type == PTX_F32 || type == PTX_F64 || type == PTX_F16 || type == PTX_BF16;
}

/* A type that only moves bits is taken for the usual float of its size. */
static inline guint64 ptx_infinity_of(PtxType type)
{
    switch (ptx_types[type].bits) {
    case 64:
        return 0x7ff0000000000000U;
    case 32:
        return 0x7f800000U;
    case 16:
        return type == PTX_BF16 ? 0x7f80U : 0x7c00U;
    default:
        return 0;
    }
}

static inline PtxFloatClass ptx_float_classify(PtxType type, guint64 bits)
{
    guint64 infinity = ptx_infinity_of(type);
    if (!infinity || (bits & infinity) != infinity)
        return PTX_FINITE;
    guint64 fraction = (infinity & -infinity) - 1;
    return bits & fraction ? PTX_NOT_A_NUMBER : PTX_INFINITE;
}

static inline PtxType ptx_bits_of_size(guint bytes)
{
    return bytes == 8 ? PTX_B64 : bytes == 4 ? PTX_B32 : bytes == 2 ? PTX_B16 : PTX_B8;
}
