/* Address space in which each array has a vast slot to itself, so that even a wild address tells
 * which array it was meant for. Only an array and its margins are memory; the rest faults. */
#pragma once

#include "device/sandbox/trace.h"

typedef struct {
    char *base;
    guint slot_bits;
    gsize bytes[TRACE_MAX_ARRAYS], margins[TRACE_MAX_ARRAYS]; /* what is open in each slot */
} Arena;

extern Arena arena;

/* Makes room for an array, with `filler` in its margins. NULL if there is none. */
char *arena_open(guint slot, gsize bytes, guint8 filler);

/* TRACE_MAX_ARRAYS or more for an address outside the arena. */
static inline gsize arena_slot_of(const void *address)
{
    return ((guintptr)address - (guintptr)arena.base) >> arena.slot_bits;
}

static inline char *arena_array(gsize slot)
{
    return arena.base + ((2 * slot + 1) << (arena.slot_bits - 1));
}
