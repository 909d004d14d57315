/* What each line of a program's kernels asked of memory. */
#pragma once

#include "report/report.h"

typedef struct ProgramRun ProgramRun;
typedef struct Traffic Traffic;

/* Once the run has ended and its findings are gathered. */
Traffic *traffic_new(const ProgramRun *run);
/* These take NULL too. */
void traffic_free(Traffic *traffic);
void traffic_report(ReportPart *body, const Traffic *traffic);
