/* Splits a line into cells, and reads a cell's number whatever its decimal and thousands marks. */
#include "base/table/cell.h"

#include "base/number.h"

#define NO_BREAK_SPACE "\u00A0"

Cells cells_of(Span line, char separator)
{
    return (Cells){line, separator, FALSE};
}

static Span trim(Span cell)
{
    gsize size = strlen(NO_BREAK_SPACE);
    for (cell = span_trim(cell); cell.length >= size; cell = span_trim(cell)) {
        if (memcmp(cell.start, NO_BREAK_SPACE, size) == 0)
            cell.start += size;
        else if (memcmp(cell.start + cell.length - size, NO_BREAK_SPACE, size) != 0)
            break;
        cell.length -= size;
    }
    return cell;
}

static gboolean separates(char character, char separator)
{
    return character == separator || (separator == BLANKS && character == '\t');
}

gboolean cells_next(Cells *cells, Span *cell)
{
    const char *at = cells->rest.start, *end = at + cells->rest.length;
    while (at < end && (*at == ' ' || (*at == '\t' && cells->separator != '\t')))
        at++;
    if (cells->ended || (at == end && cells->separator == BLANKS))
        return FALSE;

    const char *start = at;
    if (at < end && *at == '"')
        for (gboolean quoted = FALSE; at < end && (quoted || *at == '"'); at++)
            quoted ^= *at == '"';
    while (at < end && !separates(*at, cells->separator))
        at++;
    *cell = trim((Span){start, at - start});
    if (cell->length >= 2 && cell->start[0] == '"' && cell->start[cell->length - 1] == '"')
        *cell = trim((Span){cell->start + 1, cell->length - 2});
    cells->ended = at == end;
    cells->rest = at == end ? (Span){end, 0} : (Span){at + 1, end - at - 1};
    return TRUE;
}

static gsize count_digits(const char *at, const char *end)
{
    const char *start = at;
    while (at < end && g_ascii_isdigit(*at))
        at++;
    return at - start;
}

static gsize grouping_length(Span rest, char decimal)
{
    const char *marks[] = {decimal == '.' ? "," : ".", " ", "'", "’", NO_BREAK_SPACE, "\u202F"};
    for (gsize i = 0; i < G_N_ELEMENTS(marks); i++)
        if (span_has_prefix(rest, marks[i]))
            return strlen(marks[i]);
    return 0;
}

/* Copies the cell without its thousands marks. FALSE unless they come exactly every three digits.
 */
static gboolean ungroup(Span cell, char decimal, char plain[NUMBER_MAX_LENGTH], gsize *length)
{
    if (cell.length == 0 || cell.length > NUMBER_MAX_LENGTH)
        return FALSE;
    const char *at = cell.start, *end = at + cell.length;
    at += span_has_prefix(cell, "\u2212") ? 3 : *at == '-' || *at == '+';
    gsize leading = count_digits(at, end);
    if (leading == 0 || leading > 3 || *at == '0')
        return FALSE;
    at += leading;
    *length = at - cell.start;
    memcpy(plain, cell.start, *length);

    gsize mark, groups = 0;
    for (; (mark = grouping_length((Span){at, end - at}, decimal)); groups++) {
        if (count_digits(at + mark, end) != 3)
            return FALSE;
        memcpy(plain + *length, at + mark, 3);
        *length += 3;
        at += mark + 3;
    }
    memcpy(plain + *length, at, end - at);
    *length += end - at;
    return groups > 0 && (at == end || *at == decimal);
}

Mark cell_mark(Span cell)
{
    const char *last = cell.start + cell.length;
    while (last > cell.start && last[-1] != '.' && last[-1] != ',')
        last--;
    if (last == cell.start)
        return MARK_NONE;

    gboolean is_point = last[-1] == '.';
    char plain[NUMBER_MAX_LENGTH];
    gsize length;
    if (cell.start + cell.length - last != 3 ||
        !ungroup(cell, is_point ? ',' : '.', plain, &length))
        return is_point ? MARK_POINT : MARK_COMMA;
    if (memchr(cell.start, last[-1], last - 1 - cell.start))
        return is_point ? MARK_COMMA : MARK_POINT; /* it comes twice, so it groups */
    if (length + 1 < cell.length || memchr(plain, is_point ? ',' : '.', length))
        return is_point ? MARK_POINT : MARK_COMMA; /* something else groups */
    return is_point ? MARK_PERHAPS_POINT : MARK_PERHAPS_COMMA;
}

gboolean cell_parse(Span cell, char decimal, double *value)
{
    if (cell.length == 0 || cell.start[cell.length - 1] == ',')
        return FALSE;
    if ((decimal == '.' || !memchr(cell.start, '.', cell.length)) &&
        number_parse(cell, decimal == ',', value))
        return TRUE;
    char plain[NUMBER_MAX_LENGTH];
    gsize length;
    return ungroup(cell, decimal, plain, &length) &&
           number_parse((Span){plain, length}, decimal == ',', value);
}

gboolean cell_is_number(Span cell)
{
    double unused;
    return cell_parse(cell, '.', &unused) || cell_parse(cell, ',', &unused);
}
