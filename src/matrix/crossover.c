/* Races the CPU against the GPU on square matrices of growing size. */
#include "matrix/crossover.h"

#include "base/errors.h"
#include "base/text.h"
#include "matrix/fill.h"
#include "matrix/matmul-device.h"

#include <glib/gi18n.h>

static const gsize sides[] = {2,   4,   8,   12,  16,  24,  32,   48,   64,  96,
                              128, 192, 256, 384, 512, 768, 1024, 1536, 2048};

typedef struct {
    double cpu, gpu;
    CpuKernel cpu_kernel;
} Race;

static gboolean race_at(gsize side, const MatmulRequest *request, const MatmulKernel *kernel,
                        Race *race, GError **error)
{
    g_autoptr(Table) data = fill_new(FILL_RANDOM, side, side, FLOAT_F32, 1, error);
    g_auto(Product) product = {0};
    if (!data || !product_init(&product, data, data, request->type, error))
        return FALSE;
    MatmulTimes cpu, gpu;
    g_autoptr(Table) on_cpu = matmul_on_cpu(&product, request->cpu_kernel, &cpu, NULL, error);
    g_autoptr(Table) on_gpu =
        on_cpu ? matmul_on_device(&product, kernel, request->device, &gpu, NULL, error) : NULL;
    if (on_gpu)
        *race = (Race){
            .cpu = cpu.kernel,
            .gpu = matmul_times_total(gpu),
            .cpu_kernel = cpu_kernel_resolve(request->cpu_kernel, &product),
        };
    return on_gpu != NULL;
}

char *crossover_find(const MatmulRequest *request, gsize *side, Progress *progress, GError **error)
{
    const MatmulKernel *kernel = request->kernel ? request->kernel : matmul_kernel_default();
    if (request->device->kind != DEVICE_GPU) {
        fail(error, LOCKSTEP_ERROR_UNAVAILABLE, _("Finding where the GPU overtakes needs a GPU."));
        return NULL;
    }
    if (!matmul_kernel_check(kernel, request->type, request->device, error))
        return NULL;

    progress_phase(progress, _("Timing both sides at growing sizes…"), 0, 1);
    for (gsize i = 0; i < G_N_ELEMENTS(sides); i++) {
        Race race;
        *side = sides[i];
        if (!progress_step(progress, (double)i / G_N_ELEMENTS(sides), error) ||
            !race_at(*side, request, kernel, &race, error))
            return NULL;
        if (race.gpu < race.cpu) {
            g_autofree char *gpu = text_duration(race.gpu), *cpu = text_duration(race.cpu);
            return g_strdup_printf(_("The GPU overtakes at about %zu×%zu, where %s takes %s with "
                                     "its copies and the CPU’s %s kernel takes %s."),
                                   *side, *side, kernel->name, gpu,
                                   cpu_kernel_name(race.cpu_kernel), cpu);
        }
    }
    char *sentence = g_strdup_printf(
        _("The CPU is still ahead at %zu×%zu, the largest size tried."), *side, *side);
    *side = 0;
    return sentence;
}
