/* An expression in every format on both sides, and why the results are what they are. */
#pragma once

#include "base/verdict.h"
#include "precision/expression/reading.h"
#include "precision/expression/run.h"

/* The two results that the verdict and the steps are about. */
typedef struct {
    Row row; /* ROW_COUNT asks for float, or for C's own types if the text names any */
    Build cpu, gpu;
} Focus;

#define FOCUS_USUAL ((Focus){ROW_COUNT, BUILD_CPU, BUILD_GPU})

static inline Focus focus_resolve(Focus focus, const Expression *expression)
{
    if (focus.row == ROW_COUNT)
        focus.row = expression->names_types ? ROW_C : ROW_F32;
    return focus;
}

typedef enum {
    CAUSE_NONE,
    CAUSE_NOT_REPRESENTABLE,
    CAUSE_NARROWER_FORMAT,
    CAUSE_FMA,
    CAUSE_CANCELLATION,
    CAUSE_ABSORPTION,
    CAUSE_OVERFLOW,
    CAUSE_UNDERFLOW,
    CAUSE_FLUSH,
    CAUSE_LIBRARY,
    CAUSE_INTRINSIC,
    CAUSE_ROUNDING,
    CAUSE_AMPLIFICATION,
    CAUSE_COMPARISON,
    CAUSE_INTEGER_DIVISION,
    CAUSE_UNDEFINED,
} Cause;

/* For JSON, and translated for people. */
const char *eval_cause_name(Cause cause);
const char *eval_cause_title(Cause cause);

typedef struct {
    Cause cause;
    int step; /* where it happens, or −1 */
    char *text;
} Finding;

/* A change under which both sides were run again, and agreed. */
typedef struct {
    char *advice;
    Focus focus;
    char *expression, *variables; /* the rewritten text, or NULL */
    Reading result;
} Remedy;

typedef struct {
    const char *missing; /* see Run */
    gboolean modelled;
    Reading reading;
} Outcome;

typedef struct {
    char *label, *exact;
    gboolean has_gpu;
    Reading cpu, gpu;
} StepReport;

typedef struct {
    const Device *device;
    char *exact, *exact_note; /* the note, if any, says why it is undecided or undefined */
    gboolean is_settled;
    Outcome outcomes[ROW_COUNT][BUILD_COUNT];

    Focus focus;
    gboolean is_compared; /* both results in focus exist, so `verdict` means something */
    Verdict verdict;
    Cause cause;
    char *sentence;
    GArray *findings; /* of Finding: first those that the sentence is about */
    guint main_findings;
    char *caveat; /* what the device at hand cannot show, or NULL */

    GArray *steps;    /* of StepReport, one for each node */
    int first_part;   /* the first step at which the sides differ, or −1 */
    GArray *remedies; /* of Remedy; NULL unless they were asked for and the sides differ */
} EvalReport;

/* Worker thread. On the CPU device the GPU's side is not run. */
EvalReport *eval_run(const Expression *expression, Focus focus, gboolean find_remedies,
                     const Device *device, Progress *progress, GError **error);
void eval_report_free(EvalReport *report);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EvalReport, eval_report_free)
