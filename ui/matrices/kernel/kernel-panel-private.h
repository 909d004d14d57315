#pragma once

#include "editor/source-editor.h"
#include "findings/finding-list.h"
#include "matrices/kernel/coverage-view.h"
#include "matrices/kernel/kernel-panel.h"
#include "matrices/kernel/launch-form.h"

struct _KernelPanel {
    GtkBox parent_instance;
    GtkLabel *title;
    GtkWidget *copy_button;
    SourceEditor *editor;
    GtkStack *pages, *coverage_pages;
    FindingList *findings, *no_coverage, *patterns;
    LaunchForm *launch;
    CoverageView *coverage;

    LabPage *page;
    const MatmulKernel *builtin; /* NULL for the user's own */
    char *name, *folder;         /* of the user's own */
    const KernelExample *example;
    gboolean is_cured, says_running;
    Diagnosis *diagnosis;
    gboolean is_current; /* the diagnosis is of the inputs as they are */
};

/* kernel-panel.c */
void kernel_panel_adopt(KernelPanel *self, const UserKernel *kernel);

/* kernel-panel-files.c */
void kernel_panel_install_file_actions(GtkWidgetClass *widget);

/* kernel-panel-results.c */
void kernel_panel_show_nothing(KernelPanel *self);
