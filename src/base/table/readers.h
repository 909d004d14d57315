/* Private to src/base/table: one reader for each format. */
#pragma once

#include "base/errors.h"
#include "base/number.h"
#include "base/table/table-file.h"

typedef struct {
    const char *source;
    GPtrArray *notes;
    Progress *progress;
} Reading;

void reading_note(const Reading *reading, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* These set the error and return FALSE. Columns count from 1. */
gboolean reading_not_a_number(const Reading *reading, gsize line, gsize column, Span text,
                              GError **error);
gboolean reading_ragged(const Reading *reading, gsize line, gsize count, gsize expected,
                        GError **error);
gboolean reading_no_numbers(const Reading *reading, GError **error);

gboolean npy_recognise(Span content);
Table *npy_read(Span content, const Reading *reading, GError **error);

gboolean matrix_market_recognise(Span text);
Table *matrix_market_read(Span text, const Reading *reading, GError **error);

gboolean literal_recognise(Span text);
Table *literal_read(Span text, const Reading *reading, GError **error);

Table *delimited_read(Span text, const Reading *reading, GError **error);
