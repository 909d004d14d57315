/* What the files of the shadow observer share. */
#pragma once

#include "device/ptx/machine/access.h"
#include "device/ptx/shadow/shadow.h"
#include "device/ptx/shadow/store.h"

#define PTX_MOST_SOURCES 3
#define PTX_REMEMBERED_STEPS 8
#define PTX_REGISTER_BYTES                                                                         \
    (PTX_WARP_SIZE * sizeof(guint32)) /* of the smallest that is no predicate */

/* What an instruction does to shadows. */
typedef enum {
    SHADOW_NOTHING,
    SHADOW_CLEARS,  /* its results are exact */
    SHADOW_CARRIES, /* they are a source, or its bits slightly changed */
    SHADOW_SELECTS,
    SHADOW_SHUFFLES,
    SHADOW_ACCESSES,
    SHADOW_COMPARES,

    /* Arithmetic, from here on. */
    SHADOW_ADD,
    SHADOW_SUBTRACT,
    SHADOW_MULTIPLY_ADD,
    SHADOW_MULTIPLY,
    SHADOW_DIVIDE,
    SHADOW_RECIPROCAL,
    SHADOW_ROOT,
    SHADOW_RECIPROCAL_ROOT,
    SHADOW_SINE,
    SHADOW_COSINE,
    SHADOW_LOGARITHM,
    SHADOW_POWER_OF_TWO,
    SHADOW_TANH,
    SHADOW_NEGATE,
    SHADOW_ABSOLUTE,
    SHADOW_COPY_SIGN,
    SHADOW_MINIMUM,
    SHADOW_MAXIMUM,
    SHADOW_CONVERT,
    SHADOW_WHOLE_PART,
} ShadowAction;

typedef struct {
    PtxShadowLine about;
    double worst_sampled; /* the relative rounding in the thread of its expression */
} ShadowLine;

/* What is known of an instruction before it runs. */
typedef struct {
    ShadowAction action;
    PtxShadowGaps gaps;
    guint8 source_count; /* of arithmetic */
    guint8 constants;    /* a bit for each source that is one */
    gboolean ends_line;  /* no more of its line's arithmetic follows at once */
    ShadowLine *line;    /* NULL within a library's function, which counts for its caller's line */
} ShadowPlan;

/* Kept with each frame. */
typedef struct {
    const ShadowPlan *plans;
    ShadowLine *calling_line;
    guint count;
    PtxStrip **registers; /* by their offset; NULL until one is inexact */
} ShadowFrame;

/* An arithmetic instruction that has been announced, with its numbers as doubles. */
typedef struct {
    const PtxInstruction *instruction;
    const ShadowPlan *plan;
    ShadowLine *line;
    const PtxFrame *frame;
    PtxLanes lanes;
    PtxRow sources[PTX_MOST_SOURCES], result;
} ShadowStep;

/* How the errors of a step's sources flow into its result. */
typedef struct {
    guint count;
    const PtxStrip *strips[PTX_MOST_SOURCES]; /* NULL for an exact source */
    PtxRow scales[PTX_MOST_SOURCES], errors[PTX_MOST_SOURCES];
    PtxRow slopes[PTX_MOST_SOURCES], rounding;
} ShadowFlow;

typedef struct {
    guint64 index; /* in its store */
    guint32 order; /* in the launch */
    PtxType type;
    double before, term;
    ShadowLine *line;
} AtomicTerm;

struct PtxShadow {
    PtxObserver observer;
    GHashTable *plans; /* an array of ShadowPlan for each function */
    GPtrArray *lines;
    GHashTable *line_by_place;
    guint account_count;
    PtxShadowGaps gaps;

    PtxStore global, on_chip;            /* the second has shared and local memory */
    double stored_values, stored_errors; /* sums of squares */
    GArray *terms;                       /* AtomicTerm */

    /* The latest steps. A result is looked at when the next instruction is announced. */
    ShadowStep steps[PTX_REMEMBERED_STEPS];
    guint step_count;
    gboolean is_step_pending;
    PtxStrip scratch;
};

static inline ShadowFrame *shadow_frame(const PtxShadow *shadow, const PtxFrame *frame)
{
    return frame->notes[shadow->observer.slot].data;
}

static inline const ShadowPlan *shadow_plan(const PtxShadow *shadow, const PtxFrame *frame,
                                            const PtxInstruction *instruction)
{
    return &shadow_frame(shadow, frame)->plans[instruction - frame->function->code];
}

static inline ShadowLine *shadow_line(const PtxShadow *shadow, const PtxFrame *frame,
                                      const PtxInstruction *instruction)
{
    ShadowLine *line = shadow_plan(shadow, frame, instruction)->line;
    return line ? line : shadow_frame(shadow, frame)->calling_line;
}

/* NULL if all its lanes are exact. */
static inline PtxStrip *shadow_of_operand(const ShadowFrame *frame, const PtxOperand *operand)
{
    PtxStrip *strip = operand->constant || !operand->lane_bytes
                          ? NULL
                          : frame->registers[operand->offset / PTX_REGISTER_BYTES];
    return strip && strip->live ? strip : NULL;
}

/* The exact sum less `result`, by Knuth's two-sum. */
PTX_INLINE double shadow_rounding_of_sum(double first, double second, double result)
{
    double sum = first + second, from_second = sum - first;
    return (sum - result) + ((first - (sum - from_second)) + (second - from_second));
}

/* shadow.c. `from` may be NULL. */
void shadow_set_result(ShadowFrame *frame, const PtxOperand *result, const PtxStrip *from,
                       PtxLanes lanes);
guint shadow_open_account(PtxShadow *shadow, ShadowLine *line);

/* plan.c */
const ShadowPlan *shadow_plan_function(PtxShadow *shadow, const PtxFunction *function);
ShadowLine *shadow_find_line(PtxShadow *shadow, const PtxSource *source);

/* arithmetic.c */
void shadow_read_numbers(const PtxFrame *frame, const PtxOperand *operand, double *numbers);
void shadow_begin_step(PtxShadow *shadow, const PtxFrame *frame, const PtxInstruction *instruction,
                       PtxLanes lanes);
void shadow_finish_step(PtxShadow *shadow);
void shadow_compare(PtxShadow *shadow, const PtxFrame *frame, const PtxInstruction *instruction,
                    PtxLanes lanes);

/* slopes.c. Fills in the slopes and the rounding. */
void shadow_find_slopes(const ShadowStep *restrict step, ShadowFlow *restrict flow);

/* expression.c. Of the latest step. */
void shadow_sample_expression(PtxShadow *shadow, guint lane);

/* transport.c */
void shadow_follow_access(PtxObserver *self, PtxWarp *warp, const PtxAccess *access);
void shadow_follow_slots(PtxShadow *shadow, const PtxWarp *warp, PtxLanes lanes, const GArray *to,
                         guint32 to_base, const GArray *from, guint32 from_base);

/* atomics.c. Each lane's number is `offset` bytes into its access. */
void shadow_add_atomically(PtxShadow *shadow, const PtxWarp *warp, const PtxAccess *access,
                           const PtxOperand *term, guint offset, PtxStore *store,
                           const guint64 *indices, PtxLanes lanes);
void shadow_try_other_orders(PtxShadow *shadow);
