/* CUDA lets a small overrun pass, so each buffer lies between margins that are checked afterwards.
 */
#include "device/runtime-compiler.h"
#include "device/sandbox/child/child.h"

static Queue *queue;
static KernelCode code;

static gboolean load(GError **error)
{
    static char symbol[sizeof exchange->request.symbol];
    g_strlcpy(symbol, exchange->request.symbol, sizeof symbol);
    const Device *device = device_find(exchange->request.device, error);
    g_autoptr(GMappedFile) file =
        device ? g_mapped_file_new_from_fd(CHILD_FD_IMAGE, FALSE, error) : NULL;
    if (!file || !(queue = queue_new(device, NULL, error)))
        return FALSE;
    g_autoptr(GBytes) image = g_mapped_file_get_bytes(file);
    static RuntimeModule *module;
    module = runtime_module_load(queue, image, error);
    return module && runtime_module_find(module, symbol, &code, error);
}

static gboolean allocate(char **buffers, GError **error)
{
    for (guint i = 0; i < exchange->request.buffer_count; i++) {
        gsize bytes = buffer_bytes(&exchange->request.buffers[i]), margin = child_margin(bytes);
        char *memory = queue_alloc(queue, bytes + 2 * margin, error);
        if (!memory || !queue_fill(queue, memory, exchange->request.buffers[i].margin_byte,
                                   bytes + 2 * margin, error))
            return FALSE;
        buffers[i] = memory + margin;
    }
    return TRUE;
}

static gboolean copy(char *const *buffers, gboolean in, double *seconds, GError **error)
{
    if (!queue_begin(queue, error))
        return FALSE;
    for (guint i = 0; i < exchange->request.buffer_count; i++) {
        const ExchangeBuffer *buffer = &exchange->request.buffers[i];
        if (in ? !queue_upload(queue, buffers[i], child_data(i), buffer_bytes(buffer), error)
               : buffer->is_output &&
                     !queue_download(queue, child_data(i), buffers[i], buffer_bytes(buffer), error))
            return FALSE;
    }
    return queue_end(queue, seconds, error);
}

static gboolean check_and_release(char *const *buffers, GError **error)
{
    for (guint i = 0; i < exchange->request.buffer_count; i++) {
        gsize bytes = buffer_bytes(&exchange->request.buffers[i]), margin = child_margin(bytes);
        g_autofree guint8 *copied = g_malloc(margin);
        const gint64 offsets[] = {(gint64)bytes, -(gint64)margin};
        for (int side = 0; side < 2; side++) {
            if (!queue_download(queue, copied, buffers[i] + offsets[side], margin, error))
                return FALSE;
            child_check_margin(i, copied, margin, offsets[side]);
        }
        queue_release(queue, buffers[i] - margin);
    }
    return TRUE;
}

gboolean child_run_on_card(GError **error)
{
    char *buffers[SANDBOX_MAX_BUFFERS];
    void *arguments[KERNEL_MAX_PARAMETERS];
    double *seconds = exchange->reply.seconds;
    if ((!queue && !load(error)) || !allocate(buffers, error) ||
        !copy(buffers, TRUE, &seconds[0], error))
        return FALSE;
    child_pack_arguments(buffers, arguments);
    child_await_turn();
    return queue_begin(queue, error) &&
           queue_launch(queue, &code, exchange->request.launch, arguments, error) &&
           queue_end(queue, &seconds[1], error) && copy(buffers, FALSE, &seconds[2], error) &&
           check_and_release(buffers, error);
}
