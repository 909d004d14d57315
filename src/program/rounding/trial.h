/* One rerun of a program for a study, and the evidence that it left. */
#pragma once

#include "program/rerun/rerun.h"

/* Numbers that came back. The arrays have `kept` doubles each. */
typedef struct {
    guint64 series, turn, entries, kept;
    guint float_bytes; /* 0 for whole numbers */
    char *name, *file;
    guint line;
    double *values;
    double *errors; /* NULL without shadows */
    PtxBlame blame;

    /* The CPU's array, if one was found. What follows its name is of all entries, kept or not. */
    double *answer;
    char *answer_name;
    gboolean is_far; /* from the result, and not yet shown to be what the check wants */
    guint64 digest, differing;
    double largest_gap;
    struct {
        guint64 index;
        double cpu, gpu;
    } worst;
} TrialResult;

typedef struct {
    const char *file; /* the first run's name for it, or NULL */
    guint line;
    PtxLineFacts facts;
} TrialLine;

typedef struct {
    ProgramResult *result;
    gboolean has_failed;    /* by its own account, or against --expect */
    gboolean is_incomplete; /* there were more results than it could record */
    gboolean has_misread;   /* the host took a result for floats of another size */
    GPtrArray *results;     /* of TrialResult */

    /* From the shadows. */
    gboolean has_shadows;
    GArray *lines;  /* of TrialLine */
    GArray *growth; /* of RoundingPoint */
    guint gaps;     /* PtxShadowGaps */
    gboolean uses_blas;
    guint64 flips;

    /* From trial_find_pairs(). */
    GPtrArray *pairs;               /* of Pairs */
    gboolean has_other_differences; /* from --expect, in more than numbers */
} StudyTrial;

typedef enum {
    TRIAL_MADE,
    TRIAL_NOT_BUILT,
    TRIAL_TOO_SLOW,
    TRIAL_BROKEN, /* it met a fault, or launched nothing */
} TrialEnding;

/* Runs `rerun`, whose source is compiled unless it `is_as_written`. NULL unless it is made. */
StudyTrial *study_trial_new(const ProgramRun *first, Rerun *rerun, const Device *device,
                            gboolean is_as_written, TrialEnding *ending);
void study_trial_free(StudyTrial *trial);

/* The same result in another trial, or NULL. */
const TrialResult *trial_find_result(const StudyTrial *trial, const TrialResult *like);

/* Whether that result is the last to come back at its place in the program. */
gboolean trial_is_last_of_series(const StudyTrial *trial, guint index);

/* Gives a card's results the exact values of the emulator's. */
void trial_borrow_shadows(StudyTrial *trial, const StudyTrial *shadowed);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(StudyTrial, study_trial_free)
