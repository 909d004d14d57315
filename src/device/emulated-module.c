/* Gives the PTX emulator the least that it needs: memory for variables and for a launch's arrays.
 */
#include "device/emulated-module.h"

#include "base/errors.h"
#include "device/fault.h"
#include "device/ptx/run.h"

#include <glib/gi18n.h>

/* Every array has a lot of its own in the emulated memory. */
#define LOT_SHIFT 40
#define REGION_ALIGNMENT 16

struct EmulatedModule {
    PtxProgram *program;
    PtxMemory *memory;
    GPtrArray *variables; /* their bytes */
};

static guint64 add_array(EmulatedModule *module, guint lot, gconstpointer data, gsize bytes)
{
    guint64 address = ((guint64)(lot + 1) << LOT_SHIFT) + (guintptr)data % REGION_ALIGNMENT;
    ptx_memory_add(module->memory,
                   (PtxRegion){.address = address, .size = bytes, .bytes = (guint8 *)data});
    return address;
}

EmulatedModule *emulated_module_new(const char *ptx, GBytes *cubin, GError **error)
{
    PtxProgram *program = ptx_program_read(&ptx, 1, error);
    if (!program)
        return NULL;
    ptx_program_add_machine_code(program, g_bytes_get_data(cubin, NULL), g_bytes_get_size(cubin));
    EmulatedModule module = {.program = program,
                             .memory = ptx_memory_new(),
                             .variables = g_ptr_array_new_with_free_func(g_free)};
    for (guint i = 0; i < ptx_program_count_variables(program); i++) {
        PtxVariable *variable = ptx_program_get_variable(program, i);
        g_ptr_array_add(module.variables, g_malloc(MAX(variable->size, 1)));
        variable->address = add_array(&module, i, module.variables->pdata[i], variable->size);
    }
    for (guint i = 0; i < module.variables->len; i++)
        ptx_program_initialize_variable(program, i, module.variables->pdata[i]);
    return g_memdup2(&module, sizeof module);
}

void emulated_module_free(EmulatedModule *module)
{
    if (!module)
        return;
    ptx_program_free(module->program);
    ptx_memory_free(module->memory);
    g_ptr_array_unref(module->variables);
    g_free(module);
}

static int launch_kernel(EmulatedModule *module, const PtxKernel *kernel, Launch launch,
                         const EmulatedArgument *arguments)
{
    g_autofree guint8 *packed = g_malloc0(kernel->parameter_bytes + 1);
    g_autofree guint64 *addresses = g_new0(guint64, kernel->parameter_count + 1);
    for (guint i = 0; i < kernel->parameter_count; i++) {
        EmulatedArgument argument = arguments[i];
        if (argument.is_array)
            addresses[i] =
                add_array(module, module->variables->len + i, argument.data, argument.bytes);
        memcpy(packed + kernel->parameters[i].offset,
               argument.is_array ? &addresses[i] : argument.data, kernel->parameters[i].size);
    }
    g_auto(PtxOutcome) outcome = ptx_run(&(PtxRequest){
        .kernel = kernel, .launch = launch, .arguments = packed, .memory = module->memory});
    for (guint i = 0; i < kernel->parameter_count; i++)
        if (arguments[i].is_array)
            ptx_memory_remove(module->memory, addresses[i]);
    return outcome.ending == PTX_FINISHED ? FAULT_NONE : FAULT_LAUNCH_FAILURE;
}

gboolean emulated_module_run(EmulatedModule *module, Queue *queue, const char *name, Launch launch,
                             const EmulatedArgument *arguments, gboolean *is_guessed,
                             GError **error)
{
    const PtxKernel *kernel = ptx_program_get_kernel(module->program, name, error);
    if (!kernel)
        return FALSE;
    if (kernel->lacks)
        return fail(error, LOCKSTEP_ERROR_UNAVAILABLE, _("The emulator does not have %s."),
                    kernel->lacks);
    *is_guessed = kernel->guess_at != NULL;
    if (!queue_begin(queue, error))
        return FALSE;
    return DEVICE_CALL_AS(queue_get_device(queue), error, "cudaLaunchKernel",
                          launch_kernel(module, kernel, launch, arguments))
               ? queue_end(queue, NULL, error)
               : queue_abandon(queue);
}
