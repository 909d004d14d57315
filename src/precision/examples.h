/* Precision's examples: the inputs of one view, and the lesson that they teach. */
#pragma once

#include "precision/precision-inputs.h"

/* Texts are untranslated. */
typedef struct {
    const char *id, *title;
    PrecisionInputs inputs;
    const char *lesson;
    const char *next_label, *next; /* a button that loads another example; or NULL */
} PrecisionExample;

/* Those with a title are in the menu, the first EXAMPLES_IN_FRONT at its top. No id ends it. */
extern const PrecisionExample precision_examples[];
#define EXAMPLES_IN_FRONT 2

/* NULL if there is none. */
const PrecisionExample *precision_example_find(const char *id);
