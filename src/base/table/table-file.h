/* Tables in files and on the clipboard. docs/matrices.md describes the formats. */
#pragma once

#include "base/progress.h"
#include "base/table/table.h"

#define TABLE_MAX_FILE_BYTES ((guint64)16 * 1000 * 1000 * 1000)

/* Formats are told apart by content: delimited text, a bracketed literal, Matrix Market or .npy.
 * Each thing that was skipped or assumed adds a sentence to `notes` (which frees its strings, or
 * is NULL). Errors name the source and the line. */
Table *table_read_file(const char *path, GPtrArray *notes, Progress *progress, GError **error);
Table *table_read_bytes(GBytes *bytes, const char *source, GPtrArray *notes, Progress *progress,
                        GError **error);
Table *table_read_text(const char *text, const char *source, GPtrArray *notes, GError **error);

/* The format follows the extension: .csv, .tsv, .txt, .mtx or .npy, and CSV for "-". */
gboolean table_check_save_path(const char *path, GError **error);
gboolean table_save(const Table *table, const char *path, Progress *progress, GError **error);

/* Appends `count` values of one row, in digits that read back exactly, and a line break. */
void table_append_row(GString *text, const Table *table, gsize row, gsize first_column, gsize count,
                      char separator);
