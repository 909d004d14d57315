#pragma once

#include "device/launch.h"

#include <gio/gio.h>

G_BEGIN_DECLS

typedef void (*EmulatedKernel)(void **arguments);

/* Runs one block to its end on the calling thread. FALSE if there is no memory for its stacks. */
gboolean emulator_run_block(EmulatedKernel kernel, const Launch *launch, Dim3 index,
                            void **arguments);

G_END_DECLS
