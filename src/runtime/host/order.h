/* Which work on the GPU is sure to be done before which, and what the host has waited for.
 *
 * All work is really done at once. This keeps the books of what a card would be free to delay: a
 * task stays unfinished until some thread of the host waits for it. Within a call, unless said
 * otherwise. */
#pragma once

#include "runtime/host/past.h"
#include "runtime/host/uses.h"

/* Adds all of `more` to `past`. */
void order_join(Past *past, Past *more);

/* Takes a task that comes after `past`, checks it against those that do not, and adds it there.
 * Returns its number. */
guint64 order_add(Task *task, Past *past);

/* The host waits for these, or with NULL for all. */
void order_wait(Past *past);

/* Any thread. */
gboolean order_is_finished(guint64 number);

/* The host's code touches bytes that are marked as the GPU's. Any thread, outside a call too. */
void order_check_host_access(guint64 address, guint64 bytes, PtxUse use, const char *call);

void order_note_release(const Allocation *allocation);
