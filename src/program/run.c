/* Starts a compiled program as a child, and follows its output and its journal. */
#include "program/run.h"

#include "program/events.h"
#include "program/host/code.h"
#include "program/rerun/recording.h"

#include <signal.h>

#define SNAPSHOT_BYTES (128 << 20)
#define WINDOW_BYTES (SNAPSHOT_BYTES + JOURNAL_DIAGRAM_BYTES)

/* The emulated card's memory is the program's own, and a check works on a copy of some of it. */
#define MOST_DEVICE_BYTES (G_GUINT64_CONSTANT(4) << 30)
#define MEMORY_FOR_EACH_DEVICE_BYTE 2

static void receive_output(gpointer data, const char *bytes, gsize length, gboolean is_error)
{
    ProgramRun *run = data;
    g_string_append_len(is_error ? run->result->errors : run->result->output, bytes,
                        (gssize)length);
    if (run->watch && run->watch->output)
        run->watch->output(run->watch->data, bytes, length, is_error);
}

static void read_journal(ProgramRun *run)
{
    guint first = run->records->len;
    for (const JournalRecord *record; (record = journal_reader_next(run->journal));) {
        g_ptr_array_add(run->records, (gpointer)record);
        events_expect(run, record);
    }
    for (guint i = first; i < run->records->len; i++)
        events_add(run, run->records->pdata[i]);
    run->status = journal_reader_get_status(run->journal);
}

/* Nobody knows how many launches are to come, so the progress is the current one's. */
static void follow(gpointer data)
{
    ProgramRun *run = data;
    read_journal(run);
    Dim3 grid = run->status.grid;
    double blocks = (double)grid.x * grid.y * grid.z;
    gboolean is_known = run->status.is_running && blocks > 0;
    progress_step(run->progress, is_known ? (double)run->status.blocks_done / blocks : 0, NULL);
}

static GStrv make_environment(const ProgramRun *run)
{
    JournalSettings settings = {
        .card = program_run_is_on_card(run) ? run->result->device->ordinal : JOURNAL_NO_CARD,
        .check = run->compilation->debug_ptx ? run->inputs->check : JOURNAL_CHECK_NONE,
        .checks_host = run->compilation->checks_host,
        .is_per_thread = compilation_has_option(run->compilation, "per-thread"),
        .debug_ptx = run->compilation->debug_ptx,
        .machine_code = run->compilation->machine_code,
        .snapshot_bytes = run->inputs->keeps_buffers ? SNAPSHOT_BYTES : 0,
        .device_bytes =
            MIN(MOST_DEVICE_BYTES, run->limits.memory_bytes / MEMORY_FOR_EACH_DEVICE_BYTE),
        .journal_fd = CHILD_CHANNEL_FD,
        .poisoned_allocation = run->inputs->poisoned_allocation,
        .study = run->inputs->study,
    };
    GStrv environment = journal_settings_export(&settings, g_get_environ());
    environment = g_environ_setenv(environment, "PWD", run->workplace->folder, TRUE);
#ifdef __SANITIZE_ADDRESS__
    /* The program's `new` is the runtime's malloc, whatever frees it. */
    g_autofree char *options = g_strconcat("alloc_dealloc_mismatch=0:new_delete_type_mismatch=0:",
                                           g_environ_getenv(environment, "ASAN_OPTIONS"), NULL);
    environment = g_environ_setenv(environment, "ASAN_OPTIONS", options, TRUE);
#endif
    if (!run->workplace->confinement)
        return environment;
    environment = g_environ_setenv(environment, "TMPDIR", run->workplace->temporary_folder, TRUE);
    /* The driver's cache is in the home folder. */
    return g_environ_setenv(environment, "CUDA_CACHE_DISABLE", "1", TRUE);
}

gboolean program_run_uses_up_input(const ProgramRun *run)
{
    return run->inputs->inherits_input && run->input_start < 0 &&
           code_anywhere_matches(run, "\\b(scanf|cin|stdin|getchar|STDIN_FILENO)\\b");
}

static gboolean run_child(ProgramRun *run, GError **error)
{
    /* Recording reads ahead, which must not take away input that is meant for another program. */
    Recording *recording = program_run_uses_up_input(run) ? recording_start() : NULL;
    g_auto(GStrv) environment = make_environment(run);
    ChildRequest request = {
        .arguments = (const char *const *)run->workplace->command,
        .name = run->workplace->name,
        .environment = (const char *const *)environment,
        .folder = run->workplace->folder,
        .confinement = run->workplace->confinement,
        .limits = run->limits,
        .input = run->inputs->input,
        .inherits_input = run->inputs->inherits_input,
        .input_fd = recording ? recording_get_fd(recording) : 0,
        .channel_fd = journal_reader_get_fd(run->journal),
        /* The runtime answers it with a JournalCrash, which has the host's line. */
        .last_signal = SIGABRT,
        .receive = receive_output,
        .tick = follow,
        .data = run,
    };
    gboolean has_run = child_run(&request, run->progress, &run->outcome, error);
    run->piped_input = recording ? recording_finish(recording) : NULL;
    return has_run;
}

gboolean program_run_perform(ProgramRun *run, GError **error)
{
    run->records = g_ptr_array_new();
    run->allocations = known_allocations_new();
    run->lines = host_lines_new(run->compilation);
    run->limits = (ChildLimits){
        .seconds = run->inputs->seconds > 0 ? run->inputs->seconds : PROGRAM_DEFAULT_SECONDS,
        .memory_bytes = child_memory_limit(),
        .output_bytes = PROGRAM_MOST_OUTPUT_BYTES,
    };
    guint64 room = run->inputs->study.kind      ? JOURNAL_ROUNDING_BYTES
                   : run->inputs->keeps_buffers ? WINDOW_BYTES
                                                : 0;
    run->journal = journal_reader_new(room, error);
    if (run->journal)
        run->workplace =
            workplace_new(run->inputs, run->compilation, program_run_is_on_card(run), error);
    if (!run->workplace)
        return FALSE;
    gboolean has_run = run_child(run, error);
    run->has_left_files = !workplace_tidy(run->workplace);
    if (!has_run)
        return FALSE;

    read_journal(run);
    run->last_launch = (JournalLaunch){
        .number = run->status.launches,
        .kernel = run->status.kernel,
        .grid = run->status.grid,
        .block = run->status.block,
        .site = run->status.site,
    };
    ProgramResult *result = run->result;
    result->has_status = run->outcome.ending == CHILD_EXITED;
    result->status = result->has_status ? run->outcome.code : 0;
    result->run_seconds = run->outcome.seconds;
    result->launch_count = run->status.launches;
    result->copy_count = run->status.copies;
    return TRUE;
}

void program_run_clear(ProgramRun *run)
{
    g_clear_pointer(&run->workplace, workplace_free);
    g_clear_pointer(&run->piped_input, g_free);
    g_clear_pointer(&run->lines, host_lines_free);
    g_clear_pointer(&run->journal, journal_reader_free);
    g_clear_pointer(&run->records, g_ptr_array_unref);
    g_clear_pointer(&run->allocations, g_hash_table_unref);
}

const JournalRecord *program_run_find(const ProgramRun *run, JournalKind kind)
{
    for (guint i = 0; i < run->records->len; i++) {
        const JournalRecord *record = run->records->pdata[i];
        if (record->kind == kind)
            return record;
    }
    return NULL;
}

const JournalLaunch *program_run_find_launch(const ProgramRun *run, guint64 number)
{
    for (guint i = 0; i < run->records->len; i++) {
        const JournalRecord *record = run->records->pdata[i];
        if (record->kind == JOURNAL_LAUNCH && record->launch.number == number)
            return &record->launch;
    }
    return number > 0 && number == run->last_launch.number ? &run->last_launch : NULL;
}

SourceLine program_run_locate_thread(const ProgramRun *run, const JournalPlace *place,
                                     guint64 launch)
{
    SourceLine where = kernel_line_find(run->compilation->tree, place->lines, JOURNAL_PLACE_LINES);
    const JournalLaunch *launched = where.file ? NULL : program_run_find_launch(run, launch);
    return launched ? host_lines_find(run->lines, &launched->site) : where;
}

const JournalLack *program_run_find_fatal_lack(const ProgramRun *run)
{
    for (guint i = 0; i < run->records->len; i++) {
        const JournalRecord *record = run->records->pdata[i];
        if (record->kind == JOURNAL_LACK && !record->lack.is_passed_over)
            return &record->lack;
    }
    return NULL;
}
