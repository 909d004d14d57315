/* A report for a terminal. Sections and tables are set apart by blank lines, facts and columns are
 * lined up, and what follows a lead is indented. */
#include "report/report-private.h"

#define INDENT 2
#define COLUMN_GAP 2
#define LEAST_LABEL_WIDTH 12
#define MARK_ON "\033[4;31m" /* underlined and red, so that it does not rest on colour alone */
#define MARK_OFF "\033[0m"

typedef struct {
    GString *text;
    gboolean in_colour;
    int indent;
    gboolean owes_blank_line;
    gboolean owes_bullet; /* the next line is the first of a list's item */
} Page;

static int width_of(const char *text)
{
    return (int)g_utf8_strlen(text, -1);
}

static void put_line(Page *page, const char *line)
{
    if (page->owes_blank_line && page->text->len > 0)
        g_string_append_c(page->text, '\n');
    g_string_append_printf(page->text, "%*s%s\n", page->indent, page->owes_bullet ? "- " : "",
                           line);
    page->owes_blank_line = page->owes_bullet = FALSE;
}

static void put_lines(Page *page, const char *text)
{
    for (const char *end; *text; text = *end ? end + 1 : end) {
        end = text + strcspn(text, "\n");
        g_autofree char *line = g_strndup(text, end - text);
        put_line(page, line);
    }
}

static void append_value(const Page *page, GString *line, ReportValue value)
{
    g_autofree char *words = report_value_words(value);
    gsize start = line->len;
    g_string_append(line, words);
    if (page->in_colour && value.mark_from < value.mark_to &&
        (gsize)value.mark_to <= strlen(words)) {
        g_string_insert(line, (gssize)start + value.mark_to, MARK_OFF);
        g_string_insert(line, (gssize)start + value.mark_from, MARK_ON);
    }
}

static void put_fact(Page *page, const ReportPart *fact, int label_width)
{
    g_autoptr(GString) line = g_string_new(fact->words);
    g_string_append_printf(line, "%*s ", MAX(label_width - width_of(fact->words), 0), "");
    append_value(page, line, fact->value);
    put_lines(page, line->str);
}

/* Row 0 is the heading. */
static ReportValue cell_at(const ReportPart *table, guint row, guint column)
{
    return row == 0 ? value_text(report_table_column(table, column).title)
                    : report_table_cell(table, row - 1, column);
}

static int cell_width(ReportValue cell)
{
    g_autofree char *words = report_value_words(cell);
    return width_of(words);
}

static void put_table(Page *page, const ReportPart *table)
{
    g_autoptr(GArray) shown = report_table_shown_columns(table);
    const guint *columns = (const guint *)(gconstpointer)shown->data;
    guint rows = report_table_count_rows(table) + 1;
    g_autofree int *widths = g_new0(int, shown->len);
    for (guint row = 0; row < rows; row++)
        for (guint i = 0; i < shown->len; i++)
            widths[i] = MAX(widths[i], cell_width(cell_at(table, row, columns[i])));

    for (guint row = 0; row < rows; row++) {
        g_autoptr(GString) line = g_string_new(NULL);
        for (guint i = 0; i < shown->len; i++) {
            ReportValue cell = cell_at(table, row, columns[i]);
            int spare = widths[i] - cell_width(cell);
            int before = report_table_column(table, columns[i]).aligns_right ? spare : 0;
            g_string_append_printf(line, "%*s", before, "");
            append_value(page, line, cell);
            g_string_append_printf(line, "%*s", spare - before + COLUMN_GAP, "");
        }
        if (*g_strchomp(line->str) || row > 0)
            put_line(page, line->str);
    }
}

static int widest_label(const ReportPart *parent)
{
    int width = LEAST_LABEL_WIDTH;
    for (guint i = 0; i < parent->children->len; i++) {
        const ReportPart *part = parent->children->pdata[i];
        if (part->kind == PART_FACT && report_part_is_shown(part, REPORT_TEXT))
            width = MAX(width, width_of(part->words));
    }
    return width;
}

static void put_part(Page *page, const ReportPart *part, int label_width);

static void put_children(Page *page, const ReportPart *parent)
{
    int indent = page->indent, label_width = widest_label(parent);
    for (guint i = 0; i < parent->children->len; i++) {
        const ReportPart *part = parent->children->pdata[i];
        if (!report_part_is_shown(part, REPORT_TEXT))
            continue;
        if (parent->kind == PART_LIST) {
            page->owes_bullet = part->kind == PART_PARAGRAPH;
            page->indent = indent + (page->owes_bullet ? INDENT : 0);
        }
        put_part(page, part, label_width);
        if (part->kind == PART_LEAD)
            page->indent = indent + INDENT;
    }
    page->indent = indent;
}

static void put_part(Page *page, const ReportPart *part, int label_width)
{
    gboolean has_title = part->words && part->kind != PART_FACT && !part->hides_title_in_text;
    if (has_title || part->kind == PART_SECTION || part->kind == PART_TABLE)
        page->owes_blank_line = TRUE;
    if (has_title)
        put_line(page, part->words);

    if (part->children)
        put_children(page, part);
    else if (part->kind == PART_TABLE)
        put_table(page, part);
    else if (part->kind == PART_FACT)
        put_fact(page, part, label_width);
    else
        put_lines(page, part->value.text);

    if (part->kind == PART_SECTION)
        page->owes_blank_line = TRUE;
}

char *report_render_text(const Report *report, gboolean in_colour)
{
    Page page = {.text = g_string_new(NULL), .in_colour = in_colour};
    if (!report->sentence_is_placed)
        put_lines(&page, report->sentence);
    put_children(&page, report->body);
    return g_string_free(page.text, FALSE);
}
