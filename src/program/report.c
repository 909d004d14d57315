/* Lays a program's result out as the one report document. */
#include "program/verdict.h"

#include "base/errors.h"
#include "check/finding-report.h"
#include "device/device-report.h"

#include <glib/gi18n.h>

/* What a forum's post can bear. */
#define MOST_SOURCE_LINES 400
#define MOST_OUTPUT_LINES 40
#define MOST_QUOTED_FILES 8

static void add_findings(ReportPart *body, const ProgramResult *result)
{
    g_autofree FindingSource *sources = g_new(FindingSource, result->sources->len);
    for (guint i = 0; i < result->sources->len; i++) {
        const SourceFile *file = result->sources->pdata[i];
        sources[i] = (FindingSource){.name = file->path, .text = file->text};
    }
    report_findings(body, result->findings, sources, result->sources->len);
}

static void add_place(ReportPart *part, const char *file, guint line)
{
    report_data(part, "file", value_text(file));
    report_data(part, "line", line ? value_count(line) : value_text(NULL));
}

/* As compilers write them, so that an editor can jump there. */
static char *word_message(const SourceMessage *message)
{
    static const char *const labels[] = {
        [MESSAGE_ERROR] = N_("error: %s"),
        [MESSAGE_LACK] = N_("not supported: %s"),
        [MESSAGE_WARNING] = N_("warning: %s"),
        [MESSAGE_MEND] = N_("mended for this run: %s"),
    };
    g_autofree char *labelled = g_strdup_printf(_(labels[message->kind]), message->text);
    if (message->line)
        return g_strdup_printf("%s:%u: %s", message->file, message->line, labelled);
    return message->file ? g_strdup_printf("%s: %s", message->file, labelled)
                         : g_steal_pointer(&labelled);
}

static void add_fix(ReportPart *body, const ProgramFix *fix)
{
    if (!fix)
        return;
    ReportPart *part = report_only_in(report_section(body, "tried_fix", NULL), REPORT_JSON);
    add_place(part, fix->file, fix->line);
    report_data(part, "text", value_text(fix->text));
    report_data(part, "verdict", value_text(verdict_name(fix->verdict)));
}

static void add_messages(ReportPart *body, const ProgramResult *result)
{
    ReportPart *data = report_only_in(report_list(body, "messages", NULL), REPORT_JSON);
    ReportPart *words = report_list(body, NULL, _("Compiling"));
    for (guint i = 0; i < result->messages->len; i++) {
        const SourceMessage *message = result->messages->pdata[i];
        ReportPart *item = report_section(data, "message", NULL);
        report_data(item, "kind", value_text(message_kind_name(message->kind)));
        add_place(item, message->file, message->line);
        report_data(item, "text", value_text(message->text));
        g_autofree char *worded = word_message(message);
        report_paragraph(words, NULL, worded);
    }
}

static void add_events(ReportPart *body, const ProgramResult *result)
{
    ReportPart *launches = report_only_in(report_list(body, "launches", NULL), REPORT_JSON);
    report_data(body, "launch_count", value_count(result->launch_count));
    ReportPart *copies = report_only_in(report_list(body, "copies", NULL), REPORT_JSON);
    report_data(body, "copy_count", value_count(result->copy_count));
    for (guint i = 0; i < result->events->len; i++) {
        const ProgramEvent *event = result->events->pdata[i];
        gboolean is_launch = event->kind == PROGRAM_LAUNCH;
        ReportPart *item = report_section(is_launch ? launches : copies, "event", NULL);
        report_data(item, is_launch ? "kernel" : "call", value_text(event->name));
        add_place(item, event->file, event->line);
        if (is_launch) {
            report_dim3(item, "grid", event->grid);
            report_dim3(item, "block", event->block);
            report_data(item, "blocks", value_count(event->blocks));
            report_data(item, "blocks_checked", value_count(event->blocks_checked));
        }
        report_data(item, is_launch ? "shared_bytes" : "bytes", value_count(event->bytes));
        report_data(item, "summary", value_text(event->summary));
        report_data(item, "seconds", value_number(event->seconds));
    }
}

/* The terminal has already shown it. */
static void add_stream(ReportPart *body, const char *key, const char *label, const GString *stream)
{
    g_autofree char *text = g_utf8_make_valid(stream->str, (gssize)stream->len);
    report_only_in(report_code(body, key, label, "", text, MOST_OUTPUT_LINES),
                   REPORT_MARKDOWN | REPORT_JSON);
}

static void add_program(ReportPart *body, const ProgramResult *result, const ProgramInputs *inputs)
{
    ReportPart *program = report_only_in(report_section(body, NULL, _("Program")), REPORT_MARKDOWN);
    g_autofree char *arguments = inputs->arguments ? g_strjoinv(" ", inputs->arguments) : NULL;
    g_autofree char *valid = arguments ? g_utf8_make_valid(arguments, -1) : NULL;
    report_fact(program, NULL, _("Arguments"), valid ? value_text(valid) : value_absent());
    for (guint i = 0;
         i < MIN(inputs->source.files->len, MIN(result->sources->len, MOST_QUOTED_FILES)); i++) {
        const SourceFile *file = result->sources->pdata[i];
        report_code(program, NULL, file->path, "cuda", file->text, MOST_SOURCE_LINES);
    }
}

static void add_error(ReportPart *body, const ProgramResult *result)
{
    LockstepError code = result->ending == PROGRAM_NOT_COMPILED ? LOCKSTEP_ERROR_COMPILE
                                                                : LOCKSTEP_ERROR_UNAVAILABLE;
    g_autoptr(GError) error = g_error_new_literal(LOCKSTEP_ERROR, code, result->sentence);
    report_add_error(body, error);
}

Report *program_report_new(const ProgramResult *result, const ProgramInputs *inputs)
{
    static const char *const endings[] = {
        [PROGRAM_ENDED] = "ended",
        [PROGRAM_NOT_COMPILED] = "not-compiled",
        [PROGRAM_UNSUPPORTED] = "unsupported",
        [PROGRAM_STOPPED] = "stopped",
        [PROGRAM_CARD_FAILED] = "card-failed",
    };
    Report *report = report_new(_("A CUDA program, run by Lockstep"), result->sentence);
    ReportPart *body = report_body(report);
    if (result->has_verdict) {
        report_set_verdict(report, result->verdict);
    } else {
        report_set_no_verdict(report);
        add_error(body, result);
    }
    report_data(body, "ending", value_text(endings[result->ending]));
    report_data(body, "status",
                result->has_status ? value_integer(result->status) : value_text(NULL));
    report_add_device(body, result->device);
    report_data(body, "compile_seconds", value_number(result->compile_seconds));
    report_data(body, "run_seconds", value_number(result->run_seconds));
    add_findings(body, result);
    add_fix(body, result->fix);
    add_messages(body, result);
    traffic_report(body, result->traffic);
    rounding_report(body, result->rounding, result->sources->len > 1);
    ReportPart *notes = report_list(body, "notes", _("About this run"));
    for (guint i = 0; i < result->notes->len; i++)
        report_paragraph(notes, "note", result->notes->pdata[i]);
    /* Below a program's output and the rest, the terminal's last line is the one that is seen. */
    report_place_sentence(report_section(body, NULL, NULL));
    add_events(body, result);
    add_stream(body, "output", _("Output"), result->output);
    add_stream(body, "errors", _("Standard error"), result->errors);
    add_program(body, result, inputs);
    report_add_setup(report, result->device);
    return report;
}
