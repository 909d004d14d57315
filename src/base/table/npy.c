/* Reads NumPy's .npy files. */
#include "base/table/readers.h"

#include <glib/gi18n.h>

#define MAGIC "\x93NUMPY"
#define MAX_HEADER_BYTES 65536

typedef struct {
    char kind; /* NumPy's letter: f, i, u or b */
    gsize size;
    gboolean big_endian, by_columns;
    guint64 rows, columns;
    Span data;
} Layout;

gboolean npy_recognise(Span content)
{
    return span_has_prefix(content, MAGIC);
}

static guint64 read_unsigned(const char *bytes, gsize size, gboolean big_endian)
{
    guint64 bits = 0;
    for (gsize i = 0; i < size; i++)
        bits = bits << 8 | (guint8)bytes[big_endian ? i : size - 1 - i];
    return bits;
}

static char *header_field(const char *header, const char *key, const char *value_pattern)
{
    g_autofree char *pattern = g_strdup_printf("['\"]%s['\"]\\s*:\\s*%s", key, value_pattern);
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, header, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

static gboolean damaged(const Reading *reading, GError **error)
{
    return fail(error, LOCKSTEP_ERROR_INPUT, _("%s has a damaged .npy header."), reading->source);
}

static gboolean read_type(const char *type, Layout *layout, const Reading *reading, GError **error)
{
    if (!type || !g_regex_match_simple("^[<>|=](f[248]|[iu][1248]|b1)$", type, 0, 0)) {
        g_autofree char *quoted = span_quote(span_of(type ? type : "structured"));
        return fail(error, LOCKSTEP_ERROR_INPUT,
                    _("%s holds values of type %s. Only real floats and integers can be read."),
                    reading->source, quoted);
    }
    layout->big_endian = type[0] == '>' || (type[0] == '=' && G_BYTE_ORDER == G_BIG_ENDIAN);
    layout->kind = type[1];
    layout->size = type[2] - '0';
    return TRUE;
}

static gboolean read_shape(char *shape, Layout *layout, const Reading *reading, GError **error)
{
    layout->rows = layout->columns = 1;
    Span rest = span_of(g_strdelimit(shape, ",L", ' ')), word;
    int dimensions = 0;
    for (; span_next_word(&rest, &word); dimensions++) {
        layout->rows = layout->columns;
        layout->columns = g_ascii_strtoull(word.start, NULL, 10);
    }
    if (dimensions > 2)
        return fail(error, LOCKSTEP_ERROR_INPUT, _("%s has %d dimensions, but a matrix has two."),
                    reading->source, dimensions);
    if (dimensions == 1)
        reading_note(reading, _("A one-dimensional array is read as one row."));
    return (layout->rows > 0 && layout->columns > 0) || reading_no_numbers(reading, error);
}

static gboolean read_layout(Span content, Layout *layout, const Reading *reading, GError **error)
{
    gsize length_at = strlen(MAGIC) + 2;
    if (content.length < length_at + 4)
        return damaged(reading, error);
    gsize length_size = content.start[strlen(MAGIC)] == 1 ? 2 : 4, start = length_at + length_size;
    gsize length = read_unsigned(content.start + length_at, length_size, FALSE);
    if (length > MIN(content.length - start, MAX_HEADER_BYTES))
        return damaged(reading, error);
    layout->data = (Span){content.start + start + length, content.length - start - length};

    g_autofree char *header = g_utf8_make_valid(content.start + start, (gssize)length);
    g_autofree char *type = header_field(header, "descr", "['\"]([^'\"]*)");
    g_autofree char *order = header_field(header, "fortran_order", "(True|False)");
    g_autofree char *shape = header_field(header, "shape", "\\(([0-9L, ]*)\\)");
    if (!order || !shape)
        return damaged(reading, error);
    layout->by_columns = g_str_equal(order, "True");
    if (!read_type(type, layout, reading, error) || !read_shape(shape, layout, reading, error))
        return FALSE;
    return layout->data.length / layout->size / layout->rows >= layout->columns ||
           fail(error, LOCKSTEP_ERROR_INPUT, _("%s ends before its %zu×%zu values do."),
                reading->source, (gsize)layout->rows, (gsize)layout->columns);
}

static double decode_integer(const Layout *layout, guint64 bits, gsize *rounded)
{
    int unused_bits = 64 - 8 * (int)layout->size;
    long double exact = layout->kind == 'i'
                            ? (long double)((gint64)(bits << unused_bits) >> unused_bits)
                            : (long double)bits;
    *rounded += (double)exact != exact;
    return (double)exact;
}

Table *npy_read(Span content, const Reading *reading, GError **error)
{
    Layout layout = {0};
    if (!read_layout(content, &layout, reading, error))
        return NULL;
    gboolean is_float = layout.kind == 'f', fits_f32 = layout.size <= (is_float ? 4 : 2);
    Table *table = table_new(layout.rows, layout.columns, fits_f32 ? FLOAT_F32 : FLOAT_F64, error);
    if (!table)
        return NULL;
    if (is_float && layout.size > 2 && !layout.by_columns &&
        layout.big_endian == (G_BYTE_ORDER == G_BIG_ENDIAN)) {
        memcpy(table->values, layout.data.start, table_bytes(table));
        return table;
    }

    gsize rounded = 0;
    for (gsize i = 0; i < table_count(table); i++) {
        guint64 bits =
            read_unsigned(layout.data.start + i * layout.size, layout.size, layout.big_endian);
        gsize index = layout.by_columns ? i % layout.rows * layout.columns + i / layout.rows : i;
        if (!is_float)
            table_put(table, index, decode_integer(&layout, bits, &rounded));
        else if (layout.size == 2)
            table_put(table, index, float_from_bits(FLOAT_F16, bits));
        else if (layout.size == 4)
            ((guint32 *)table->values)[index] = (guint32)bits;
        else
            ((guint64 *)table->values)[index] = bits;
    }
    if (rounded > 0)
        reading_note(reading,
                     ngettext("%zu integer is too long for a double, and was rounded.",
                              "%zu integers are too long for a double, and were rounded.", rounded),
                     rounded);
    return table;
}
