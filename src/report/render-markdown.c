/* A report as Markdown, for a forum post: what Copy Report copies. */
#include "report/report-private.h"

#include "report/markdown.h"

#define TITLE_LEVEL 2 /* a post's own title is the first */
#define DEEPEST_LEVEL 6

static void put_table(GString *document, const ReportPart *table)
{
    g_autoptr(GArray) shown = report_table_shown_columns(table);
    for (guint row = 0; row <= report_table_count_rows(table); row++) {
        g_auto(GStrv) cells = g_new0(char *, shown->len + 1);
        for (guint i = 0; i < shown->len; i++) {
            guint column = g_array_index(shown, guint, i);
            cells[i] = row == 0 ? g_strdup(report_table_column(table, column).title)
                                : report_value_words(report_table_cell(table, row - 1, column));
        }
        markdown_table_row(document, (const char *const *)cells, row == 0);
    }
    g_string_append_c(document, '\n');
}

static void put_children(GString *document, const ReportPart *parent, int level);

static void put_part(GString *document, const ReportPart *part, gboolean is_listed, int level)
{
    g_autofree char *words = report_value_words(part->value);
    if (part->kind == PART_SECTION && part->words) {
        level = MIN(level + 1, DEEPEST_LEVEL);
        markdown_heading(document, level, part->words);
    } else if (part->kind != PART_FACT) {
        markdown_paragraph(document, part->words, FALSE);
    }

    if (part->children)
        put_children(document, part, level);
    else if (part->kind == PART_TABLE)
        put_table(document, part);
    else if (part->kind == PART_CODE)
        markdown_code(document, part->language, words, part->most_lines);
    else if (part->kind == PART_FACT || (part->kind == PART_PARAGRAPH && is_listed))
        markdown_item(document, part->words, words);
    else
        markdown_paragraph(document, words, part->kind == PART_LEAD);
}

static void put_children(GString *document, const ReportPart *parent, int level)
{
    for (guint i = 0; i < parent->children->len; i++)
        if (report_part_is_shown(parent->children->pdata[i], REPORT_MARKDOWN))
            put_part(document, parent->children->pdata[i], parent->kind == PART_LIST, level);
}

char *report_render_markdown(const Report *report)
{
    GString *document = g_string_new(NULL);
    markdown_heading(document, TITLE_LEVEL, report->title);
    markdown_paragraph(document, report->sentence, TRUE);
    put_children(document, report->body, TITLE_LEVEL);
    if (g_str_has_suffix(document->str, "\n\n"))
        g_string_truncate(document, document->len - 1);
    return g_string_free(document, FALSE);
}
