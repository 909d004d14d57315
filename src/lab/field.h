/* Private to this folder: one element of a lab file, and the member of a struct that it fills.
 * Copying, comparing, reading and writing all go by a table of these, so a new input is a member
 * and a row. `inputs` is always the struct that the table's offsets are within. */
#pragma once

#include "base/inputs.h"
#include "base/progress.h"

#include <gio/gio.h>

#define LAB_ROOT "lockstep-lab"

typedef enum {
    /* The member is a `char *`. */
    FIELD_LINE,       /* what an entry holds */
    FIELD_SOURCE,     /* what a source editor holds */
    FIELD_TEXT,       /* of any length */
    FIELD_PATH,       /* on this machine, so a lab that is handed on has none */
    FIELD_ATTACHMENT, /* the `base64` of an AttachedFile */

    FIELD_CHOICE,  /* an OPTIONAL() enum or int */
    FIELD_KERNEL,  /* an OPTIONAL() pointer to a row of a lab's table of kernels */
    FIELD_SOURCES, /* a GPtrArray of NamedText; the element is repeated, each with a `name` */
    FIELD_MATRIX,  /* a Sheet */
    FIELD_BOARD,   /* a `LifeBoard *` */
} FieldKind;

/* A word of the file, and what it means. */
typedef struct {
    const char *word;
    int value;            /* of a FIELD_CHOICE */
    gconstpointer kernel; /* of a FIELD_KERNEL */
} FieldWord;

typedef struct {
    const char *key; /* "section/element"; a row with none ends a table */
    gsize offset;
    FieldKind kind;
    const FieldWord *words;                /* of a FIELD_CHOICE; a row with no word ends them */
    FieldWord (*kernel_word)(guint index); /* of a FIELD_KERNEL; no word past the last */
} Field;

static inline gpointer field_member(const Field *field, gconstpointer inputs)
{
    return G_STRUCT_MEMBER_P(inputs, field->offset);
}

static inline gboolean field_is_string(const Field *field)
{
    return field->kind <= FIELD_ATTACHMENT;
}

static inline gboolean field_is_word(const Field *field)
{
    return field->kind == FIELD_CHOICE || field->kind == FIELD_KERNEL;
}

/* Letter case is ignored. NULL if there is none. */
const Field *field_find(const Field *fields, const char *key);

/* The words that a choice or a kernel may be, to be listed. It has no word past the last. */
FieldWord field_word(const Field *field, guint index);

/* A string, or the word for a choice or a kernel. NULL if it is left out, or of another kind. */
const char *field_get_text(const Field *field, gconstpointer inputs);
/* The reverse. FALSE, with nothing changed, for a word that the field does not have. */
gboolean field_set_text(const Field *field, gpointer inputs, const char *text);

/* Whether the widget that shows the field could take this much. */
gboolean field_holds(const Field *field, const char *text);

gboolean field_is_given(const Field *field, gconstpointer inputs);
/* Matrices and boards are the same only if they are one object. */
gboolean field_equal(const Field *field, gconstpointer first, gconstpointer second);
/* Into a member that is left out. */
void field_copy(const Field *field, gpointer to, gconstpointer from);
/* Frees the member, and leaves it out. */
void field_clear(const Field *field, gpointer inputs);

gboolean fields_have_section(const Field *fields, gconstpointer inputs, const char *section);

/* A whole file. After an error, which names `source` and the line, `inputs` is partly filled. */
gboolean fields_parse(const Field *fields, gpointer inputs, GBytes *bytes, const char *source,
                      Progress *progress, GError **error);
gboolean fields_write(const Field *fields, gconstpointer inputs, GOutputStream *stream,
                      Progress *progress, GError **error);
