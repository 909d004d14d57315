/* A tuned kernel compiled at run time for one rule, on a thread of its own. */
#pragma once

#include "device/runtime-compiler.h"
#include "life/grid.h"

typedef struct LifeRuleKernel LifeRuleKernel;

/* The tile kernel with these words and rows or, given 0, the strip kernel. Needs no card. */
RuntimeProgram *life_rule_compile(LifeRule rule, int tile_words, int tile_rows, int capability,
                                  GError **error);

LifeRuleKernel *life_rule_kernel_new(LifeRule rule, int tile_words, int tile_rows, int capability);

/* Waits for the compiler. Call it before freeing the queue. */
void life_rule_kernel_free(LifeRuleKernel *kernel);

/* Sets `*code` if the kernel is ready. Without NVRTC it never is, which is no error. */
gboolean life_rule_kernel_take(LifeRuleKernel *kernel, Queue *queue, gboolean waits,
                               const KernelCode **code, GError **error);
