/* The one pause that C tests may make. tools/lint refuses any other. */
#pragma once

#include <glib.h>

/* Shifts how threads interleave, so that a race has its chance to show. It is no way to wait for
 * something: the test must pass whether this takes no time at all or a minute. */
static inline void dawdle(gulong microseconds)
{
    g_usleep(microseconds);
}
