#pragma once

#include "matrices/entry-panel.h"
#include "matrices/errors-panel.h"
#include "matrices/kernel-picker.h"
#include "matrices/kernel/kernel-panel.h"
#include "matrices/matrix-editor.h"
#include "matrices/matrix-page.h"
#include "matrices/result-view.h"
#include "matrix/matmul-run.h"
#include "verdict-banner.h"

typedef enum {
    RUN_AS_SET,
    RUN_TRACED, /* even a built-in kernel with its own launch */
    RUN_CHECKED,
} RunKind;

struct _MatrixPage {
    LabPage parent_instance;
    GtkWidget *multiply, *sidebar;
    GtkDropDown *type_picker, *cpu_picker;
    KernelPicker *kernel_picker;
    GtkToggleButton *sidebar_toggle;
    GtkPaned *split;
    GtkBox *toolbar, *operands;
    GtkStack *panels;
    VerdictBanner *verdict;
    ResultView *results;

    MatrixEditor *editors[OPERAND_COUNT];
    EntryPanel *entry_panel;
    ErrorsPanel *errors_panel;
    KernelPanel *kernel_panel;
    Draft *draft;
    MatmulResult *report;
    char *failure;       /* why the inputs as they are gave no report, or NULL */
    gboolean is_current; /* the report is of the inputs as they are, and no run is under way */
    gboolean is_loading; /* several inputs are being set, and none should start a run */
    RunKind held_run;    /* the one that waits for the user to accept a warning */
    Operand next_file;   /* where a file that was given to the window goes */
};

/* matrix-page.c */
FloatFormat matrix_page_get_input_type(MatrixPage *self);
void matrix_page_set_input_type(MatrixPage *self, FloatFormat type);
void matrix_page_show_panel(MatrixPage *self, gpointer panel);
void matrix_page_run_if_harmless(MatrixPage *self);
/* Once the first inputs are in. */
void matrix_page_begin(MatrixPage *self);

/* matrix-page-run.c */
void matrix_page_multiply(MatrixPage *self);
void matrix_page_run(MatrixPage *self, RunKind kind, gboolean is_warned);
void matrix_page_find_crossover(MatrixPage *self);
void matrix_page_outdate(MatrixPage *self);
void matrix_page_show_verdict(MatrixPage *self);
void matrix_page_show_selection(MatrixPage *self);

/* matrix-page-benchmark.c */
void matrix_page_add_benchmark(MatrixPage *self);
void matrix_page_leave_benchmark(MatrixPage *self);

/* matrix-page-examples.c */
void matrix_page_list_examples(LabPage *page, GMenu *menu);
void matrix_page_load_example(LabPage *page, const char *id);
void matrix_page_set_example(MatrixPage *self, const char *id);
void matrix_page_load_kernel_example(MatrixPage *self, const KernelExample *example);

/* matrix-page-kernel.c */
void matrix_page_add_kernel_panel(MatrixPage *self);
void matrix_page_install_kernel_actions(GtkWidgetClass *widget);
void matrix_page_follow_kernel_picker(MatrixPage *self);

/* matrix-page-state.c */
void matrix_page_save_state(LabPage *page, Lab *lab);
void matrix_page_restore_state(LabPage *page, const Lab *lab, gboolean may_run);

/* matrix-page-report.c */
gboolean matrix_page_write_report(LabPage *page, GString *document);
