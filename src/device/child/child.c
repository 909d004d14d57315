/* Starts the warden, passes its command's output on, and keeps the limits of time and output. */
#include "device/child/child.h"

#include "base/errors.h"
#include "base/host-memory.h"
#include "base/startup.h"
#include "base/stopwatch.h"
#include "config.h"

#include <errno.h>
#include <gio/gio.h>
#include <glib/gi18n.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define MILLISECONDS_BETWEEN_TICKS 25
#define SECONDS_FOR_LAST_WORDS 0.5
#define PIPE_BYTES 65536 /* what Linux's pipes hold */

enum { OUTPUT, ERRORS, LIFELINE, WATCHED };

typedef struct {
    const ChildRequest *request;
    GPid warden;
    struct pollfd watched[WATCHED]; /* one that has ended is negative */
    guint64 received;
    gboolean is_past_limit;
    ChildEnding limit;
    double deadline;
} Child;

guint64 child_memory_limit(void)
{
    return host_memory_available() / 4 * 3;
}

static char *find_warden(void)
{
    /* From the top of a build tree, from its tests, and from an installed bin folder. */
    static const char *const folders[] = {"src/device/child/warden", "../src/device/child/warden",
                                          ("../" RUNTIME_INSTALL_DIR)};
    for (gsize i = 0; i < G_N_ELEMENTS(folders); i++) {
        g_autofree char *folder = path_beside_program(folders[i]);
        g_autofree char *path = g_build_filename(folder, "lockstep-warden", NULL);
        if (g_file_test(path, G_FILE_TEST_IS_EXECUTABLE))
            return g_steal_pointer(&path);
    }
    return g_strdup(RUNTIME_PREFIX "/" RUNTIME_INSTALL_DIR "/lockstep-warden");
}

static GStrv warden_command(const ChildRequest *request)
{
    g_autofree char *warden = find_warden();
    g_autofree char *memory = g_strdup_printf("%" G_GUINT64_FORMAT, request->limits.memory_bytes);
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_add_many(command, warden, memory, NULL);
    for (guint i = 0; request->confinement && i < request->confinement->rules->len; i++)
        g_strv_builder_add(command, request->confinement->rules->pdata[i]);
    const char *program = request->arguments[0];
    g_strv_builder_add_many(command, "--", program, request->name ? request->name : program, NULL);
    g_strv_builder_addv(command, (const char **)request->arguments + 1);
    return g_strv_builder_end(command);
}

/* A file in memory, so that nobody has to feed a pipe. Negative on failure. */
static int open_input(const char *text)
{
    int fd = memfd_create("input", MFD_CLOEXEC);
    gssize length = (gssize)strlen(text);
    if (fd >= 0 && pwrite(fd, text, length, 0) != length) {
        close(fd);
        return -1;
    }
    return fd;
}

static gboolean fail_to_start(const ChildRequest *request, int code, GError **error)
{
    return fail(error, LOCKSTEP_ERROR_UNAVAILABLE, _("Cannot start %s: %s"), request->arguments[0],
                g_strerror(code));
}

static gboolean start(Child *child, GError **error)
{
    const ChildRequest *request = child->request;
    int input = request->inherits_input ? dup(request->input_fd) : -1;
    if (input < 0)
        input = open_input(request->input ? request->input : "");
    int lifeline[2];
    if (input < 0 || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, lifeline) != 0) {
        fail_to_start(request, errno, error);
        close(input);
        return FALSE;
    }
    const int ours[] = {lifeline[1], request->channel_fd};
    const int theirs[] = {WARDEN_LIFELINE_FD, CHILD_CHANNEL_FD};
    g_auto(GStrv) command = warden_command(request);
    gboolean is_started = g_spawn_async_with_pipes_and_fds(
        request->folder, (const char *const *)command, request->environment,
        G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_CLOEXEC_PIPES, NULL, NULL, input, -1, -1, ours, theirs,
        request->channel_fd ? 2 : 1, &child->warden, NULL, &child->watched[OUTPUT].fd,
        &child->watched[ERRORS].fd, error);
    close(input);
    close(lifeline[1]);
    if (!is_started)
        close(lifeline[0]);
    child->watched[LIFELINE].fd = lifeline[0];
    for (int i = 0; i < WATCHED; i++)
        child->watched[i].events = POLLIN;
    return is_started;
}

static void dismiss(const Child *child)
{
    shutdown(child->watched[LIFELINE].fd, SHUT_WR);
}

static void reach_limit(Child *child, ChildEnding limit)
{
    if (child->is_past_limit)
        return;
    child->is_past_limit = TRUE;
    child->limit = limit;
    guint8 number = child->request->last_signal;
    child->deadline = stopwatch_now() + (number ? SECONDS_FOR_LAST_WORDS : 0);
    if (number)
        send(child->watched[LIFELINE].fd, &number, 1, MSG_NOSIGNAL);
}

static void pass_on(Child *child, int stream)
{
    char bytes[PIPE_BYTES];
    gssize length = read(child->watched[stream].fd, bytes, sizeof bytes);
    if (length == 0 || (length < 0 && errno != EINTR)) {
        close(child->watched[stream].fd);
        child->watched[stream].fd = -1;
    }
    if (length <= 0)
        return;
    const ChildRequest *request = child->request;
    gsize kept = MIN((guint64)length, request->limits.output_bytes - child->received);
    child->received += kept;
    if (kept > 0)
        request->receive(request->data, bytes, kept, stream == ERRORS);
    if (kept < (gsize)length)
        reach_limit(child, CHILD_FLOODED);
}

/* Returns once the warden has made its report, and the output that came before it has been read. */
static void attend(Child *child, Progress *progress)
{
    /* poll() looks at one after the other, so the last output may show only the next time. */
    for (gboolean had_report = FALSE;; had_report = child->watched[LIFELINE].revents != 0) {
        if (poll(child->watched, WATCHED, MILLISECONDS_BETWEEN_TICKS) < 0)
            continue;
        gboolean has_output = child->watched[OUTPUT].revents || child->watched[ERRORS].revents;
        if (had_report && (!has_output || child->is_past_limit))
            return;
        for (int stream = OUTPUT; stream <= ERRORS; stream++)
            if (child->watched[stream].revents)
                pass_on(child, stream);
        if (child->request->tick)
            child->request->tick(child->request->data);

        if (child->watched[LIFELINE].revents)
            continue;
        if (stopwatch_now() > child->deadline)
            reach_limit(child, CHILD_OUT_OF_TIME);
        if (stopwatch_now() > child->deadline || !progress_check(progress, NULL))
            dismiss(child);
    }
}

static void settle_ending(const Child *child, const WardenReport *report, ChildOutcome *outcome)
{
    int status = report->wait_status;
    outcome->gaps = report->gaps;
    outcome->code = WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status);
    if (child->is_past_limit)
        outcome->ending = child->limit;
    else if (report->ending == WARDEN_OUT_OF_MEMORY)
        outcome->ending = CHILD_OUT_OF_MEMORY;
    else if (report->ending == WARDEN_TOO_MANY_PROCESSES)
        outcome->ending = CHILD_TOO_MANY_PROCESSES;
    else
        outcome->ending = WIFEXITED(status) ? CHILD_EXITED : CHILD_SIGNALLED;
}

gboolean child_run(const ChildRequest *request, Progress *progress, ChildOutcome *outcome,
                   GError **error)
{
    double started = stopwatch_now();
    Child child = {.request = request, .deadline = started + request->limits.seconds};
    if (!progress_check(progress, error) || !start(&child, error))
        return FALSE;
    attend(&child, progress);
    outcome->seconds = stopwatch_now() - started;

    WardenReport report;
    gboolean has_report = read(child.watched[LIFELINE].fd, &report, sizeof report) == sizeof report;
    for (int i = 0; i < WATCHED; i++)
        if (child.watched[i].fd >= 0)
            close(child.watched[i].fd);
    TEMP_FAILURE_RETRY(waitpid(child.warden, NULL, 0));

    if (!progress_check(progress, error))
        return FALSE;
    if (!has_report || (report.ending == WARDEN_DISMISSED && !child.is_past_limit))
        return fail(error, LOCKSTEP_ERROR_UNAVAILABLE,
                    _("The run was ended from outside Lockstep."));
    if (report.start_error)
        return fail_to_start(request, report.start_error, error);
    settle_ending(&child, &report, outcome);
    return TRUE;
}

static void append_output(gpointer data, const char *bytes, gsize length, gboolean is_error)
{
    GString **streams = data;
    g_string_append_len(streams[is_error ? ERRORS : OUTPUT], bytes, (gssize)length);
}

gboolean child_collect(const ChildRequest *request, Progress *progress, GString *output,
                       ChildOutcome *outcome, GError **error)
{
    g_autoptr(GString) errors = g_string_new(NULL);
    GString *streams[] = {[OUTPUT] = output, [ERRORS] = errors};
    ChildRequest collecting = *request;
    collecting.receive = append_output;
    collecting.tick = NULL;
    collecting.data = streams;
    gboolean has_run = child_run(&collecting, progress, outcome, error);
    g_string_append_len(output, errors->str, (gssize)errors->len);
    return has_run;
}
