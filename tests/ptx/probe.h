/* Tries a few statements of PTX on awkward and on random values, one set for each thread.
 *
 * The result is the register numbered 0, and the sources are those numbered 1 to 4. A register's
 * letter says what it holds: %p a predicate; %s, %r and %l whole numbers of 16, 32 and 64 bits; %c
 * a small count; %h, %b, %f and %d an f16, bf16, f32 and f64; %x and %y pairs of f16 and of bf16.
 * Those numbered 5 to 9 are for scratch. */
#pragma once

#include "device/ptx/program.h"

#define PROBE_SOURCES 4
#define PROBE_BLOCKS 16
#define PROBE_THREADS 256
#define PROBE_CASES (PROBE_BLOCKS * PROBE_THREADS)

typedef struct {
    char *ptx;
    GBytes *cubin;    /* or NULL */
    PtxTraits traits; /* once it has been emulated */
    struct {
        guint64 result, sources[PROBE_SOURCES];
    } cases[PROBE_CASES];
} Probe;

/* The same statements always get the same values. */
Probe *probe_new(const char *statements);
void probe_free(Probe *probe);

/* Has ptxas make the cubin, which the emulator will then be shown. */
gboolean probe_can_assemble(void);
void probe_assemble(Probe *probe);

void probe_emulate(Probe *probe);

/* Prints the first few cases whose results differ, and returns how many do. */
guint probe_compare(const Probe *probe, const Probe *expected, const char *statements);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Probe, probe_free)
