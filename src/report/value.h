/* What a fact or a table's cell holds: a value for programs, and how it reads for people.
 * A value only borrows its strings, until the report copies them. */
#pragma once

#include <glib.h>

typedef enum {
    VALUE_ABSENT, /* no member in JSON */
    VALUE_NULL,
    VALUE_TEXT,
    VALUE_COUNT,
    VALUE_INTEGER,
    VALUE_NUMBER,
    VALUE_FLAG,
} ReportValueKind;

typedef struct {
    ReportValueKind kind;
    const char *text; /* a text's value; for the other kinds, how it reads, if not the usual way */
    union {
        guint64 count;
        gint64 integer;
        double number;
        gboolean flag;
    };
    int mark_from, mark_to; /* bytes of `text` that stand out, such as wrong digits */
} ReportValue;

static inline ReportValue value_absent(void)
{
    return (ReportValue){.kind = VALUE_ABSENT};
}

/* NULL is null. */
static inline ReportValue value_text(const char *text)
{
    return (ReportValue){.kind = text ? VALUE_TEXT : VALUE_NULL, .text = text};
}

static inline ReportValue value_count(guint64 count)
{
    return (ReportValue){.kind = VALUE_COUNT, .count = count};
}

static inline ReportValue value_integer(gint64 integer)
{
    return (ReportValue){.kind = VALUE_INTEGER, .integer = integer};
}

/* JSON has no infinity or NaN, so there those are the strings "inf", "-inf" and "nan". */
static inline ReportValue value_number(double number)
{
    return (ReportValue){.kind = VALUE_NUMBER, .number = number};
}

static inline ReportValue value_flag(gboolean flag)
{
    return (ReportValue){.kind = VALUE_FLAG, .flag = flag};
}

/* A value other than a text, which people read as `words`: 0.0012 as "1.2 ms". */
static inline ReportValue value_worded(ReportValue value, const char *words)
{
    value.text = words;
    return value;
}

static inline ReportValue value_marked(ReportValue value, int from, int to)
{
    value.mark_from = from;
    value.mark_to = to;
    return value;
}
