/* What a run has to say about the source: as rows of a list, and as marks beside its lines. */
#pragma once

#include "findings/finding-list.h"
#include "program/program-files.h"
#include "program/result.h"

/* Findings, the compiler's messages, an example's lesson, and what was checked. */
void run_findings_list(FindingList *list, const ProgramResult *result);

/* Replaces the marks. An outdated result's are grey. */
void run_findings_mark(ProgramFiles *files, const ProgramResult *result, gboolean is_outdated);

/* The worst thing that has a line. FALSE if there is no error and no fault with one. */
gboolean run_findings_find_worst(const ProgramResult *result, const char **file, guint *line);

/* The text that the run had for this file, or NULL. */
const char *run_source_text(const ProgramResult *result, const char *file);

/* Where a line of the run's text now is in the editor. */
guint run_line_in_editor(const ProgramResult *result, const char *file, guint line,
                         SourceEditor *editor);
