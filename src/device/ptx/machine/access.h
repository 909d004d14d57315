/* Finds the bytes that a warp's load or store means. Every access goes through here, so this is
 * where bounds and alignment are checked. */
#pragma once

#include "device/ptx/machine/block.h"
#include "device/ptx/machine/operand.h"

#define PTX_MOST_ACCESS_BYTES 32 /* a vector of four doubles */

struct PtxAccess {
    /* The instruction gives these. */
    guint64 addresses[PTX_WARP_SIZE]; /* generic */
    PtxLanes lanes;
    guint bytes; /* for each lane; a power of two */
    gboolean is_write;
    gboolean is_ordered; /* it is atomic or volatile, and sees other blocks' work as it happens */

    /* Where each lane's bytes are. Lanes that take no part, or stray, get `nowhere`. */
    guint8 *at[PTX_WARP_SIZE];
    PtxLanes strays;
    gboolean is_in_one_array;
    gboolean is_global;     /* for at least one lane */
    gboolean is_contiguous; /* all 32 lanes take part, and each `at` follows the one before */
    _Alignas(16) guint8 nowhere[PTX_MOST_ACCESS_BYTES];
};

/* FALSE if the instruction must return at once: the launch has stopped, or the access has to wait
 * until its block is alone. */
gboolean ptx_access_locate(PtxWarp *warp, PtxAccess *access);

/* One lane's part of an access that has been located. */
PtxStray ptx_access_describe(PtxWarp *warp, const PtxAccess *access, guint lane);

/* The whole of a plain 32-bit load, which is most of many kernels' time.
 * FALSE, with nothing done, unless all its lanes lie within one array. */
gboolean ptx_access_load_word(PtxWarp *warp, const PtxInstruction *instruction, PtxLanes lanes);

/* One lane's bytes as they are in memory, without pending writes: for a block that is alone, or for
 * what no kernel writes. NULL if they are in no memory. */
const guint8 *ptx_access_view(PtxWarp *warp, guint lane, guint64 address, gsize count);

static inline guint64 ptx_window_of(PtxSpace space)
{
    return space == PTX_SHARED      ? PTX_SHARED_WINDOW
           : space == PTX_LOCAL     ? PTX_LOCAL_WINDOW
           : space == PTX_PARAMETER ? PTX_ARGUMENT_WINDOW
                                    : 0;
}

/* Starts an access at an address operand. Set `is_write` and `is_ordered` afterwards. */
PTX_INLINE void ptx_access_begin(PtxAccess *access, const PtxWarp *warp, const PtxOperand *address,
                                 PtxSpace space, guint bytes, PtxLanes lanes)
{
    guint64 window = ptx_window_of(space), kept = window ? G_MAXUINT32 : G_MAXUINT64;
    guint64 added = (guint64)address->displacement +
                    (address->is_in_frame ? PTX_STACK_START + warp->frame->stack_base : 0);
    ptx_read_raw(warp->registers, address, access->addresses);
    FOR_EACH_LANE (lane)
        access->addresses[lane] = ((access->addresses[lane] + added) & kept) | window;
    access->lanes = lanes;
    access->bytes = bytes;
    access->is_write = access->is_ordered = FALSE;
}

#define PTX_GATHER(Type, values, access, offset)                                                   \
    FOR_EACH_LANE_UNROLLED (lane)                                                                  \
    (values)[lane] = *(const Type *)((access)->at[lane] + (offset))

#define PTX_SCATTER(Type, values, access, offset)                                                  \
    FOR_EACH_LANE_UNROLLED (lane)                                                                  \
    *(Type *)((access)->at[lane] + (offset)) = (Type)(values)[lane]

/* These move `bytes` for each lane, `offset` bytes into an access that has been located. */
PTX_INLINE void ptx_access_gather(const PtxAccess *access, guint bytes, guint offset,
                                  guint64 *values)
{
    if (bytes == 8) {
        PTX_GATHER(guint64, values, access, offset);
    } else if (bytes == 4) {
        PTX_GATHER(guint32, values, access, offset);
    } else if (bytes == 2) {
        PTX_GATHER(guint16, values, access, offset);
    } else {
        PTX_GATHER(guint8, values, access, offset);
    }
}

PTX_INLINE void ptx_access_scatter(const PtxAccess *access, guint bytes, guint offset,
                                   const guint64 *values)
{
    if (bytes == 8) {
        PTX_SCATTER(guint64, values, access, offset);
    } else if (bytes == 4) {
        PTX_SCATTER(guint32, values, access, offset);
    } else if (bytes == 2) {
        PTX_SCATTER(guint16, values, access, offset);
    } else {
        PTX_SCATTER(guint8, values, access, offset);
    }
}
