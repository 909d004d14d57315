/* The cubins that ptxas made of the program's PTX, which tell the emulator what a card would do. */
#pragma once

#include "device/ptx/program.h"

/* Gives the program those that are its own. Returns the last of them, or NULL. */
GBytes *machine_code_add_to(PtxProgram *program);
