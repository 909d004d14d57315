#include "device/sandbox/child/child.h"

#include "device/fault.h"

#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#define LEAST_MARGIN ((gsize)64 * 1024)
#define MOST_MARGIN ((gsize)16 * 1024 * 1024)

Exchange *exchange;

static void send_and_wait(char signal)
{
    if (write(CHILD_FD_SIGNALS, &signal, 1) != 1 || read(CHILD_FD_SIGNALS, &signal, 1) != 1)
        _exit(0);
}

void child_await_turn(void)
{
    send_and_wait(CHILD_READY);
}

void child_pack_arguments(char *const *buffers, void **arguments)
{
    static _Alignas(16) char storage[KERNEL_MAX_PARAMETERS][KERNEL_MAX_ARGUMENT_BYTES];
    const ExchangeRequest *request = &exchange->request;
    for (guint i = 0; i < KERNEL_MAX_PARAMETERS; i++)
        arguments[i] = storage[i];
    for (const ExchangeValue *value = request->values;
         value < request->values + request->value_count; value++)
        memcpy(storage[value->argument] + value->offset,
               value->buffer >= 0 ? (gconstpointer)&buffers[value->buffer] : &value->bits,
               value->size);
}

gsize child_margin(gsize bytes)
{
    return divide_up(CLAMP(bytes, LEAST_MARGIN, MOST_MARGIN), LEAST_MARGIN) * LEAST_MARGIN;
}

void child_check_margin(guint buffer, const guint8 *margin, gsize bytes, gint64 offset)
{
    guint8 untouched = exchange->request.buffers[buffer].margin_byte;
    if (exchange->reply.overran[buffer] ||
        (margin[0] == untouched && memcmp(margin, margin + 1, bytes - 1) == 0))
        return;
    for (; *margin == untouched; margin++)
        offset++;
    gint64 size = (gint64)exchange->request.buffers[buffer].element_bytes;
    exchange->reply.overran[buffer] = TRUE;
    exchange->reply.overrun_index[buffer] = (offset - (offset < 0 ? size - 1 : 0)) / size;
}

static void map_exchange(void)
{
    static gsize mapped;
    struct stat status;
    if (fstat(CHILD_FD_EXCHANGE, &status) != 0)
        _exit(1);
    if ((gsize)status.st_size == mapped)
        return;
    if (exchange)
        munmap(exchange, mapped);
    mapped = status.st_size;
    exchange = mmap(NULL, mapped, PROT_READ | PROT_WRITE, MAP_SHARED, CHILD_FD_EXCHANGE, 0);
    if (exchange == MAP_FAILED)
        _exit(1);
}

static void serve(void)
{
    map_exchange();
    ExchangeReply *reply = &exchange->reply;
    g_autoptr(GError) error = NULL;
    if (exchange->request.kind == BUILD_FOR_CARD ? child_run_on_card(&error)
                                                 : child_run_on_emulator(&error))
        return;
    reply->stop = STOP_CUDA_ERROR;
    g_strlcpy(reply->message, error->message, sizeof reply->message);
    if (fault_of(error)) {
        reply->fault_code = error->code;
        g_strlcpy(reply->details, fault_of(error)->details, sizeof reply->details);
    }
}

void sandbox_enter(char **argv)
{
    if (!argv[0] || g_strcmp0(argv[1], CHILD_ARGUMENT) != 0 || !argv[2])
        return;
    /* The parent may have died before the first of these lines. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    char signal;
    if (getppid() != g_ascii_strtoll(argv[2], NULL, 10) || read(CHILD_FD_SIGNALS, &signal, 1) != 1)
        _exit(1);
    prctl(PR_SET_NAME, "lockstep-kernel");
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    setlocale(LC_NUMERIC, "C");
    setvbuf(stdout, NULL, _IONBF, 0);
    for (;;) {
        serve();
        send_and_wait(CHILD_DONE);
    }
}
