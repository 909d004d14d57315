/* What each line of a program's kernels asked of memory. Every number is a count over the blocks
 * and launches that are listed with it: nothing is scaled up. */
#pragma once

#include "device/launch.h"
#include "device/ptx/traffic/counts.h"
#include "report/report.h"

typedef struct ProgramRun ProgramRun;

/* A line of the user's; or with no `file`, all that no line of theirs led to. */
typedef struct {
    char *file;
    guint line;
    char *place; /* for people: "Line 12", or "sum.h, line 12" */
    char *code;  /* its text, trimmed */
} QuotedLine;

typedef struct {
    QuotedLine where;
    PtxCounts counts;
} TrafficLine;

typedef struct {
    guint64 number;
    Dim3 grid, block;
    GArray *blocks; /* the guint64 numbers of those counted; NULL if all were */
    PtxCounts counts;
} TrafficLaunch;

typedef struct {
    char *name;
    GPtrArray *launches; /* TrafficLaunch: those that were counted */
    GPtrArray *lines;    /* TrafficLine, by file and line */
    PtxCounts counts;
} TrafficKernel;

/* It owns its members. */
typedef struct {
    GPtrArray *kernels;  /* TrafficKernel, in the order first counted */
    GPtrArray *subjects; /* Subject: all that can be drawn */
    guint64 launch_count, launches_counted;
    gboolean has_fault; /* so speed is not the reader's first concern */
} Traffic;

/* Once the run has ended and its findings are gathered. */
Traffic *traffic_new(const ProgramRun *run);
/* These take NULL too. */
void traffic_free(Traffic *traffic);
void traffic_report(ReportPart *body, const Traffic *traffic);

static inline guint64 traffic_count_blocks(const TrafficLaunch *launch)
{
    return launch->blocks ? launch->blocks->len : dim3_volume(launch->grid);
}
