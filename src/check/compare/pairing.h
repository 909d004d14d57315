/* Two sets of numbers, lined up entry by entry: what a comparison starts from. */
#pragma once

#include "base/table/table.h"
#include "check/compare/printing.h"

/* Starts as all zeros, and owns all that it points to. */
typedef struct {
    Table *tables[2]; /* of one shape */
    /* Entries of one kind are of one quantity, and were printed alike. A table has one kind. */
    guint kind_count;
    guint *kinds;           /* of each entry; NULL if there is one */
    Printing *printings[2]; /* of each kind */
    const char **labels;    /* of each entry, or NULL */
    GStringChunk *strings;  /* holds the labels */
    char *mismatch;         /* how the two fail to pair up, or NULL */
    GPtrArray *notes;       /* what was left out or assumed in lining them up; may be NULL */
} Pairing;

/* Copies two arrays of `rows` × `columns` numbers, stored row after row in `format`. */
gboolean pairing_init_from_arrays(Pairing *pairing, const void *first, const void *second,
                                  FloatFormat format, gsize rows, gsize columns, GError **error);

/* Gives it two tables of zeros, to be filled in with numbers that were read from text. */
gboolean pairing_new_tables(Pairing *pairing, gsize rows, gsize columns, GError **error);

void pairing_clear(Pairing *pairing);

void pairing_add_note(Pairing *pairing, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* "row 2, column 2", or the entry's label. */
char *pairing_place(const Pairing *pairing, gsize index);

static inline double pairing_value(const Pairing *pairing, int side, gsize index)
{
    return table_at(pairing->tables[side], index);
}

static inline guint pairing_kind(const Pairing *pairing, gsize index)
{
    return pairing->kinds ? pairing->kinds[index] : 0;
}

/* How far the program's own value can be from `value`, for the digits that were not printed. */
static inline double pairing_doubt(const Pairing *pairing, int side, gsize index, double value)
{
    return printing_doubt(&pairing->printings[side][pairing_kind(pairing, index)], value);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pairing, pairing_clear)
