/* Notices a launch whose atomics go on from a total that was finished: the host has fetched it, or
 * the very same launch made it. Within a call. */
#pragma once

#include "runtime/checking/check.h"

/* A fill comes `from` 0. */
void totals_note_copy(guint64 to, guint64 from, gboolean comes_back);
void totals_note_release(const Allocation *allocation);

/* After its trials. Returns whether a record names the launch. */
gboolean totals_note_launch(const Running *running, const CheckedLaunch *checked);
