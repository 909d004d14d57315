/* An entry is one file, named by the hash of the workshop's fingerprint and the steps' commands. */
#include "device/compiler/cache.h"

#include "device/compiler/diagnostics.h"

#include <gio/gio.h>
#include <glib/gstdio.h>
#include <utime.h>

/* For each step: the headers' stamp, the log, and each product. */
#define ENTRY_TYPE "a(sayaay)"
#define MOST_BYTES (256 << 20)

static char *cache_folder(void)
{
    return g_build_filename(g_get_user_cache_dir(), "lockstep", "compiled", NULL);
}

static char *entry_name(const Workshop *workshop, const GPtrArray *steps)
{
    g_autoptr(GString) key = g_string_new(workshop->fingerprint);
    for (guint i = 0; i < steps->len; i++) {
        g_autofree char *command = g_strjoinv("\n", ((const Step *)steps->pdata[i])->command);
        g_string_append_printf(key, "%s\n\n", command);
    }
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, key->str, -1);
}

GVariant *cache_read(const char *name, const GVariantType *type)
{
    g_autofree char *folder = cache_folder(), *path = g_build_filename(folder, name, NULL);
    char *data;
    gsize size;
    if (!g_file_get_contents(path, &data, &size, NULL))
        return NULL;
    g_utime(path, NULL);
    return g_variant_ref_sink(g_variant_new_from_data(type, data, size, FALSE, g_free, data));
}

void checksum_add_stamp(GChecksum *checksum, const char *path)
{
    GStatBuf status = {0};
    g_stat(path, &status);
    const gint64 stamp[] = {status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
    g_checksum_update(checksum, (const guchar *)path, (gssize)strlen(path) + 1);
    g_checksum_update(checksum, (const guchar *)stamp, sizeof stamp);
}

/* Those with relative paths are the workshop's own, which its fingerprint covers. */
static char *stamp_headers(const char *log)
{
    g_autoptr(GHashTable) headers = log_list_headers(log);
    g_autoptr(GList) paths = g_list_sort(g_hash_table_get_keys(headers), (GCompareFunc)strcmp);
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    for (GList *path = paths; path; path = path->next)
        if (g_path_is_absolute(path->data))
            checksum_add_stamp(checksum, path->data);
    return g_strdup(g_checksum_get_string(checksum));
}

static gboolean restore_step(const Workshop *workshop, const Step *step, GVariant *kept)
{
    const char *stamp, *log;
    g_autoptr(GVariant) products = NULL;
    g_variant_get(kept, "(&s^&ay@aay)", &stamp, &log, &products);
    g_autofree char *stamp_now = stamp_headers(log);
    if (!g_str_equal(stamp, stamp_now) ||
        g_variant_n_children(products) != g_strv_length(step->products))
        return FALSE;

    for (guint i = 0; step->products[i]; i++) {
        g_autoptr(GVariant) product = g_variant_get_child_value(products, i);
        g_autofree char *target = g_build_filename(workshop->folder, step->products[i], NULL);
        g_remove(target); /* as in folder_write() */
        if (!g_file_set_contents_full(target, g_variant_get_data(product),
                                      (gssize)g_variant_get_size(product), G_FILE_SET_CONTENTS_NONE,
                                      0600, NULL))
            return FALSE;
    }
    return TRUE;
}

gboolean step_cache_restore(const Workshop *workshop, const GPtrArray *steps)
{
    g_autofree char *name = entry_name(workshop, steps);
    g_autoptr(GVariant) entry = cache_read(name, G_VARIANT_TYPE(ENTRY_TYPE));
    if (!entry || g_variant_n_children(entry) != steps->len)
        return FALSE;
    for (guint i = 0; i < steps->len; i++) {
        g_autoptr(GVariant) kept = g_variant_get_child_value(entry, i);
        if (!restore_step(workshop, steps->pdata[i], kept))
            return FALSE;
    }
    for (guint i = 0; i < steps->len; i++) {
        Step *step = steps->pdata[i];
        const char *log;
        g_variant_get_child(entry, i, "(&s^&ay@aay)", NULL, &log, NULL);
        g_string_assign(step->log, log);
        step->has_succeeded = TRUE;
    }
    return TRUE;
}

static int compare_newest_first(gconstpointer first, gconstpointer second)
{
    guint64 times[] = {
        g_file_info_get_attribute_uint64(*(GFileInfo **)first, G_FILE_ATTRIBUTE_TIME_MODIFIED),
        g_file_info_get_attribute_uint64(*(GFileInfo **)second, G_FILE_ATTRIBUTE_TIME_MODIFIED),
    };
    return (times[0] < times[1]) - (times[0] > times[1]);
}

static void forget_oldest(const char *path)
{
    g_autoptr(GFile) folder = g_file_new_for_path(path);
    g_autoptr(GFileEnumerator) listing = g_file_enumerate_children(
        folder, "standard::name,standard::size,time::modified", G_FILE_QUERY_INFO_NONE, NULL, NULL);
    g_autoptr(GPtrArray) entries = g_ptr_array_new_with_free_func(g_object_unref);
    for (GFileInfo *entry; listing && (entry = g_file_enumerator_next_file(listing, NULL, NULL));)
        g_ptr_array_add(entries, entry);
    g_ptr_array_sort(entries, compare_newest_first);

    goffset kept = 0;
    for (guint i = 0; i < entries->len; i++) {
        kept += g_file_info_get_size(entries->pdata[i]);
        g_autofree char *old =
            g_build_filename(path, g_file_info_get_name(entries->pdata[i]), NULL);
        if (kept > MOST_BYTES)
            g_remove(old);
    }
}

void cache_write(const char *name, GVariant *floating)
{
    g_autoptr(GVariant) entry = g_variant_ref_sink(floating);
    g_autofree char *folder = cache_folder(), *path = g_build_filename(folder, name, NULL);
    g_mkdir_with_parents(folder, 0700);
    g_file_set_contents_full(path, g_variant_get_data(entry), (gssize)g_variant_get_size(entry),
                             G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL);
    forget_oldest(folder);
}

static gboolean add_step(GVariantBuilder *entry, const Workshop *workshop, const Step *step)
{
    g_autoptr(GVariantBuilder) products = g_variant_builder_new(G_VARIANT_TYPE("aay"));
    for (char **made = step->products; *made; made++) {
        g_autofree char *product = g_build_filename(workshop->folder, *made, NULL);
        char *data;
        gsize size;
        if (!g_file_get_contents(product, &data, &size, NULL))
            return FALSE;
        g_variant_builder_add_value(
            products,
            g_variant_new_from_data(G_VARIANT_TYPE_BYTESTRING, data, size, TRUE, g_free, data));
    }
    g_autofree char *stamp = stamp_headers(step->log->str);
    g_variant_builder_add(entry, "(s^ayaay)", stamp, step->log->str, products);
    return TRUE;
}

void step_cache_store(const Workshop *workshop, const GPtrArray *steps)
{
    g_autoptr(GVariantBuilder) entry = g_variant_builder_new(G_VARIANT_TYPE(ENTRY_TYPE));
    for (guint i = 0; i < steps->len; i++) {
        const Step *step = steps->pdata[i];
        if (!step->has_succeeded || !add_step(entry, workshop, step))
            return;
    }
    g_autofree char *name = entry_name(workshop, steps);
    cache_write(name, g_variant_builder_end(entry));
}
