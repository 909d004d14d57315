/* The programs of the Examples menu. A faulty one comes with its fix. */
#pragma once

#include <glib.h>

typedef struct {
    const char *file;           /* in data/examples/programs; also its ID */
    const char *title, *lesson; /* untranslated */
    const char *arguments;      /* or NULL */
    /* Of a faulty one: what is replaced by what, and, untranslated, why that mends it. */
    const char *slip, *cure, *why;
} ProgramExample;

/* A row with no file ends them. The tab opens on the first. */
extern const ProgramExample program_examples[];

const char *program_example_text(const ProgramExample *example);
char *program_example_cured_text(const ProgramExample *example);

/* The example that has this text, as it comes or cured; or NULL. `is_cured` may be NULL. */
const ProgramExample *program_example_with_text(const char *text, gboolean *is_cured);
