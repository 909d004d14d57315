/* Generated source, compiled and loaded on a card or on the PTX emulator. Worker threads only. */
#pragma once

#include "device/emulated-module.h"
#include "device/runtime-compiler.h"
#include "precision/expression/formula.h"

/* Compiles as nvcc would with the build's options, and remembers recent results. For the emulator
 * nvcc itself will do. With no compiler, fails with LOCKSTEP_ERROR_UNAVAILABLE. */
RuntimeProgram *compiled_source_get(const char *source, EvalBuild build, const Device *device,
                                    GError **error);

/* At most one is set. */
typedef struct {
    RuntimeModule *on_card;
    EmulatedModule *emulated;
} CompiledModule;

/* Succeeds, and sets neither, where there is no compiler. */
gboolean compiled_module_load(CompiledModule *module, Queue *queue, const char *source,
                              EvalBuild build, GError **error);
void compiled_module_clear(CompiledModule *module);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CompiledModule, compiled_module_clear)
