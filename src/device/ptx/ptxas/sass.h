/* The little that must be known of a card's own instructions. */
#pragma once

#include "device/ptx/ptxas/machine-code.h"

typedef struct {
    guint64 low, high;
} SassInstruction;

/* The line that last wrote each pair of registers, as a double takes a pair. */
typedef struct {
    guint lines[128];
} SassRegisters;

/* Adds an instruction to what is known of its line. They must come in the order of the code. */
void sass_take_in(SassInstruction bits, guint number, SassRegisters *registers,
                  PtxMachineLine *line);
