/* The tab's part of a Lab. */
#include "matrices/matrix-page-private.h"

void matrix_page_save_state(LabPage *page, Lab *lab)
{
    MatrixPage *self = MATRIX_PAGE(page);
    for (Operand which = 0; which < OPERAND_COUNT; which++)
        lab->matrices[which] = sheet_ref(draft_get_sheet(self->draft, which));
    const MatmulKernel *builtin = kernel_picker_get_kernel(self->kernel_picker);
    lab_set(lab, "matrices/kernel", builtin ? builtin->name : LAB_OWN_KERNEL);
    lab_set_choice(lab, "matrices/type", gtk_drop_down_get_selected(self->type_picker));
    lab_set_choice(lab, "matrices/cpu-kernel", gtk_drop_down_get_selected(self->cpu_picker));
    kernel_panel_save(self->kernel_panel, lab);
}

static void restore_matrices(MatrixPage *self, const Lab *lab)
{
    guint replaced = 0;
    for (Operand which = 0; which < OPERAND_COUNT; which++) {
        if (!lab->matrices[which].table)
            continue;
        draft_replace_sheet(self->draft, which, &lab->matrices[which]);
        if (++replaced > 1)
            draft_join_steps(self->draft);
    }
}

/* A lab written by hand may give a kernel and say nothing more. */
static const MatmulKernel *kernel_of(const Lab *lab)
{
    const char *name = lab_get(lab, "matrices/kernel");
    if (name)
        return matmul_kernel_find(name, NULL);
    return lab_get(lab, "kernel/source") ? NULL : matmul_kernel_default();
}

void matrix_page_restore_state(LabPage *page, const Lab *lab, gboolean may_run)
{
    MatrixPage *self = MATRIX_PAGE(page);
    gboolean is_fresh = !lab_page_is_started(page);
    guint choice;
    self->is_loading = TRUE;
    if (is_fresh)
        matrix_page_set_example(self, "first");
    restore_matrices(self, lab);
    gtk_drop_down_set_selected(self->type_picker,
                               lab_get_choice(lab, "matrices/type", &choice) ? choice : 0);
    gtk_drop_down_set_selected(self->cpu_picker,
                               lab_get_choice(lab, "matrices/cpu-kernel", &choice) ? choice : 0);
    kernel_picker_set_kernel(self->kernel_picker, kernel_of(lab));
    matrix_page_follow_kernel_picker(self);
    kernel_panel_restore(self->kernel_panel, lab);
    if (is_fresh)
        matrix_page_begin(self);
    self->is_loading = !may_run;
    matrix_page_run_if_harmless(self);
    self->is_loading = FALSE;
}
