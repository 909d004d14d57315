#pragma once

#include <glib.h>

/* The inputs of one view. Texts are untranslated. */
typedef struct {
    const char *id, *title;
    const char *view;
    const char *inputs; /* an a{sv} in GVariant's text form */
    const char *lesson;
    const char *next_label, *next; /* a button that loads another example; or NULL */
} Example;

/* Those with a title are in the menu, the first EXAMPLES_IN_FRONT at its top. No id ends it. */
extern const Example precision_examples[];
#define EXAMPLES_IN_FRONT 2
