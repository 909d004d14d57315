/* Where the program's own code is on the calling thread's stack. */
#pragma once

#include "device/journal/record.h"

/* Once, before any other thread exists. */
void site_prepare(void);

/* May be called from a signal handler. */
JournalSite site_here(void);

/* A site with this one address, or with none if that is not in the program's own code. */
JournalSite site_at(guint64 address);
