/* Makes a kernel ready to launch: decodes all that it can call, and lays out its shared memory. */
#include "device/ptx/read/module.h"

#include "device/ptx/read/declaration.h"

#define DYNAMIC_SHARED_ALIGNMENT 16

static void reach(GPtrArray *reached, GHashTable *seen, PtxFunction *function)
{
    if (g_hash_table_add(seen, function))
        g_ptr_array_add(reached, function);
}

/* Returns how many are certain to be called by name. The rest may be, through a pointer. */
static guint reach_all(GPtrArray *reached, PtxDefinition *kernel, PtxProgram *program,
                       GError **error)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    reach(reached, seen, &kernel->function);
    gboolean calls_by_pointer = FALSE;
    guint certain = 0;
    for (guint i = 0; i < reached->len; i++) {
        PtxDefinition *definition = reached->pdata[i];
        const PtxFunction *function = &definition->function;
        if (!function->code && !ptx_definition_decode(definition, program, error))
            return 0;
        for (guint j = 0; j < function->callees->len; j++)
            reach(reached, seen, function->callees->pdata[j]);
        calls_by_pointer |= function->calls_by_pointer;
        if (i + 1 < reached->len || certain)
            continue;
        certain = reached->len;
        for (guint j = 0; calls_by_pointer && j < program->definitions->len; j++) {
            PtxFunction *other = program->definitions->pdata[j];
            if (!other->is_kernel)
                reach(reached, seen, other);
        }
    }
    return certain;
}

static void place_array(PtxLinkedKernel *linked, guint lot, PtxSharedPlace place)
{
    g_array_append_val(linked->shared_places, place);
    linked->place_of_lot[lot] = (guint16)linked->shared_places->len;
}

static void lay_out_shared_memory(PtxLinkedKernel *linked, const GPtrArray *reached)
{
    linked->shared_places = ptx_program_new_array(linked->program, sizeof(PtxSharedPlace));
    linked->place_of_lot = ptx_program_allocate(linked->program, PTX_LOT_COUNT * sizeof(guint16));
    place_array(linked, PTX_RESERVED_LOT, (PtxSharedPlace){.size = PTX_RESERVED_SHARED_BYTES});
    place_array(linked, PTX_DYNAMIC_LOT, (PtxSharedPlace){0});

    guint end = PTX_RESERVED_SHARED_BYTES;
    PtxSharedPlace dynamic = {0};
    for (guint i = 0; i < reached->len; i++) {
        const PtxFunction *function = reached->pdata[i];
        for (guint j = 0; j < function->shared->len; j++) {
            const PtxSharedArray *array = function->shared->pdata[j];
            if (array->lot == PTX_DYNAMIC_LOT && !dynamic.name)
                dynamic = (PtxSharedPlace){.name = array->name, .shape = array->shape};
            if (linked->place_of_lot[array->lot])
                continue;
            guint offset = (guint)ptx_align(end, array->alignment);
            place_array(linked, array->lot,
                        (PtxSharedPlace){.name = array->name,
                                         .offset = offset,
                                         .size = array->size,
                                         .shape = array->shape});
            end = offset + array->size;
        }
    }
    linked->kernel.shared_bytes = end - PTX_RESERVED_SHARED_BYTES;
    dynamic.offset = (guint)ptx_align(end, DYNAMIC_SHARED_ALIGNMENT);
    g_array_index(linked->shared_places, PtxSharedPlace, PTX_DYNAMIC_LOT) = dynamic;
}

static const PtxParameter *list_parameters(PtxProgram *program, const GArray *slots)
{
    PtxParameter *parameters = ptx_program_allocate(program, slots->len * sizeof *parameters);
    for (guint i = 0; i < slots->len; i++) {
        PtxSlot slot = g_array_index(slots, PtxSlot, i);
        parameters[i] = (PtxParameter){.offset = slot.offset, .size = slot.size};
    }
    return parameters;
}

PtxLinkedKernel *ptx_kernel_link(PtxDefinition *kernel, PtxProgram *program, GError **error)
{
    g_autoptr(GPtrArray) reached = g_ptr_array_new();
    guint certain = reach_all(reached, kernel, program, error);
    if (!certain)
        return NULL;

    const PtxFunction *entry = &kernel->function;
    PtxLinkedKernel *linked = ptx_program_allocate(program, sizeof *linked);
    linked->program = program;
    linked->function = entry;
    linked->kernel = (PtxKernel){
        .name = entry->name,
        .parameters = list_parameters(program, entry->parameters),
        .parameter_count = entry->parameters->len,
        .parameter_bytes = kernel->parameter_bytes,
        .local_bytes = entry->stack_bytes,
        .most_threads = kernel->most_threads,
        .required_block = kernel->required_block,
    };
    lay_out_shared_memory(linked, reached);
    for (guint i = 0; i < reached->len; i++) {
        const PtxFunction *function = reached->pdata[i];
        linked->kernel.traits |= function->traits;
        if (!linked->kernel.guess_at)
            linked->kernel.guess_at = function->guess_at;
        if (i < certain && function->first_lack && !linked->kernel.lacks) {
            linked->kernel.lacks = function->first_lack->lack;
            linked->kernel.lack_at = function->first_lack->source;
        }
    }
    return linked;
}
