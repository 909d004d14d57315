/* What a user's kernel calls in the child. kernels/prelude/ declares the same for C++. */
#pragma once

#include <glib.h>

extern int emulator_constants[];

/* The block's copy of a __shared__ array. `key` tells declarations apart; -1 is dynamic memory. */
void *emulator_shared_array(int key, size_t bytes, size_t element_bytes, size_t row_bytes,
                            const char *name);

G_NORETURN void emulator_assert_failed(const char *condition);

guint16 emulator_narrow(double value, int is_bfloat);
float emulator_widen(guint16 bits, int is_bfloat);
