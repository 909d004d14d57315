/* Runs a kernel written in PTX, called "test", whose one parameter points at an array of words. */
#pragma once

#include "device/ptx/run.h"

#define HARNESS_ARRAY_ADDRESS 0x200000000000U
/* Every variable is put here. The memory there is the caller's to add. */
#define HARNESS_VARIABLES_ADDRESS 0x300000000000U
#define PTX_PREAMBLE ".version 8.4\n.target sm_90\n.address_size 64\n"

typedef struct {
    PtxProgram *program;
    PtxMemory *memory;
    guint64 argument;
    GString *printed;
    PtxRequest request; /* change it as needed before the run */
    PtxOutcome outcome;
} Harness;

/* The array is the caller's, and the kernel works in it directly. */
void harness_init(Harness *harness, const char *ptx, gpointer array, gsize bytes, guint blocks,
                  guint threads);
/* The same, with what ptxas made of the text; or NULL. */
void harness_init_assembled(Harness *harness, const char *ptx, GBytes *cubin, gpointer array,
                            gsize bytes, guint blocks, guint threads);
PtxEnding harness_run(Harness *harness);
void harness_clear(Harness *harness);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Harness, harness_clear)
