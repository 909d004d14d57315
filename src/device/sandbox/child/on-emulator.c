#include "base/errors.h"
#include "base/stopwatch.h"
#include "device/fault.h"
#include "device/queue.h"
#include "device/sandbox/child/arena.h"
#include "device/sandbox/child/child.h"
#include "device/sandbox/child/hooks.h"
#include "device/sandbox/child/tracer.h"

#include <dlfcn.h>
#include <glib/gi18n.h>
#include <link.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/time.h>
#include <ucontext.h>
#include <unistd.h>

int emulator_constants[KERNEL_MAX_PARAMETERS];

static guintptr code_start, code_bytes;

guint32 child_code_offset(const void *address)
{
    guintptr offset = (guintptr)address - code_start;
    return offset < code_bytes ? offset : 0;
}

void child_stop(SandboxStop stop, const void *address)
{
    static atomic_flag stopping = ATOMIC_FLAG_INIT;
    while (atomic_flag_test_and_set(&stopping))
        pause();
    guint32 code = child_code_offset(address);
    exchange->reply.place = (TracePlace){
        emulator_block_index(), dim3_at(exchange->request.launch.block, emulator_thread_number()),
        code ? code : tracer.last_code};
    exchange->reply.stop = stop;
    _exit(0);
}

static const void *interrupted_at(const ucontext_t *context)
{
#if defined(__x86_64__)
    return (const void *)context->uc_mcontext.gregs[REG_RIP];
#elif defined(__aarch64__)
    return (const void *)context->uc_mcontext.pc;
#else
    return NULL;
#endif
}

static void on_signal(int number, siginfo_t *information, void *context)
{
    child_stop(number == SIGPROF  ? STOP_GAVE_UP
               : number == SIGFPE ? STOP_DIVISION
                                  : STOP_ILLEGAL_ADDRESS,
               interrupted_at(context));
}

static void catch_signals(void)
{
    static char stack[64 * 1024];
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigfillset(&action.sa_mask);
    static const int numbers[] = {SIGSEGV, SIGBUS, SIGFPE, SIGPROF};
    for (gsize i = 0; i < G_N_ELEMENTS(numbers); i++)
        sigaction(numbers[i], &action, NULL);
}

static void limit_processor_time(double seconds)
{
    gint64 microseconds = (gint64)(seconds * G_USEC_PER_SEC);
    struct timeval time = {microseconds / G_USEC_PER_SEC, microseconds % G_USEC_PER_SEC};
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value = time}, NULL);
}

/* Loaded anew for each run, which resets its __device__ variables and gives its constants their
 * values. */
static gpointer load(KernelCode *code, GError **error)
{
    memcpy(emulator_constants, exchange->request.constants, sizeof emulator_constants);
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", CHILD_FD_IMAGE);
    gpointer module = dlopen(path, RTLD_NOW);
    struct link_map *map = NULL;
    if (!module || dlinfo(module, RTLD_DI_LINKMAP, &map) != 0) {
        fail(error, LOCKSTEP_ERROR_COMPILE, _("The kernel could not be loaded: %s"), dlerror());
        return NULL;
    }
    code_start = map->l_addr;
    code_bytes = lseek(CHILD_FD_IMAGE, 0, SEEK_END);
    *code = (KernelCode){.emulated = (EmulatedKernel)dlsym(module, exchange->request.symbol)};
    return module;
}

static gboolean copy_in(char **buffers, GError **error)
{
    for (guint i = 0; i < exchange->request.buffer_count; i++) {
        gsize bytes = buffer_bytes(&exchange->request.buffers[i]);
        if (!DEVICE_CALL_AS(
                device_emulator(), error, "cudaMalloc",
                (buffers[i] = arena_open(i, bytes, exchange->request.buffers[i].margin_byte))
                    ? FAULT_NONE
                    : FAULT_OUT_OF_MEMORY))
            return FALSE;
        double start = stopwatch_now();
        memcpy(buffers[i], child_data(i), bytes);
        exchange->reply.seconds[0] += stopwatch_now() - start;
    }
    return TRUE;
}

static void copy_out(char *const *buffers)
{
    for (guint i = 0; i < exchange->request.buffer_count; i++) {
        gsize bytes = buffer_bytes(&exchange->request.buffers[i]), margin = child_margin(bytes);
        double start = stopwatch_now();
        if (exchange->request.buffers[i].is_output)
            memcpy(child_data(i), buffers[i], bytes);
        exchange->reply.seconds[2] += stopwatch_now() - start;
        child_check_margin(i, (guint8 *)buffers[i] + bytes, margin, (gint64)bytes);
        child_check_margin(i, (guint8 *)buffers[i] - margin, margin, -(gint64)margin);
    }
}

static gboolean launch(const KernelCode *code, void **arguments, GError **error)
{
    if (exchange->request.kind == BUILD_PLAIN) {
        g_autoptr(Queue) queue = queue_new(device_emulator(), NULL, error);
        return queue && queue_launch(queue, code, exchange->request.launch, arguments, error);
    }
    limit_processor_time(exchange->request.trace_seconds);
    gboolean ran =
        DEVICE_CALL_AS(device_emulator(), error, "cudaLaunchKernel",
                       tracer_run(code->emulated, arguments) ? FAULT_NONE : FAULT_OUT_OF_MEMORY);
    limit_processor_time(0);
    return ran;
}

gboolean child_run_on_emulator(GError **error)
{
    char *buffers[SANDBOX_MAX_BUFFERS];
    void *arguments[KERNEL_MAX_PARAMETERS];
    KernelCode code;
    catch_signals();
    gpointer module = copy_in(buffers, error) ? load(&code, error) : NULL;
    if (!module)
        return FALSE;
    child_pack_arguments(buffers, arguments);
    child_await_turn();
    double start = stopwatch_now();
    gboolean ran = launch(&code, arguments, error);
    exchange->reply.seconds[1] = stopwatch_now() - start;
    copy_out(buffers);
    dlclose(module);
    return ran;
}
