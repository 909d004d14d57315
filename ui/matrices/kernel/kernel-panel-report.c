/* The kernel's part of Copy Report. */
#include "matrices/kernel/kernel-panel-private.h"

#include "base/markdown.h"

#include <glib/gi18n.h>

#define MOST_SOURCE_LINES 300
#define MOST_PRINTED_LINES 20

void kernel_panel_write_inputs(KernelPanel *self, GString *document)
{
    if (self->diagnosis) {
        markdown_item(document, _("Function"), self->diagnosis->function);
        markdown_item(document, _("Arguments"), self->diagnosis->arguments);
        markdown_item(document, _("Launch"), self->diagnosis->launch_sentence);
    }
    g_autofree char *source = source_editor_get_own_text(self->editor);
    if (!self->builtin)
        markdown_code(document, "cuda", source, MOST_SOURCE_LINES);
}

void kernel_panel_write_findings(KernelPanel *self, GString *document)
{
    const Diagnosis *diagnosis = self->diagnosis;
    if (!diagnosis)
        return;
    for (guint i = 0; i < diagnosis->findings->len; i++) {
        const Finding *finding = diagnosis->findings->pdata[i];
        g_autofree char *heading = finding_heading(finding);
        g_autofree char *fix =
            finding->fix ? g_strdup_printf(_("Likely fix: %s"), finding->fix) : NULL;
        g_autofree char *text = g_strjoin(" ", finding->detail, fix, NULL);
        markdown_item(document, heading, text);
    }
    markdown_item(document, _("Check"), diagnosis->check ? diagnosis->check->sentence : NULL);
    for (guint i = 0; i < diagnosis->notes->len; i++)
        markdown_item(document, NULL, diagnosis->notes->pdata[i]);
    if (*diagnosis->output) {
        markdown_paragraph(document, _("The kernel printed:"), FALSE);
        markdown_code(document, "", diagnosis->output, MOST_PRINTED_LINES);
    }
}
