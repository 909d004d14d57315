#pragma once

#include "matrix/matmul-report.h"

/* Puts a judged report into words: its sentence and details. */
void wording_write(MatmulReport *report);

/* Which side was faster and why, or NULL unless the second side is a real GPU. */
char *wording_speed(const MatmulReport *report);
