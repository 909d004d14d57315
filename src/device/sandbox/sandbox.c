#include "base/errors.h"
#include "base/host-memory.h"
#include "base/stopwatch.h"
#include "device/fault.h"
#include "device/sandbox/exchange.h"
#include "device/sandbox/stop.h"
#include "device/turn.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gio.h>
#include <glib/gi18n.h>
#include <math.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#define OUTPUT_BYTES 65536
#define POLL_MILLISECONDS 10
/* Starting CUDA and copying are not the kernel's time. */
#define SET_UP_SECONDS 120
/* Other tabs wait this long for a kernel, and then share the device with it. */
#define TURN_SECONDS 0.1
#define TRACE_CPU_SECONDS 3

struct Sandbox {
    const KernelProgram *program;
    const KernelBuild *build;
    GSubprocess *child;
    int signals, shared, output;
    Exchange *exchange;
    gsize mapped;
};

static void close_fd(int *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

static void end_child(Sandbox *sandbox)
{
    if (sandbox->child) {
        g_subprocess_force_exit(sandbox->child);
        g_subprocess_wait(sandbox->child, NULL, NULL);
    }
    g_clear_object(&sandbox->child);
    close_fd(&sandbox->signals);
    close_fd(&sandbox->output);
}

static gboolean refuse(GError **error)
{
    return fail(error, LOCKSTEP_ERROR_UNAVAILABLE,
                _("The kernel’s process could not be set up: %s"), g_strerror(errno));
}

/* A file in memory that cannot grow, so that endless printing costs nothing. */
static int sealed_file(gconstpointer content, gsize bytes)
{
    int fd = memfd_create("lockstep", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (fd >= 0 && (ftruncate(fd, (off_t)bytes) != 0 || fcntl(fd, F_ADD_SEALS, F_SEAL_GROW) != 0 ||
                    (content && pwrite(fd, content, bytes, 0) != (gssize)bytes)))
        close_fd(&fd);
    return fd;
}

static gboolean start_child(Sandbox *sandbox, GError **error)
{
    int pair[2];
    if (sandbox->shared < 0 || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, pair) != 0)
        return refuse(error);
    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDERR_MERGE);
    g_subprocess_launcher_take_fd(launcher, pair[1], CHILD_FD_SIGNALS);
    sandbox->signals = pair[0];
    sandbox->output = sealed_file(NULL, OUTPUT_BYTES);
    GBytes *image = sandbox->build->image;
    int image_fd = sealed_file(g_bytes_get_data(image, NULL), g_bytes_get_size(image));
    if (image_fd < 0 || sandbox->output < 0) {
        close_fd(&image_fd);
        return refuse(error);
    }
    g_subprocess_launcher_take_fd(launcher, image_fd, CHILD_FD_IMAGE);
    g_subprocess_launcher_take_fd(launcher, fcntl(sandbox->shared, F_DUPFD_CLOEXEC, 0),
                                  CHILD_FD_EXCHANGE);
    g_subprocess_launcher_take_stdout_fd(launcher, fcntl(sandbox->output, F_DUPFD_CLOEXEC, 0));
    g_subprocess_launcher_setenv(launcher, "OPENBLAS_NUM_THREADS", "1", TRUE);
    g_autofree char *parent = g_strdup_printf("%d", getpid());
    sandbox->child = g_subprocess_launcher_spawn(launcher, error, "/proc/self/exe", CHILD_ARGUMENT,
                                                 parent, NULL);
    return sandbox->child != NULL;
}

Sandbox *sandbox_new(const KernelProgram *program, const KernelBuild *build)
{
    Sandbox *sandbox = g_new(Sandbox, 1);
    *sandbox = (Sandbox){program, build, NULL, -1, memfd_create("lockstep", MFD_CLOEXEC), -1};
    return sandbox;
}

void sandbox_free(Sandbox *sandbox)
{
    if (!sandbox)
        return;
    end_child(sandbox);
    close_fd(&sandbox->shared);
    if (sandbox->exchange)
        munmap(sandbox->exchange, sandbox->mapped);
    g_free(sandbox);
}

void sandbox_result_free(SandboxResult *result)
{
    if (!result)
        return;
    g_clear_error(&result->fault);
    g_free(result->output);
    g_free(result);
}

static guint64 reserve(ExchangeRequest *request, guint64 bytes)
{
    guint64 offset = divide_up(request->total_bytes, 256) * 256;
    request->total_bytes = offset + bytes;
    return offset;
}

static void describe_values(ExchangeRequest *request, const KernelProgram *program,
                            const double *values)
{
    for (guint i = 0; i < program->parameter_count; i++) {
        const KernelParameter *parameter = &program->parameters[i];
        if (parameter->is_constant) {
            scalar_store(SCALAR_I32, request->constants, i, values[i]);
            continue;
        }
        ExchangeValue *value = &request->values[request->value_count++];
        *value = (ExchangeValue){parameter->argument, parameter->offset, -1, sizeof(gpointer)};
        if (parameter->pointer_depth) {
            value->buffer = isnan(values[i]) ? -1 : (int)values[i];
        } else {
            value->size = scalar_size(parameter->type);
            scalar_store(parameter->type, &value->bits, 0, values[i]);
        }
    }
}

static void describe(ExchangeRequest *request, const Sandbox *sandbox, const SandboxRun *run)
{
    *request = (ExchangeRequest){.total_bytes = sizeof(Exchange),
                                 .kind = sandbox->build->kind,
                                 .launch = run->launch,
                                 .buffer_count = run->buffer_count,
                                 .trace_seconds = MIN(run->seconds, TRACE_CPU_SECONDS),
                                 .access_budget = run->access_budget,
                                 .first_block_only = run->first_block_only};
    g_strlcpy(request->device, sandbox->build->device->id, sizeof request->device);
    g_strlcpy(request->symbol, sandbox->build->symbol, sizeof request->symbol);
    for (guint i = 0; i < run->buffer_count; i++) {
        const SandboxBuffer *from = &run->buffers[i];
        ExchangeBuffer *to = &request->buffers[i];
        *to = (ExchangeBuffer){.count = from->count,
                               .element_bytes = scalar_size(from->type),
                               .is_output = from->is_output,
                               .margin_byte = from->has_zero_margins ? 0 : POISON_BYTE};
        g_strlcpy(to->name, from->name, sizeof to->name);
        to->data = reserve(request, buffer_bytes(to));
        if (from->writers && request->kind == BUILD_TRACED)
            to->writers = reserve(request, from->count * sizeof(TraceWriters));
    }
    describe_values(request, sandbox->program, run->values);
}

static gboolean map_exchange(Sandbox *sandbox, gsize bytes, GError **error)
{
    if (bytes <= sandbox->mapped)
        return TRUE;
    if (!host_memory_check(2.0 * (double)bytes, _("The kernel’s process"), error))
        return FALSE;
    if (sandbox->exchange)
        munmap(g_steal_pointer(&sandbox->exchange), sandbox->mapped);
    sandbox->mapped = 0;
    gpointer memory =
        ftruncate(sandbox->shared, (off_t)bytes) != 0
            ? MAP_FAILED
            : mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, sandbox->shared, 0);
    if (memory == MAP_FAILED)
        return refuse(error);
    sandbox->exchange = memory;
    sandbox->mapped = bytes;
    return TRUE;
}

static void send_request(Sandbox *sandbox, const ExchangeRequest *request, const SandboxRun *run)
{
    char *base = (char *)sandbox->exchange;
    sandbox->exchange->request = *request;
    memset(&sandbox->exchange->reply, 0, sizeof(ExchangeReply));
    for (guint i = 0; i < request->buffer_count; i++) {
        const ExchangeBuffer *buffer = &request->buffers[i];
        memcpy(base + buffer->data, run->buffers[i].data, buffer_bytes(buffer));
        if (buffer->writers)
            memset(base + buffer->writers, 0, buffer->count * sizeof(TraceWriters));
    }
    lseek(sandbox->output, 0, SEEK_SET);
    send(sandbox->signals, "", 1, MSG_NOSIGNAL);
}

typedef enum { ANSWERED, DIED, TIMED_OUT, CANCELLED } Ending;

static Ending await_reply(Sandbox *sandbox, double seconds, Progress *progress)
{
    const Device *device = sandbox->build->device;
    double start = stopwatch_now();
    gboolean launched = FALSE, in_turn = FALSE;
    Ending ending = CANCELLED;
    while (progress_check(progress, NULL)) {
        char answer = 0;
        if (poll(&(struct pollfd){sandbox->signals, POLLIN}, 1, POLL_MILLISECONDS) > 0) {
            ending = recv(sandbox->signals, &answer, 1, 0) == 1 ? ANSWERED : DIED;
            if (answer != CHILD_READY)
                break;
            ending = CANCELLED;
            in_turn = device->kind == DEVICE_GPU && turn_take(device, progress, NULL);
            launched = TRUE;
            start = stopwatch_now();
            send(sandbox->signals, "", 1, MSG_NOSIGNAL);
        }
        double elapsed = stopwatch_now() - start;
        if (in_turn && elapsed > TURN_SECONDS) {
            turn_give_back(device);
            in_turn = FALSE;
        }
        if (elapsed > (launched ? seconds : SET_UP_SECONDS)) {
            ending = TIMED_OUT;
            break;
        }
    }
    if (in_turn)
        turn_give_back(device);
    return ending;
}

static char *read_output(const Sandbox *sandbox)
{
    g_autofree char *text = g_malloc0(OUTPUT_BYTES + 1);
    off_t length = lseek(sandbox->output, 0, SEEK_CUR);
    if (pread(sandbox->output, text, CLAMP(length, 0, OUTPUT_BYTES), 0) < 0)
        *text = '\0';
    return g_utf8_make_valid(text, -1);
}

/* A wild write may have reached the reply, so nothing in it is trusted as an index or a string. */
static void sanitise(KernelTrace *trace)
{
    trace->array_count = MIN(trace->array_count, TRACE_MAX_ARRAYS);
    trace->event_count = MIN(trace->event_count, TRACE_MAX_EVENTS);
    trace->site_count = MIN(trace->site_count, TRACE_MAX_SITES);
    for (TraceArray *array = trace->arrays; array < trace->arrays + TRACE_MAX_ARRAYS; array++) {
        const char *end;
        g_utf8_validate(array->name, sizeof array->name - 1, &end);
        array->name[end - array->name] = '\0';
        array->element_bytes = MAX(array->element_bytes, 1);
        array->row_length = MAX(array->row_length, 1);
    }
    for (guint i = 0; i < trace->event_count; i++) {
        trace->events[i].array %= TRACE_MAX_ARRAYS;
        trace->events[i].kind = (guint)trace->events[i].kind % TRACE_EVENT_KINDS;
    }
    for (guint i = 0; i < trace->site_count; i++)
        trace->sites[i].array %= TRACE_MAX_ARRAYS;
}

static SandboxResult *take_reply(Sandbox *sandbox, const ExchangeRequest *request,
                                 const SandboxRun *run)
{
    const ExchangeReply *reply = &sandbox->exchange->reply;
    const char *base = (const char *)sandbox->exchange;
    SandboxResult *result = g_new(SandboxResult, 1);
    *result = (SandboxResult){.stop = MIN((guint)reply->stop, STOP_CUDA_ERROR),
                              .place = reply->place,
                              .output = read_output(sandbox),
                              .copy_in_seconds = reply->seconds[0],
                              .kernel_seconds = reply->seconds[1],
                              .copy_out_seconds = reply->seconds[2],
                              .trace = reply->trace};
    sanitise(&result->trace);
    for (guint i = 0; i < request->buffer_count; i++) {
        const ExchangeBuffer *buffer = &request->buffers[i];
        result->overran[i] = reply->overran[i];
        result->overrun_index[i] = reply->overrun_index[i];
        if (buffer->is_output)
            memcpy(run->buffers[i].data, base + buffer->data, buffer_bytes(buffer));
        if (buffer->writers)
            memcpy(run->buffers[i].writers, base + buffer->writers,
                   buffer->count * sizeof(TraceWriters));
    }
    return result;
}

SandboxResult *sandbox_run(Sandbox *sandbox, const SandboxRun *run, Progress *progress,
                           GError **error)
{
    ExchangeRequest request;
    describe(&request, sandbox, run);
    if ((!sandbox->child && !start_child(sandbox, error)) ||
        !map_exchange(sandbox, request.total_bytes, error)) {
        end_child(sandbox);
        return NULL;
    }
    send_request(sandbox, &request, run);
    /* A trace limits its own processor time, which a busy computer does not distort. */
    Ending ending = await_reply(
        sandbox, request.kind == BUILD_TRACED ? SET_UP_SECONDS : run->seconds, progress);
    if (ending != ANSWERED) {
        if (ending != DIED)
            g_subprocess_force_exit(sandbox->child);
        g_subprocess_wait(sandbox->child, NULL, NULL);
    }

    g_autoptr(SandboxResult) result = take_reply(sandbox, &request, run);
    if (ending == TIMED_OUT)
        result->stop = STOP_DEADLINE;
    else if (ending == DIED && result->stop == STOP_NONE)
        result->stop = STOP_CRASH;
    int signal = ending == DIED && g_subprocess_get_if_signaled(sandbox->child)
                     ? g_subprocess_get_term_sig(sandbox->child)
                     : 0;
    gboolean explained = progress_check(progress, error) &&
                         stop_explain(result, &sandbox->exchange->reply, sandbox->build->device,
                                      run->seconds, signal, error);
    if (ending != ANSWERED || result->stop != STOP_NONE)
        end_child(sandbox);
    return explained ? g_steal_pointer(&result) : NULL;
}

void sandbox_find_lines(const Sandbox *sandbox, SandboxResult *result)
{
    enum { MOST = 1 + 2 * TRACE_MAX_EVENTS + TRACE_MAX_SITES };
    guint32 offsets[MOST] = {result->place.code};
    guint lines[MOST], *targets[MOST] = {&result->place.line}, count = 1;
    KernelTrace *trace = &result->trace;
    for (guint i = 0; i < 2 * trace->event_count; i++, count++) {
        TracePlace *place = i % 2 ? &trace->events[i / 2].other : &trace->events[i / 2].place;
        offsets[count] = place->code;
        targets[count] = &place->line;
    }
    for (guint i = 0; i < trace->site_count; i++, count++) {
        offsets[count] = trace->sites[i].code;
        targets[count] = &trace->sites[i].line;
    }
    kernel_build_find_lines(sandbox->build, offsets, lines, count);
    for (guint i = 0; i < count; i++)
        *targets[i] = lines[i];
}
