#include "matrix/matmul-kernel.h"

#include "base/errors.h"
#include "base/text.h"
#include "matrix/cublas.h"

#include <glib/gi18n.h>

#define DECLARE_EVERY_TYPE(kernel)                                                                 \
    extern const KernelCode kernel##_f16, kernel##_bf16, kernel##_f32, kernel##_f64
#define EVERY_TYPE(kernel)                                                                         \
    {                                                                                              \
        [FLOAT_F16] = &kernel##_f16, [FLOAT_BF16] = &kernel##_bf16, [FLOAT_F32] = &kernel##_f32,   \
        [FLOAT_F64] = &kernel##_f64                                                                \
    }

DECLARE_EVERY_TYPE(matmul_naive);
DECLARE_EVERY_TYPE(matmul_shared);
DECLARE_EVERY_TYPE(matmul_warp);
extern const KernelCode matmul_naive_ftz_f32, matmul_naive_tf32_f32;

// clang-format off
const MatmulKernel matmul_kernels[] = {
    {"naive", N_("One thread for each entry"),
     EVERY_TYPE(matmul_naive), {16, 16, 1}, 16, 16, {.fused = TRUE}},
    {"shared", N_("Tiles in shared memory"),
     EVERY_TYPE(matmul_shared), {16, 16, 1}, 16, 16, {.fused = TRUE}},
    {"cublas", N_("NVIDIA’s library"), .library = LIBRARY_CUBLAS},
    {"cublas-tf32", N_("NVIDIA’s library, allowed to use TF32"), .library = LIBRARY_CUBLAS_TF32},
    {"warp", N_("A warp for each entry, adding in another order"),
     EVERY_TYPE(matmul_warp), {32, 4, 1}, 1, 4, {.fused = TRUE, .lanes = 32}, .for_teaching = TRUE},
    {"naive-ftz", N_("Flushes tiny numbers to zero, as fast math does"),
     {[FLOAT_F32] = &matmul_naive_ftz_f32}, {16, 16, 1}, 16, 16, {.fused = TRUE, .flushes = TRUE},
     .for_teaching = TRUE},
    {"naive-tf32", N_("Rounds its inputs to TF32"),
     {[FLOAT_F32] = &matmul_naive_tf32_f32}, {16, 16, 1}, 16, 16, {.fused = TRUE, .tf32 = TRUE},
     .for_teaching = TRUE},
    {0},
};
// clang-format on

struct MatmulLauncher {
    const MatmulKernel *kernel;
    Queue *queue;
    Cublas *cublas;
};

const MatmulKernel *matmul_kernel_default(void)
{
    return matmul_kernel_find("shared", NULL);
}

const MatmulKernel *matmul_kernel_find(const char *name, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (const MatmulKernel *kernel = matmul_kernels; kernel->name; kernel++) {
        if (span_equals(span_of(name), kernel->name))
            return kernel;
        g_string_append_printf(names, "%s%s", names->len ? ", " : "", kernel->name);
    }
    g_autofree char *quoted = span_quote(span_of(name));
    fail(error, LOCKSTEP_ERROR_INPUT, _("There is no kernel %s. The kernels are: %s."), quoted,
         names->str);
    return NULL;
}

const char *matmul_kernel_source(const MatmulKernel *kernel)
{
    g_autofree char *path = g_strdup_printf("kernels/matmul/%s.cu", kernel->name);
    return kernel->library ? NULL : text_from_resource(path);
}

gboolean matmul_kernel_takes(const MatmulKernel *kernel, FloatFormat type)
{
    return kernel->code[type] || kernel->library == LIBRARY_CUBLAS ||
           (kernel->library == LIBRARY_CUBLAS_TF32 && type == FLOAT_F32);
}

gboolean matmul_kernel_check(const MatmulKernel *kernel, FloatFormat type, const Device *device,
                             GError **error)
{
    if (!matmul_kernel_takes(kernel, type))
        return fail(error, LOCKSTEP_ERROR_UNAVAILABLE, _("The %s kernel does not take %s."),
                    kernel->name, float_traits(type)->name);
    if (kernel->library)
        return cublas_check(device, kernel->library == LIBRARY_CUBLAS_TF32 ? FLOAT_TF32 : type,
                            error);
    return device_can_run(device, kernel->code[type], error);
}

Launch matmul_kernel_geometry(const MatmulKernel *kernel, gsize m, gsize n)
{
    return (Launch){{divide_up(n, kernel->tile_columns), divide_up(m, kernel->tile_rows), 1},
                    kernel->block};
}

MatmulLauncher *matmul_launcher_new(const MatmulKernel *kernel, FloatFormat type, Queue *queue,
                                    GError **error)
{
    MatmulLauncher launcher = {kernel, queue};
    if (kernel->library)
        launcher.cublas = cublas_new(queue, error);
    gboolean ready =
        kernel->library ? launcher.cublas != NULL : queue_prepare(queue, kernel->code[type], error);
    return ready ? g_memdup2(&launcher, sizeof launcher) : NULL;
}

void matmul_launcher_free(MatmulLauncher *launcher)
{
    if (launcher)
        g_clear_pointer(&launcher->cublas, cublas_free);
    g_free(launcher);
}

gboolean matmul_launch(MatmulLauncher *launcher, MatmulOperands operands, GError **error)
{
    const MatmulKernel *kernel = launcher->kernel;
    if (launcher->cublas)
        return cublas_multiply(launcher->cublas, operands, kernel->library == LIBRARY_CUBLAS_TF32,
                               error) ||
               queue_abandon(launcher->queue);
    void *arguments[] = {&operands.a, &operands.b, &operands.c,
                         &operands.m, &operands.n, &operands.k};
    return queue_launch(launcher->queue, kernel->code[operands.type],
                        matmul_kernel_geometry(kernel, operands.m, operands.n), arguments, error);
}
