/* Judges the host's accesses to memory that is marked. Any thread. */
#pragma once

#include "runtime/allocation.h"

/* Of bytes that `call` reads or writes for the program; NULL if its own code does. */
void access_check(guint64 address, guint64 bytes, PtxUse use, const char *call);

/* Whether the address is one that CUDA gave out. If so, `call` is reported for freeing it. */
gboolean access_refuse_to_free(guint64 address, const char *call);

/* Fences an allocation, or takes its marks away. */
void access_note_allocation(const Allocation *allocation);
void access_note_release(const Allocation *allocation);
