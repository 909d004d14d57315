/* What a study of a program's rounding showed, ready to be read. Nothing in it changes. */
#pragma once

#include "report/report.h"

typedef struct ProgramRun ProgramRun;

/* A line of a kernel that has a part in the results' error. */
typedef struct {
    char *file;
    guint line;
    double share;     /* of that error, from 0 to 1, that its own rounding caused */
    double amplified; /* the share, wherever it was caused, that grew most here */
    double gain;      /* by how much that grew, as a geometric mean */
    guint64 operations, cancellations, absorbed, flips;
    double order_spread;          /* of its atomic sums, over other orders */
    char *remarks;                /* sentences on all but the share; may be empty */
    char *expression, *variables; /* for the Precision lab; NULL if there are none */
    gboolean is_double;
} RoundingLine;

/* Numbers that came back from the GPU. */
typedef struct {
    char *name, *file;
    guint line; /* that fetched them */
    guint64 entries;
    double relative_error, largest_error;
    char *words;
} RoundingResult;

/* One number, on both sides. */
typedef struct {
    char *name;
    double values[3]; /* the CPU's, the GPU's, and the reference, which may be NaN */
    char *texts[3];
    guint good_length[2]; /* how much of each side's text agrees with the reference */
} RoundingRow;

typedef enum {
    EXPERIMENT_NO_FMA,
    EXPERIMENT_NO_FAST_MATHS,
    EXPERIMENT_DOUBLES,
    EXPERIMENT_FLOATS, /* in its place, for a program that has doubles already */
    EXPERIMENT_EXACT,  /* the shadows' values in place of the GPU's */
    EXPERIMENT_HOST_SUMS,
    EXPERIMENT_KINDS,
} ExperimentKind;

/* What an experiment did to the difference, from most to least. */
typedef enum {
    EFFECT_REMOVES,
    EFFECT_SHRINKS, /* by as much as the precision grew */
    EFFECT_PASSES,  /* the program's check passes, and there are no numbers to say more */
    EFFECT_UNCLEAR,
    EFFECT_STAYS,
    EFFECT_NOT_MADE,
    EFFECT_NOT_NEEDED, /* it would change nothing in the program */
} ExperimentEffect;

typedef struct {
    ExperimentKind kind;
    ExperimentEffect effect;
    gboolean has_failed; /* the program's check, or --expect */
    double difference;   /* the largest; NaN if it is not known */
    char *words;
} RoundingExperiment;

/* The error of what one launch stored, relative to its size. */
typedef struct {
    guint64 launch;
    const char *kernel; /* interned */
    double error;
} RoundingPoint;

/* It owns its members. No list is NULL. */
typedef struct {
    gboolean has_verdict; /* FALSE leaves the run's verdict to the other checks */
    Verdict verdict;
    char *sentence; /* NULL if there was no difference to explain */

    gboolean has_shadows; /* without them the next three are empty */
    GPtrArray *lines;     /* of RoundingLine, the largest share first */
    GPtrArray *results;   /* of RoundingResult */
    GArray *growth;       /* of RoundingPoint, in the order of launches */

    gboolean is_cpu_less_exact; /* and that is why the sides differ */
    char *cpu_file;             /* with the sum that was shown to be the cause; or NULL */
    guint cpu_line;

    char *sides;               /* what was compared, and who is nearer; or NULL */
    const char *side_names[3]; /* the columns of `rows` */
    GPtrArray *rows;           /* of RoundingRow, the largest differences first */
    GPtrArray *experiments;    /* of RoundingExperiment */
    GPtrArray *advice, *notes; /* sentences */
} Rounding;

/* Studies a run whose findings are in, if it has failed or the user asked; and else gives NULL. It
 * may add a finding. */
Rounding *rounding_study(const ProgramRun *run);
Rounding *rounding_new(void);
void rounding_free(Rounding *rounding);

/* FALSE for NULL. */
static inline gboolean rounding_is_undecided(const Rounding *rounding)
{
    return rounding && rounding->has_verdict && rounding->verdict == VERDICT_UNDECIDED;
}

/* "62%", "<1%". */
char *rounding_format_share(double share);

/* Adds the member "rounding", unless that is NULL. */
void rounding_report(ReportPart *body, const Rounding *rounding, gboolean names_files);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rounding, rounding_free)
