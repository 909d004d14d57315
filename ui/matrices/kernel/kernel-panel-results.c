/* Presents what a run showed. */
#include "matrices/kernel/kernel-panel-private.h"

#include "base/errors.h"
#include "device/sandbox/build.h"
#include "palette.h"

#include <glib/gi18n.h>

#define MOST_PRINTED_CHARACTERS 4000

static void set_current(KernelPanel *self, gboolean is_current)
{
    self->is_current = is_current;
    GtkWidget *results[] = {GTK_WIDGET(self->findings), GTK_WIDGET(self->coverage),
                            GTK_WIDGET(self->patterns)};
    for (gsize i = 0; i < G_N_ELEMENTS(results); i++)
        gtk_widget_set_opacity(results[i], is_current || !self->diagnosis ? 1 : OUTDATED_OPACITY);
}

void kernel_panel_outdate(KernelPanel *self)
{
    if (self->says_running)
        kernel_panel_show_nothing(self);
    set_current(self, FALSE);
}

static void clear(KernelPanel *self)
{
    self->says_running = FALSE;
    coverage_view_show(self->coverage, NULL);
    g_clear_pointer(&self->diagnosis, diagnosis_unref);
    gtk_stack_set_visible_child(self->coverage_pages, GTK_WIDGET(self->no_coverage));
    finding_list_clear(self->findings);
    finding_list_clear(self->no_coverage);
    finding_list_clear(self->patterns);
    source_editor_clear_marks(self->editor);
    set_current(self, FALSE);
}

static void show_on_trace_pages(KernelPanel *self, Remark row)
{
    finding_list_add_remark(self->no_coverage, row);
    finding_list_add_remark(self->patterns, row);
}

void kernel_panel_show_nothing(KernelPanel *self)
{
    Remark row = {.detail = _("Press Multiply to run this kernel. Nothing runs until you do.")};
    if (self->builtin && !matmul_kernel_is_single(self->builtin))
        row.detail =
            _("This is not a single launch of one kernel, so it cannot be traced or copied.");
    else if (self->builtin)
        row = (Remark){.detail =
                           _("A traced run shows which thread writes each entry and how warps use "
                             "memory. To try a kernel of your own, paste it above."),
                       .action_label = _("Trace This Kernel"),
                       .action_name = "matrices.trace-kernel"};
    clear(self);
    finding_list_add_remark(self->findings, row);
    show_on_trace_pages(self, row);
}

void kernel_panel_show_running(KernelPanel *self)
{
    if (self->diagnosis)
        return;
    Remark row = {.detail = _("Running your kernel…")};
    clear(self);
    self->says_running = TRUE;
    finding_list_add_remark(self->findings, row);
    show_on_trace_pages(self, row);
}

void kernel_panel_show_plain(KernelPanel *self, const MatmulResult *report)
{
    kernel_panel_show_nothing(self);
    launch_form_show_builtin(self->launch, self->builtin, report->product.m, report->product.n);
}

static void show_compile_errors(KernelPanel *self, const GError *error)
{
    g_autoptr(GArray) messages = compile_messages(error, self->name);
    for (guint i = 0; i < messages->len; i++) {
        const CompileMessage *message = &g_array_index(messages, CompileMessage, i);
        g_autofree char *heading =
            message->line ? g_strdup_printf(_("Line %u"), message->line) : NULL;
        finding_list_add_remark(self->findings,
                                (Remark){TONE_BAD, message->line, heading, message->text});
        source_editor_mark(self->editor, message->line, SOURCE_MARK_FAULT, message->text);
        if (i == 0 && message->line)
            source_editor_go_to(self->editor, message->line, FALSE);
    }
    gtk_stack_set_visible_child(self->pages, GTK_WIDGET(self->findings));
}

void kernel_panel_show_error(KernelPanel *self, const GError *error)
{
    clear(self);
    if (g_error_matches(error, LOCKSTEP_ERROR, LOCKSTEP_ERROR_COMPILE) &&
        strchr(error->message, '\n'))
        show_compile_errors(self, error);
    else
        finding_list_add_remark(self->findings,
                                (Remark){error_is_cancelled(error) ? TONE_NEUTRAL : TONE_BAD,
                                         .detail = error->message});
    show_on_trace_pages(self, (Remark){.detail = _("The kernel did not run.")});
}

static void show_story(KernelPanel *self)
{
    const KernelExample *example = kernel_panel_get_example(self);
    if (!example)
        return;
    const char *invitation = example[1].invitation;
    finding_list_add_remark(self->findings,
                            (Remark){TONE_ROUNDING, .detail = _(example->story),
                                     .action_label = invitation ? _(invitation) : NULL,
                                     .action_name = "matrices.continue-example"});
}

static void show_cure(KernelPanel *self)
{
    if (self->builtin || !self->example || !self->is_cured)
        return;
    g_autoptr(GArray) changes = kernel_example_changes(self->example);
    g_autoptr(GString) lines = g_string_new(NULL);
    for (guint i = 0; i < changes->len; i++) {
        guint line = g_array_index(changes, guint, i);
        source_editor_mark(self->editor, line, SOURCE_MARK_FIX, _("Changed by the fix"));
        g_string_append_printf(lines, "%s%u", i ? ", " : "", line);
    }
    g_autofree char *detail = g_strdup_printf(
        ngettext("The fix is on line %s.", "The fix is on lines %s.", changes->len), lines->str);
    guint first = g_array_index(changes, guint, 0);
    finding_list_add_remark(self->findings, (Remark){TONE_ROUNDING, first, .detail = detail});
    source_editor_go_to(self->editor, first, FALSE);
}

static void show_findings(KernelPanel *self, const Diagnosis *diagnosis)
{
    guint first_line = 0;
    for (guint i = 0; i < diagnosis->findings->len; i++) {
        const Finding *finding = diagnosis->findings->pdata[i];
        finding_list_add(self->findings, finding);
        source_editor_mark_finding(self->editor, finding);
        first_line = first_line ? first_line : finding->line;
    }
    if (first_line)
        source_editor_go_to(self->editor, first_line, FALSE);
    if (diagnosis->findings->len == 0 && diagnosis->verdict != VERDICT_WRONG &&
        diagnosis->patterns->len)
        finding_list_add_remark(self->findings,
                                (Remark){TONE_GOOD, 0, _("No fault found"),
                                         _("Every entry is written, and the trace shows no stray "
                                           "access, race or missed barrier.")});
}

static void show_remarks(KernelPanel *self, const Diagnosis *diagnosis)
{
    const CheckOutcome *check = diagnosis->check;
    if (diagnosis_check_remark(diagnosis))
        finding_list_add_remark(self->findings, (Remark){check->failed ? TONE_BAD : TONE_GOOD, 0,
                                                         C_("noun", "Check"), check->sentence});
    if (*diagnosis->output) {
        glong length = g_utf8_strlen(diagnosis->output, -1);
        g_autofree char *start =
            g_utf8_substring(diagnosis->output, 0, MIN(length, MOST_PRINTED_CHARACTERS));
        finding_list_add_remark(self->findings,
                                (Remark){.heading = length > MOST_PRINTED_CHARACTERS
                                                        ? _("The start of what the kernel printed")
                                                        : _("The kernel printed"),
                                         .printed = g_strchomp(start)});
    }
    finding_list_add_remark(self->findings, (Remark){.line = diagnosis->launch_line,
                                                     .detail = diagnosis->launch_sentence,
                                                     .printed = diagnosis->launch_text});
    for (guint i = 0; i < diagnosis->notes->len; i++)
        finding_list_add_remark(self->findings, (Remark){.detail = diagnosis->notes->pdata[i]});
}

static void show_patterns(KernelPanel *self, const Diagnosis *diagnosis)
{
    for (guint i = 0; i < diagnosis->patterns->len; i++) {
        const AccessPattern *pattern = diagnosis->patterns->pdata[i];
        g_autofree char *text = g_strdup_printf(_("Line %u: %s"), pattern->line, pattern->text);
        finding_list_add_remark(self->patterns,
                                (Remark){pattern->is_efficient ? TONE_GOOD : TONE_CAUTION,
                                         pattern->line, .detail = text});
    }
    MatmulShape shape = diagnosis->patterns_shape;
    g_autofree char *origin =
        g_strdup_printf(_("From the first block, traced at %zu×%zu times %zu×%zu."), shape.m,
                        shape.k, shape.k, shape.n);
    finding_list_add_remark(
        self->patterns,
        (Remark){.detail = diagnosis->patterns->len ? origin : _("No access was traced.")});
}

void kernel_panel_show_diagnosis(KernelPanel *self, Diagnosis *diagnosis)
{
    clear(self);
    self->diagnosis = diagnosis_ref(diagnosis);
    set_current(self, TRUE);
    show_story(self);
    show_cure(self);
    show_findings(self, diagnosis);
    show_remarks(self, diagnosis);
    show_patterns(self, diagnosis);
    launch_form_show(self->launch, diagnosis);
    coverage_view_show(self->coverage, diagnosis->coverage);
    if (diagnosis->coverage)
        gtk_stack_set_visible_child(self->coverage_pages, GTK_WIDGET(self->coverage));
    else
        finding_list_add_remark(self->no_coverage,
                                (Remark){.detail = _("The kernel did not reach its end.")});
}
