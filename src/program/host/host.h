/* Findings about the host's own code. */
#pragma once

#include "program/run.h"

void find_on_host(const ProgramRun *run, const JournalOnHost *record);

/* Once every record has been seen. */
void find_on_host_at_end(const ProgramRun *run);
