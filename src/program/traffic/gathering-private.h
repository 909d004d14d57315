/* Private: reading a run's journal into a Traffic. */
#pragma once

#include "program/events.h"
#include "program/traffic/subject.h"

typedef struct {
    const ProgramRun *run;
    Traffic *traffic;
    GArray *lines; /* SourceLine, by the journal's number less 1 */

    /* Those whose counts came last. */
    TrafficKernel *kernel;
    TrafficLaunch *launch;
    GHashTable *subjects; /* by a text that tells them apart */
} Gathering;

/* The counts of the journal's line with this number, in the latest kernel. NULL if it has none. */
TrafficLine *gathering_take_line(Gathering *gathering, guint64 number);

QuotedLine quoted_line_of(const ProgramRun *run, SourceLine where);
void quoted_line_clear(QuotedLine *quoted);

void gather_samples(Gathering *gathering, const JournalTraffic *record);
void gather_writers(Gathering *gathering, const JournalTraffic *record);
void gather_faults(Gathering *gathering);
/* Adds the subject of all the counts, and puts everything in order. */
void finish_subjects(Gathering *gathering);

/* Adds an empty one, about the array that is this allocation or else has this shared name. */
Subject *gathering_add_subject(Gathering *gathering, SubjectKind kind, guint64 allocation,
                               const char *name);
void subject_free(gpointer data);
