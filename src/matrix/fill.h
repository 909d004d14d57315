/* Matrices made by a rule, for the Fill menu, the examples and the benchmarks. */
#pragma once

#include "base/table/table.h"

typedef enum {
    FILL_IDENTITY,
    FILL_CONSTANT,
    FILL_SEQUENCE, /* 1, 2, 3 and so on, along the rows */
    FILL_RANDOM,   /* uniform in (−1, 1), each exact in f32 */
    FILL_HILBERT,
    /* An A and a B whose large terms come in pairs of opposite sign, leaving a small sum. */
    FILL_CANCELLING_A,
    FILL_CANCELLING_B,
} Fill;

/* `parameter` is the constant, or the seed. */
Table *fill_new(Fill fill, gsize rows, gsize columns, FloatFormat format, double parameter,
                GError **error);
