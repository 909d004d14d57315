/* The user's variables within a thread's stack. Only -G code tells of them. */
#pragma once

#include "device/ptx/machine/warp.h"

typedef struct {
    const PtxLocal *local; /* NULL if there is none */
    guint32 start;         /* within the stack */
} PtxLocalPlace;

/* The array that a local address was taken from, by its tag. */
PtxLocalPlace ptx_locals_find_tagged(const PtxWarp *warp, guint64 address);

/* The same, or the variable in which the running instruction names a fixed place. */
PtxLocalPlace ptx_locals_find(const PtxWarp *warp, guint64 address);

/* The running instruction's address, if that is a fixed place in its frame's depot; or NULL. */
const PtxOperand *ptx_locals_get_fixed_address(const PtxWarp *warp);

/* What a register operand of the running function is called, or NULL. */
const char *ptx_locals_name_operand(const PtxWarp *warp, const PtxOperand *operand);

/* Makes a description of a local access one of that variable. */
void ptx_locals_describe(PtxStray *access, PtxLocalPlace place);

static inline guint64 ptx_address_tag(guint64 address)
{
    return address >> PTX_TAG_SHIFT & PTX_MOST_TAGS;
}
