/* A finding names one thread's access. Its diagram also shows what the rest of that warp did. */
#pragma once

#include "runtime/launch.h"

/* For the races and strays that this launch's check has just recorded: tries their blocks again,
 * and records the whole requests. */
void witnesses_record(Running *running);
