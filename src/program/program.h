/* The fourth lab: compiles a user's whole CUDA program, runs it, and judges the run. */
#pragma once

#include "device/compiler/nvcc.h"
#include "program/inputs.h"
#include "program/result.h"

/* How a run is followed as it goes. Both are called on the run's thread, only lend what they are
 * given, and may be NULL. The result holds all of it again. */
typedef struct {
    /* Bytes as they come: a piece may end within a line or a character, and need not be UTF-8.
     * There may be PROGRAM_MOST_OUTPUT_BYTES of them within a second. */
    void (*output)(gpointer data, const char *bytes, gsize length, gboolean is_error);
    void (*event)(gpointer data, const ProgramEvent *event);
    gpointer data;
} ProgramWatch;

/* For a worker thread. `device` is a card or the emulator, and `watch` may be NULL.
 *
 * A program that does not compile, crashes or never ends still has a result. An error means that
 * the run was cancelled, that a file cannot be read, or that there is no compiler: ask
 * nvcc_must_be_fetched() first, since this never fetches one. */
ProgramResult *program_run(const ProgramInputs *inputs, const Device *device,
                           const ProgramWatch *watch, Progress *progress, GError **error);
