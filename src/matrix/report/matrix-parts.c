/* Matrices as blocks of text with their columns lined up: an operand, and the two products. */
#include "matrix/report/parts.h"

#include <glib/gi18n.h>
#include <math.h>

/* A forum gets no more rows or columns of an operand than this. */
#define LARGEST_OPERAND_SIDE 8

/* The two products stand side by side if a line of both is no longer than this. */
#define LONGEST_LINE 100
#define GAP_BETWEEN_PRODUCTS 4

void report_add_operand(ReportPart *parent, const char *name, const Sheet *sheet)
{
    const Table *table = sheet->table;
    gsize rows = MIN(table->rows, LARGEST_OPERAND_SIDE);
    gsize columns = MIN(table->columns, LARGEST_OPERAND_SIDE);
    char buffer[NUMBER_BUFFER_SIZE];
    int width = 0;
    for (gsize i = 0; i < rows * columns; i++)
        width = MAX(width, (int)strlen(sheet_get_text(sheet, i / columns, i % columns, buffer)));

    g_autoptr(GString) text = g_string_new(NULL);
    for (gsize row = 0; row < rows; row++)
        for (gsize column = 0; column < columns; column++)
            g_string_append_printf(text, "%*s%s", width, sheet_get_text(sheet, row, column, buffer),
                                   column + 1 < columns ? "  " : "\n");
    g_autofree char *title = g_strdup_printf(rows * columns < table_count(table)
                                                 ? _("%1$s, %2$zu×%3$zu, top left corner:")
                                                 : _("%1$s, %2$zu×%3$zu:"),
                                             name, table->rows, table->columns);
    report_code(parent, NULL, title, "", text->str, LARGEST_OPERAND_SIDE);
}

/* A heading, and then a line for each row. An entry that differs gets a star. */
static GStrv lay_out_product(const MatmulResult *result, MatmulSideId which)
{
    const MatmulSide *side = &result->sides[which];
    const Table *c = side->c;
    g_autofree int *widths = g_new0(int, c->columns);
    for (gsize i = 0; i < table_count(c); i++) {
        int width = (int)strlen(NUMBER_TEXT(c->format, table_at(c, i)));
        widths[i % c->columns] = MAX(widths[i % c->columns], width);
    }
    GStrv lines = g_new0(char *, c->rows + 2);
    lines[0] = g_strdup_printf("%s (%s)", device_side_name(side->device), side->kernel);
    for (gsize row = 0; row < c->rows; row++) {
        GString *line = g_string_new(NULL);
        for (gsize column = 0; column < c->columns; column++)
            g_string_append_printf(line, " %*s%c", widths[column],
                                   NUMBER_TEXT(c->format, table_get(c, row, column)),
                                   table_get(result->differences, row, column) != 0 ? '*' : ' ');
        lines[row + 1] = g_string_free(line, FALSE);
    }
    return lines;
}

static char *products_text(const MatmulResult *result)
{
    g_auto(GStrv) left = lay_out_product(result, SIDE_CPU);
    g_auto(GStrv) right = lay_out_product(result, SIDE_GPU);
    int left_width = (int)MAX(strlen(left[0]), strlen(left[1])) + GAP_BETWEEN_PRODUCTS;
    if (left_width + strlen(right[1]) > LONGEST_LINE) {
        g_autofree char *above = g_strjoinv("\n", left), *below = g_strjoinv("\n", right);
        return g_strjoin("\n\n", above, below, NULL);
    }
    GString *text = g_string_new(NULL);
    for (gsize line = 0; left[line]; line++)
        g_string_append_printf(text, "%-*s%s\n", left_width, left[line], g_strchomp(right[line]));
    return g_string_free(text, FALSE);
}

static char *product_summary(const Table *c)
{
    double least = NAN, greatest = NAN;
    for (gsize i = 0; i < table_count(c); i++) {
        least = fmin(least, table_at(c, i));
        greatest = fmax(greatest, table_at(c, i));
    }
    return g_strdup_printf(_("C is %zu×%zu, with entries from %s to %s."), c->rows, c->columns,
                           NUMBER_TEXT(c->format, least), NUMBER_TEXT(c->format, greatest));
}

void report_add_products(ReportPart *for_terminal, ReportPart *for_forum,
                         const MatmulResult *result)
{
    if (MAX(result->product.m, result->product.n) <= LARGEST_LISTED_SIDE) {
        g_autofree char *text = products_text(result);
        report_code(for_terminal, NULL, NULL, "", text, G_MAXUINT);
        report_code(for_forum, NULL, NULL, "", text, G_MAXUINT);
        return;
    }
    g_autofree char *summary = product_summary(result->sides[SIDE_GPU].c);
    g_autofree char *with_advice = g_strjoin(" ", summary, _("Save it with -o FILE."), NULL);
    report_paragraph(for_terminal, NULL, with_advice);
    report_paragraph(for_forum, NULL, summary);
}
