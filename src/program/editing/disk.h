/* A program's files on disk, as an editor wants them: UTF-8, with plain line ends. Any thread. */
#pragma once

#include "base/inputs.h"

/* What a lab can hold of one file. */
#define SOURCE_MOST_EDITED_BYTES (4 << 20)

/* With no byte-order mark, and with LF for every line end. */
char *source_with_plain_lines(const char *text);

/* Reads UTF-8, UTF-16 with its mark, and otherwise Windows-1252. */
char *source_read_for_editing(const char *path, GError **error);

/* Atomic, and in UTF-8. A file that is written over keeps its CRLF and its byte-order mark. */
gboolean source_save_edited(const char *path, const char *text, GError **error);

/* The files at these absolute paths, and then the headers that they name in quotes, where those are
 * in or below the first one's folder. A list of NamedText, whose names are absolute paths. */
GPtrArray *sources_read_with_headers(const char *const *paths, GError **error);

/* Tells later whether a text has changed, without keeping it. */
char *source_digest(const char *text);

gboolean source_is_header(const char *path);
gboolean source_has_main(const char *text);
