/* What cudaGetErrorName() and cudaGetErrorString() say. */
#pragma once

#include <glib.h>

const char *error_name(int error);
const char *error_text(int error);
