/* Reads and compiles a user's kernel for the emulator and the card, and works out its launch. */
#include "matrix/diagnosis/subject.h"

#include "base/errors.h"
#include "base/parallel.h"
#include "matrix/product.h"

#include <glib/gi18n.h>

/* A common multiple of the kernel's tile sizes is kept within this, so that trials stay small. */
#define LARGEST_DEPTH_UNIT 64
/* The side of wmma's usual fragment. */
#define TENSOR_TILE 16

gboolean subject_read(KernelSubject *subject, FloatFormat type, guint custom, GError **error)
{
    const UserKernel *kernel = subject->kernel;
    KernelSource source = {
        .name = kernel->name,
        .text = kernel->text,
        .folder = kernel->folder,
        .entry = kernel->function && *kernel->function ? kernel->function : NULL,
        .pointers_wanted = 3,
        .name_wanted = "mul|gemm|mm|prod|mxm",
        .custom = custom,
        .input = scalar_of_format(type),
        .output = scalar_of_format(sum_format(type)),
    };
    return (subject->program = kernel_program_read(&source, error)) &&
           binding_init(&subject->binding, subject->program, kernel->arguments, error);
}

static KernelBuildKind real_kind(const KernelSubject *subject)
{
    return subject->device->kind == DEVICE_GPU ? BUILD_FOR_CARD : BUILD_PLAIN;
}

static KernelBuild *build(const KernelSubject *subject, KernelBuildKind kind, MatmulShape shape,
                          GError **error)
{
    double values[KERNEL_MAX_PARAMETERS];
    binding_values(&subject->binding, shape, 0, values);
    return kernel_build_new(subject->program, kind, subject->device, values, subject->progress,
                            error);
}

static void runner_set(TrialRunner *runner, const KernelProgram *program, KernelBuild *built)
{
    sandbox_free(runner->sandbox);
    kernel_build_free(runner->build);
    *runner = (TrialRunner){.build = built, .sandbox = built ? sandbox_new(program, built) : NULL};
}

typedef struct {
    const KernelSubject *subject;
    KernelBuild *builds[2]; /* traced, then real */
    GError *errors[2];
} Builds;

static void build_one(gsize index, gpointer data)
{
    Builds *all = data;
    all->builds[index] = build(all->subject, index == 0 ? BUILD_TRACED : real_kind(all->subject),
                               all->subject->shape, &all->errors[index]);
}

static char *explain_no_trace(const KernelProgram *program, const GError *error)
{
    if (error->code != LOCKSTEP_ERROR_COMPILE)
        return g_strdup(error->message);
    if (program->hardware_only)
        return g_strdup_printf(_("This kernel uses %s, so it needs a GPU."),
                               program->hardware_only);
    g_autoptr(GArray) messages = compile_messages(error, program->source_name);
    return g_strdup_printf(_("The emulator cannot compile it: %s."),
                           messages->len ? g_array_index(messages, CompileMessage, 0).text : "");
}

gboolean subject_compile(KernelSubject *subject, GError **error)
{
    MatmulShape shape = subject->shape;
    gboolean on_card = subject->device->kind == DEVICE_GPU;
    gboolean is_large = (double)shape.m * (double)shape.n * (double)shape.k > ACCESS_BUDGET / 2.0;
    Builds all = {.subject = subject};
    parallel_for(on_card || is_large ? 2 : 1, build_one, &all);
    runner_set(&subject->traced, subject->program, all.builds[0]);
    runner_set(&subject->real, subject->program, all.builds[1]);
    g_autoptr(GError) on_emulator = all.errors[0];
    g_autoptr(GError) on_device = all.errors[1];
    if (!progress_check(subject->progress, error))
        return FALSE;

    if (on_emulator)
        subject->untraced_reason = explain_no_trace(subject->program, on_emulator);
    if (!on_card && on_emulator && subject->program->hardware_only)
        return fail(error, LOCKSTEP_ERROR_UNAVAILABLE, "%s", subject->untraced_reason);
    GError **fatal = on_card ? &on_device : &on_emulator;
    if (!*fatal)
        return TRUE;
    g_propagate_error(error, g_steal_pointer(fatal));
    return FALSE;
}

TrialRunner *subject_real_runner(KernelSubject *subject, MatmulShape shape, GError **error)
{
    TrialRunner *real = &subject->real;
    if (real->build && !real->build->is_fixed)
        return real;
    KernelBuild *built = build(subject, real_kind(subject), shape, error);
    if (!built)
        return NULL;
    if (real->build && real->build->image == built->image)
        kernel_build_free(built);
    else
        runner_set(real, subject->program, built);
    return real;
}

void subject_clear(KernelSubject *subject)
{
    runner_set(&subject->traced, NULL, NULL);
    runner_set(&subject->real, NULL, NULL);
    g_clear_pointer(&subject->program, kernel_program_free);
    g_clear_pointer(&subject->untraced_reason, g_free);
}

gboolean subject_takes_other_shapes(const KernelSubject *subject)
{
    const KernelBuild *built = subject->traced.build ? subject->traced.build : subject->real.build;
    for (guint i = 0; i < subject->program->parameter_count; i++) {
        /* A size that was given as a number would not follow the shape. */
        const BoundParameter *bound = &subject->binding.bound[i];
        gsize number = (gsize)MAX(bound->number, 0);
        if (bound->role == ROLE_NUMBER && binding_size_count(&subject->binding) < 3 &&
            subject->kernel->arguments && scalar_is_whole(subject->program->parameters[i].type) &&
            (number == subject->shape.m || number == subject->shape.n ||
             number == subject->shape.k))
            return FALSE;
    }
    return binding_size_count(&subject->binding) > 0 && !built->is_fixed;
}

gboolean subject_is_square(const KernelSubject *subject)
{
    return binding_size_count(&subject->binding) == 1;
}

guint subject_depth_unit(const KernelSubject *subject)
{
    const GArray *sizes = subject->program->tile_sizes;
    guint unit = kernel_program_uses(subject->program, "wmma") ? TENSOR_TILE : 1;
    for (guint i = 0; i < sizes->len; i++) {
        guint64 wider = least_common_multiple(unit, g_array_index(sizes, guint, i));
        unit = wider <= LARGEST_DEPTH_UNIT ? wider : unit;
    }
    if (unit == 1 && subject->program->has_shared)
        return MIN(MAX(subject->block.x, 1), LARGEST_DEPTH_UNIT);
    return unit > 1 ? unit : 4;
}

typedef struct {
    const KernelBinding *binding;
    MatmulShape shape;
} Sizes;

static double host_size(const char *name, gconstpointer data)
{
    const Sizes *sizes = data;
    return binding_host_size(sizes->binding, sizes->shape, name);
}

static gboolean dim3_equal(Dim3 first, Dim3 second)
{
    return first.x == second.x && first.y == second.y && first.z == second.z;
}

Launch subject_cover(const KernelSubject *subject, MatmulShape shape)
{
    Dim3 cover = tiling_grid(&subject->tiling, shape);
    if (subject->span == SPAN_ALL_OF_C)
        return (Launch){.grid = {1, 1, 1}, .block = cover};
    Dim3 line = {subject->span == SPAN_ROW ? shape.n : shape.m, 1, 1};
    return (Launch){.grid = cover, .block = subject->span == SPAN_FIXED ? subject->block : line};
}

LaunchGeometry subject_geometry(const KernelSubject *subject, MatmulShape shape,
                                gboolean with_fixed_grid)
{
    const UserKernel *kernel = subject->kernel;
    double values[KERNEL_MAX_PARAMETERS];
    binding_values(&subject->binding, shape, 0, values);
    HostLaunch host = kernel_program_launch(subject->program, values, host_size,
                                            &(Sizes){.binding = &subject->binding, .shape = shape});
    /* The host code's grid and shared memory were worked out for its own block. */
    gboolean same_block = !kernel->block.x || dim3_equal(kernel->block, host.launch.block);
    LaunchGeometry geometry = {
        .launch = subject_cover(subject, shape),
        .for_other_sizes = host.for_other_sizes,
    };

    if (kernel->block.x || host.knows_block) {
        geometry.block_origin = kernel->block.x ? ORIGIN_USER : ORIGIN_HOST_CODE;
        geometry.launch.block = kernel->block.x ? kernel->block : host.launch.block;
    }
    if (kernel->grid.x && with_fixed_grid) {
        geometry.grid_origin = ORIGIN_USER;
        geometry.launch.grid = kernel->grid;
    } else if (host.knows_grid && same_block && (host.follows_sizes || with_fixed_grid)) {
        geometry.grid_origin = ORIGIN_HOST_CODE;
        geometry.launch.grid = host.launch.grid;
    }
    if (kernel->shared_bytes || (host.knows_shared && same_block)) {
        geometry.shared_origin = kernel->shared_bytes ? ORIGIN_USER : ORIGIN_HOST_CODE;
        geometry.launch.shared_bytes =
            kernel->shared_bytes ? kernel->shared_bytes : host.launch.shared_bytes;
    } else if (subject->program->has_dynamic_shared) {
        geometry.launch.shared_bytes = USUAL_SHARED_BYTES;
    }
    return geometry;
}
