/* Where the program's own code is on the calling thread's stack. */
#pragma once

#include "device/journal/record.h"

/* Once, before any other thread exists. */
void site_prepare(void);

/* May be called from a signal handler. */
JournalSite site_here(void);
