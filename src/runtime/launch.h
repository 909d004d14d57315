/* A launch, from the program's asking to its record in the journal. */
#pragma once

#include "runtime/module.h"
#include "runtime/work.h"

/* What was checked even in the blocks that had no trial. */
typedef enum { BOUNDS_UNCHECKED, BOUNDS_OF_GLOBAL_ARRAYS, BOUNDS_OF_GLOBAL_AND_SHARED } Bounds;

/* One that is being made. */
typedef struct {
    const KernelWork *work;
    JournalLaunch record;
    gboolean is_mentioned; /* by another record, and so has to be listed */
    gboolean has_stop;     /* one is recorded, and a second would be the same slip */
    gboolean is_mirrored;  /* the emulator has its copy of the card's memory */
    Bounds bounds;
} Running;

/* Refuses a launch that breaks a limit, and else takes a copy of its arguments. */
CudaError launch_prepare(const void *function, Launch launch, void **arguments, Work *work);

/* A pointer to each argument, as CUDA passes them. Free the array alone. */
void **launch_point_at_arguments(const KernelWork *work);

CudaError launch_perform(const Work *work, guint stream);
