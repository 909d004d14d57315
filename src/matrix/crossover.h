/* The size from which a GPU is worth its copies. */
#pragma once

#include "matrix/matmul-run.h"

/* Times both sides on growing square matrices, and says in a sentence where the GPU, copies
 * included, becomes the faster. Uses the request's type, kernels and device, but not its matrices.
 * `*side` is that size, or 0 if none was found. Needs a real GPU. Worker threads only. */
char *crossover_find(const MatmulRequest *request, gsize *side, Progress *progress, GError **error);
