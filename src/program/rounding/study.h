/* A study in progress. Private to this folder. */
#pragma once

#include "base/number.h"
#include "program/rounding/effect.h"
#include "program/rounding/variants.h"

/* Why an experiment has no effect to tell of. */
typedef enum {
    HINDRANCE_NONE,
    HINDRANCE_NOTHING_TO_CHANGE,
    HINDRANCE_OWN_FLOATS,
    HINDRANCE_NOT_BUILT,
    HINDRANCE_TOO_SLOW,
    HINDRANCE_OTHER_WORK,
    HINDRANCE_NO_EXACT_VALUES,
} Hindrance;

typedef struct {
    gboolean is_considered;
    Hindrance hindrance;
    StudyTrial *trial; /* NULL unless it was made, and for EXPERIMENT_EXACT */
    Effect effect;
} Experiment;

typedef struct {
    const ProgramRun *run;
    Rounding *rounding;
    StudyTrial *baseline; /* the program as it is, on the run's device */
    StudyTrial *shadowed; /* on the emulator with shadows: it may be `baseline`, or NULL */
    Experiment experiments[EXPERIMENT_KINDS];
    GHashTable *steady;    /* see pairs_list_steady() */
    GArray *sums;          /* VariantSum: those of EXPERIMENT_HOST_SUMS */
    gboolean widens_sizes; /* the copy in doubles is variant_with_wide_sizes() too */
    char *sums_file;       /* that has them all, or NULL */

    const Pairs *worst; /* of the baseline's, the first that needs explaining or stays; or NULL */
    enum { NEARER_UNKNOWN, NEARER_NEITHER, NEARER_CPU, NEARER_GPU, NEARER_GPU_IS_EXACT } nearer;
    double order_share; /* the most that a sum of atomics varied in other orders, over that sum */
    gboolean is_beyond_errors; /* the difference is far larger than the errors that shadows show */
} Study;

static inline gboolean experiment_has_worked(const Study *study, ExperimentKind kind)
{
    const Experiment *experiment = &study->experiments[kind];
    if (!experiment->trial)
        return FALSE;
    return study->baseline->has_failed ? !experiment->trial->has_failed
                                       : experiment->effect.effect == EFFECT_REMOVES;
}

void study_add_note(Study *study, const char *note);

/* experiments.c. The first is FALSE if the program cannot be run again. */
gboolean study_run_baseline(Study *study);
void study_make_experiment(Study *study, ExperimentKind kind);
void study_shadow_doubles(Study *study);
gboolean study_passes_with_answers(const Study *study);
gboolean study_kernels_have(const Study *study, const char *pattern);

/* blame.c: the lines, the results and the growth. */
void study_list_errors(Study *study);

/* sides.c: the rows, and who is nearer. */
void study_compare_sides(Study *study);

/* advice.c */
void study_give_advice(Study *study);

/* wording.c. The first has two significant digits: "0.0012", "930,000". */
char *study_format_size(char buffer[NUMBER_BUFFER_SIZE], double size);
#define SIZE_TEXT(size) study_format_size((char[NUMBER_BUFFER_SIZE]){0}, size)

char *study_word_experiment(const Study *study, ExperimentKind kind);
char *study_word_difference(const Study *study);
char *study_word_rounding(const Study *study, ExperimentKind proof);
char *study_word_doubt(const Study *study);
char *study_word_staying(const Study *study, const Finding *finding, ExperimentKind proof);
Finding study_describe_staying(const Study *study, ExperimentKind proof);
char *study_name_line(const Study *study, const char *file, guint line);
