/* A program's life: what it owns, and what others may ask of it. */
#include "device/ptx/read/module.h"

#include "base/errors.h"
#include "device/ptx/ptxas/machine-code.h"

#include <stdio.h>
#include <string.h>

static guint source_hash(gconstpointer data)
{
    const PtxSource *source = data;
    return g_direct_hash(source->file) +
           31 * (source->line + 31 * g_direct_hash(source->inlined_at));
}

static gboolean source_equal(gconstpointer first, gconstpointer second)
{
    const PtxSource *one = first, *other = second;
    return one->file == other->file && one->line == other->line &&
           one->inlined_at == other->inlined_at;
}

static void module_free(gpointer data)
{
    PtxModule *module = data;
    g_free(module->text);
    g_hash_table_unref(module->symbols);
    g_hash_table_unref(module->files);
    g_clear_pointer(&module->debug_info, ptx_debug_info_free);
    g_clear_pointer(&module->machine_lines, g_array_unref);
    g_free(module);
}

static void definition_clear(gpointer data)
{
    PtxFunction *function = data;
    g_clear_pointer(&function->callees, g_ptr_array_unref);
    g_clear_pointer(&function->shared, g_ptr_array_unref);
}

static PtxProgram *program_new(void)
{
    PtxProgram *program = g_new(PtxProgram, 1);
    *program = (PtxProgram){
        .strings = g_string_chunk_new(BUFSIZ),
        .modules = g_ptr_array_new_with_free_func(module_free),
        .globals = g_ptr_array_new(),
        .definitions = g_ptr_array_new_with_free_func(definition_clear),
        .kernels = g_ptr_array_new(),
        .exported = g_hash_table_new(NULL, NULL),
        .addressed = g_hash_table_new(g_int64_hash, g_int64_equal),
        .blocks = g_ptr_array_new_with_free_func(g_free),
        .arrays = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
        .constants = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_aligned_free, NULL),
        .tagged = g_ptr_array_new(),
        .lot_count = PTX_FIRST_FREE_LOT,
        .sources = g_hash_table_new_full(source_hash, source_equal, g_free, NULL),
    };
    g_mutex_init(&program->source_lock);
    return program;
}

void ptx_program_free(PtxProgram *program)
{
    g_ptr_array_unref(program->modules);
    g_ptr_array_unref(program->globals);
    g_ptr_array_unref(program->definitions);
    g_ptr_array_unref(program->kernels);
    g_hash_table_unref(program->exported);
    g_hash_table_unref(program->addressed);
    g_ptr_array_unref(program->blocks);
    g_ptr_array_unref(program->arrays);
    g_hash_table_unref(program->constants);
    g_ptr_array_unref(program->tagged);
    g_hash_table_unref(program->sources);
    g_string_chunk_free(program->strings);
    g_mutex_clear(&program->source_lock);
    g_free(program);
}

PtxProgram *ptx_program_read(const char *const *texts, guint count, GError **error)
{
    g_autoptr(PtxProgram) program = program_new();
    for (guint i = 0; i < count; i++) {
        PtxModule *module = g_new(PtxModule, 1);
        *module = (PtxModule){
            .text = g_strdup(texts[i]),
            .symbols = g_hash_table_new(NULL, NULL),
            .files = g_hash_table_new(NULL, NULL),
        };
        g_ptr_array_add(program->modules, module);
        if (!ptx_module_read_outline(module, program, error))
            return NULL;
    }
    return g_steal_pointer(&program);
}

gboolean ptx_program_add_machine_code(PtxProgram *program, const guint8 *cubin, gsize size)
{
    for (guint i = 0; i < program->modules->len; i++) {
        PtxModule *module = program->modules->pdata[i];
        if (!module->machine_lines &&
            (module->machine_lines = ptx_machine_code_read(cubin, size, module->text)))
            return TRUE;
    }
    return FALSE;
}

gpointer ptx_program_allocate(PtxProgram *program, gsize bytes)
{
    gpointer block = g_malloc0(MAX(bytes, 1));
    g_ptr_array_add(program->blocks, block);
    return block;
}

GArray *ptx_program_new_array(PtxProgram *program, guint element_bytes)
{
    GArray *array = g_array_new(FALSE, FALSE, element_bytes);
    g_ptr_array_add(program->arrays, array);
    return array;
}

const PtxSymbol *ptx_program_find_symbol(const PtxProgram *program, const PtxModule *module,
                                         const char *name)
{
    const PtxSymbol *own = g_hash_table_lookup(module->symbols, name);
    return own ? own : g_hash_table_lookup(program->exported, name);
}

const PtxFunction *ptx_program_find_function(const PtxProgram *program, guint64 address)
{
    const PtxFunction *function = g_hash_table_lookup(program->addressed, &address);
    return function && function->code ? function : NULL;
}

const PtxLocal *ptx_program_find_tagged(const PtxProgram *program, guint64 tag)
{
    return tag - 1 < program->tagged->len ? program->tagged->pdata[tag - 1] : NULL;
}

const PtxShape *ptx_program_find_global_shape(const PtxProgram *program, guint64 address)
{
    for (guint i = 0; i < program->globals->len; i++) {
        const PtxGlobal *global = program->globals->pdata[i];
        if (global->variable.address == address)
            return global->shape;
    }
    return NULL;
}

const PtxSource *ptx_program_keep_source(PtxProgram *program, PtxSource source)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&program->source_lock);
    PtxSource *kept = g_hash_table_lookup(program->sources, &source);
    if (!kept) {
        kept = g_memdup2(&source, sizeof source);
        g_hash_table_add(program->sources, kept);
    }
    return kept;
}

const PtxSource *ptx_program_nest_source(PtxProgram *program, const PtxSource *source,
                                         const PtxSource *caller)
{
    if (!caller)
        return source;
    g_autoptr(GPtrArray) chain = g_ptr_array_new();
    for (; source && source->file; source = source->inlined_at)
        g_ptr_array_add(chain, (gpointer)source);
    for (guint i = chain->len; i-- > 0;) {
        PtxSource nested = *(const PtxSource *)chain->pdata[i];
        nested.inlined_at = caller;
        caller = ptx_program_keep_source(program, nested);
    }
    return caller;
}

guint ptx_program_count_variables(const PtxProgram *program)
{
    return program->globals->len;
}

PtxVariable *ptx_program_get_variable(PtxProgram *program, guint index)
{
    return program->globals->pdata[index];
}

void ptx_program_initialize_variable(const PtxProgram *program, guint index, guint8 *bytes)
{
    const PtxGlobal *global = program->globals->pdata[index];
    memset(bytes, 0, global->variable.size);
    if (global->initial->len > 0)
        memcpy(bytes, global->initial->data, global->initial->len);
    for (guint i = 0; i < global->relocations->len; i++) {
        PtxRelocation place = g_array_index(global->relocations, PtxRelocation, i);
        const PtxSymbol *symbol = ptx_program_find_symbol(program, global->module, place.symbol);
        guint64 address = symbol && symbol->global       ? symbol->global->variable.address
                          : symbol && symbol->definition ? symbol->definition->function.address
                                                         : 0;
        address = (address + (guint64)place.addend) >> place.shift;
        memcpy(bytes + place.offset, &address, place.bytes);
    }
}

const char *ptx_program_get_kernel_name(const PtxProgram *program, guint index)
{
    const PtxFunction *kernel =
        index < program->kernels->len ? program->kernels->pdata[index] : NULL;
    return kernel ? kernel->name : NULL;
}

static const PtxKernel *link_once(PtxProgram *program, PtxDefinition *kernel, GError **error)
{
    if (!kernel->linked)
        kernel->linked = ptx_kernel_link(kernel, program, error);
    return kernel->linked ? &kernel->linked->kernel : NULL;
}

const PtxKernel *ptx_program_find_kernel(PtxProgram *program, guint64 address)
{
    PtxDefinition *found = g_hash_table_lookup(program->addressed, &address);
    return found && found->function.is_kernel ? link_once(program, found, NULL) : NULL;
}

const PtxKernel *ptx_program_get_kernel(PtxProgram *program, const char *name, GError **error)
{
    for (guint i = 0; i < program->kernels->len; i++) {
        PtxDefinition *kernel = program->kernels->pdata[i];
        if (g_str_equal(kernel->function.name, name))
            return link_once(program, kernel, error);
    }
    fail(error, LOCKSTEP_ERROR_INPUT, "The PTX has no kernel called %s.", name);
    return NULL;
}
