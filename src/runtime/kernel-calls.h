/* How many of a kernel's blocks a multiprocessor holds at once. */
#pragma once

#include "runtime/module.h"

int kernel_count_resident_blocks(const Kernel *kernel, int threads, gsize dynamic_shared);
