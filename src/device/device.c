/* Lists the devices, finds one by its id, and describes the emulator and the CPU. */
#include "device/device.h"

#include "base/errors.h"
#include "base/host-memory.h"
#include "base/parallel.h"
#include "base/text.h"
#include "device/backend.h"

#include <glib/gi18n.h>
#include <unistd.h>

static GpuAbsence absence;

static Device *host_device_new(DeviceKind kind, const char *id, const char *name)
{
    Device *device = g_new(Device, 1);
    *device = (Device){.kind = kind,
                       .id = id,
                       .name = name,
                       .multiprocessors = (int)parallel_thread_count(),
                       .memory = (guint64)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE)};
    return device;
}

/* It has the limits that every CUDA card has, so that it refuses what they would refuse. */
static gpointer describe_emulator(gpointer unused)
{
    Device *device = host_device_new(DEVICE_EMULATOR, "emulator", _("Emulated GPU"));
    device->max_block_threads = 1024;
    device->max_block = (Dim3){1024, 1024, 64};
    device->max_grid = (Dim3){G_MAXINT32, 65535, 65535};
    device->max_block_shared = (gsize)48 * 1024;
    device->multiprocessor_shared = (gsize)64 * 1024;
    return device;
}

static gpointer describe_models(gpointer unused)
{
    GPtrArray *devices = g_ptr_array_new();
    for (const CardModel *model = card_models; model->name; model++) {
        Device *device = g_memdup2(device_emulator(), sizeof *device);
        device->id = g_strdup_printf("emulator:sm_%d", model->capability);
        /* Translators: a device's name, such as "Emulator as RTX 3060". */
        device->name = g_strdup_printf(_("Emulator as %s"), model->name);
        device->model = model;
        device->capability = model->capability;
        device->max_block_shared = (gsize)model->block_shared_kib << 10;
        device->multiprocessor_shared = (gsize)model->multiprocessor_shared_kib << 10;
        g_ptr_array_add(devices, device);
    }
    g_ptr_array_add(devices, NULL);
    return g_ptr_array_free(devices, FALSE);
}

static gpointer describe_cpu(gpointer unused)
{
    g_autofree char *info = NULL;
    g_autoptr(GMatchInfo) match = NULL;
    g_autoptr(GRegex) model = g_regex_new("^model name\\s*: (.+)$", G_REGEX_MULTILINE, 0, NULL);
    gboolean named = g_file_get_contents("/proc/cpuinfo", &info, NULL, NULL) &&
                     g_regex_match(model, info, 0, &match);
    return host_device_new(DEVICE_CPU, "cpu", named ? g_match_info_fetch(match, 1) : _("CPU"));
}

const Device *device_emulator(void)
{
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, describe_emulator, NULL);
}

const Device *device_cpu(void)
{
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, describe_cpu, NULL);
}

const Device *const *device_list_models(void)
{
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, describe_models, NULL);
}

/* The emulator has no obstacle, so there always is one. */
static const Device *first_usable(const Device *const *devices)
{
    while ((*devices)->obstacle)
        devices++;
    return *devices;
}

static gpointer list_devices(gpointer unused)
{
    GPtrArray *list = g_ptr_array_new();
    absence = cuda_list_devices(list);
    g_ptr_array_add(list, (gpointer)device_emulator());
    g_ptr_array_add(list, (gpointer)device_cpu());
    g_ptr_array_add(list, NULL);
    const Device *const *devices = (const Device *const *)g_ptr_array_free(list, FALSE);
    if (devices[0]->obstacle && first_usable(devices)->kind != DEVICE_GPU)
        absence = (GpuAbsence){.reason = devices[0]->obstacle};
    return (gpointer)devices;
}

const Device *const *device_list(void)
{
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, list_devices, NULL);
}

const char *device_no_gpu_reason(void)
{
    device_list();
    return absence.reason;
}

const char *device_gpu_trouble(void)
{
    device_list();
    return absence.is_ordinary ? NULL : absence.reason;
}

static const Device *find_model(Span wanted, GError **error)
{
    g_autoptr(GString) known = g_string_new(NULL);
    for (const Device *const *each = device_list_models(); *each; each++) {
        if (span_equals(wanted, (*each)->id))
            return *each;
        g_string_append_printf(known, "%s%s (%s)", known->len ? ", " : "", (*each)->id,
                               (*each)->model->name);
    }
    g_autofree char *quoted = span_quote(wanted);
    fail(error, LOCKSTEP_ERROR_INPUT,
         _("%s is not a card that the emulator can be. Use one of %s."), quoted, known->str);
    return NULL;
}

/* A card with an obstacle can still be asked for, since a user's code is compiled afresh. */
static const Device *find_gpu(Span wanted, GError **error)
{
    const Device *const *devices = device_list();
    if (span_equals(wanted, "gpu") && !absence.reason)
        return first_usable(devices);
    for (const Device *const *each = devices; (*each)->kind == DEVICE_GPU; each++)
        if (span_equals(wanted, "gpu") || span_equals(wanted, (*each)->id))
            return *each;
    g_autofree char *quoted = span_quote(wanted);
    if (absence.reason)
        fail(error, LOCKSTEP_ERROR_UNAVAILABLE, "%s", absence.reason);
    else
        fail(error, LOCKSTEP_ERROR_UNAVAILABLE,
             _("There is no device %s. “lockstep-cli devices” lists those that there are."),
             quoted);
    return NULL;
}

const Device *device_find(const char *id, GError **error)
{
    Span wanted = span_of(id);
    if (span_equals(wanted, "emulator"))
        return device_emulator();
    if (span_equals(wanted, "cpu"))
        return device_cpu();
    if (span_equals(wanted, "auto"))
        return first_usable(device_list());
    if (span_has_prefix(wanted, "emulator:"))
        return find_model(wanted, error);
    if (span_equals(wanted, "gpu") || span_has_prefix(wanted, "gpu:"))
        return find_gpu(wanted, error);

    g_autofree char *quoted = span_quote(wanted);
    fail(error, LOCKSTEP_ERROR_INPUT,
         _("%s is not a device. Use auto, gpu, gpu:N, emulator, emulator:sm_NN or cpu."), quoted);
    return NULL;
}

gboolean device_can_run(const Device *device, const KernelCode *code, GError **error)
{
    if (device->kind == DEVICE_GPU)
        return cuda_can_run(device, code, error);
    return (device->kind == DEVICE_EMULATOR && code->emulated) ||
           fail(error, LOCKSTEP_ERROR_UNAVAILABLE, _("This kernel needs a GPU."));
}

gboolean device_runs_code_older_than(const Device *device, const KernelCode *code, int capability)
{
    int built_for = device->kind == DEVICE_GPU ? cuda_code_capability(device, code) : 0;
    return built_for > 0 && built_for < capability;
}

/* On a Jetson, CUDA's own figure leaves out the caches that Linux would give up. */
guint64 device_available_memory(const Device *device)
{
    return device_uses_host_memory(device) ? host_memory_available() : cuda_free_memory(device);
}

const char *device_side_name(const Device *device)
{
    return device->kind == DEVICE_GPU   ? _("GPU")
           : device->kind == DEVICE_CPU ? _("CPU")
                                        : device_emulator()->name;
}

char *device_describe_without_driver(const Device *device)
{
    if (device->model)
        return g_strdup_printf(_("Runs on the CPU, and gives your own code the limits of compute "
                                 "capability %d.%d. Its times are not GPU times."),
                               CAPABILITY_PARTS(device->capability));
    if (device->kind == DEVICE_EMULATOR)
        return g_strdup(_("Runs the same kernels on the CPU. Its times are not GPU times."));
    g_autofree char *memory = g_format_size(device->memory);
    if (device->kind == DEVICE_CPU)
        return g_strdup_printf(ngettext("%d thread, %s", "%d threads, %s", device->multiprocessors),
                               device->multiprocessors, memory);
    return g_strdup_printf(_("Compute capability %d.%d, %d multiprocessors, %s"),
                           CAPABILITY_PARTS(device->capability), device->multiprocessors, memory);
}

char *device_describe(const Device *device)
{
    g_autofree char *description = device_describe_without_driver(device);
    return g_strjoin(", ", description, device->driver, NULL);
}
