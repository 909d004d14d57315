/* Something about a run that can be drawn, with all that its diagram needs. */
#pragma once

#include "check/finding.h"
#include "device/ptx/traffic/request.h"
#include "program/traffic/traffic.h"

/* In the order that they are listed. */
typedef enum {
    SUBJECT_COUNTS, /* of every line */
    SUBJECT_RACE,
    SUBJECT_OVERRUN,
    SUBJECT_SECTORS,
    SUBJECT_BANKS,
    SUBJECT_BRANCH,
    SUBJECT_WRITERS,
} SubjectKind;

typedef struct {
    guint64 launch;
    PtxWarpRequest request;
    gboolean is_unsettled; /* see PTX_UNSETTLED_REQUESTS */
} KeptRequest;

/* A thread that a finding names, with as much of its warp as is known. */
typedef struct {
    QuotedLine where;
    PtxWarpRequest request;
    guint lane;
} Culprit;

/* Who wrote a buffer in one launch: see PtxWritten. */
typedef struct {
    const TrafficKernel *kernel;
    const TrafficLaunch *launch;
    guint entry_bytes, count;
    guint32 *entries;
} WriterMap;

/* It owns its strings and lists. What its kind does not use is 0. */
typedef struct {
    SubjectKind kind;
    char *name; /* for a menu */

    char *array;       /* the user's name for it, or NULL */
    char *array_label; /* that, or words for it */
    guint64 array_bytes;

    /* Of a race or an overrun. */
    FindingKind finding_kind;
    Culprit culprits[2]; /* the finding's own thread, and the other of a race */

    /* Of sectors, banks or a branch. */
    const TrafficKernel *kernel;
    const TrafficLine *line;
    GArray *requests; /* KeptRequest: by launch, block and warp, and then as they were made */

    GPtrArray *maps; /* WriterMap */
} Subject;

/* Whether it shows something that this line does. */
gboolean subject_is_about_line(const Subject *subject, const char *file, guint line);

/* The position in `subjects` of a line's fault, or else of what it wastes most on. 0 if it has
 * nothing to draw. */
guint subjects_choose_for_line(const Traffic *traffic, const char *file, guint line);

/* The position of the one that pictures a finding. */
gboolean subjects_find_finding(const Traffic *traffic, const Finding *finding, guint *position);

/* The cost of a request of sectors or banks. */
PtxCost subject_cost_of(const Subject *subject, const PtxWarpRequest *request);
