/* Reads CSV, TSV and blank-separated text. */
#include "base/parallel.h"
#include "base/table/text-layout.h"

#include <glib/gi18n.h>
#include <stdatomic.h>

#define CELLS_PER_SHARE 16384
#define SHARES_PER_STEP 64

typedef struct {
    Span cell;
    gsize line;
} Sighting;

typedef struct {
    const TextLayout *layout;
    const Reading *reading;
    Table *table;
    char decimal;
    gsize first_row, rows_per_share;
    atomic_bool failed;
} Parse;

static const TextLine *row_line(const TextLayout *layout, gsize row)
{
    return &g_array_index(layout->lines, TextLine, row);
}

static Cells number_cells(const TextLayout *layout, gsize row)
{
    Cells cells = cells_of(row_line(layout, row)->text, layout->separator);
    Span label;
    for (gsize i = 0; i < layout->leading_cells; i++)
        cells_next(&cells, &label);
    return cells;
}

/* The first number with each kind of mark. */
static void survey_marks(const TextLayout *layout, Sighting first[MARK_COUNT])
{
    for (gsize row = 0; row < layout->lines->len; row++) {
        Cells cells = number_cells(layout, row);
        Span cell;
        for (gsize i = 0; i < layout->columns && cells_next(&cells, &cell); i++) {
            Mark mark = cell_mark(cell);
            if (!first[mark].line && cell_is_number(cell))
                first[mark] = (Sighting){cell, row_line(layout, row)->number};
        }
    }
}

static gboolean refuse_mixture(Sighting point, Sighting comma, const Reading *reading,
                               GError **error)
{
    g_autofree char *with_point = span_quote(point.cell), *with_comma = span_quote(comma.cell);
    return fail_at_line(error, reading->source, comma.line,
                        _("%s has a decimal comma, but %s on line %zu has a decimal point. Use one "
                          "or the other."),
                        with_comma, with_point, point.line);
}

static gboolean choose_decimal_mark(Parse *parse, GError **error)
{
    Sighting first[MARK_COUNT] = {0};
    survey_marks(parse->layout, first);
    const Reading *reading = parse->reading;
    Sighting point = first[MARK_POINT], comma = first[MARK_COMMA];
    Sighting perhaps_point = first[MARK_PERHAPS_POINT], perhaps_comma = first[MARK_PERHAPS_COMMA];
    if (point.line && comma.line)
        return refuse_mixture(point, comma, reading, error);

    if (!point.line && !comma.line && perhaps_comma.line &&
        (perhaps_point.line || parse->layout->separator == ',')) {
        g_autofree char *quoted = span_quote(perhaps_comma.cell);
        return fail_at_line(error, reading->source, perhaps_comma.line,
                            _("The comma in %s may be a decimal mark or may group thousands. Save "
                              "the file with decimal points and no thousands separators."),
                            quoted);
    }
    parse->decimal = comma.line || (!point.line && perhaps_comma.line) ? ',' : '.';
    Sighting grouped = parse->decimal == ',' ? perhaps_point : perhaps_comma;
    if (parse->decimal == ',')
        reading_note(reading, _("Read commas as decimal marks."));
    if (grouped.line) {
        g_autofree char *quoted = span_quote(grouped.cell);
        reading_note(reading, _("Read %s on line %zu as grouped thousands."), quoted, grouped.line);
    }
    return TRUE;
}

static gboolean refuse_ragged(const Parse *parse, gsize row, gsize count, GError **error)
{
    const TextLayout *layout = parse->layout;
    reading_ragged(parse->reading, row_line(layout, row)->number, count, layout->columns, error);
    Span line = row_line(layout, row)->text;
    if (error && layout->separator == ',' && !memchr(line.start, '.', line.length)) {
        g_autofree char *ragged = (*error)->message;
        (*error)->message = g_strconcat(
            ragged, " ",
            _("If commas are decimal marks here, separate the numbers with semicolons."), NULL);
    }
    return FALSE;
}

static gboolean parse_row(const Parse *parse, gsize row, GError **error)
{
    const TextLayout *layout = parse->layout;
    Cells cells = number_cells(layout, row);
    Span cell;
    gsize column = 0, filled = 0;
    for (; cells_next(&cells, &cell); column++) {
        double value;
        if (column >= layout->columns) {
            if (layout->labels_follow ? cell_is_number(cell) : cell.length > 0)
                filled = column + 1;
        } else if (cell_parse(cell, parse->decimal, &value)) {
            table_set(parse->table, row, filled++, value);
        } else {
            return reading_not_a_number(parse->reading, row_line(layout, row)->number,
                                        layout->leading_cells + column + 1, cell, error);
        }
    }
    return filled == layout->columns || refuse_ragged(parse, row, filled, error);
}

static void parse_share(gsize share, gpointer data)
{
    Parse *parse = data;
    gsize first = parse->first_row + share * parse->rows_per_share;
    for (gsize row = first; row < MIN(first + parse->rows_per_share, parse->table->rows); row++)
        if (parse->failed || !parse_row(parse, row, NULL))
            parse->failed = TRUE;
}

static gboolean parse_rows(Parse *parse, GError **error)
{
    gsize rows = parse->table->rows;
    parse->rows_per_share = MAX(CELLS_PER_SHARE / parse->table->columns, 1);
    for (; parse->first_row < rows; parse->first_row += SHARES_PER_STEP * parse->rows_per_share) {
        gsize shares = (rows - parse->first_row - 1) / parse->rows_per_share + 1;
        parallel_for(MIN(shares, SHARES_PER_STEP), parse_share, parse);
        /* Shares finish in any order, but the error has to be the first in the file. */
        for (gsize row = parse->first_row; parse->failed; row++)
            if (!parse_row(parse, row, error))
                return FALSE;
        if (!progress_step(parse->reading->progress, (double)parse->first_row / (double)rows,
                           error))
            return FALSE;
    }
    return TRUE;
}

Table *delimited_read(Span text, const Reading *reading, GError **error)
{
    g_auto(TextLayout) layout = {0};
    Parse parse = {&layout, reading};
    if (!text_layout_find(&layout, text, reading, error) || !choose_decimal_mark(&parse, error))
        return NULL;
    g_autoptr(Table) table = parse.table =
        table_new(layout.lines->len, layout.columns, FLOAT_F64, error);
    return table && parse_rows(&parse, error) ? g_steal_pointer(&table) : NULL;
}
