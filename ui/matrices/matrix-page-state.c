/* The tab's part of a Lab. */
#include "matrices/matrix-page-private.h"

void matrix_page_save_state(LabPage *page, Lab *lab)
{
    MatrixPage *self = MATRIX_PAGE(page);
    for (Operand which = 0; which < OPERAND_COUNT; which++)
        lab->matrices.operands[which] = sheet_ref(draft_get_sheet(self->draft, which));
    OPTIONAL_SET(lab->matrices.kernel, kernel_picker_get_kernel(self->kernel_picker));
    OPTIONAL_SET(lab->matrices.type, matrix_page_get_input_type(self));
    OPTIONAL_SET(lab->matrices.cpu_kernel, gtk_drop_down_get_selected(self->cpu_picker));
    kernel_panel_save(self->kernel_panel, lab);
}

static void restore_matrices(MatrixPage *self, const Lab *lab)
{
    guint replaced = 0;
    for (Operand which = 0; which < OPERAND_COUNT; which++) {
        if (!lab->matrices.operands[which].table)
            continue;
        draft_replace_sheet(self->draft, which, &lab->matrices.operands[which]);
        if (++replaced > 1)
            draft_join_steps(self->draft);
    }
}

/* A lab written by hand may give a kernel and say nothing more. */
static const MatmulKernel *kernel_of(const Lab *lab)
{
    return OPTIONAL_OR(lab->matrices.kernel,
                       lab->matrices.own.source ? NULL : matmul_kernel_default());
}

void matrix_page_restore_state(LabPage *page, const Lab *lab, gboolean may_run)
{
    MatrixPage *self = MATRIX_PAGE(page);
    gboolean is_fresh = !lab_page_is_started(page);
    self->is_loading = TRUE;
    if (is_fresh)
        matrix_page_set_example(self, "first");
    restore_matrices(self, lab);
    matrix_page_set_input_type(self, OPTIONAL_OR(lab->matrices.type, FLOAT_F32));
    gtk_drop_down_set_selected(self->cpu_picker, OPTIONAL_OR(lab->matrices.cpu_kernel, CPU_AUTO));
    kernel_picker_set_kernel(self->kernel_picker, kernel_of(lab));
    matrix_page_follow_kernel_picker(self);
    kernel_panel_restore(self->kernel_panel, lab);
    if (is_fresh)
        matrix_page_begin(self);
    self->is_loading = !may_run;
    matrix_page_run_if_harmless(self);
    self->is_loading = FALSE;
}
