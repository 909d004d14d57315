/* Judges two sets of numbers from a computation that is unknown: are they identical, apart by
 * rounding, apart by a narrower format, or is one wrong? Any lab may call it, on a worker thread.
 */
#pragma once

#include "base/progress.h"
#include "base/verdict.h"
#include "check/compare/pairing.h"

/* What is not given follows from the data, so all zeros will do. */
typedef struct {
    gboolean has_format, has_tolerance;
    FloatFormat format; /* that the numbers were computed in */
    double tolerance;   /* the part of the scale that counts as rounding */
} CompareOptions;

/* A pattern among the entries that differ, such as rounding does not make. */
typedef enum {
    STRUCTURE_NAN,
    STRUCTURE_INFINITE,
    STRUCTURE_ZEROS,
    STRUCTURE_TRANSPOSED,
    STRUCTURE_SHIFTED,
    STRUCTURE_SCALED,
    STRUCTURE_OFFSET,
    STRUCTURE_TAIL,
    STRUCTURE_STRIPE,
    STRUCTURE_BORDER,
    STRUCTURE_BLOCK,
} StructureKind;

typedef struct {
    StructureKind kind;
    char *text;
} CompareStructure;

/* For JSON; never translated. */
const char *structure_kind_name(StructureKind kind);

/* The histogram's classes: 0, 1, 2–9, 10–99… ULP, a million and more, and not a number. */
#define COMPARE_BUCKETS 10

/* Ends with NULL. */
extern const char *const compare_bucket_names[COMPARE_BUCKETS + 1];

/* The least difference in a class, in ULP; infinite for the last. */
double compare_bucket_start(int bucket);

#define COMPARE_MOST_LISTED 12

/* An entry's "scale" is its own size or the usual size of its kind, whichever is larger. */
typedef struct {
    Pairing pairing;
    Table *differences; /* as parts of the scale; infinite where one side is not finite */
    guint8 *is_beyond;  /* for each entry, whether the threshold does not cover it */
    FloatFormat format;
    double tolerance;
    double *typical; /* the usual size of each kind */

    gsize differing, beyond;             /* counts of entries */
    gsize worst;                         /* an index */
    guint64 least_ulps, most_ulps;       /* among entries that differ and are finite */
    gsize histogram[2][COMPARE_BUCKETS]; /* within the threshold, and beyond it */
    gsize largest[COMPARE_MOST_LISTED];  /* indices of the largest differences, from the top */
    guint largest_count;

    Verdict verdict;
    gboolean has_narrower;
    FloatFormat narrower;
    int narrower_side;  /* −1 if the values do not show which */
    GArray *structures; /* of CompareStructure */
    char *sentence, *threshold;
    char *explanation; /* NULL if they are identical */
} Comparison;

/* Takes what `pairing` holds, even if it fails, and leaves it empty. `options` may be NULL. */
Comparison *compare_pairing(Pairing *pairing, const CompareOptions *options, Progress *progress,
                            GError **error);

/* Two arrays as pairing_init_from_arrays() takes them; a list has one column. Unless `options` say
 * otherwise, they count as computed in the format that they are stored in. */
Comparison *compare_arrays(const void *first, const void *second, FloatFormat format, gsize rows,
                           gsize columns, const CompareOptions *options, Progress *progress,
                           GError **error);

void comparison_free(Comparison *comparison);

/* The distance between the two sides of an entry; infinite if one is not finite. */
double comparison_ulps_at(const Comparison *comparison, gsize index);

/* A sentence on how the two sides of one entry stand. */
char *comparison_describe_entry(const Comparison *comparison, gsize index);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Comparison, comparison_free)
