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

/* A row with no file ends each list. */
extern const ProgramExample program_kernel_fault_examples[], program_host_fault_examples[];

typedef struct {
    const char *title; /* of its submenu, untranslated; NULL for none */
    const ProgramExample *examples;
} ProgramExampleGroup;

/* A row with no examples ends them. */
extern const ProgramExampleGroup program_example_groups[];

/* Through all groups; NULL after the last. From NULL it gives the first, on which the tab opens. */
const ProgramExample *program_example_next(const ProgramExample *example);

const char *program_example_text(const ProgramExample *example);
char *program_example_cured_text(const ProgramExample *example);

/* The first line of the cured text that differs. */
guint program_example_find_cure_line(const ProgramExample *example);

/* The example that has this text, as it comes or cured; or NULL. `is_cured` may be NULL. */
const ProgramExample *program_example_with_text(const char *text, gboolean *is_cured);
