/* The one type that holds what a check found in someone's code, and lists of them.
 *
 * A list is a GPtrArray of Finding, made by findings_new(). It keeps faults ahead of warnings, and
 * warnings ahead of notes; within each, whatever was added first stays first. */
#pragma once

#include "device/device.h"

/* A new kind also needs its name for JSON, in finding.c. */
typedef enum {
    /* The kernel did not start, or did not end. */
    FINDING_NEVER_LAUNCHED,
    FINDING_TOO_MUCH_SHARED,
    FINDING_ILLEGAL_ADDRESS,
    FINDING_MISALIGNED_ADDRESS,
    FINDING_ASSERT,
    FINDING_TIMEOUT,
    FINDING_CRASH,
    FINDING_DEADLOCK,

    /* What a whole program did on the host. */
    FINDING_CALL_FAILED,
    FINDING_BAD_COPY,
    FINDING_HOST_OVERRUN,
    FINDING_NOT_WAITED_FOR,
    FINDING_EARLY_TIMER,
    FINDING_NEVER_COPIED_BACK,
    FINDING_LEAK,
    FINDING_PRINTF_FORMAT,
    FINDING_NEVER_PRINTED,
    FINDING_PAST_LIMIT,
    FINDING_REPORTED_FAILURE,
    FINDING_UNEXPECTED_OUTPUT,
    FINDING_SIDES_DIFFER,
    FINDING_CARD_DIFFERS,

    /* What it did with memory. */
    FINDING_OUT_OF_BOUNDS_READ,
    FINDING_OUT_OF_BOUNDS_WRITE,
    FINDING_HOST_POINTER,
    FINDING_USE_AFTER_FREE,
    FINDING_INPUT_OVERWRITTEN,
    FINDING_SHARED_READ_BEFORE_WRITE,
    FINDING_OUTPUT_READ_BEFORE_WRITE,
    FINDING_NEVER_WRITTEN,
    FINDING_NEVER_READ,
    FINDING_SHARED_NEVER_USED,
    FINDING_NOT_RESET,
    FINDING_SAME_INPUT,
    FINDING_UNSET_VALUE,
    FINDING_ONE_DIMENSIONAL_LAUNCH,

    /* How its threads worked together. */
    FINDING_RACE,
    FINDING_STREAM_RACE,
    FINDING_DUPLICATE_WRITE,
    FINDING_WARP_SYNCHRONOUS,
    FINDING_DIVERGENT_BARRIER,
    FINDING_BAD_MASK,

    /* What its result shows. */
    FINDING_NAN,
    FINDING_DIVISION_BY_ZERO,
    FINDING_WRONG_RESULT,
    FINDING_FAILS_ON_SHAPES,
    FINDING_COLUMN_MAJOR,
    FINDING_TRANSPOSED,
    FINDING_SWAPPED,
    FINDING_WRONG_STRIDE,
    FINDING_DROPPED_TILE,
    FINDING_STALE_TILE,
    FINDING_DROPPED_TERMS,
    FINDING_INTEGER_SUM,

    /* What a Life kernel's board shows. */
    FINDING_NO_WRAPPING,
    FINDING_UNWANTED_WRAPPING,
    FINDING_WRAPS_ONE_AXIS,
    FINDING_WRAPS_INTO_NEXT_ROW,
    FINDING_WRONG_EDGE,
    FINDING_WRONG_CORNERS,
    FINDING_HALO_NOT_LOADED,
    FINDING_COUNTS_ITSELF,
    FINDING_WRONG_NEIGHBOURS,
    FINDING_OTHER_RULE,
    FINDING_IN_PLACE,
    FINDING_SIZES_SWAPPED,

    FINDING_KIND_COUNT,
} FindingKind;

/* From worst to mildest. Only a fault makes a verdict wrong. */
typedef enum { SEVERITY_FAULT, SEVERITY_WARNING, SEVERITY_NOTE } FindingSeverity;

/* A further place that a finding involves, such as the other access of a race. */
typedef struct {
    char *file; /* or NULL */
    guint line;
    char *words; /* what happens there; NULL if the finding's detail already says it */
} FindingPlace;

/* It owns its strings. All but `title` may be NULL. */
typedef struct {
    FindingKind kind;
    FindingSeverity severity;
    char *title;  /* what happened, as a clause with no capital and no full stop */
    char *detail; /* the evidence, in whole sentences */
    char *fix;    /* the likely fix */

    char *file;
    guint line;   /* from 1; 0 if it has none */
    GArray *also; /* of FindingPlace, or NULL: see finding_add_place() */

    gboolean has_thread;
    Dim3 block, thread; /* the first offender */

    char *array; /* what it touched, in the user's name for it */
    gint64 index;
} Finding;

/* The names that JSON uses, such as "never-written" and "fault". Never translated. */
const char *finding_kind_name(FindingKind kind);
const char *finding_severity_name(FindingSeverity severity);

/* For findings_add(). */
Finding finding_copy(const Finding *finding);

/* Copies the strings. */
void finding_add_place(Finding *finding, const char *file, guint line, const char *words);

/* "Line 12: text", or with a `file`, "sum.cu, line 12: text". With no line, "Text". */
char *finding_locate(const char *file, guint line, const char *text);

/* The title with its line, or with a capital where it has none. */
char *finding_heading(const Finding *finding);

GPtrArray *findings_new(void);

/* Takes all that `finding` owns. One slip is one finding, so it is dropped if the list has one at
 * least as severe of the same kind, in the same place and array. Returns whether it was kept. */
gboolean findings_add(GPtrArray *findings, Finding finding);

void findings_remove(GPtrArray *findings, FindingKind kind);
gboolean findings_have(const GPtrArray *findings, FindingKind kind);

/* The most telling fault, or NULL if there is none. */
const Finding *findings_first_fault(const GPtrArray *findings);
