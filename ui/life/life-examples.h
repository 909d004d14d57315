/* The boards in the Examples menu, and what each teaches. Texts are untranslated. */
#pragma once

#include <glib.h>

/* What an example says about itself, with the button that goes on from there. */
typedef struct {
    const char *sentence, *detail;
    const char *button, *action;
} LifeLesson;

typedef struct {
    const char *id, *title;
    const char *file;   /* a resource */
    const char *kernel; /* the GPU's */
    guint64 generations;
    LifeLesson lesson;
} LifeExample;

/* A row with no id ends the table. */
extern const LifeExample life_examples[];
