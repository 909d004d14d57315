/* Sentences on how a kernel was run: who chose its launch, and what Lockstep assumed or left
 * out. */
#include "matrix/diagnosis/notes.h"

#include "base/number.h"
#include "base/text.h"

#include <glib/gi18n.h>
#include <math.h>

/* A plain kernel on a small card manages about this many terms a second, and a watchdog allows
 * from two seconds up. */
#define CAUTIOUS_TERMS_PER_SECOND 1e10

#define ADD(notes, ...) g_ptr_array_add(notes, g_strdup_printf(__VA_ARGS__))

char *diagnosis_watchdog_warning(const Device *device, MatmulShape shape)
{
    double terms = (double)shape.m * (double)shape.n * (double)shape.k;
    if (!device->has_watchdog || terms < CAUTIOUS_TERMS_PER_SECOND)
        return NULL;
    return g_strdup_printf(
        _("%s also drives a display. The screen freezes while a kernel runs, and "
          "after a few seconds the driver stops it with cudaErrorLaunchTimeout. "
          "Your kernel runs as one launch, which at this size may take that long."),
        device->name);
}

static const char *origin_sentence(const KernelSubject *subject, const LaunchGeometry *geometry)
{
    LaunchOrigin block = geometry->block_origin, grid = geometry->grid_origin;
    if (block == ORIGIN_USER && grid == ORIGIN_USER)
        return _("You set both.");
    if (grid == ORIGIN_USER)
        return block == ORIGIN_HOST_CODE ? _("You set the grid; the block is the host code’s.")
                                         : _("You set the grid; Lockstep chose the block.");
    if (grid == ORIGIN_HOST_CODE)
        return _("That is what the host code’s launch works out to for these matrices; the host "
                 "code itself was not run.");
    if (block == ORIGIN_USER)
        return _("You set the block; Lockstep chose a grid that covers C.");
    if (geometry->for_other_sizes)
        return _("The host code was not run, and its grid is for other sizes, so Lockstep chose "
                 "one that covers C.");
    if (block == ORIGIN_HOST_CODE)
        return _("The host code was not run. The block is from its launch, but its grid could not "
                 "be worked out, so Lockstep chose one that covers C.");
    return subject->program->launch_text
               ? _("The host code was not run and its launch could not be worked out, so Lockstep "
                   "chose this one to cover C.")
               : _("Lockstep chose this launch to cover C.");
}

char *launch_sentence(const KernelSubject *subject, const LaunchGeometry *geometry)
{
    g_autofree char *grid = dim3_text(geometry->launch.grid),
                    *block = dim3_text(geometry->launch.block);
    const char *origin = origin_sentence(subject, geometry);
    return geometry->launch.shared_bytes
               ? g_strdup_printf(
                     _("%s blocks of %s threads, with %zu bytes of dynamic shared memory. %s"),
                     grid, block, geometry->launch.shared_bytes, origin)
               : g_strdup_printf(_("%s blocks of %s threads. %s"), grid, block, origin);
}

static void add_binding_notes(GPtrArray *notes, const KernelSubject *subject)
{
    const KernelProgram *program = subject->program;
    double values[KERNEL_MAX_PARAMETERS];
    binding_values(&subject->binding, subject->shape, 0, values);
    if (program->numbers_guessed)
        ADD(notes, _("Nothing gives the template’s numbers, so Lockstep chose %s."),
            program->entry);
    for (guint i = 0; i < program->parameter_count; i++) {
        const KernelParameter *each = &program->parameters[i];
        const BoundParameter *bound = &subject->binding.bound[i];
        if (each->is_constant && !isnan(values[i]) && values[i] != each->value)
            ADD(notes, _("%s is %s in the source, and was compiled as %s for these matrices."),
                each->name, NUMBER_TEXT(FLOAT_F64, each->value), NUMBER_TEXT(FLOAT_F64, values[i]));
        else if (bound->role == ROLE_NUMBER && bound->is_guess)
            ADD(notes, _("Lockstep could not tell what %s is for, and passed %s."), each->name,
                NUMBER_TEXT(FLOAT_F64, values[i]));
    }
    if (binding_size_count(&subject->binding) == 0 && !subject->kernel->arguments)
        ADD(notes,
            _("The kernel takes no sizes, so it can be right here only if it was written "
              "for %zu×%zu times %zu×%zu."),
            subject->shape.m, subject->shape.k, subject->shape.k, subject->shape.n);
}

void add_notes(GPtrArray *notes, const KernelSubject *subject, const Examination *examination,
               FloatFormat asked)
{
    add_binding_notes(notes, subject);
    ScalarType type = binding_type(&subject->binding, ROLE_A);
    if (type != scalar_of_format(asked))
        ADD(notes, _("The kernel takes %s, so both sides work in %s."), scalar_name(type),
            float_traits(scalar_format(type))->name);

    const SandboxResult *traced = examination->traced ? examination->traced->result : NULL;
    if (!traced) {
        ADD(notes, _("It was not traced, so races and stray reads could go unseen. %s"),
            subject->untraced_reason);
    } else if (!traced->trace.complete && !examination->shown->result->fault) {
        g_autofree char *some = text_count(traced->trace.blocks_traced);
        g_autofree char *all = text_count(dim3_volume(examination->geometry.launch.grid));
        ADD(notes, _("The trace covers %s of %s blocks, from the grid’s corners and edges."), some,
            all);
    }
    if (subject->device->kind == DEVICE_EMULATOR && !scalar_is_whole(type) &&
        !examination->shown->result->fault)
        ADD(notes, "%s",
            _("The emulator fuses a multiply and an add only where the kernel calls "
              "fma. A card may fuse differently, and so round differently."));
}
