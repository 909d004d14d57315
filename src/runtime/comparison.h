/* With a card: makes a launch on the emulator too, from the same memory, and compares the two. */
#pragma once

#include "runtime/launch.h"

/* Before the card runs. PTX_CANCELLED if the launch is too large, or checks are off. */
PtxOutcome comparison_emulate(Running *running);

/* After it. Records where their memory differs, or where the emulator met the card's fault. */
void comparison_finish(Running *running, const PtxOutcome *emulated);
