/* Errors come before findings, and the compiler's other messages after them. */
#include "program/run-findings.h"

#include "exercise/fixes.h"
#include "program/editing/disk.h"
#include "program/editing/examples.h"
#include "program/editing/moved-line.h"
#include "program/traffic/subject.h"

#include <glib/gi18n.h>

/* Rows are slow to make, and nobody reads this many. */
#define MOST_MESSAGES 100

static const struct {
    Tone tone;
    const char *heading;
} message_kinds[] = {
    [MESSAGE_ERROR] = {.tone = TONE_BAD, .heading = N_("it does not compile")},
    [MESSAGE_LACK] = {.tone = TONE_CAUTION, .heading = N_("beyond what Lockstep has")},
    [MESSAGE_WARNING] = {.tone = TONE_CAUTION, .heading = N_("a warning from compiling")},
    [MESSAGE_MEND] = {.tone = TONE_NEUTRAL, .heading = N_("mended for this run")},
};

static gboolean stops_the_run(const SourceMessage *message)
{
    return message->kind == MESSAGE_ERROR || message->kind == MESSAGE_LACK;
}

static void list_messages(FindingList *list, const ProgramResult *result, gboolean those_that_stop)
{
    for (guint i = 0; i < MIN(result->messages->len, MOST_MESSAGES); i++) {
        const SourceMessage *message = result->messages->pdata[i];
        if (stops_the_run(message) != those_that_stop)
            continue;
        g_autofree char *heading =
            finding_locate(result->sources->len > 1 ? message->file : NULL, message->line,
                           _(message_kinds[message->kind].heading));
        Remark remark = {
            .tone = message_kinds[message->kind].tone,
            .file = message->file,
            .line = message->line,
            .heading = heading,
            .detail = message->text,
        };
        finding_list_add_remark(list, remark);
    }
}

/* NULL unless the program is an example that has a fix. */
static const ProgramExample *find_lesson(const ProgramResult *result, gboolean *is_cured)
{
    const SourceFile *only = result->sources->len == 1 ? result->sources->pdata[0] : NULL;
    const ProgramExample *example = only ? program_example_with_text(only->text, is_cured) : NULL;
    return example && example->slip ? example : NULL;
}

static void list_lesson(FindingList *list, const ProgramResult *result)
{
    gboolean is_cured;
    const ProgramExample *example = find_lesson(result, &is_cured);
    if (!example)
        return;
    Remark remark = {
        .tone = is_cured ? TONE_GOOD : TONE_ROUNDING,
        .heading = is_cured ? _("The example is fixed") : _("This example comes with its fix"),
        .detail = _(example->why),
        .action_label = is_cured ? NULL : _("Fix It and Run Again"),
        .action_name = "program.cure-example",
        .gives_fix = !is_cured,
    };
    finding_list_add_remark(list, remark);
}

static void list_notes(FindingList *list, const ProgramResult *result)
{
    g_autoptr(GString) notes = g_string_new(NULL);
    for (guint i = 0; i < result->notes->len; i++)
        g_string_append_printf(notes, "%s%s", i ? "\n" : "", (const char *)result->notes->pdata[i]);
    if (notes->len > 0)
        finding_list_add_remark(list,
                                (Remark){.heading = _("About this run"), .detail = notes->str});
}

/* The banner may have room for only its start and its end. */
static void list_doubt(FindingList *list, const Rounding *rounding)
{
    if (rounding_is_undecided(rounding))
        finding_list_add_remark(
            list, (Remark){.heading = _("Bug or rounding?"), .detail = rounding->sentence});
}

static void list_finding(FindingList *list, const ProgramResult *result, const Finding *finding)
{
    gboolean is_cured, is_lesson = find_lesson(result, &is_cured) != NULL;
    FindingRow *row = finding_list_add_with_places(list, finding, result->sources->len > 1);
    if (result->fix && result->fix->finding == finding && !is_lesson)
        fixes_mark(finding_row_add_button(row, _("Apply the Fix"), "program.apply-fix"));
    gboolean has_numbers = findings_have(result->findings, FINDING_WRONG_RESULT)
                               ? finding->kind == FINDING_WRONG_RESULT
                               : finding->kind == FINDING_REPORTED_FAILURE ||
                                     finding->kind == FINDING_UNEXPECTED_OUTPUT;
    if (has_numbers && result->rounding && result->rounding->rows->len > 0)
        finding_row_add_button(row, _("Show the Numbers"), "run.show-rounding");
    if (finding->kind == FINDING_SIDES_DIFFER && !result->rounding)
        finding_row_add_button(row, _("Study the Rounding"), "program.study-rounding");
    guint position;
    if (subjects_find_finding(result->traffic, finding, &position)) {
        g_autofree char *action = g_strdup_printf("run.show-diagram(%u)", position);
        finding_row_add_button(row, _("Show Diagram"), action);
    }
}

void run_findings_list(FindingList *list, const ProgramResult *result)
{
    finding_list_clear(list);
    list_messages(list, result, TRUE);
    /* A fix that worked is the next step, though its finding may be only a warning. */
    const Finding *fixed = result->fix ? result->fix->finding : NULL;
    if (fixed)
        list_finding(list, result, fixed);
    for (guint i = 0; i < result->findings->len; i++)
        if (result->findings->pdata[i] != fixed)
            list_finding(list, result, result->findings->pdata[i]);
    list_doubt(list, result->rounding);
    list_lesson(list, result);
    list_messages(list, result, FALSE);
    if (result->messages->len > MOST_MESSAGES) {
        guint more = result->messages->len - MOST_MESSAGES;
        g_autofree char *words = g_strdup_printf(
            ngettext("Copy Report has %u more message.", "Copy Report has %u more messages.", more),
            more);
        finding_list_add_remark(list, (Remark){.detail = words});
    }
    list_notes(list, result);
}

const char *run_source_text(const ProgramResult *result, const char *file)
{
    for (guint i = 0; result && i < result->sources->len; i++) {
        const SourceFile *source = result->sources->pdata[i];
        if (g_strcmp0(source->path, file) == 0)
            return source->text;
    }
    return NULL;
}

guint run_line_in_editor(const ProgramResult *result, const char *file, guint line,
                         SourceEditor *editor)
{
    const char *read = run_source_text(result, file);
    if (!read)
        return line;
    g_autofree char *then = source_with_plain_lines(read),
                    *typed = source_editor_get_own_text(editor);
    g_autofree char *now = source_with_plain_lines(typed);
    return line_after_edit(then, now, line);
}

typedef struct {
    ProgramFiles *files;
    const ProgramResult *result;
    gboolean is_outdated;
} Marking;

static void mark(const Marking *marking, const char *file, guint line, SourceMarkKind kind,
                 const char *words)
{
    SourceEditor *editor = program_files_get_editor(marking->files, file);
    if (!editor || line == 0)
        return;
    if (marking->is_outdated) {
        g_autofree char *old = g_strdup_printf(_("In the last run: %s"), words);
        source_editor_mark(editor, run_line_in_editor(marking->result, file, line, editor),
                           SOURCE_MARK_OUTDATED, old);
        return;
    }
    source_editor_mark(editor, line, kind, words);
    if (kind == SOURCE_MARK_FAULT)
        program_files_flag(marking->files, file);
}

static void mark_finding(const Marking *marking, const Finding *finding)
{
    if (finding->severity == SEVERITY_NOTE)
        return;
    g_autofree char *heading = finding_locate(NULL, 0, finding->title);
    mark(marking, finding->file, finding->line,
         finding->severity == SEVERITY_FAULT ? SOURCE_MARK_FAULT : SOURCE_MARK_WARNING, heading);
}

static void mark_cure(const Marking *marking)
{
    gboolean is_cured;
    const ProgramExample *example = find_lesson(marking->result, &is_cured);
    if (!example || !is_cured || marking->is_outdated)
        return;
    const SourceFile *only = marking->result->sources->pdata[0];
    mark(marking, only->path, program_example_find_cure_line(example), SOURCE_MARK_FIX,
         _("Changed by the fix"));
}

static void mark_cpus_sum(const Marking *marking, const Rounding *rounding)
{
    SourceEditor *editor =
        rounding->cpu_file ? program_files_get_editor(marking->files, rounding->cpu_file) : NULL;
    if (editor)
        source_editor_mark_share(editor, rounding->cpu_line, 1, _("CPU"),
                                 _("The CPU is the less exact side, by the rounding of this sum."));
}

/* Beside a bug, what may be one, or a difference that is the CPU's, a share of the GPU's rounding
 * would seem to point at the cause. */
static void mark_shares(const Marking *marking)
{
    const ProgramResult *result = marking->result;
    gboolean may_be_wrong = result->has_verdict && (result->verdict == VERDICT_WRONG ||
                                                    result->verdict == VERDICT_UNDECIDED);
    const Rounding *rounding = marking->is_outdated || may_be_wrong ? NULL : result->rounding;
    if (rounding && rounding->is_cpu_less_exact) {
        mark_cpus_sum(marking, rounding);
        return;
    }
    for (guint i = 0; rounding && i < rounding->lines->len; i++) {
        const RoundingLine *line = rounding->lines->pdata[i];
        SourceEditor *editor = program_files_get_editor(marking->files, line->file);
        g_autofree char *share = rounding_format_share(line->share);
        g_autofree char *words = g_strdup_printf(
            _("This line causes %s of the GPU’s rounding error. %s"), share, line->remarks);
        if (editor)
            source_editor_mark_share(editor, line->line, line->share, share, g_strchomp(words));
    }
}

void run_findings_mark(ProgramFiles *files, const ProgramResult *result, gboolean is_outdated)
{
    Marking marking = {.files = files, .result = result, .is_outdated = is_outdated};
    program_files_clear_marks(files);
    for (guint i = 0; i < result->findings->len; i++)
        mark_finding(&marking, result->findings->pdata[i]);
    for (guint i = 0; i < MIN(result->messages->len, MOST_MESSAGES); i++) {
        const SourceMessage *message = result->messages->pdata[i];
        if (message->kind != MESSAGE_MEND)
            mark(&marking, message->file, message->line,
                 message->kind == MESSAGE_ERROR ? SOURCE_MARK_FAULT : SOURCE_MARK_WARNING,
                 message->text);
    }
    mark_cure(&marking);
    mark_shares(&marking);
}

gboolean run_findings_find_worst(const ProgramResult *result, const char **file, guint *line)
{
    const SourceMessage *message = messages_first(result->messages, MESSAGE_LACK);
    message = message ? message : messages_first(result->messages, MESSAGE_ERROR);
    const Finding *fault = findings_first_fault(result->findings);
    *file = fault ? fault->file : message ? message->file : NULL;
    *line = fault ? fault->line : message ? message->line : 0;
    return *file && *line > 0;
}
