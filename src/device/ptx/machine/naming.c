/* Looks among a launch's arguments for what describes an array. */
#include "device/ptx/machine/naming.h"

#include "device/ptx/code.h"

#include <string.h>

static const GArray *parameters_of(const PtxKernel *kernel)
{
    return ((const PtxLinkedKernel *)kernel)->function->parameters;
}

static guint64 value_of(const PtxSlot *slot, const guint8 *arguments)
{
    guint64 value = 0;
    memcpy(&value, arguments + slot->offset, MIN(slot->size, sizeof value));
    return value;
}

PtxArrayNaming ptx_naming_find_array(const PtxKernel *kernel, const guint8 *arguments,
                                     const PtxRegion *region)
{
    const GArray *parameters = parameters_of(kernel);
    for (guint i = 0; i < parameters->len; i++) {
        const PtxSlot *slot = &g_array_index(parameters, PtxSlot, i);
        guint64 offset = value_of(slot, arguments) - region->address;
        if (slot->target && offset < region->size && offset % slot->target->element->size == 0)
            return (PtxArrayNaming){.shape = slot->target, .parameter = slot->variable};
    }
    const PtxProgram *program = ((const PtxLinkedKernel *)kernel)->program;
    return (PtxArrayNaming){.shape = ptx_program_find_global_shape(program, region->address)};
}

const char *ptx_naming_find_length(const PtxKernel *kernel, const guint8 *arguments, guint64 length)
{
    const GArray *parameters = parameters_of(kernel);
    const char *found = NULL;
    for (guint i = 0; i < parameters->len; i++) {
        const PtxSlot *slot = &g_array_index(parameters, PtxSlot, i);
        if (!slot->shape || slot->target || slot->shape->is_float || slot->shape->members ||
            value_of(slot, arguments) != length)
            continue;
        if (found)
            return NULL;
        found = slot->variable;
    }
    return found;
}
