/* Where a fault's fix is mechanical, makes it in a copy of the program and runs that. */
#pragma once

#include "program/run.h"

/* For the first fault. One that works becomes the result's `fix`, and that finding's likely fix. */
void program_try_fixes(const ProgramRun *run);
