/* Works out from a sample of lines how delimited text is laid out: its separator, and which lines
 * and columns are titles, labels or footers rather than numbers. */
#include "base/table/text-layout.h"

#include <glib/gi18n.h>

#define SAMPLE_LINES 40
#define SAMPLE_CELLS 64

/* One line at a glance. Empty cells at its end are not counted. */
typedef struct {
    gsize cells, numbers, words;
    gsize first_number, after_last_number;
    gboolean starts_empty;
} Outline;

static Span line_at(const TextLayout *layout, gsize index)
{
    return g_array_index(layout->lines, TextLine, index).text;
}

static gsize line_number(const TextLayout *layout, gsize index)
{
    return g_array_index(layout->lines, TextLine, index).number;
}

static Outline outline_of(const TextLayout *layout, gsize index)
{
    Outline outline = {0};
    Cells cells = cells_of(line_at(layout, index), layout->separator);
    Span cell;
    for (gsize column = 0; cells_next(&cells, &cell); column++) {
        outline.starts_empty |= column == 0 && cell.length == 0;
        if (cell.length == 0)
            continue;
        outline.cells = column + 1;
        if (!cell_is_number(cell)) {
            outline.words++;
            continue;
        }
        if (outline.numbers++ == 0)
            outline.first_number = column;
        outline.after_last_number = column + 1;
    }
    return outline;
}

/* A spreadsheet's #N/A or #DIV/0! is a cell that went wrong, not a comment. */
static gboolean is_comment(Span line)
{
    static const char *const failures[] = {"#N/A", "#DIV/", "#VALUE!", "#REF!", "#NUM!", "#NAME?"};
    for (gsize i = 0; i < G_N_ELEMENTS(failures); i++)
        if (span_has_prefix(line, failures[i]))
            return FALSE;
    return span_has_prefix(line, "#") || span_has_prefix(line, "%") || span_has_prefix(line, "//");
}

static void collect_lines(TextLayout *layout, Span text, const Reading *reading)
{
    gsize comments = 0;
    Lines lines = lines_of(text);
    for (Span line; lines_next(&lines, &line);) {
        if (strspn(line.start, " \t,;|\"\x1a") >= line.length || span_has_prefix(line, "```"))
            continue;
        if (is_comment(span_trim(line)))
            comments++;
        else
            g_array_append_val(layout->lines, ((TextLine){line, lines.number}));
    }
    if (comments > 0)
        reading_note(reading,
                     ngettext("Skipped %zu comment line.", "Skipped %zu comment lines.", comments),
                     comments);
}

/* How many digits land in cells that are numbers. 0 unless the separator splits most lines of
 * data, so that the blanks in a title cannot outvote the data. */
static gsize score(const TextLayout *layout, char separator)
{
    gsize total = 0, count = layout->lines->len, sample = MIN(count, SAMPLE_LINES);
    int votes = 0;
    for (gsize i = 0; i < sample; i++) {
        Span line = line_at(layout, count - 1 - i * count / sample), cell;
        Cells cells = cells_of(line, separator);
        gsize column = 0, numbers = 0, digits = 0;
        for (; column < SAMPLE_CELLS && cells_next(&cells, &cell); column++) {
            gboolean has_blank = memchr(cell.start, ' ', cell.length) && separator != ';';
            if (has_blank || !cell_is_number(cell))
                continue;
            numbers++;
            for (gsize at = 0; at < cell.length; at++)
                digits += g_ascii_isalnum(cell.start[at]);
        }
        if (column > 1 && digits > 0) {
            total += digits;
            votes += numbers == column ? 2 : 1;
        } else if (column == 1 && strchr("+-.0123456789", span_trim(line).start[0])) {
            votes--;
        }
    }
    return votes > 0 ? total : 0;
}

static char choose_separator(const TextLayout *layout)
{
    char best = ',';
    gsize best_score = 0;
    for (const char *separator = "\t;|, "; *separator; separator++) {
        gsize points = score(layout, *separator);
        if (points > best_score) {
            best = *separator;
            best_score = points;
        }
    }
    return best;
}

/* Whether the cells after the first count up from 0 or 1, as pandas and R number columns. */
static gboolean counts_up(const TextLayout *layout, gsize index)
{
    Cells cells = cells_of(line_at(layout, index), layout->separator);
    Span cell;
    cells_next(&cells, &cell);
    double first = 0, value;
    for (gsize column = 0; cells_next(&cells, &cell); column++) {
        if (!cell_parse(cell, '.', &value) || (column > 0 && value != first + (double)column))
            return FALSE;
        first = column == 0 ? value : first;
    }
    return first == 0 || first == 1;
}

/* The same for the first cells of the rows below a line. */
static gboolean rows_count_up(const TextLayout *layout, gsize above)
{
    double first = 0, value;
    for (gsize index = above + 1; index < layout->lines->len; index++) {
        Cells cells = cells_of(line_at(layout, index), layout->separator);
        Span cell;
        if (!cells_next(&cells, &cell) || !cell_parse(cell, '.', &value))
            return index == above + 1 && cell.length > 0;
        first = index == above + 1 ? value : first;
        if (value != first + (double)(index - above - 1))
            return FALSE;
    }
    return first == 0 || first == 1;
}

/* "3 4" above three rows of four, or "3" above three rows of three. */
static gboolean is_size_line(const TextLayout *layout, gsize index, Outline line, Outline row)
{
    Cells cells = cells_of(line_at(layout, index), layout->separator);
    double sizes[2] = {0};
    Span cell;
    for (int i = 0; i < 2 && cells_next(&cells, &cell); i++)
        cell_parse(cell, '.', &sizes[i]);
    return line.cells <= 2 && line.cells != row.cells &&
           sizes[0] == (double)(layout->lines->len - index - 1) &&
           sizes[line.cells - 1] == (double)row.cells;
}

/* Whether any word begins otherwise than a number does. "1.5x" is a slip, not a title. */
static gboolean has_words(Span line)
{
    for (gsize at = 0; at < line.length; at++)
        if ((at == 0 || strchr(" \t,;|\"", line.start[at - 1])) &&
            !strchr(" \t,;|\"+-.0123456789", line.start[at]))
            return TRUE;
    return FALSE;
}

static gboolean is_rule_or_date(Span line)
{
    g_autofree char *head = g_utf8_make_valid(line.start, (gssize)MIN(line.length, 40));
    return g_regex_match_simple("^\\W*(---|\\d+[-./]\\d+[-./]\\d+)", head, 0, 0);
}

/* `row` is a line that holds data. */
static gboolean is_heading(const TextLayout *layout, gsize index, Outline row)
{
    Outline line = outline_of(layout, index);
    if (line.numbers == 0)
        return has_words(line_at(layout, index)) || is_rule_or_date(line_at(layout, index));
    if (line.words == 0 && line.starts_empty && !row.starts_empty)
        return line.cells == row.cells && counts_up(layout, index) && rows_count_up(layout, index);
    if (line.words == 0)
        return is_size_line(layout, index, line, row);
    /* A title with a number in it opens with words, and has more of them than a row could. */
    return line.first_number > 0 && line.words > row.words &&
           (line.cells != row.cells ? line.words >= line.numbers
                                    : line.words > line.numbers + row.words);
}

static gboolean has_no_numbers_at(const TextLayout *layout, gsize column)
{
    for (gsize index = 0; index < layout->lines->len; index++) {
        Cells cells = cells_of(line_at(layout, index), layout->separator);
        Span cell;
        gboolean reached = TRUE;
        for (gsize i = 0; i <= column && reached; i++)
            reached = cells_next(&cells, &cell);
        if (reached && cell_is_number(cell))
            return FALSE;
    }
    return TRUE;
}

/* R's write.table quotes each row's name, and none of its numbers. */
static gboolean has_quoted_row_names(const TextLayout *layout)
{
    Span line = line_at(layout, 0);
    gsize quotes = 0;
    for (gsize i = 0; i < line.length; i++)
        quotes += line.start[i] == '"';
    return quotes == 2 && span_has_prefix(line, "\"1\"");
}

static gboolean ends_empty(const TextLayout *layout)
{
    Span line = line_at(layout, 0);
    return line.start[line.length - 1] == layout->separator;
}

/* `header` is the last heading line, if there was one. */
static void find_columns(TextLayout *layout, const Outline *header, const Reading *reading)
{
    Outline first = outline_of(layout, 0);
    gboolean may_have_labels = header || layout->lines->len > 1;
    /* A column that the header names holds data, so if it is empty it gets an error. */
    if (header && header->cells > 1 && layout->separator != BLANKS && first.words == 0 &&
        (first.starts_empty ? !header->starts_empty && header->cells == first.cells
                            : header->cells == first.cells + 1 && ends_empty(layout))) {
        layout->columns = header->cells;
        return;
    }
    while (layout->leading_cells < MIN(first.first_number, SAMPLE_CELLS) &&
           (may_have_labels || first.words == 0) &&
           has_no_numbers_at(layout, layout->leading_cells))
        layout->leading_cells++;
    gboolean labelled = layout->leading_cells > 0 && first.words > 0;

    /* A header that names every column but the first marks that one as an index. */
    if (layout->leading_cells == 0 && header && first.cells > 1 &&
        (header->starts_empty ? header->cells == first.cells : has_quoted_row_names(layout))) {
        layout->leading_cells = 1;
        labelled = TRUE;
    }
    layout->labels_follow = may_have_labels && first.after_last_number < first.cells &&
                            has_no_numbers_at(layout, first.after_last_number) &&
                            has_no_numbers_at(layout, first.cells - 1);
    gsize end = layout->labels_follow ? first.after_last_number : first.cells;
    layout->columns = MAX(end - layout->leading_cells, 1);

    if (labelled)
        reading_note(reading,
                     ngettext("Skipped %zu column of labels.", "Skipped %zu columns of labels.",
                              layout->leading_cells),
                     layout->leading_cells);
    else if (layout->leading_cells > 0)
        reading_note(reading, _("Skipped the empty cells that begin each row."));
    if (layout->labels_follow)
        reading_note(reading, _("Skipped the text from column %zu on."),
                     first.after_last_number + 1);
}

/* One phrase under a table of several columns is a caption. */
static void drop_footer(TextLayout *layout, gsize last, Outline row, const Reading *reading)
{
    if (last + 1 == layout->lines->len || row.cells == 1)
        return;
    for (gsize index = last + 1; index < layout->lines->len; index++) {
        gsize cells = outline_of(layout, index).cells;
        if (!g_unichar_isalpha(g_utf8_get_char(span_trim(line_at(layout, index)).start)) ||
            (layout->separator == BLANKS ? cells == row.cells : cells > 1))
            return;
    }
    reading_note(reading, _("Skipped the text from line %zu on."), line_number(layout, last + 1));
    g_array_set_size(layout->lines, last + 1);
}

gboolean text_layout_find(TextLayout *layout, Span text, const Reading *reading, GError **error)
{
    layout->lines = g_array_new(FALSE, FALSE, sizeof(TextLine));
    collect_lines(layout, text, reading);
    if (layout->lines->len == 0)
        return reading_no_numbers(reading, error);
    layout->separator = choose_separator(layout);

    gsize last = layout->lines->len - 1;
    Outline row = outline_of(layout, last);
    while (row.numbers == 0 && last > 0)
        row = outline_of(layout, --last);
    if (row.numbers == 0) {
        Cells cells = cells_of(line_at(layout, 0), layout->separator);
        Span cell;
        cells_next(&cells, &cell);
        return reading_not_a_number(reading, line_number(layout, 0), 1, cell, error);
    }
    drop_footer(layout, last, row, reading);

    gsize headings = 0;
    while (headings < last && is_heading(layout, headings, row))
        headings++;
    Outline header = outline_of(layout, headings - (headings > 0));
    if (headings > 0) {
        g_autofree char *quoted = span_quote(span_trim(line_at(layout, 0)));
        reading_note(reading,
                     ngettext("Skipped %zu title or header line, %s.",
                              "Skipped %zu title and header lines, from %s.", headings),
                     headings, quoted);
        g_array_remove_range(layout->lines, 0, headings);
    }
    find_columns(layout, headings > 0 ? &header : NULL, reading);
    return TRUE;
}

void text_layout_clear(TextLayout *layout)
{
    g_clear_pointer(&layout->lines, g_array_unref);
}
