/* Tells a table's format from its content, and hands it to that format's reader. */
#include "base/file.h"
#include "base/table/readers.h"

#include <glib/gi18n.h>

void reading_note(const Reading *reading, const char *format, ...)
{
    if (!reading->notes)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *note = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_ptr_array_add(reading->notes, g_strconcat(reading->source, ": ", note, NULL));
}

gboolean reading_not_a_number(const Reading *reading, gsize line, gsize column, Span text,
                              GError **error)
{
    if (text.length == 0)
        return fail_at_line(error, reading->source, line,
                            _("Column %zu is empty. If it means zero, write 0."), column);
    g_autofree char *quoted = span_quote(text);
    if (span_equals(text, "...") || span_equals(text, "…"))
        return fail_at_line(error, reading->source, line,
                            _("%s stands where numbers were left out. Print the whole array, or "
                              "save it with numpy.save."),
                            quoted);
    return fail_at_line(error, reading->source, line,
                        _("Column %zu holds %s, which is not a number that a double can hold."),
                        column, quoted);
}

gboolean reading_ragged(const Reading *reading, gsize line, gsize count, gsize expected,
                        GError **error)
{
    return fail_at_line(error, reading->source, line,
                        ngettext("This row has %zu number, but the first row has %zu.",
                                 "This row has %zu numbers, but the first row has %zu.", count),
                        count, expected);
}

gboolean reading_no_numbers(const Reading *reading, GError **error)
{
    return fail(error, LOCKSTEP_ERROR_INPUT, _("%s holds no numbers."), reading->source);
}

static Table *read_text(Span text, const Reading *reading, GError **error)
{
    Table *table = matrix_market_recognise(text) ? matrix_market_read(text, reading, error)
                   : literal_recognise(text)     ? literal_read(text, reading, error)
                                                 : delimited_read(text, reading, error);
    if (table)
        table->from_decimal = TRUE;
    return table;
}

Table *table_read_text(const char *text, const char *source, GPtrArray *notes, GError **error)
{
    return read_text(span_of(text), &(Reading){source, notes, NULL}, error);
}

Table *table_read_bytes(GBytes *bytes, const char *source, GPtrArray *notes, Progress *progress,
                        GError **error)
{
    const Reading reading = {source, notes, progress};
    Span content;
    content.start = g_bytes_get_data(bytes, &content.length);
    if (npy_recognise(content))
        return npy_read(content, &reading, error);
    g_autofree char *text = text_from_bytes(bytes, source, error);
    return text ? read_text(span_of(text), &reading, error) : NULL;
}

Table *table_read_file(const char *path, GPtrArray *notes, Progress *progress, GError **error)
{
    g_autoptr(GBytes) bytes =
        file_read(path, TABLE_MAX_FILE_BYTES, progress_get_cancellable(progress), error);
    g_autofree char *source = file_display_name(path);
    return bytes ? table_read_bytes(bytes, source, notes, progress, error) : NULL;
}
