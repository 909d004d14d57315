/* What the check for NaNs and infinities shares between registers and memory. */
#pragma once

#include "device/ptx/checks/float-class.h"
#include "device/ptx/checks/not-finite.h"

/* A place in the code that made one, and how the first that it made came about. */
typedef struct {
    PtxHazard hazard;
    PtxType type;
} PtxMaker;

/* One in global memory. */
typedef struct {
    guint64 address;
    const PtxMaker *maker;
    PtxStray access;
} PtxStoredNumber;

typedef struct {
    PtxObserver observer;
    PtxHazards *hazards;
    GHashTable *makers; /* PtxMaker by its call path and class */
    GHashTable *held;   /* PtxMaker by a lane's register, or by its bytes of a stack or of shared */
    GHashTable *stored; /* a set of PtxStoredNumber, by address */
    const PtxMaker *offered[PTX_WARP_SIZE]; /* to each warp's shuffle */
    gboolean has_made[PTX_NOT_A_NUMBER + 1], has_handed_over[PTX_NOT_A_NUMBER + 1];
    guint effort_in_launch, effort;

    /* The instruction that has just run. Its results are looked at when the next is announced. */
    struct {
        PtxWarp *warp;
        PtxFrame *frame;
        const PtxInstruction *instruction;
        PtxLanes lanes;
    } last;
} PtxNotFiniteCheck;

/* Takes a step of the effort that is allowed. */
gboolean ptx_not_finite_may_go_on(PtxNotFiniteCheck *check);

/* Those of `lanes` in which the operand is a NaN or an infinity. */
PtxLanes ptx_not_finite_lanes(const PtxFrame *frame, const PtxOperand *operand, PtxLanes lanes);

/* `maker` may be NULL. */
void ptx_not_finite_hold(PtxNotFiniteCheck *check, gconstpointer place, const PtxMaker *maker);

static inline gconstpointer ptx_lane_place(const PtxFrame *frame, const PtxOperand *operand,
                                           guint lane)
{
    return (const guint8 *)ptx_source(frame->registers, operand) +
           (gsize)lane * operand->lane_bytes;
}

/* not-finite-memory.c */
void ptx_not_finite_follow_access(PtxObserver *self, PtxWarp *warp, const PtxAccess *access);
void ptx_not_finite_enter(PtxObserver *self, PtxWarp *warp, PtxFrame *frame);
void ptx_not_finite_leave(PtxObserver *self, PtxWarp *warp, PtxLanes lanes);
