/* Text without copying it: spans, words and lines. Also counts and times, worded for people. */
#pragma once

#include <glib.h>

/* A stretch of someone else's text, not NUL-terminated. */
typedef struct {
    const char *start;
    gsize length;
} Span;

Span span_of(const char *text);
Span span_trim(Span span);

static inline Span span_of_string(const GString *text)
{
    return (Span){.start = text->str, .length = text->len};
}

static inline const char *span_end(Span span)
{
    return span.length > 0 ? span.start + span.length : span.start; /* an empty one may be NULL */
}

static inline Span span_between(const char *start, const char *end)
{
    return (Span){start, end - start};
}

/* Its first `most` bytes, or all of it. */
static inline Span span_head(Span span, gsize most)
{
    return (Span){span.start, MIN(span.length, most)};
}

static inline gboolean span_has(Span span, char character)
{
    return span.length > 0 && memchr(span.start, character, span.length);
}

/* Byte for byte. */
static inline gboolean spans_are_same(Span first, Span second)
{
    return first.length == second.length &&
           (first.length == 0 || memcmp(first.start, second.start, first.length) == 0);
}

/* Both ignore ASCII letter case. */
gboolean span_equals(Span span, const char *text);
gboolean span_has_prefix(Span span, const char *prefix);

/* Takes the next blank-separated word off the front of `rest`. FALSE when there is none. */
gboolean span_next_word(Span *rest, Span *word);

/* Whether a regular expression, which must be a string constant, matches the span's bytes. It is
 * compiled once. The first `count` of its groups, from group 1, are put in `groups`. */
gboolean span_match(Span span, const char *pattern, Span *groups, int count);

/* The span in quotation marks for a message: shortened, valid UTF-8, no control characters. */
char *span_quote(Span span);

/* Walks the lines of a text, whether they end in LF, CRLF or CR. */
typedef struct {
    Span rest;
    gsize number; /* of the line last returned, from 1 */
} Lines;

Lines lines_of(Span text);
gboolean lines_next(Lines *lines, Span *line);

/* A file's bytes as UTF-8 text, without a byte-order mark. `source` names it in the error. */
char *text_from_bytes(GBytes *bytes, const char *source, GError **error);

/* An embedded file, by its path below the application's resource prefix. Never freed. */
const char *text_from_resource(const char *path);

/* For people: "1,234,567" in the user's locale, and "12.3 µs". */
char *text_count(guint64 count);
char *text_duration(double seconds);
