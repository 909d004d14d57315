/* The work that a stream, an event or a graph's node is sure to come after. */
#pragma once

#include <glib.h>

/* Tasks are numbered from 1, and only so many of the latest are remembered. */
#define REMEMBERED_TASKS 1024
#define PAST_WORDS (REMEMBERED_TASKS / 64)

/* A set of tasks. All zeros is an empty one. */
typedef struct {
    guint64 latest; /* the number of the latest task when it was last brought up to date */
    guint64 bits[PAST_WORDS]; /* by number, going round */
} Past;
