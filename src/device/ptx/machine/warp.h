/* A warp: its lanes' places in the code, their registers and their stacks.
 *
 * Lanes that are at one instruction of one call form a path, and run together. A branch may split
 * a path. The path that is furthest behind runs first, and joins any other that it catches up. */
#pragma once

#include "device/ptx/machine/observer.h"
#include "device/ptx/run.h"

#define PTX_BARRIER_COUNT 16

/* One call of a function, by the lanes that made it together. */
struct PtxFrame {
    const PtxFunction *function;
    PtxFrame *caller;
    const PtxInstruction *call; /* in the caller */
    guint depth;
    guint32 stack_base;
    PtxLanes lanes; /* that have not returned */
    guint8 *registers;
    guint register_capacity;
    PtxNote notes[PTX_MOST_OBSERVERS];
};

typedef enum {
    PTX_READY,
    PTX_SPINNING, /* it waits for memory to change, so others go first */
    PTX_AT_BARRIER,
    PTX_AT_COLLECTIVE, /* a shuffle, a vote or the like, which waits for the lanes in its mask */
} PtxPathState;

typedef struct {
    const PtxInstruction *next; /* of one that waits, the one after what it waits at */
    PtxFrame *frame;
    PtxLanes lanes;
    PtxPathState state;
    guint barrier;
} PtxPath;

struct PtxWarp {
    /* The path that is running. It runs while `next` is below `limit`. */
    const PtxInstruction *next;
    guintptr limit;
    guint8 *registers;
    PtxLanes active;
    PtxFrame *frame;

    PtxBlock *block;
    guint index;
    PtxLanes live;  /* those that exist and have not ended */
    PtxLanes carry; /* of add.cc */
    guint path_count;
    PtxPath paths[PTX_WARP_SIZE]; /* all but the running one */
    GPtrArray *frames, *spare_frames;

    guint8 *stack; /* each lane's in one piece */
    guint32 stack_stride, stack_cleared;

    /* What each lane has brought to a collective. */
    PtxLanes members[PTX_WARP_SIZE];
    guint64 offered[PTX_WARP_SIZE];
    PtxLanes arrived[PTX_BARRIER_COUNT];
    guint8 last_errors[PTX_WARP_SIZE]; /* for cudaGetLastError() in a kernel */

    /* A hash of what this round of a loop has read from memory that others may change. */
    guint64 polled, polled_before;
    guint same_polls, unbroken_slices;
    gboolean has_spun;
};

void ptx_warp_start(PtxWarp *warp, PtxBlock *block, guint index, PtxLanes lanes);
void ptx_warp_clear(PtxWarp *warp);

/* Runs until no path is ready, or for `most` instructions. Returns how many it ran. */
guint ptx_warp_run(PtxWarp *warp, guint most);

/* Takes `lanes` out of the running path, to go on from `next`. */
PtxPath *ptx_warp_set_aside(PtxWarp *warp, PtxLanes lanes, const PtxInstruction *next,
                            PtxPathState state);
void ptx_warp_remove_path(PtxWarp *warp, PtxPath *path);

void ptx_warp_jump(PtxWarp *warp, PtxLanes lanes, const PtxInstruction *target);
void ptx_warp_call(PtxWarp *warp, PtxLanes lanes, const PtxInstruction *call,
                   const PtxFunction *callee);
void ptx_warp_return(PtxWarp *warp, PtxLanes lanes);
void ptx_warp_exit(PtxWarp *warp, PtxLanes lanes);

/* A loop in which this is told the same values every time round is waiting for another thread. */
static inline void ptx_warp_note_poll(PtxWarp *warp, guint64 value)
{
    warp->polled = ((warp->polled ^ value) * 0x9e3779b97f4a7c15U) | 1;
}

static inline guint8 *ptx_warp_stack(const PtxWarp *warp, guint lane)
{
    return warp->stack + (gsize)lane * warp->stack_stride;
}

/* A lane's place, with the calls that led there. */
PtxPlace ptx_warp_place(const PtxWarp *warp, const PtxFrame *frame,
                        const PtxInstruction *instruction, guint lane);

/* Ends the launch at the instruction that is running. Takes `detail`, which may be NULL. */
void ptx_warp_stop(PtxWarp *warp, guint lane, PtxEnding ending, char *detail);
