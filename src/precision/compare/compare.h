/* Two outputs of a computation that is unknown, and what their difference can be. */
#pragma once

#include "base/progress.h"
#include "base/table/table.h"
#include "base/verdict.h"
#include "precision/compare/printing.h"

/* The histogram's classes: 0, 1, 2–9, 10–99… ULP, a million and more, and not a number. */
#define COMPARE_BUCKETS 10

typedef struct {
    GBytes *content[2];
    const char *names[2];
    gboolean has_format, has_tolerance; /* else they follow from the data */
    FloatFormat format;
    double tolerance;
} CompareRequest;

/* The two outputs, entry by entry. */
typedef struct {
    Table *tables[2]; /* of one shape */
    /* Entries of one kind are of one quantity, and were printed alike. A table has one kind. */
    guint kind_count;
    guint *kinds;           /* of each entry; NULL if there is one */
    Printing *printings[2]; /* of each kind */
    const char **labels;    /* of each entry, or NULL */
    GStringChunk *strings;
    gsize counts[2]; /* of the numbers in each output */
    char *mismatch;  /* how they fail to pair up, or NULL */

} Pairing;

typedef struct {
    const char *name; /* for JSON: "tail", "border", "stripe", "transposed", "zeros", "nan"… */
    char *text;
} Structure;

typedef struct {
    Pairing pairing;
    Table *differences; /* as parts of the scale; infinite where one side is not finite */
    guint8 *is_beyond;  /* for each entry, whether the threshold does not cover it */
    FloatFormat format;
    double tolerance;
    double *typical; /* the usual size of each kind */

    gsize differing, beyond, worst;
    guint64 least_ulps, most_ulps;       /* among entries that differ and are finite */
    gsize histogram[2][COMPARE_BUCKETS]; /* within the threshold, and beyond it */

    Verdict verdict;
    gboolean has_narrower;
    FloatFormat narrower;
    int narrower_side; /* −1 if the values do not show which */
    char *sentence, *explanation, *threshold;
    GArray *structures; /* of Structure */
    GPtrArray *notes;
} CompareReport;

/* Reads a tolerance such as 1e-4 or 0.01%. */
gboolean compare_parse_tolerance(const char *text, double *tolerance, GError **error);

/* Worker thread. */
CompareReport *compare_run(const CompareRequest *request, Progress *progress, GError **error);
void compare_report_free(CompareReport *report);

/* "row 2, column 2", or an entry's label. */
char *compare_place(const CompareReport *report, gsize index);

/* Ends with NULL. */
extern const char *const compare_bucket_names[COMPARE_BUCKETS + 1];

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CompareReport, compare_report_free)
