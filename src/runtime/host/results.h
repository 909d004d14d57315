/* Follows what kernels write on its way back to the host. Within a call. */
#pragma once

#include "runtime/host/uses.h"

/* Each for work that has just been done. A task of cuBLAS counts as a launch. */
void results_note_launch(const Task *task);
void results_note_copy(const Task *task, const Transfer *transfer);

void results_note_release(Allocation *allocation);

/* As the program ends. */
void results_finish(void);
