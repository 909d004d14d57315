/* What the tabs' inputs are made of. A lab may leave any input out: a pointer is then NULL, and a
 * choice is not given. src/lab/fields.c says which element of the file fills which member. */
#pragma once

#include <glib.h>

/* A choice that may be left out, which is what all zeros mean. */
#define OPTIONAL(Type)                                                                             \
    struct {                                                                                       \
        gboolean is_given;                                                                         \
        Type value;                                                                                \
    }

#define OPTIONAL_SET(optional, new_value)                                                          \
    ((optional).value = (new_value), (optional).is_given = TRUE)
#define OPTIONAL_OR(optional, fallback) ((optional).is_given ? (optional).value : (fallback))

/* A file that an input refers to. A tab sees only `path`; while a lab is handed on, the file's
 * name and content travel in its place. */
typedef struct {
    char *path;
    char *name;
    char *base64;
} AttachedFile;

/* One of several texts that go by name, such as the source files of a program. */
typedef struct {
    char *name;
    char *text;
} NamedText;

/* An empty list that owns its NamedTexts. It must not change once it is in a lab. */
GPtrArray *named_texts_new(void);
void named_texts_add(GPtrArray *texts, const char *name, const char *text);
/* The text of that name, or NULL. `texts` may be NULL. */
const char *named_texts_find(const GPtrArray *texts, const char *name);
/* Either may be NULL. */
gboolean named_texts_equal(const GPtrArray *first, const GPtrArray *second);
