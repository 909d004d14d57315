/* Code that Lockstep generated and compiled, on the PTX emulator within this process. Code that a
 * user wrote belongs in a child process instead. One thread at a time, and never the main one. */
#pragma once

#include "device/queue.h"

typedef struct EmulatedModule EmulatedModule;

/* `cubin` is what `ptxas -lineinfo` made of `ptx`. */
EmulatedModule *emulated_module_new(const char *ptx, GBytes *cubin, GError **error);
void emulated_module_free(EmulatedModule *module);

/* A parameter's value; or an array of the caller's, in which the kernel works directly. */
typedef struct {
    gconstpointer data;
    gsize bytes;
    gboolean is_array;
} EmulatedArgument;

/* Takes a turn at the emulator, whose queue this is. There is an argument for each parameter.
 * `is_guessed` tells whether the emulator had to guess what ptxas made of the kernel. */
gboolean emulated_module_run(EmulatedModule *module, Queue *queue, const char *name, Launch launch,
                             const EmulatedArgument *arguments, gboolean *is_guessed,
                             GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmulatedModule, emulated_module_free)
