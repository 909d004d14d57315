/* Finds where the first NaN and the first infinity are made from ordinary numbers, and follows them
 * to the host. One that the program gave, such as a mask of -INFINITY, has no maker.
 *
 * They are rare, so only they are remembered, each by the address of the place that holds it. */
#pragma once

#include "device/ptx/checks/hazards.h"

/* An observer that is freed with ptx_not_finite_check_free(). */
PtxObserver *ptx_not_finite_check_new(PtxHazards *hazards);
void ptx_not_finite_check_free(PtxObserver *observer);

/* The host gets to see these bytes. Only what `peek` finds to be there is reported. */
void ptx_not_finite_check_hand_over(PtxObserver *observer, guint64 address, guint64 bytes,
                                    PtxPeek peek);

/* The host has written over these bytes, or freed them. */
void ptx_not_finite_check_forget(PtxObserver *observer, guint64 address, guint64 bytes);

void ptx_not_finite_check_end_launch(PtxObserver *observer);
