/* Appends Markdown's blocks to a document, escaping text so that it stays text in a forum. */
#include "report/markdown.h"

#include "base/text.h"

#include <glib/gi18n.h>

#define MOST_LINE_CHARACTERS 400

/* Forums also read $ as mathematics, and @ and # as references. */
static void put_text(GString *document, const char *text)
{
    for (const char *start = text; *text; text++) {
        /* Comparisons and && mean nothing to Markdown, and should still read as C. */
        gboolean is_operator =
            text > start && strchr("<>&", *text) && text[1] && strchr(" =&", text[1]);
        if (!is_operator && strchr("\\`*_[]<>|~&#$@", *text))
            g_string_append_c(document, '\\');
        g_string_append_c(document, g_ascii_iscntrl(*text) ? ' ' : *text);
    }
}

static void start_block(GString *document)
{
    if (document->len > 0 && !g_str_has_suffix(document->str, "\n\n"))
        g_string_append_c(document, '\n');
}

void markdown_heading(GString *document, int level, const char *text)
{
    start_block(document);
    g_string_append_printf(document, "%.*s ", level, "######");
    put_text(document, text);
    g_string_append(document, "\n\n");
}

void markdown_paragraph(GString *document, const char *text, gboolean is_strong)
{
    g_autofree char *trimmed = g_strstrip(g_strdup(text ? text : ""));
    if (!*trimmed)
        return;
    start_block(document);
    g_string_append(document, is_strong ? "**" : "");
    put_text(document, trimmed);
    g_string_append(document, is_strong ? "**\n\n" : "\n\n");
}

void markdown_item(GString *document, const char *label, const char *text)
{
    if (!text || !*text)
        return;
    g_autofree char *item = label ? g_strdup_printf(_("%s: %s"), label, text) : g_strdup(text);
    g_string_append(document, "- ");
    put_text(document, item);
    g_string_append_c(document, '\n');
}

static gsize longest_run_of_backticks(const char *text)
{
    gsize longest = 0;
    for (gsize run; (text = strchr(text, '`')); text += run) {
        run = strspn(text, "`");
        longest = MAX(longest, run);
    }
    return longest;
}

void markdown_code(GString *document, const char *language, const char *text, guint most_lines)
{
    g_autoptr(GString) shown = g_string_new(NULL);
    Lines lines = lines_of(span_of(text));
    for (Span line; lines_next(&lines, &line);) {
        if (lines.number > most_lines)
            continue;
        const char *end = line.start + line.length, *cut = line.start;
        for (int count = 0; cut < end && count < MOST_LINE_CHARACTERS; count++)
            cut = g_utf8_next_char(cut);
        g_string_append_len(shown, line.start, MIN(cut, end) - line.start);
        g_string_append(shown, cut < end ? "…\n" : "\n");
    }
    g_autofree char *fence = g_strnfill(MAX(longest_run_of_backticks(shown->str) + 1, 3), '`');
    g_autofree char *note =
        g_strdup_printf(_("(The first %1$u of %2$zu lines.)"), most_lines, lines.number);
    start_block(document);
    g_string_append_printf(document, "%s%s\n%s%s\n\n", fence, language, shown->str, fence);
    markdown_paragraph(document, lines.number > most_lines ? note : NULL, FALSE);
}

void markdown_table_row(GString *document, const char *const *cells, gboolean is_heading)
{
    if (is_heading)
        start_block(document);
    for (const char *const *cell = cells; *cell; cell++) {
        g_string_append(document, "| ");
        put_text(document, *cell);
        g_string_append_c(document, ' ');
    }
    g_string_append(document, "|\n");
    for (const char *const *cell = cells; is_heading && *cell; cell++)
        g_string_append(document, cell[1] ? "| --- " : "| --- |\n");
}
