/* Findings about what a program printed, or failed to, and the status that it exited with. */
#include "program/findings/findings.h"

#include "check/evidence/code.h"
#include "program/self-check.h"

#include <glib/gi18n.h>

#define LONGEST_QUOTED_BYTES 160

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

static char *explain_complaint(const ProgramResult *result, const char *quoted)
{
    if (result->status)
        return g_strdup_printf(_("It prints %s."), quoted);
    if (code_matches(quoted, "(?i)test|check|verif|match|result|error|^[^a-z]*fail"))
        return NULL;
    return g_strdup(_("By its words alone, Lockstep takes that for a check that failed. If it is "
                      "ordinary output, nothing is amiss with it."));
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
        .detail = quoted ? explain_complaint(result, quoted) : NULL,
    };
    finding_file(&run->evidence, finding, (SourceLine){0});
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
    finding_file(&run->evidence, finding, (SourceLine){0});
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
    finding_file(&run->evidence, finding,
                 host_lines_find(run->evidence.lines, &run->evidence.status.site));
}

/* The compilers warn of every format that does not fit, GCC for the host and nvcc for kernels. Most
 * still print the right thing, and are left as those warnings. The first row that matches counts.
 */
static const struct {
    const char *pattern, *detail, *fix;
    FindingSeverity severity;
} misprints[] = {
    {.pattern =
         "^format '%[^']*[diuxXc]' expects .* has type .*'(double|float)'|"
         "^format '%[^']*[feEgG]' expects argument of type 'double', .* has type .*'[a-z ]*int'|"
         "expected type \"[a-z ]*(int|long)\" but argument has type \"(double|float)\"|"
         "expected type \"double\" but argument has type \"[a-z ]*(int|long)\"",
     .detail = N_("One is for whole numbers and the other is floating-point, so whatever this line "
                  "prints there is not the value."),
     /* xgettext:no-c-format */
     .fix = N_("Use %g or %f for a float or a double, and %d for an int.")},
    {.pattern = "expects argument of type 'double', .* has type '[^']*\\*'|"
                "expected type \"double\" but argument has type \"[^\"]*\\*\"",
     .detail = N_("It is given a pointer where it expects a number."),
     .fix = N_("Give it an element, such as a[0], in place of the array.")},
    {.pattern = "^format '%[^']*s' expects .* has type '([a-z ]*int|double)'|"
                "expected type \"(const )?char \\*\" but argument has type \"([a-z ]*int|double)\"",
     .detail = N_("It is given a number where it expects a string, and takes that for an address."),
     /* xgettext:no-c-format */
     .fix = N_("Use %g or %f for a float or a double, and %d for an int.")},
    {.pattern = "^format '%[^']*' expects a matching|^the format string requires additional",
     .detail = N_("The format asks for more values than it is given."),
     .fix = N_("Give it one value for each conversion in the format.")},
    {.pattern = "expected type \"(unsigned )?int\" but argument has type \"[a-z ]*long\"|"
                "expected type \"[a-z ]*long\" but argument has type \"(unsigned )?int\"",
     .detail =
         N_("One has 4 bytes and the other 8. In a kernel that can garble this value, or those "
            "after it."),
     /* xgettext:no-c-format */
     .fix = N_("Use %d for an int, and %lld or %llu for a long long or a size_t."),
     .severity = SEVERITY_WARNING},
};

static void find_misprint(const ProgramRun *run, const SourceMessage *warning)
{
    for (gsize i = 0; i < G_N_ELEMENTS(misprints); i++) {
        if (!g_regex_match_simple(misprints[i].pattern, warning->text, 0, 0))
            continue;
        Finding finding = {
            .kind = FINDING_PRINTF_FORMAT,
            .severity = misprints[i].severity,
            .title = g_strdup(_("printf’s format does not fit its argument")),
            .detail = g_strdup(_(misprints[i].detail)),
            .fix = g_strdup(_(misprints[i].fix)),
        };
        finding_file(&run->evidence, finding,
                     (SourceLine){.file = warning->file, .line = warning->line});
        return;
    }
}

static void find_misprints(const ProgramRun *run)
{
    const GPtrArray *messages = run->result->messages;
    for (guint i = 0; i < messages->len; i++) {
        const SourceMessage *message = messages->pdata[i];
        g_autofree char *code = code_read_lines(
            &run->evidence, (SourceLine){.file = message->file, .line = message->line}, 0);
        if (message->kind == MESSAGE_WARNING && !strstr(code, "scanf"))
            find_misprint(run, message);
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
    if (run->evidence.status.unprinted_bytes > 0)
        find_unprinted(run);
}
