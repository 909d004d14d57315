/* Finds numbers in a program's output that stand for the same thing on the two sides. */
#pragma once

#include "base/text.h"

typedef struct {
    double value;
    double doubt; /* half a unit of its last digit */
    gboolean is_whole;
} PrintedNumber;

typedef struct {
    guint64 quantity; /* the same for pairs with the same words around them */
    guint64 key;      /* tells it from the others of its quantity */
    guint64 index;    /* the last whole number before it that may be one, or G_MAXUINT64 */
    guint line;
    PrintedNumber cpu, gpu;
    gboolean has_sides;      /* FALSE for "1.5 != 1.6", where either may be the GPU's */
    gboolean is_named_alike; /* as "CPU sum" and "GPU sum" are, and not "device 0" and "CPU sum" */
    gboolean names_result;   /* both are called a sum, a result or the like */
    gboolean is_in_table;    /* under "CPU" and "GPU", where times are as common as results */
} PrintedPair;

/* Of PrintedPair: "cpu 1.5 gpu 1.6", "got 3, expected 4", or a row of each. Times are left out. */
GArray *printed_find_pairs(Span output);

/* The same for each number of `expected` and the one in its place. `has_other_differences` is set
 * if the two differ in more than such numbers. */
GArray *printed_pair_with_expected(Span output, Span expected, gboolean *has_other_differences);
