/* What the files of ProgramPage share. */
#pragma once

#include "program/editing/examples.h"
#include "program/program-files.h"
#include "program/program-page.h"
#include "program/program-runner.h"
#include "program/run-form.h"

struct _ProgramPage {
    LabPage parent_instance;
    GtkPaned *split;
    ProgramFiles *files;
    RunForm *form;
    RunView *view;
    ProgramRunner *runner;

    Lab *ran; /* the inputs of the last run */
    gboolean ran_unconfined;
    gboolean is_outdated;
    gboolean studies_rounding; /* in every run, until another program comes */
    Lab *previous;             /* the last program that was replaced with work in it unsaved */
};

Lab *program_page_gather_inputs(ProgramPage *self);
void program_page_start_run(ProgramPage *self, gboolean may_fetch);

/* The editor of a file that the last run read; NULL if it cannot be opened. */
SourceEditor *program_page_bring_into_editor(ProgramPage *self, const char *file);

/* `draft` gives all but the one file. */
void program_page_replace_with_text(ProgramPage *self, ProgramDraft draft, const char *name,
                                    const char *text);

/* program-page-fixes.c */
void program_page_install_examples_and_fixes(ProgramPageClass *klass);

/* NULL unless the program is one of the examples, as it comes. */
const ProgramExample *program_draft_find_example(const ProgramDraft *draft);
