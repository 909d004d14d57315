/* Looks for faults in a launch before it is made. */
#pragma once

#include "runtime/launch.h"

/* Tries the blocks that the settings ask for, from the -G PTX, and leaves memory as it was. Records
 * what it finds, and sets `blocks_checked`. */
void check_launch(Running *running);
