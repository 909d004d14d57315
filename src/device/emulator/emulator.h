/* Runs a kernel that was compiled for the CPU, one block at a time, and lets a checker watch its
 * threads synchronise. */
#pragma once

#include "device/launch.h"

#include <glib.h>

G_BEGIN_DECLS

typedef void (*EmulatedKernel)(void **arguments);

/* Runs one block to its end on the calling thread. FALSE if there is no memory for its stacks. */
gboolean emulator_run_block(EmulatedKernel kernel, const Launch *launch, Dim3 index,
                            void **arguments);

/* Told of each synchronisation, on the thread that runs the block. */
typedef struct {
    void (*barrier_reached)(const void *return_address);
    void (*block_released)(void);
    void (*warp_released)(guint warp);
} EmulatorWatcher;

/* For the calling thread's blocks, until it is set to NULL again. */
void emulator_set_watcher(const EmulatorWatcher *watcher);

/* Between a kernel's threads, for C: who is running, and a pause that lets the rest of the warp
 * take one step each without counting as synchronisation. */
Dim3 emulator_block_index(void);
guint emulator_thread_number(void);
void emulator_yield_to_warp(void);

G_END_DECLS
