/* The formats that spell cells out: .cells and Life 1.05 as pictures, Life 1.06 as coordinates. */
#include "life/files/reader.h"

#include <glib/gi18n.h>

/* Returns how many cells wide the row is, or -1 on an error. */
static gint64 read_picture_row(LifeReader *reader, Span line, gint64 left, gint64 y,
                               gboolean blanks_are_cells)
{
    gint64 x = left;
    for (gsize i = 0; i < line.length; i++) {
        char cell = line.start[i];
        if (is_among(cell, "O*oXx")) {
            life_reader_add(reader, x++, y, 1);
        } else if (cell == '.' || (cell == ' ' && blanks_are_cells)) {
            x++;
        } else if (!g_ascii_isspace(cell)) {
            life_reader_fail_at(reader,
                                _("A cell is “.” if dead and “O” or “*” if alive, but this row "
                                  "goes on with %s."),
                                span_after(line, i));
            return -1;
        }
    }
    return x - left;
}

static gboolean is_comment(Span line)
{
    line = span_trim(line);
    return line.length > 0 && is_among(line.start[0], "!#");
}

static gboolean uses_dots(const LifeReader *reader)
{
    Lines lines = lines_of(reader->text);
    for (Span line; lines_next(&lines, &line);)
        if (!is_comment(line) && lines.number != reader->title_line &&
            memchr(line.start, '.', line.length))
            return TRUE;
    return FALSE;
}

gboolean life_read_cells(LifeReader *reader)
{
    /* Blanks stand for dead cells only where dots do not. */
    gboolean blanks_are_cells = !uses_dots(reader);
    LifeBox frame = {0};
    gint64 y = 0;
    for (Span line; life_reader_next_line(reader, &line);) {
        if (span_has_prefix(line, "!Rule:") && !life_reader_rule(reader, span_after(line, 6)))
            return FALSE;
        if (is_comment(line))
            continue;
        gint64 width = read_picture_row(reader, line, 0, y, blanks_are_cells);
        if (width < 0)
            return FALSE;
        frame = life_box_union(frame, (LifeBox){0, y++, width, 1});
    }
    reader->pattern->frame = frame;
    return TRUE;
}

static gboolean read_rule_line(LifeReader *reader, Span line)
{
    Span key;
    span_next_word(&line, &key);
    return !span_equals(key, "#R") || life_reader_rule(reader, line);
}

gboolean life_read_105(LifeReader *reader)
{
    reader->pattern->is_placed = TRUE;
    gint64 left = 0, y = 0;
    for (Span line; life_reader_next_line(reader, &line);) {
        line = span_trim(line);
        if (span_equals(line, "#P"))
            line = span_of("#P 0 0");
        if (!(span_has_prefix(line, "#P") ? life_reader_pair(reader, span_after(line, 2), &left, &y)
              : is_comment(line)          ? read_rule_line(reader, line)
                                          : read_picture_row(reader, line, left, y++, FALSE) >= 0))
            return FALSE;
    }
    return TRUE;
}

gboolean life_read_106(LifeReader *reader)
{
    reader->pattern->is_placed = TRUE;
    for (Span line; life_reader_next_line(reader, &line);) {
        gint64 x, y;
        if (is_comment(line) || span_trim(line).length == 0) {
            if (is_comment(line) && !read_rule_line(reader, line))
                return FALSE;
        } else if (life_reader_pair(reader, line, &x, &y)) {
            life_reader_add(reader, x, y, 1);
        } else {
            return FALSE;
        }
    }
    return TRUE;
}
