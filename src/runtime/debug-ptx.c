/* Pairs a module with its -G twin by their kernels and their source, since files register in no
 * promised order. */
#include "runtime/debug-ptx.h"

#include "runtime/module.h"

static gboolean has_kernels_of(const char *text, const GPtrArray *kernels)
{
    for (guint i = 0; i < kernels->len; i++) {
        const Kernel *kernel = kernels->pdata[i];
        g_autofree char *entry = g_strdup_printf(".entry %s(", kernel->mangled);
        if (!strstr(text, entry))
            return FALSE;
    }
    return TRUE;
}

/* The first file's name as PTX gives it, which is enough to tell apart files with like kernels. */
static gboolean is_from_same_source(const char *text, const char *debug_text)
{
    const char *file = strstr(text, ".file\t1 \"");
    const char *start = file ? strchr(file, '"') : NULL,
               *end = file ? strchr(start + 1, '"') : NULL;
    g_autofree char *quoted = end ? g_strndup(start, end + 1 - start) : NULL;
    return !quoted || strstr(debug_text, quoted);
}

/* Without a `text` to match, all that are left. */
static GPtrArray *take(const char *text, const GPtrArray *kernels)
{
    static GHashTable *taken;
    if (!taken)
        taken = g_hash_table_new(NULL, NULL);
    GPtrArray *found = g_ptr_array_new();
    for (char **path = recorder_settings()->debug_ptx; *path && (!text || !found->len); path++) {
        g_autofree char *debug_text = NULL;
        if (g_hash_table_contains(taken, path) ||
            !g_file_get_contents(*path, &debug_text, NULL, NULL))
            continue;
        if (!text ||
            (has_kernels_of(debug_text, kernels) && is_from_same_source(text, debug_text))) {
            g_hash_table_add(taken, path);
            g_ptr_array_add(found, g_steal_pointer(&debug_text));
        }
    }
    return found;
}

GPtrArray *debug_ptx_take_match(const char *text, const GPtrArray *kernels)
{
    return take(text, kernels);
}

GPtrArray *debug_ptx_take_all(void)
{
    return take(NULL, NULL);
}
