/* The tensor-core rungs, each of which takes several launches. Worker threads only. */
#pragma once

#include "matrix/matmul-kernel.h"

typedef struct TensorLauncher TensorLauncher;

/* LOCKSTEP_ERROR_UNAVAILABLE says why the device cannot run them. */
gboolean tensor_check(const Device *device, GError **error);

/* Its working memory comes from `queue`, which has to outlive it. */
TensorLauncher *tensor_launcher_new(const MatmulKernel *kernel, Queue *queue);
void tensor_launcher_free(TensorLauncher *self);

gboolean tensor_launch(TensorLauncher *self, MatmulOperands operands, GError **error);
gboolean tensor_launcher_read_remark(TensorLauncher *self, const char **remark, GError **error);
