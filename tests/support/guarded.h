/* Device memory for kernel tests: poisoned, between margins that must come back untouched. */
#pragma once

#include "device/queue.h"

/* As a float or a double this is a NaN; as Life cells, all alive. */
#define POISON 0xFF

/* `content` is uploaded; with NULL the memory is left poisoned. The queue frees it. */
gpointer guarded_new(Queue *queue, gconstpointer content, gsize bytes);

/* Asserts that the margins are intact, and returns a host copy of what lies between them. */
gpointer guarded_read(Queue *queue, gconstpointer memory, gsize bytes);
