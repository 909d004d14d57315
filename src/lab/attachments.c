#include "lab/attachments.h"

#include "base/file.h"
#include "lab/lab-file.h"

static const struct {
    const char *path, *name, *content;
} attachments[] = {
    {"sum/file", "sum/file-name", "sum/file-content"},
    {"compare/first-file", "compare/first-file-name", "compare/first-file-content"},
    {"compare/second-file", "compare/second-file-name", "compare/second-file-content"},
};

/* Never a path, nor empty, nor too long for a file's name. */
static char *plain_name(const char *path)
{
    g_autofree char *name = g_path_get_basename(path ? path : "");
    gboolean is_usable = name[strspn(name, "./")] != '\0' && strlen(name) <= 200;
    return g_strdup(is_usable ? name : "unnamed");
}

static void strip_kernel_name(Lab *lab)
{
    g_autofree char *name = plain_name(lab_get(lab, "kernel/name"));
    if (lab_get(lab, "kernel/name"))
        lab_set(lab, "kernel/name", name);
}

gboolean attachments_pack(Lab *lab, Progress *progress, GError **error)
{
    strip_kernel_name(lab);
    lab_set(lab, "kernel/folder", NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(attachments); i++) {
        const char *path = lab_get(lab, attachments[i].path);
        if (path && *path) {
            g_autoptr(GBytes) bytes =
                file_read(path, LAB_FILE_MAX_BYTES / 2, progress_get_cancellable(progress), error);
            if (!bytes)
                return FALSE;
            g_autofree char *name = plain_name(path);
            g_autofree char *content =
                g_base64_encode(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
            lab_set(lab, attachments[i].name, name);
            lab_set(lab, attachments[i].content, content);
        }
        lab_set(lab, attachments[i].path, NULL);
    }
    return TRUE;
}

static gboolean write_bytes(GOutputStream *stream, gconstpointer bytes, GError **error)
{
    const Span *span = bytes;
    return g_output_stream_write_all(stream, span->start, span->length, NULL, NULL, error);
}

static char *unpack(const char *name, const char *content, GError **error)
{
    gsize length;
    g_autofree guchar *bytes = g_base64_decode(content, &length);
    g_autofree char *digest = g_compute_checksum_for_data(G_CHECKSUM_SHA256, bytes, length);
    g_autofree char *folder =
        g_build_filename(g_get_user_cache_dir(), "lockstep", "attachments", digest, NULL);
    g_autofree char *file = plain_name(name);
    g_autofree char *path = g_build_filename(folder, file, NULL);
    g_mkdir_with_parents(folder, 0700);
    return file_save(path, write_bytes, &(Span){(const char *)bytes, length}, error)
               ? g_steal_pointer(&path)
               : NULL;
}

gboolean attachments_unpack(Lab *lab, const char *lab_path, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(lab_path);
    strip_kernel_name(lab);
    lab_set(lab, "kernel/folder", lab_get(lab, "kernel/source") ? folder : NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(attachments); i++) {
        const char *content = lab_get(lab, attachments[i].content);
        g_autofree char *path =
            content ? unpack(lab_get(lab, attachments[i].name), content, error) : NULL;
        if (content && !path)
            return FALSE;
        lab_set(lab, attachments[i].path, path);
        lab_set(lab, attachments[i].name, NULL);
        lab_set(lab, attachments[i].content, NULL);
    }
    return TRUE;
}
