#include "cli/matrix/diagnosis-output.h"

#include "cli/cli.h"
#include "device/fault.h"

#include <glib/gi18n.h>

static void print_finding(const Finding *finding)
{
    g_autofree char *heading = finding_heading(finding);
    cli_print("\n");
    cli_print(finding->severity == SEVERITY_FAULT ? _("Fault. %s.") : _("Warning. %s."), heading);
    cli_print("\n  %s\n", finding->detail);
    if (finding->fix) {
        cli_print("  ");
        cli_print(_("Likely fix: %s"), finding->fix);
        cli_print("\n");
    }
}

static void print_row(const char *label, const char *text)
{
    if (text)
        cli_print("%-*s %s\n", cli_width(label, 12), label, text);
}

static void print_patterns(const Diagnosis *diagnosis)
{
    MatmulShape shape = diagnosis->patterns_shape;
    if (diagnosis->patterns->len == 0)
        return;
    cli_print("\n");
    cli_print(_("Memory accesses of the first block, traced at %zu×%zu times %zu×%zu:"), shape.m,
              shape.k, shape.k, shape.n);
    cli_print("\n");
    for (guint i = 0; i < diagnosis->patterns->len; i++) {
        const AccessPattern *pattern = diagnosis->patterns->pdata[i];
        cli_print("  ");
        cli_print(_("Line %u: %s"), pattern->line, pattern->text);
        cli_print("\n");
    }
}

void diagnosis_print(const Diagnosis *diagnosis)
{
    if (!diagnosis->result)
        cli_print("%s\n", diagnosis->sentence);
    for (guint i = 0; i < diagnosis->findings->len; i++)
        print_finding(diagnosis->findings->pdata[i]);

    g_autofree char *host =
        diagnosis->launch_text
            ? g_strdup_printf(_("Line %u: %s"), diagnosis->launch_line, diagnosis->launch_text)
            : NULL;
    g_autofree char *coverage = diagnosis->coverage ? coverage_summary(diagnosis->coverage) : NULL;
    cli_print("\n");
    print_row(_("Kernel"), diagnosis->function);
    print_row(_("Arguments"), diagnosis->arguments);
    print_row(_("Host code"), host);
    print_row(_("Launch"), diagnosis->launch_sentence);
    print_row(_("Coverage"), coverage);
    print_row(C_("noun", "Check"), diagnosis_check_remark(diagnosis));
    for (guint i = 0; i < diagnosis->notes->len; i++)
        print_row(_("Note"), diagnosis->notes->pdata[i]);
    print_patterns(diagnosis);
    if (*diagnosis->output)
        cli_print("\n%s\n%s%s", _("The kernel printed:"), diagnosis->output,
                  g_str_has_suffix(diagnosis->output, "\n") ? "" : "\n");
}

static void json_dim3(JsonBuilder *json, const char *name, Dim3 size)
{
    json_array(json, name);
    json_count(json, NULL, size.x);
    json_count(json, NULL, size.y);
    json_count(json, NULL, size.z);
    json_builder_end_array(json);
}

static void json_shape(JsonBuilder *json, const char *name, MatmulShape shape)
{
    json_object(json, name);
    json_count(json, "m", shape.m);
    json_count(json, "n", shape.n);
    json_count(json, "k", shape.k);
    json_builder_end_object(json);
}

static void add_finding(JsonBuilder *json, const Finding *finding)
{
    json_object(json, NULL);
    json_text(json, "kind", finding_kind_name(finding->kind));
    json_text(json, "severity", finding->severity == SEVERITY_FAULT ? "fault" : "warning");
    json_text(json, "title", finding->title);
    json_text(json, "detail", finding->detail);
    json_text(json, "fix", finding->fix);
    if (finding->line)
        json_count(json, "line", finding->line);
    if (finding->has_thread) {
        json_dim3(json, "block", finding->block);
        json_dim3(json, "thread", finding->thread);
    }
    if (finding->array) {
        json_text(json, "array", finding->array);
        json_builder_add_int_value(json_builder_set_member_name(json, "index"), finding->index);
    }
    json_builder_end_object(json);
}

static void add_launch(JsonBuilder *json, const Diagnosis *diagnosis)
{
    static const char *const origins[] = {"lockstep", "host-code", "user"};
    const LaunchGeometry *geometry = &diagnosis->geometry;
    json_object(json, "launch");
    json_dim3(json, "grid", geometry->launch.grid);
    json_dim3(json, "block", geometry->launch.block);
    json_count(json, "shared_bytes", geometry->launch.shared_bytes);
    json_text(json, "grid_from", origins[geometry->grid_origin]);
    json_text(json, "block_from", origins[geometry->block_origin]);
    json_text(json, "sentence", diagnosis->launch_sentence);
    if (diagnosis->launch_text) {
        json_text(json, "host_code", diagnosis->launch_text);
        json_count(json, "line", diagnosis->launch_line);
    }
    json_builder_end_object(json);
}

static void add_coverage(JsonBuilder *json, const Coverage *coverage)
{
    json_object(json, "coverage");
    json_shape(json, "shape", coverage->shape);
    json_count(json, "once", coverage->counts[COVER_ONCE]);
    json_count(json, "never", coverage->counts[COVER_NEVER]);
    json_count(json, "several", coverage->counts[COVER_SEVERAL]);
    json_flag(json, "fully_traced", coverage->complete);
    json_builder_end_object(json);
}

static void add_check(JsonBuilder *json, const CheckOutcome *check)
{
    json_object(json, "check");
    json_count(json, "tried", check->tried);
    json_count(json, "failed", check->failed);
    if (check->failed)
        json_shape(json, "smallest_failure", check->smallest_failure);
    json_text(json, "right_only_for", check->condition);
    json_text(json, "sentence", check->sentence);
    json_builder_end_object(json);
}

static void add_pattern(JsonBuilder *json, const AccessPattern *pattern)
{
    json_object(json, NULL);
    json_count(json, "line", pattern->line);
    json_text(json, "array", pattern->array);
    json_text(json, "memory", pattern->is_shared ? "shared" : "global");
    json_text(json, "access", pattern->is_write ? "write" : "read");
    json_flag(json, "efficient", pattern->is_efficient);
    json_number(json, "cost", pattern->cost);
    json_number(json, "least_cost", pattern->least_cost);
    json_builder_end_object(json);
}

void diagnosis_add_json(JsonBuilder *json, const Diagnosis *diagnosis, const Device *device)
{
    if (!diagnosis->result) {
        json_text(json, "verdict", verdict_name(diagnosis->verdict));
        json_text(json, "sentence", diagnosis->sentence);
        json_device(json, device);
        json_object(json, "error");
        json_count(json, "code", diagnosis->fault->code);
        json_text(json, "message", diagnosis->fault->message);
        json_text(json, "details", fault_of(diagnosis->fault)->details);
        json_builder_end_object(json);
    }
    json_array(json, "findings");
    for (guint i = 0; i < diagnosis->findings->len; i++)
        add_finding(json, diagnosis->findings->pdata[i]);
    json_builder_end_array(json);
    json_text(json, "function", diagnosis->function);
    json_text(json, "args", diagnosis->arguments);
    add_launch(json, diagnosis);
    if (diagnosis->coverage)
        add_coverage(json, diagnosis->coverage);
    if (diagnosis->check)
        add_check(json, diagnosis->check);
    json_array(json, "accesses");
    for (guint i = 0; i < diagnosis->patterns->len; i++)
        add_pattern(json, diagnosis->patterns->pdata[i]);
    json_builder_end_array(json);
    json_text(json, "printed", diagnosis->output);
}
