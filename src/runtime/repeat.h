/* Spots a launch that is sure to change nothing, as in the loop that times a kernel: the same one
 * has been made from the same memory, and left it as it was. The emulator always does the same, so
 * it need not run again. Only with no card. */
#pragma once

#include "runtime/checking/check.h"

/* If so, fills in the record with that launch's time and checks. */
gboolean repeat_recall(Running *running);

/* What the checks saw of the launch that was recalled last. */
const CheckedLaunch *repeat_get_recalled(void);

/* Follows each launch that was not recalled. */
void repeat_note(const Running *running, const PtxOutcome *outcome);
