/* A judged product in words. */
#pragma once

#include "matrix/matmul-result.h"

/* Puts a judged result into words: its sentence and details. */
void wording_write(MatmulResult *result);

/* Which side was faster and why, or NULL unless the second side is a real GPU. */
char *wording_speed(const MatmulResult *result);
