/* Freeing, for the other calls that do it. */
#pragma once

#include "runtime/allocation.h"

/* The allocation that starts at `pointer`, and is of one of the `kinds`, a bit for each. */
CudaError memory_find_to_free(const void *pointer, guint kinds, Allocation **found);

/* Frees it, unless a graph may allocate it again. */
void memory_release(Allocation *allocation);
