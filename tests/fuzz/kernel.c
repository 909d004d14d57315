/* CUDA source, and after a form feed the kernel to choose. It is read, and never compiled. */
#include "base/text.h"
#include "device/sandbox/program.h"
#include "targets.h"

#include <math.h>

static void check_texts(const KernelProgram *program, const double *values)
{
    for (DeviceTextKind kind = TEXT_FOR_CARD; kind <= TEXT_FOR_EMULATOR_ANY_SIZE; kind++) {
        g_autofree char *text = kernel_program_device_text(program, kind, values);
        fuzz_check_message(text);
    }
    g_free(kernel_program_includes(program));
    fuzz_check_message(program->entry);
    if (program->launch_text)
        fuzz_check_message(program->launch_text);
    for (guint i = 0; i < program->parameter_count; i++)
        fuzz_check_message(program->parameters[i].name);
}

char *fuzz_kernel(GBytes *input)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *text = text_from_bytes(input, FUZZ_SOURCE, &error);
    if (!text)
        return fuzz_refusal(error);
    KernelSource source = {.name = FUZZ_SOURCE,
                           .text = text,
                           .entry = fuzz_split(text, '\f'),
                           .pointers_wanted = 3,
                           .name_wanted = "mul",
                           .input = SCALAR_F16,
                           .output = SCALAR_F32};
    g_autoptr(KernelProgram) program = kernel_program_read(&source, &error);
    if (!program)
        return fuzz_refusal(error);
    g_assert_no_error(error);

    double values[KERNEL_MAX_PARAMETERS];
    for (guint i = 0; i < KERNEL_MAX_PARAMETERS; i++)
        values[i] = i % 4 == 2 ? NAN : 100.0 + i;
    check_texts(program, values);
    HostLaunch host = kernel_program_launch(program, values, NULL, NULL);
    return g_strdup_printf("%s with %u parameters and %u threads", program->entry,
                           program->parameter_count, host.knows_block ? host.launch.block.x : 0);
}
