#pragma once

#include "base/table/table.h"
#include "lab-page.h"

#include "compat.h"

/* A row with no name ends it. */
const FileKind *matrix_file_kinds(void);

/* Saves on the page's worker, and says how it went. */
void matrix_save(LabPage *page, Table *table, const char *path);
