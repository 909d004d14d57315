/* Finds the CPU's own answer: an array that the host reads side by side with a result. It needs the
 * marks of src/runtime/host, and without them finds nothing. Any thread. */
#pragma once

#include "runtime/rounding/results.h"

/* Bytes that went to the GPU or came from it are no answer of the CPU's. */
void answers_rule_out(guint64 address, guint64 bytes);

/* Within a call, and under the host's lock. */
void answers_watch(Result *result);

/* Has the host's accesses to these bytes told to answers_note_access(). */
void answers_mark(guint64 address, guint64 bytes);
void answers_note_access(guint64 address, guint64 bytes, PtxUse use);

/* Of the heap, and CUDA's memory that the host can reach. */
void answers_note_block(const void *block, gsize bytes);
void answers_forget_block(const void *block);
