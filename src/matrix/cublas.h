/* NVIDIA's matrix library, loaded on first use. Worker threads only. */
#pragma once

#include "matrix/matmul-kernel.h"

typedef struct Cublas Cublas;

/* Whether it can multiply this format on this device; LOCKSTEP_ERROR_UNAVAILABLE says why not. */
gboolean cublas_check(const Device *device, FloatFormat format, GError **error);

/* Call cublas_check() first. */
Cublas *cublas_new(Queue *queue, GError **error);
void cublas_free(Cublas *cublas);
gboolean cublas_multiply(Cublas *cublas, MatmulOperands operands, gboolean allow_tf32,
                         GError **error);
