#pragma once

#include "lab-page.h"
#include "matrix/diagnosis/diagnosis.h"
#include "matrix/diagnosis/examples.h"

/* The selected kernel's source and launch, and what a run of it showed. It runs nothing itself.
 * "changed": its source or launch is no longer what was last run.
 * "own-wanted": it has been given a kernel of the user's, which should now be the selected one. */
#define KERNEL_TYPE_PANEL (kernel_panel_get_type())
G_DECLARE_FINAL_TYPE(KernelPanel, kernel_panel, KERNEL, PANEL, GtkBox)

/* The page, whose worker it uses, must outlive it. */
KernelPanel *kernel_panel_new(LabPage *page);

/* NULL selects the user's own kernel. The launch goes back to its defaults. */
void kernel_panel_select(KernelPanel *self, const MatmulKernel *builtin);

void kernel_panel_focus_source(KernelPanel *self);

/* Each of these replaces the user's kernel, undoably. */
void kernel_panel_open_file(KernelPanel *self, const char *path);
void kernel_panel_load_example(KernelPanel *self, const KernelExample *example, gboolean cured);

/* The example whose source is in the editor, unchanged and not yet cured, or NULL. */
const KernelExample *kernel_panel_get_example(KernelPanel *self);

/* Whether it is a built-in kernel with its own launch, which needs no diagnosis. */
gboolean kernel_panel_is_plain(KernelPanel *self);
UserKernel *kernel_panel_read(KernelPanel *self, GError **error);

/* What the last run gave: a diagnosis, of which it takes a reference; an error; or the report of a
 * plain run. */
void kernel_panel_show_diagnosis(KernelPanel *self, Diagnosis *diagnosis);
void kernel_panel_show_error(KernelPanel *self, const GError *error);
void kernel_panel_show_plain(KernelPanel *self, const MatmulResult *report);
void kernel_panel_outdate(KernelPanel *self);

/* Unless earlier findings are there to be read meanwhile. */
void kernel_panel_show_running(KernelPanel *self);

void kernel_panel_save(KernelPanel *self, Lab *lab);
void kernel_panel_restore(KernelPanel *self, const Lab *lab);

/* Both append Markdown about the last run. */
void kernel_panel_write_inputs(KernelPanel *self, GString *document);
void kernel_panel_write_findings(KernelPanel *self, GString *document);
