/* Puts findings into a report, in the same way for every lab. */
#pragma once

#include "check/finding.h"
#include "report/report.h"

/* A file that findings point into. `name` is as in Finding.file. */
typedef struct {
    const char *name, *text;
} FindingSource;

/* Adds the list "findings". Markdown quotes each finding's line from `sources`. People are told a
 * finding's file unless it is the only source. */
void report_findings(ReportPart *parent, const GPtrArray *findings, const FindingSource *sources,
                     guint source_count);

/* A grid's or block's size, or a place in one, for programs: [x, y, z]. */
void report_dim3(ReportPart *parent, const char *key, Dim3 value);
