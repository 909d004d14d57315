/* Runs a probe on a real card, through its driver, which compiles the PTX itself. */
#pragma once

#include "ptx/probe.h"

gboolean card_is_here(void);

/* FALSE if the driver refuses the PTX. */
gboolean card_run_probe(Probe *probe);
