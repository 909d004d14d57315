/* Findings about the host's own code. */
#include "program/host/host.h"

void find_on_host(const ProgramRun *run, const JournalOnHost *record)
{
}

void find_on_host_at_end(const ProgramRun *run)
{
}
