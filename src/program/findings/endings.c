/* Findings about a program that did not end by itself: a crash, a limit, or what Lockstep lacks. */
#include "program/findings/findings.h"

#include "check/evidence/code.h"

#include <glib/gi18n.h>
#include <signal.h>

/* An address below this is a null pointer with an offset added: Linux maps nothing there. */
#define NULL_REACH 65536

/* How much of the end of stderr may hold the C library's last words. */
#define LAST_WORDS_BYTES 1000

static const JournalCrash *find_crash(const ProgramRun *run)
{
    const JournalRecord *record = evidence_find(&run->evidence, JOURNAL_CRASH);
    return record ? &record->crash : NULL;
}

static SourceLine locate_host(const ProgramRun *run)
{
    return find_crash(run) ? host_lines_find(run->evidence.lines, &find_crash(run)->site)
                           : (SourceLine){0};
}

static void mention_last_launch(const ProgramRun *run, Finding *finding)
{
    const JournalStatus *status = &run->evidence.status;
    if (status->launches == 0)
        return;
    SourceLine site = host_lines_find(run->evidence.lines, &status->site);
    g_autofree char *shape = launch_describe(status->grid, status->block);
    g_autofree char *number = text_count(status->launches);
    g_autofree char *words = g_strdup_printf(
        status->is_running      ? _("%s, with %s, is still running. It is launch number %s.")
        : status->launches == 1 ? _("%s, with %s, is the only launch.")
                                : _("%s, with %s, is the last of %s launches."),
        status->kernel, shape, number);
    finding_add_place(finding, site.file, site.line, words);
}

/* A barrier across the grid that is made by hand holds on a large card, and hangs on a small one.
 */
static void mention_room(const ProgramRun *run, Finding *finding)
{
    const CardModel *model = run->result->device->model;
    const JournalStatus *status = &run->evidence.status;
    guint64 threads = model ? (guint64)model->multiprocessors * model->multiprocessor_threads : 0;
    if (!model || dim3_volume(status->grid) * dim3_volume(status->block) <= threads)
        return;
    g_autofree char *count = text_count(threads), *before = finding->detail;
    g_autofree char *room = g_strdup_printf(
        _("The %s holds at most %s threads at once. If these blocks wait for all the others, they "
          "never end."),
        model->name, count);
    finding->detail = g_strjoin(" ", before, room, NULL);
}

static Finding describe_timeout(const ProgramRun *run)
{
    const JournalStatus *status = &run->evidence.status;
    g_autofree char *limit = text_duration(run->limits.seconds);
    g_autofree char *done = text_count(status->blocks_done);
    Finding finding = {
        .kind = FINDING_TIMEOUT,
        .title = g_strdup_printf(_("the program is still running after %s"), limit),
        .fix = g_strdup(_("Look for a loop that never ends. If it only needs longer, raise the "
                          "time limit (--timeout), or give it less work.")),
    };
    if (status->is_running && !program_run_is_on_card(run))
        finding.detail = g_strdup_printf(
            ngettext("The emulator, which is far slower than a card, had finished %s block of the "
                     "launch.",
                     "The emulator, which is far slower than a card, had finished %s blocks of the "
                     "launch.",
                     status->blocks_done),
            done);
    if (status->is_running && status->blocks_done == 0)
        mention_room(run, &finding);
    return finding;
}

static char *title_limit(const ProgramRun *run)
{
    g_autofree char *memory = g_format_size(run->limits.memory_bytes);
    g_autofree char *output = g_format_size_full(run->limits.output_bytes, G_FORMAT_SIZE_IEC_UNITS);
    g_autofree char *file = g_format_size_full(WARDEN_MOST_FILE_BYTES, G_FORMAT_SIZE_IEC_UNITS);
    switch (run->outcome.ending) {
    case CHILD_OUT_OF_MEMORY:
        return g_strdup_printf(_("the program takes more than %s of memory"), memory);
    case CHILD_FLOODED:
        return g_strdup_printf(_("the program prints more than %s"), output);
    case CHILD_TOO_MANY_PROCESSES:
        return g_strdup_printf(_("the program starts more than %d processes"),
                               WARDEN_MOST_PROCESSES);
    default:
        return g_strdup_printf(_("the program writes a file of more than %s"), file);
    }
}

/* Not a fault: a long run may be a right one. */
static void find_in_limit(const ProgramRun *run)
{
    Finding finding = run->outcome.ending == CHILD_OUT_OF_TIME
                          ? describe_timeout(run)
                          : (Finding){.kind = FINDING_PAST_LIMIT, .title = title_limit(run)};
    finding.severity = SEVERITY_WARNING;
    mention_last_launch(run, &finding);
    JournalLine in_kernel = {.file = run->evidence.status.file,
                             .line =
                                 run->evidence.status.is_running ? run->evidence.status.line : 0};
    SourceLine where = kernel_line_find(run->compilation->tree, &in_kernel, 1);
    finding_file(&run->evidence, finding, where.file ? where : locate_host(run));
    run->result->ending = PROGRAM_STOPPED;
}

static gboolean last_words_are(const ProgramRun *run, const char *pattern)
{
    const GString *errors = run->result->errors;
    return g_regex_match_simple(pattern,
                                errors->str + errors->len - MIN(errors->len, LAST_WORDS_BYTES),
                                G_REGEX_RAW | G_REGEX_MULTILINE, 0);
}

/* An assertion is often the program's own check of its result, which rounding can fail. */
static Finding describe_abort(const ProgramRun *run)
{
    if (last_words_are(run, "^(free|malloc|realloc|munmap_chunk)\\(\\): |^double free|"
                            "^corrupted |(smashing|overflow) detected|glibc error: malloc"))
        return (Finding){
            .kind = FINDING_CRASH,
            .title = g_strdup(_("the C library finds the host’s memory damaged")),
            .fix = g_strdup(_("Look for a write past the end of a host array, or a free() of what "
                              "did not come from malloc. It may be well before this line.")),
        };
    gboolean is_assertion = last_words_are(run, "Assertion .* failed");
    return (Finding){
        .kind = FINDING_REPORTED_FAILURE,
        .severity = SEVERITY_WARNING,
        .title = g_strdup(is_assertion ? _("one of the program’s own assertions fails")
                          : last_words_are(run, "^terminate called")
                              ? _("an exception is thrown and never caught")
                              : _("the program aborts")),
    };
}

static gboolean lacks_arguments(const ProgramRun *run)
{
    return !(run->inputs->arguments && run->inputs->arguments[0]) &&
           code_anywhere_matches(&run->evidence, "argv\\[[1-9]");
}

static Finding describe_bad_address(const ProgramRun *run, const JournalCrash *crash)
{
    const KnownAllocation *allocation = known_allocation(&run->evidence, crash->allocation);
    Finding finding = {.kind = FINDING_CRASH};
    if (allocation && allocation->freed_at.file && !*crash->call) {
        finding.kind = FINDING_USE_AFTER_FREE;
        finding.title = g_strdup_printf(_("%s uses %s after it is freed"), _("the host code"),
                                        allocation->label);
        finding.fix = g_strdup(_("Free it only once, after its last use."));
        finding.array = g_strdup(allocation->name);
        finding_add_allocation(&finding, allocation);
    } else if (allocation && !*crash->call) {
        finding.title =
            g_strdup_printf(_("the host uses %s, which is on the GPU"), allocation->label);
        finding.detail = g_strdup(_("Only kernels and CUDA’s own calls can reach that memory."));
        finding.fix = g_strdup(_("Copy it to or from an array of the host’s with cudaMemcpy, or "
                                 "allocate it with cudaMallocManaged."));
        finding.array = g_strdup(allocation->name);
        finding_add_allocation(&finding, allocation);
    } else if (*crash->call) {
        finding.title = g_strdup_printf(_("the program crashes in %s"), crash->call);
        finding.fix = g_strdup(_("Check that the host’s pointer is set, and that its array is as "
                                 "large as the call is told."));
    } else if (crash->address < NULL_REACH) {
        finding.title = g_strdup(_("the host code crashes on a null pointer"));
        finding.fix = g_strdup(
            lacks_arguments(run)
                ? _("Give the program the arguments that it reads. It was given none.")
                : _("Check the result of each fopen and malloc. A file may be missing, or lie "
                    "outside the program’s folder."));
    } else {
        finding.title = g_strdup(_("the host code crashes on an address where there is no memory"));
        finding.fix = g_strdup(_("Check its indices and pointers. An array of more than a few "
                                 "megabytes must not be a local variable."));
    }
    return finding;
}

static Finding describe_signal(const ProgramRun *run)
{
    int number = run->outcome.code;
    const JournalCrash *crash = find_crash(run);
    if (crash && run->evidence.status.is_running && strstr(crash->call, "Launch"))
        return (Finding){
            .kind = FINDING_CRASH,
            .severity = SEVERITY_WARNING,
            .title = g_strdup(_("Lockstep’s own runtime crashes during a launch")),
            .detail = g_strdup(_("That is a mistake in Lockstep, unless the host code wrote "
                                 "through a stray pointer before.")),
        };
    if (number == SIGABRT)
        return describe_abort(run);
    if (crash && (number == SIGSEGV || number == SIGBUS))
        return describe_bad_address(run, crash);
    if (number == SIGFPE)
        return (Finding){.kind = FINDING_CRASH,
                         .title = g_strdup(_("the host code divides a whole number by zero"))};
    gboolean is_own = number == SIGSEGV || number == SIGBUS || number == SIGILL;
    return (Finding){
        .kind = is_own ? FINDING_CRASH : FINDING_REPORTED_FAILURE,
        .severity = is_own ? SEVERITY_FAULT : SEVERITY_WARNING,
        .title = g_strdup_printf(_("the program is ended by signal %d (%s)"), number,
                                 g_strsignal(number)),
    };
}

/* A crash after an overrun is most likely its doing, and no second slip. */
static void find_in_signal(const ProgramRun *run)
{
    SourceLine where = locate_host(run);
    gboolean is_own_check = run->outcome.code == SIGABRT &&
                            last_words_are(run, "Assertion .* failed|^terminate called");
    for (guint i = 0; i < run->result->findings->len && !is_own_check; i++) {
        Finding *overrun = run->result->findings->pdata[i];
        if (overrun->kind != FINDING_HOST_OVERRUN)
            continue;
        if (where.file)
            finding_add_place(overrun, where.file, where.line, _("the program then crashes."));
        return;
    }
    Finding finding = describe_signal(run);
    mention_last_launch(run, &finding);
    finding_file(&run->evidence, finding, where);
}

static void tell_of_lacks(const ProgramRun *run)
{
    const JournalLack *lack = evidence_find_fatal_lack(&run->evidence);
    if (!lack)
        return;
    SourceLine where = lack->launch
                           ? evidence_locate_thread(&run->evidence, &lack->place, lack->launch)
                           : host_lines_find(run->evidence.lines, &lack->site);
    messages_add(run->result->messages, MESSAGE_LACK, where.file, where.line,
                 _("Lockstep’s emulator does not have %s."), lack->what);
    run->result->ending = PROGRAM_UNSUPPORTED;
}

void find_in_ending(const ProgramRun *run)
{
    ChildEnding ending = run->outcome.ending;
    if (ending == CHILD_EXITED) {
        tell_of_lacks(run);
    } else if (ending == CHILD_SIGNALLED && run->outcome.code != SIGXFSZ) {
        find_in_signal(run);
    } else {
        find_in_limit(run);
    }
    /* The runtime's own statuses are not the program's. */
    if (evidence_find_fatal_lack(&run->evidence) ||
        (run->result->status == JOURNAL_EXIT_DEADLOCK &&
         findings_have(run->result->findings, FINDING_DEADLOCK)))
        run->result->has_status = FALSE;
}
