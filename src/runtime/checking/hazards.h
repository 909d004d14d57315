/* The checks that watch every trial for races, unset values and NaNs, and the records of what they
 * find. Within a call. */
#pragma once

#include "runtime/checking/check.h"

/* NULL if nothing is checked. */
PtxChecks *hazards_get_checks(void);

/* What the host does to memory. A fill comes `from` 0. */
void hazards_note_allocation(Allocation *allocation);
void hazards_note_release(Allocation *allocation);
void hazards_note_copy(guint64 to, guint64 from, guint64 bytes);

/* Fetches bytes of an allocation for Lockstep's own use, which is no copy of the program's. */
gboolean hazards_peek(guint64 address, gpointer bytes, gsize count);

/* After a launch's trials, however few, and after it has been made without a fault. */
void hazards_end_trials(Running *running, const CheckedLaunch *checked);
void hazards_end_launch(const Running *running);

/* The program is about to end. This one is called outside a call. */
void hazards_note_exit(void);

/* Once all memory is freed and before the kernels are, which its findings point into. */
void hazards_reset(void);
