/* Findings about what a program printed, or failed to, and the status that it exited with. */
#include "program/findings/findings.h"

#include "program/self-check.h"

#include <glib/gi18n.h>

#define LONGEST_QUOTED_BYTES 160

static Span span_of_string(const GString *text)
{
    return (Span){.start = text->str, .length = text->len};
}

static char *quote_line(Span line)
{
    if (!line.start)
        return g_strdup(_("nothing more"));
    g_autofree char *valid = g_utf8_make_valid(line.start, MIN(line.length, LONGEST_QUOTED_BYTES));
    g_autoptr(GRegex) controls = g_regex_new("\\e\\[[\\d;]*m|\\p{Cc}", 0, 0, NULL);
    g_autofree char *plain = g_regex_replace_literal(controls, valid, -1, 0, " ", 0, NULL);
    g_autofree char *shown =
        g_strconcat(g_strstrip(plain), line.length > LONGEST_QUOTED_BYTES ? "…" : NULL, NULL);
    return g_strdup_printf(_("“%s”"), shown);
}

static void find_reported_failure(const ProgramRun *run)
{
    const ProgramResult *result = run->result;
    OutputLine complaint = output_find_failure(span_of_string(result->output));
    if (!complaint.number)
        complaint = output_find_failure(span_of_string(result->errors));
    if (!complaint.number && result->status == 0)
        return;
    g_autofree char *quoted = complaint.number ? quote_line(complaint.text) : NULL;
    Finding finding = {
        .kind = FINDING_REPORTED_FAILURE,
        .severity = SEVERITY_WARNING,
        .title = result->status
                     ? g_strdup_printf(_("the program exits with status %d"), result->status)
                     : g_strdup_printf(_("the program prints %s"), quoted),
        .detail = result->status && quoted ? g_strdup_printf(_("It prints %s."), quoted) : NULL,
    };
    finding_file(run, finding, (SourceLine){0});
}

static void find_unexpected_output(const ProgramRun *run)
{
    OutputDifference difference =
        output_compare(span_of_string(run->result->output), span_of(run->inputs->expected));
    if (!difference.number)
        return;
    g_autofree char *actual = quote_line(difference.actual);
    g_autofree char *expected = quote_line(difference.expected);
    Finding finding = {
        .kind = FINDING_UNEXPECTED_OUTPUT,
        .severity = SEVERITY_WARNING,
        .title = g_strdup_printf(_("line %zu of the output is not what was expected"),
                                 difference.number),
        .detail =
            g_strdup_printf(_("The program prints %s, where %s was expected."), actual, expected),
    };
    finding_file(run, finding, (SourceLine){0});
}

static void find_unprinted(const ProgramRun *run)
{
    Finding finding = {
        .kind = FINDING_NEVER_PRINTED,
        .severity = SEVERITY_WARNING,
        .title = g_strdup(_("what a kernel printed may never come out")),
        .detail = g_strdup(_("A kernel’s printf is sure to show only once the host has waited for "
                             "the GPU, and the program ends without waiting.")),
        .fix = g_strdup(_("Call cudaDeviceSynchronize() after the launch.")),
    };
    finding_file(run, finding, host_lines_find(run->lines, &run->status.site));
}

/* The compilers warn of every format that does not fit. Most still print the right thing, but a
 * whole number and a floating one are not even passed in the same place. */
static void find_misprints(const ProgramRun *run)
{
    static const char pattern[] =
        "^format '%[^']*[diuxX]' expects .* has type '(double|float)'|"
        "^format '%[^']*[feEgG]' expects argument of type 'double', .* has type '[a-z ]*int'|"
        "format string conversion \\(expected type \"(unsigned )?int\" but argument has type "
        "\"(double|float)\"|"
        "format string conversion \\(expected type \"double\" but argument has type \"[a-z ]*int\"";
    const GPtrArray *messages = run->result->messages;
    for (guint i = 0; i < messages->len; i++) {
        const SourceMessage *message = messages->pdata[i];
        if (message->kind != MESSAGE_WARNING || !g_regex_match_simple(pattern, message->text, 0, 0))
            continue;
        Finding finding = {
            .kind = FINDING_PRINTF_FORMAT,
            .title = g_strdup(_("printf’s format does not fit its argument")),
            .detail = g_strdup(_("One is for whole numbers and the other is floating-point, so "
                                 "whatever this line prints there is not the value.")),
            /* xgettext:no-c-format */
            .fix = g_strdup(_("Use %g or %f for a float or a double, and %d for an int.")),
        };
        finding_file(run, finding, (SourceLine){.file = message->file, .line = message->line});
    }
}

void find_in_output(const ProgramRun *run)
{
    find_misprints(run);
    if (!run->result->has_status)
        return;
    find_reported_failure(run);
    if (run->inputs->expected)
        find_unexpected_output(run);
    if (run->status.unprinted_bytes > 0)
        find_unprinted(run);
}
