/* The checks that watch every trial for races and unset values, and the records of what they find.
 * Within a call. */
#pragma once

#include "device/ptx/checks.h"
#include "runtime/allocation.h"

/* NULL if nothing is checked. */
PtxChecks *hazards_get_checks(void);

/* What the host does to memory. A fill comes `from` 0. */
void hazards_note_allocation(const Allocation *allocation);
void hazards_note_release(const Allocation *allocation);
void hazards_note_copy(guint64 to, guint64 from, guint64 bytes);

/* After a launch's trials, however few. Returns whether a record names the launch. */
gboolean hazards_note_launch(const JournalLaunch *launch, PtxTraits traits);

/* Once all memory is freed and before the kernels are, which its findings point into. */
void hazards_reset(void);
