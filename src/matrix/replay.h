/* Finds out how a result was added up, by doing it again on the CPU. */
#pragma once

#include "matrix/sum-order.h"

/* An order of summation that, replayed on the CPU, gives a result's very bits. */
typedef struct {
    gboolean found;
    SumOrder order;
    guint64 entries; /* how many were replayed: all, or a sample of a large result */
} Replay;

/* Tries `expected` first, unless it is NULL, then other common orders. The entry at `must_include`
 * (an index into `result`) is always among those replayed. */
Replay replay_search(const Product *product, const Table *result, const SumOrder *expected,
                     gsize must_include);
