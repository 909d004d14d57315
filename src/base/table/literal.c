/* Reads a matrix as code writes or prints it: [1 2; 3 4], NumPy's [[1. 2.] [3. 4.]] and
 * array(...), and C's {{1, 2}, {3, 4}}, with or without a declaration in front. */
#include "base/table/readers.h"

#include <glib/gi18n.h>

#define LONGEST_OPENING 400

/* An optional "name =", an optional "array(", then brackets, and a number next. */
#define OPENING                                                                                    \
    "^\\s*([^\\n=]*=\\s*)?(?:[\\w.]+\\(\\s*)?(?=[\\[{](?:[\\[{\\s]|//.*|/\\*.*\\*/)*"              \
    "(?:[-+\u2212]?\\.?\\d|[-+]?(?i:inf|nan)\\b))"
#define WITHOUT_BRACKETS "^[-+.\\w]+([ ,]+[-+.\\w]+)*( [-+.\\w]+)(; ?[-+.\\w]+([ ,]+[-+.\\w]+)+)+$"

typedef struct {
    const Reading *reading;
    const char *at, *end;
    gsize line;
    int depth;
    gboolean nested;  /* rows have brackets of their own, so line breaks do not end them */
    gsize row_length; /* from a C declaration, which then decides where rows end; else 0 */
    gsize columns, in_row;
    GArray *values;
} Literal;

/* Where the first bracket is, or -1. */
static int find_opening(Span text, gsize *declared_columns)
{
    g_autofree char *head =
        g_utf8_make_valid(text.start, (gssize)MIN(text.length, LONGEST_OPENING));
    g_autoptr(GRegex) opening = g_regex_new(OPENING, 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int end = -1;
    if (!g_regex_match(opening, head, 0, &match) || !g_match_info_fetch_pos(match, 0, NULL, &end))
        return -1;

    g_autofree char *declaration = g_match_info_fetch(match, 1);
    g_auto(GStrv) parts = g_regex_split_simple(
        "(?:\\]\\s*\\[|\\*)\\s*(\\d{1,9})\\s*\\]\\s*=", declaration ? declaration : "", 0, 0);
    *declared_columns =
        parts && g_strv_length(parts) > 1 ? g_ascii_strtoull(parts[1], NULL, 10) : 0;
    return end;
}

/* "1 2; 3 4" on one line cannot be anything else. */
static gboolean is_bare(Span text)
{
    text = span_trim(text);
    if (text.length > LONGEST_OPENING)
        return FALSE;
    g_autofree char *whole = g_utf8_make_valid(text.start, (gssize)text.length);
    return g_regex_match_simple(WITHOUT_BRACKETS, whole, 0, 0);
}

gboolean literal_recognise(Span text)
{
    gsize unused;
    return find_opening(text, &unused) >= 0 || is_bare(text);
}

static gboolean end_row(Literal *literal, GError **error)
{
    gsize count = literal->in_row;
    literal->in_row = 0;
    if (literal->columns == 0)
        literal->columns = count;
    return count == 0 || count == literal->columns ||
           reading_ragged(literal->reading, literal->line, count, literal->columns, error);
}

static gboolean read_number(Literal *literal, GError **error)
{
    const char *start = literal->at;
    while (literal->at < literal->end && !strchr(" \t\r\n,;[]{}", *literal->at))
        literal->at++;
    Span word = {start, literal->at - start};
    double value;
    if (!number_parse(word, FALSE, &value))
        return reading_not_a_number(literal->reading, literal->line, literal->in_row + 1, word,
                                    error);
    g_array_append_val(literal->values, value);
    return ++literal->in_row != literal->row_length || literal->nested || end_row(literal, error);
}

static gboolean skip_comment(Literal *literal)
{
    Span rest = {literal->at, literal->end - literal->at};
    gboolean is_block = span_has_prefix(rest, "/*");
    if (!is_block && !span_has_prefix(rest, "//") && !strchr("#%", *literal->at))
        return FALSE;
    const char *close = g_strstr_len(rest.start, (gssize)rest.length, is_block ? "*/" : "\n");
    const char *after = close ? close + (is_block ? 2 : 0) : literal->end;
    for (; literal->at < after; literal->at++)
        literal->line += *literal->at == '\n';
    return TRUE;
}

static gboolean read_mark(Literal *literal, char mark, GError **error)
{
    if (mark == '[' || mark == '{') {
        literal->nested |= ++literal->depth == 2;
        return literal->depth <= 2 ||
               fail_at_line(error, literal->reading->source, literal->line,
                            _("The brackets nest three deep, but a matrix has two dimensions."));
    }
    gboolean closes = mark == ']' || mark == '}';
    literal->depth -= closes;
    gboolean breaks = mark == '\n' && !literal->nested && !literal->row_length;
    if ((closes || breaks || mark == ';') && !end_row(literal, error))
        return FALSE;
    literal->line += mark == '\n';
    return TRUE;
}

static gboolean read_values(Literal *literal, GError **error)
{
    gboolean after_comma = FALSE;
    do {
        char mark = *literal->at;
        if (skip_comment(literal))
            continue;
        if (mark == ',' && after_comma)
            return reading_not_a_number(literal->reading, literal->line, literal->in_row + 1,
                                        span_of(""), error);
        after_comma = mark == ',' || (after_comma && g_ascii_isspace(mark));
        gboolean is_mark = strchr(" \t\r\n,;[]{}", mark) != NULL;
        literal->at += is_mark;
        if (!(is_mark ? read_mark(literal, mark, error) : read_number(literal, error)))
            return FALSE;
    } while (literal->depth > 0 && literal->at < literal->end);
    return end_row(literal, error);
}

/* What follows the last bracket may be ", dtype=float32)" or ";", but not more of a matrix. */
static gboolean check_ending(const Literal *literal, GError **error)
{
    const char *source = literal->reading->source;
    if (literal->depth > 0)
        return fail_at_line(error, source, literal->line, _("A bracket is never closed."));
    const char *more = strpbrk(literal->at, "[{]}");
    return !more || fail_at_line(error, source, literal->line,
                                 _("More brackets follow the end of the matrix. Give one matrix, "
                                   "with one pair of brackets round all its rows."));
}

Table *literal_read(Span text, const Reading *reading, GError **error)
{
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(double));
    Literal literal = {reading, text.start, text.start + text.length, 1, .values = values};
    int opening = find_opening(text, &literal.row_length);
    for (int i = 0; i < opening; i++)
        literal.line += *literal.at++ == '\n';
    literal.depth = opening < 0;
    if (!read_values(&literal, error) || (opening >= 0 && !check_ending(&literal, error)) ||
        (values->len == 0 && !reading_no_numbers(reading, error)))
        return NULL;

    Table *table = table_new(values->len / literal.columns, literal.columns, FLOAT_F64, error);
    if (table)
        memcpy(table->values, values->data, table_bytes(table));
    return table;
}
