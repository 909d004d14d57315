/* The tab's part of Copy Report. */
#include "matrices/matrix-page-private.h"

#include "base/markdown.h"
#include "matrix/wording.h"

#include <glib/gi18n.h>

#define LARGEST_SHOWN_SIDE 8

static void write_matrix(GString *document, const char *name, const Sheet *sheet)
{
    const Table *table = sheet->table;
    gsize rows = MIN(table->rows, LARGEST_SHOWN_SIDE);
    gsize columns = MIN(table->columns, LARGEST_SHOWN_SIDE);
    char buffer[NUMBER_BUFFER_SIZE];
    int width = 0;
    for (gsize i = 0; i < rows * columns; i++)
        width = MAX(width, (int)strlen(sheet_get_text(sheet, i / columns, i % columns, buffer)));
    g_autoptr(GString) text = g_string_new(NULL);
    for (gsize i = 0; i < rows * columns; i++)
        g_string_append_printf(text, "%*s%s", width,
                               sheet_get_text(sheet, i / columns, i % columns, buffer),
                               (i + 1) % columns ? "  " : "\n");
    g_autofree char *title = g_strdup_printf(rows * columns < table_count(table)
                                                 ? _("%1$s, %2$zu×%3$zu, top left corner:")
                                                 : _("%1$s, %2$zu×%3$zu:"),
                                             name, table->rows, table->columns);
    markdown_paragraph(document, title, FALSE);
    markdown_code(document, "", text->str, LARGEST_SHOWN_SIDE);
}

static void write_products(GString *document, const MatmulResult *report)
{
    for (guint i = 0; i < report->details->len; i++)
        markdown_item(document, NULL, report->details->pdata[i]);
    g_autofree char *speed = wording_speed(report);
    markdown_item(document, NULL, speed);
    /* A corner of a large product would seldom hold what differs. */
    const Table *c = report->sides[0].c;
    for (MatmulSideId side = 0; side < SIDE_COUNT && MAX(c->rows, c->columns) <= LARGEST_SHOWN_SIDE;
         side++) {
        g_autofree char *name =
            g_strdup_printf("%s (%s)", matmul_side_title(report, side), report->sides[side].kernel);
        g_auto(Sheet) product = sheet_of(table_ref(report->sides[side].c));
        write_matrix(document, name, &product);
    }
}

gboolean matrix_page_write_report(LabPage *page, GString *document)
{
    MatrixPage *self = MATRIX_PAGE(page);
    if (!self->is_current && !self->failure)
        return FALSE;
    markdown_heading(document, 2, _("A matrix product on the CPU and the GPU"));
    markdown_paragraph(document, verdict_banner_get_sentence(self->verdict), TRUE);

    const MatmulKernel *builtin = kernel_picker_get_kernel(self->kernel_picker);
    markdown_heading(document, 3, _("Inputs"));
    markdown_item(document, _("Type"), float_traits(matrix_page_get_input_type(self))->name);
    markdown_item(document, _("Kernel"), builtin ? builtin->name : NULL);
    kernel_panel_write_inputs(self->kernel_panel, document);
    write_matrix(document, "A", draft_get_sheet(self->draft, OPERAND_A));
    write_matrix(document, "B", draft_get_sheet(self->draft, OPERAND_B));

    markdown_heading(document, 3, _("Evidence"));
    kernel_panel_write_findings(self->kernel_panel, document);
    if (self->failure)
        markdown_code(document, "", self->failure, 40);
    else
        write_products(document, self->report);
    return TRUE;
}
