/* What each line of a program's kernels asked of memory. */
#include "program/traffic/traffic.h"

Traffic *traffic_new(const ProgramRun *run)
{
    return NULL;
}

void traffic_free(Traffic *traffic)
{
}

void traffic_report(ReportPart *body, const Traffic *traffic)
{
}
