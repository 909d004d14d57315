/* What is known of a kernel beyond its code. */
#pragma once

#include "runtime/module.h"

/* Each sets its `attributes`: from the card's module, which it is found in too, or from its PTX. */
CudaError kernel_describe_on_card(Kernel *kernel, void *module);
void kernel_describe_in_emulator(Kernel *kernel, const PtxKernel *code, const char *text);

/* How many of its blocks a multiprocessor holds at once. */
int kernel_count_resident_blocks(const Kernel *kernel, int threads, gsize dynamic_shared);
