/* Finds a table as pandas and R print one: each row begins with an index, and the header is blank
 * above it. A wide table is printed in blocks, each under a header of its own. */
#include "base/table/text-layout.h"

static gsize width_of(const char *start, const char *end)
{
    return g_utf8_strlen(start, end - start);
}

static Span first_word(Span line)
{
    Span word;
    span_next_word(&line, &word);
    return word;
}

/* Without the blanks, and pandas' backslash, at its end. */
static Span header_text(Span line)
{
    Span text = span_trim(line);
    if (*(span_end(text) - 1) == '\\' && text.length > 1)
        text = span_trim(span_head(text, text.length - 1));
    return span_between(line.start, span_end(text));
}

static gboolean is_blank_above_index(Span header, Span row)
{
    return strspn(header.start, " ") > width_of(row.start, span_end(first_word(row)));
}

/* How many cells after the index there are, if each ends under the end of a word of the header,
 * counting from the lines' ends. Otherwise 0. */
static gsize count_aligned(Span header, Span row)
{
    Span word, name, names = header;
    span_next_word(&row, &word);
    row = span_between(row.start, span_end(span_trim(row)));
    if (width_of(span_trim(header).start, span_end(header)) >= width_of(row.start, span_end(row)))
        return 0;
    gsize count = 0;
    for (Span rest = row; span_next_word(&rest, &word); count++) {
        gsize from_end = width_of(span_end(word), span_end(row)), name_from_end = G_MAXSIZE;
        while (name_from_end > from_end && span_next_word(&names, &name))
            name_from_end = width_of(span_end(name), span_end(header));
        if (name_from_end != from_end)
            return 0;
    }
    return count;
}

/* The place in the header that is as far from its end as `at` is from the row's. */
static const char *place_above(Span header, Span row, const char *at)
{
    const char *place = span_end(header);
    for (gsize left = width_of(at, span_end(span_trim(row))); left > 0 && place > header.start;
         left--)
        place = g_utf8_prev_char(place);
    return place;
}

Span text_index_name_above(Span header, Span row, Span cell)
{
    const char *before = span_end(span_trim(span_between(row.start, cell.start)));
    return span_trim(
        span_between(place_above(header, row, before), place_above(header, row, span_end(cell))));
}

/* The rows from `first` up to the next line that is blank above the index. */
static gsize count_rows(const TextLayout *layout, gsize first)
{
    gsize end = first + 1;
    while (end < layout->lines->len &&
           !is_blank_above_index(layout_line(layout, end)->text, layout_line(layout, first)->text))
        end++;
    return end - first;
}

static gboolean heads_rows(const TextLayout *layout, Span header, gsize first)
{
    Span row = layout_line(layout, first)->text;
    if (MAX(header.length, row.length) > LONGEST_PRINTED_LINE ||
        span_trim(row).length == first_word(row).length)
        return FALSE;
    Outline names = outline_of(header, BLANKS), cells = outline_of(row, BLANKS);
    gsize aligned = count_aligned(header, row);
    gboolean is_indented = is_blank_above_index(header, row);
    if (cells.numbers <= (cells.first_number == 0) || (!aligned && names.cells + 1 != cells.cells))
        return FALSE;
    gboolean counts = text_rows_count_up(layout, first, count_rows(layout, first));
    gboolean from_zero = counts && span_equals(first_word(row), "0");
    gboolean numbered =
        span_equals(first_word(header), "0") && text_cells_count_up(cells_of(header, BLANKS));
    /* Pasting may take the blanks off the first line. */
    if (!is_indented)
        return aligned > 1 && from_zero && (names.words > 0 || numbered);
    /* A tibble lines its numbers up by their points. */
    if (first_word(layout_line(layout, first - 1)->text).start[0] == '<')
        return counts;
    /* pandas pads columns' numbers to one width, so those need not line up. */
    if (names.words == 0)
        return !span_has(header, '.') && (numbered || from_zero);
    return aligned >= (span_has(first_word(row), '.') ? 2 : 1) &&
           width_of(header.start, span_end(header)) ==
               width_of(row.start, span_end(span_trim(row)));
}

/* A line of its own under the header: the name of pandas' index, or a tibble's types. */
static gboolean is_subheading(const TextLayout *layout, gsize index)
{
    Span line = layout_line(layout, index)->text;
    return index + 1 < layout->lines->len && outline_of(line, BLANKS).numbers == 0 &&
           (span_trim(line).length == first_word(line).length || first_word(line).start[0] == '<');
}

static TextBlock block_under(const TextLayout *layout, gsize header)
{
    TextBlock block = {
        .first = header + 1, .is_printed = TRUE, .header = *layout_line(layout, header)};
    block.header.text = header_text(block.header.text);
    if (block.first < layout->lines->len && is_subheading(layout, block.first))
        block.first++;
    block.rows = layout->lines->len - block.first;
    return block;
}

gboolean text_index_find(TextLayout *layout, gsize index)
{
    TextBlock block = block_under(layout, index);
    if (block.rows == 0 || !heads_rows(layout, block.header.text, block.first))
        return FALSE;
    layout->has_index = TRUE;
    g_array_set_size(layout->blocks, 0);

    const TextBlock first = block;
    Span first_index = first_word(layout_line(layout, first.first)->text);
    for (gsize end; (end = block.first + count_rows(layout, block.first)) < layout->lines->len;) {
        TextBlock next = block_under(layout, end);
        /* The same names again are another table's. */
        if (next.rows == 0 ||
            spans_are_same(span_trim(next.header.text), span_trim(first.header.text)) ||
            !spans_are_same(first_word(layout_line(layout, next.first)->text), first_index) ||
            layout->blocks->len == G_MAXUINT16)
            break;
        block.rows = end - block.first;
        g_array_append_val(layout->blocks, block);
        block = next;
    }
    g_array_append_val(layout->blocks, block);
    return TRUE;
}
