#include "matrices/matrix-page-private.h"

#include "base/table/table-file.h"
#include "matrix/fill.h"

#include <glib/gi18n.h>

/* A literal, a resource, or else a fill. */
typedef struct {
    const char *text;
    Fill fill;
    gsize rows, columns;
    double parameter;
} Recipe;

static const struct {
    const char *id, *title, *kernel;
    Recipe operands[OPERAND_COUNT];
} examples[] = {
    {"first",
     N_("Small Whole Numbers"),
     "shared",
     {{"data/examples/first/a.csv"}, {"data/examples/first/b.csv"}}},
    {"fma", N_("Fused Multiply-Add"), "naive", {{"[-4097 4097]"}, {"[4097; 4097]"}}},
    {"order", N_("The Order of Addition"), "warp", {{"[1e8 1 -1e8]"}, {"[1; 1; 1]"}}},
    {"tf32", N_("TF32 Instead of Float"), "naive-tf32", {{"[2049.5]"}, {"[1]"}}},
    {"flush", N_("Flush to Zero"), "naive-ftz", {{"[0x1p-70]"}, {"[0x1p-70]"}}},
    {"random",
     N_("Random, 256×256"),
     "shared",
     {{NULL, FILL_RANDOM, 256, 256, 1}, {NULL, FILL_RANDOM, 256, 256, 2}}},
};

void matrix_page_list_examples(LabPage *page, GMenu *menu)
{
    g_autoptr(GMenu) faults = g_menu_new();
    for (const KernelExample *each = kernel_examples; each->id; each++)
        if (each->title)
            lab_page_offer_example(page, each[1].invitation ? menu : faults, _(each->title),
                                   each->id);
    g_menu_append_submenu(menu, _("Faulty Kernels"), G_MENU_MODEL(faults));

    g_autoptr(GMenu) rounding = g_menu_new();
    for (gsize i = 0; i < G_N_ELEMENTS(examples); i++)
        lab_page_offer_example(page, rounding, _(examples[i].title), examples[i].id);
    g_menu_append_submenu(menu, _("Right Answers That Differ"), G_MENU_MODEL(rounding));
}

static Table *prepare(const Recipe *recipe)
{
    if (!recipe->text)
        return fill_new(recipe->fill, recipe->rows, recipe->columns, FLOAT_F32, recipe->parameter,
                        NULL);
    return table_read_text(recipe->text[0] == '[' ? recipe->text : text_from_resource(recipe->text),
                           "", NULL, NULL);
}

static void set_operands(MatrixPage *self, Table *a, Table *b)
{
    draft_replace(self->draft, OPERAND_A, a);
    draft_replace(self->draft, OPERAND_B, b);
    draft_join_steps(self->draft);
    matrix_page_set_input_type(self, FLOAT_F32);
    gtk_drop_down_set_selected(self->cpu_picker, CPU_AUTO);
}

void matrix_page_load_kernel_example(MatrixPage *self, const KernelExample *example)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Table) a = kernel_example_matrix(example->a, &error);
    g_autoptr(Table) b = a ? kernel_example_matrix(example->b, &error) : NULL;
    if (!b) {
        lab_page_show_error(LAB_PAGE(self), _("Could Not Load the Example"), error);
        return;
    }
    self->is_loading = TRUE;
    set_operands(self, a, b);
    kernel_panel_load_example(self->kernel_panel, example, FALSE);
    self->is_loading = FALSE;
    matrix_page_multiply(self);
}

void matrix_page_set_example(MatrixPage *self, const char *id)
{
    gsize i = 0;
    while (i + 1 < G_N_ELEMENTS(examples) && !g_str_equal(examples[i].id, id))
        i++;
    g_autoptr(Table) a = prepare(&examples[i].operands[OPERAND_A]);
    g_autoptr(Table) b = prepare(&examples[i].operands[OPERAND_B]);
    set_operands(self, a, b);
    kernel_picker_set_kernel(self->kernel_picker, matmul_kernel_find(examples[i].kernel, NULL));
    matrix_page_follow_kernel_picker(self);
}

void matrix_page_load_example(LabPage *page, const char *id)
{
    MatrixPage *self = MATRIX_PAGE(page);
    if (kernel_example_find(id)) {
        matrix_page_load_kernel_example(self, kernel_example_find(id));
        return;
    }
    self->is_loading = TRUE;
    matrix_page_set_example(self, id);
    self->is_loading = FALSE;
    matrix_page_multiply(self);
}
