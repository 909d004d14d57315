/* The kernel's part of Copy Report. */
#include "matrices/kernel/kernel-panel-private.h"

#include "base/markdown.h"
#include "base/text.h"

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

static void write_finding(GString *document, const Finding *finding, const char *source)
{
    g_autofree char *heading = finding_heading(finding);
    markdown_paragraph(document, heading, TRUE);
    Lines lines = lines_of(span_of(source));
    for (Span line; lines.number < finding->line && lines_next(&lines, &line);) {
        if (lines.number < finding->line)
            continue;
        g_autofree char *quoted = g_strndup(line.start, line.length);
        markdown_code(document, "cuda", g_strstrip(quoted), 1);
    }
    g_autofree char *fix = finding->fix ? g_strdup_printf(_("Likely fix: %s"), finding->fix) : NULL;
    markdown_paragraph(document, finding->detail, FALSE);
    markdown_paragraph(document, fix, FALSE);
}

void kernel_panel_write_findings(KernelPanel *self, GString *document)
{
    const Diagnosis *diagnosis = self->diagnosis;
    if (!diagnosis)
        return;
    g_autofree char *source =
        self->builtin ? g_strdup("") : source_editor_get_own_text(self->editor);
    for (guint i = 0; i < diagnosis->findings->len; i++)
        write_finding(document, diagnosis->findings->pdata[i], source);
    markdown_item(document, C_("noun", "Check"), diagnosis_check_remark(diagnosis));
    for (guint i = 0; i < diagnosis->notes->len; i++)
        markdown_item(document, NULL, diagnosis->notes->pdata[i]);
    if (*diagnosis->output) {
        markdown_paragraph(document, _("The kernel printed:"), FALSE);
        markdown_code(document, "", diagnosis->output, MOST_PRINTED_LINES);
    }
}
