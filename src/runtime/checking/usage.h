/* Follows which entries of each buffer the kernels have read and written, and records those that
 * were left out. Only launches that were checked in every block tell that. Within a call. */
#pragma once

#include "runtime/checking/check.h"

/* `ordinal` is as JournalUsage has it. */
void usage_note_allocation(Allocation *allocation, guint64 ordinal);
void usage_note_release(Allocation *allocation);

/* A fill comes `from` 0. */
void usage_note_copy(guint64 to, guint64 from, guint64 bytes, gboolean comes_back);

/* After its trials. */
void usage_note_launch(const Running *running, const CheckedLaunch *checked);

/* A copy comes row by row, and is judged once it is whole. */
void usage_end_copy(void);
