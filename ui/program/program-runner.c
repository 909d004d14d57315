/* The run's thread writes into a Feed, which a timer empties. However much a program prints, the
 * window does a bounded amount of work for it. */
#include "program/program-runner.h"

#include "base/errors.h"
#include "program/program.h"

#include <glib/gi18n.h>

#define MILLISECONDS_BETWEEN_LOOKS 100

/* The job and the runner each hold a reference. */
typedef struct {
    GMutex lock;
    Transcript *transcript;
    GPtrArray *events; /* not yet shown */
} Feed;

typedef struct {
    ProgramInputs inputs;
    char *device_id;
    gboolean may_fetch, works_in_scratch;
    Feed *feed;
} Job;

typedef struct {
    ProgramResult *result; /* NULL if there is no compiler */
    GError *fetch_error;   /* NULL if fetching one was not tried */
} Outcome;

struct ProgramRunner {
    LabPage *page;
    RunView *view;
    void (*finished)(LabPage *page);
    Feed *feed; /* NULL between runs */
    guint looking;
};

static GPtrArray *events_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)program_event_free);
}

static Feed *feed_new(void)
{
    Feed *feed = g_atomic_rc_box_new0(Feed);
    g_mutex_init(&feed->lock);
    feed->transcript = transcript_new();
    feed->events = events_new();
    return feed;
}

static void feed_clear(gpointer data)
{
    Feed *feed = data;
    g_mutex_clear(&feed->lock);
    transcript_free(feed->transcript);
    g_ptr_array_unref(feed->events);
}

static void feed_release(Feed *feed)
{
    g_atomic_rc_box_release_full(feed, feed_clear);
}

static void feed_output(gpointer data, const char *bytes, gsize length, gboolean is_error)
{
    Feed *feed = data;
    g_mutex_lock(&feed->lock);
    transcript_add(feed->transcript, bytes, length, is_error);
    g_mutex_unlock(&feed->lock);
}

static void feed_event(gpointer data, const ProgramEvent *event)
{
    Feed *feed = data;
    g_mutex_lock(&feed->lock);
    g_ptr_array_add(feed->events, program_event_copy(event));
    g_mutex_unlock(&feed->lock);
}

static void job_free(gpointer data)
{
    Job *job = data;
    program_inputs_clear(&job->inputs);
    g_free(job->device_id);
    feed_release(job->feed);
    g_free(job);
}

static void outcome_free(gpointer data)
{
    Outcome *outcome = data;
    program_result_free(outcome->result);
    g_clear_error(&outcome->fetch_error);
    g_free(outcome);
}

static gpointer run(gpointer data, Progress *progress, GError **error)
{
    const Job *job = data;
    Outcome outcome = {0};
    if (nvcc_must_be_fetched() && !(job->may_fetch && nvcc_fetch(progress, &outcome.fetch_error)))
        return g_memdup2(&outcome, sizeof outcome);
    const Device *device = device_find(job->device_id, error);
    if (!device)
        return NULL;
    if (job->works_in_scratch)
        g_mkdir_with_parents(job->inputs.source.folder, 0700);
    ProgramWatch watch = {.output = feed_output, .event = feed_event, .data = job->feed};
    outcome.result = program_run(&job->inputs, device, &watch, progress, error);
    return outcome.result ? g_memdup2(&outcome, sizeof outcome) : NULL;
}

static gboolean look(gpointer data)
{
    ProgramRunner *runner = data;
    Feed *feed = runner->feed;
    g_auto(TranscriptNews) news = {0};
    g_mutex_lock(&feed->lock);
    gboolean has_news = transcript_take_news(feed->transcript, &news);
    g_autoptr(GPtrArray) events = feed->events;
    feed->events = events_new();
    g_mutex_unlock(&feed->lock);

    if (has_news)
        run_view_add_output(runner->view, &news);
    run_view_add_events(runner->view, events);
    double fraction;
    const char *phase = lab_page_get_progress(runner->page, &fraction);
    if (phase)
        run_view_show_phase(runner->view, phase);
    return G_SOURCE_CONTINUE;
}

static void stop_looking(ProgramRunner *runner)
{
    g_clear_handle_id(&runner->looking, g_source_remove);
    g_clear_pointer(&runner->feed, feed_release);
}

static void show_error(ProgramRunner *runner, const GError *error)
{
    Notice notice = {.icon = "lockstep-caution-symbolic",
                     .title = _("Could Not Run the Program"),
                     .words = error->message};
    run_view_show_notice(runner->view, notice);
}

/* `error` is that of the last try, or NULL. */
static void offer_compiler(ProgramRunner *runner, const GError *error)
{
    g_autofree char *what = nvcc_describe_fetch();
    Notice offer = {
        .icon = "folder-download-symbolic",
        .title = _("Fetch NVIDIA’s Compiler?"),
        .words = what,
        .licence = NVCC_LICENCE_ADDRESS,
        .action_label = _("Fetch It and Run"),
        .action_name = "program.fetch-and-run",
    };
    if (error && !error_is_cancelled(error)) {
        offer.icon = "lockstep-caution-symbolic";
        offer.title = _("Could Not Fetch the Compiler");
        offer.words = error->message;
        offer.licence = NULL;
        offer.action_label = _("Try Again");
    }
    run_view_show_notice(runner->view, offer);
}

static void has_run(gpointer owner, gpointer result, const GError *error)
{
    ProgramRunner *runner = owner;
    Outcome *outcome = result;
    look(runner);
    stop_looking(runner);
    if (outcome && outcome->result) {
        run_view_finish(runner->view, g_steal_pointer(&outcome->result));
        runner->finished(runner->page);
    } else if (outcome) {
        offer_compiler(runner, outcome->fetch_error);
    } else if (error_is_cancelled(error)) {
        run_view_show_cancelled(runner->view);
    } else {
        show_error(runner, error);
    }
    g_clear_pointer(&outcome, outcome_free);
}

static const WorkerTask task = {
    .run = run, .done = has_run, .free_job = job_free, .free_result = outcome_free};

void program_runner_stop(ProgramRunner *runner)
{
    worker_drop(lab_page_get_worker(runner->page), &task, runner);
    stop_looking(runner);
}

void program_runner_start(ProgramRunner *runner, RunRequest request)
{
    program_runner_stop(runner);
    ProgramInputs inputs = {.is_unconfined = request.is_unconfined,
                            .keeps_buffers = TRUE,
                            .studies_rounding = request.studies_rounding,
                            .skips_fixes = request.has_own_fix};
    g_autoptr(GError) error = NULL;
    if (!program_draft_read(request.draft, &inputs, &error)) {
        program_inputs_clear(&inputs);
        show_error(runner, error);
        return;
    }
    runner->feed = feed_new();
    Job job = {
        .inputs = inputs,
        .device_id = g_strdup(lab_page_get_device_id(runner->page)),
        .may_fetch = request.may_fetch,
        .works_in_scratch = !request.draft->folder,
        .feed = g_atomic_rc_box_acquire(runner->feed),
    };
    worker_submit(lab_page_get_worker(runner->page), &task, g_memdup2(&job, sizeof job), runner);
    run_view_begin(runner->view);
    /* Below drawing and input, which a flood must not hold up. */
    runner->looking =
        g_timeout_add_full(G_PRIORITY_DEFAULT_IDLE, MILLISECONDS_BETWEEN_LOOKS, look, runner, NULL);
}

ProgramRunner *program_runner_new(LabPage *page, RunView *view, void (*finished)(LabPage *page))
{
    ProgramRunner runner = {.page = page, .view = view, .finished = finished};
    return g_memdup2(&runner, sizeof runner);
}

void program_runner_free(ProgramRunner *runner)
{
    stop_looking(runner);
    g_free(runner);
}
