/* Private to this folder: the elements of a lab file. */
#pragma once

#include <glib.h>

#define LAB_ROOT "lockstep-lab"

typedef enum {
    FIELD_LINE, /* what an entry holds */
    FIELD_SOURCE,
    FIELD_TEXT,
    FIELD_CHOICE,
    FIELD_PATH,       /* on this machine, so a lab that is handed on has none */
    FIELD_ATTACHMENT, /* a file's content in base64 */
    FIELD_MATRIX,
    FIELD_BOARD,
} FieldKind;

typedef struct {
    const char *key; /* "section/element" */
    FieldKind kind;
    const char *(*choice)(guint index); /* NULL past the last */
} Field;

/* In the order of the file. A row with no key ends them. */
extern const Field lab_fields[];

const Field *field_find(const char *key);
gboolean field_find_choice(const Field *field, const char *word, guint *index);

/* Whether the widget that shows the field could take this much. */
gboolean field_holds(const Field *field, const char *text);
