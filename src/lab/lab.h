/* All that the user has put into the three tabs. Any part may be missing.
 * Once it is filled in, threads may share it. */
#pragma once

#include "life/board.h"
#include "matrix/draft.h"

#define LAB_OWN_KERNEL "own"

typedef struct {
    GHashTable *texts; /* by key; see fields.c */
    Sheet matrices[OPERAND_COUNT];
    LifeBoard *board;

    /* Neither of these goes into a file. */
    gboolean is_playing;
    guint64 large_board_hash; /* stands for a board too large to copy unasked, or is 0 */
} Lab;

static inline guint64 lab_board_hash(LifeCensus census)
{
    return census.hash | 1;
}

Lab *lab_new(void);
Lab *lab_copy(const Lab *lab);
/* Without the matrices and the board, which may be gigabytes. */
Lab *lab_copy_texts(const Lab *lab);
Lab *lab_ref(Lab *lab);
void lab_unref(Lab *lab);

/* Keys read "section/element". NULL is a text that is missing. */
void lab_set(Lab *lab, const char *key, const char *text);
const char *lab_get(const Lab *lab, const char *key);

/* The file has a word for each place of a control. */
void lab_set_choice(Lab *lab, const char *key, guint index);
gboolean lab_get_choice(const Lab *lab, const char *key, guint *index);

gboolean lab_has_section(const Lab *lab, const char *section);

gboolean lab_same_board(const Lab *first, const Lab *second);
/* Everything but the board. A matrix counts as changed even if it was changed back. */
gboolean lab_same_inputs(const Lab *first, const Lab *second);

/* Whether any text of `before` is gone from `after`, other than what `given`, if any, put there. */
gboolean lab_loses_text(const Lab *before, const Lab *after, const Lab *given);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lab, lab_unref)
