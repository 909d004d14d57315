/* The tab's files: which kinds its choosers offer, and saving them without holding up the window.
 */
#pragma once

#include "base/table/table.h"
#include "compat.h"
#include "lab-page.h"

/* A row with no name ends each. */
const FileKind *matrix_file_kinds(void);
const FileKind *kernel_file_kinds(void);

/* Both save on the page's worker, and say how it went. */
void matrix_files_save_table(LabPage *page, Table *table, const char *path);
void matrix_files_save_text(LabPage *page, const char *text, const char *path);
