#include "matrix/diagnosis/user-kernel.h"

#include "base/errors.h"
#include "base/file.h"
#include "base/number.h"
#include "device/sandbox/program.h"

#include <glib/gi18n.h>

UserKernel *user_kernel_new(const char *name, const char *text)
{
    return user_kernel_copy(
        &(UserKernel){.name = (char *)name, .text = (char *)text, .seconds = USER_KERNEL_SECONDS});
}

UserKernel *user_kernel_copy(const UserKernel *kernel)
{
    UserKernel *copy = g_memdup2(kernel, sizeof *kernel);
    copy->name = g_strdup(kernel->name);
    copy->text = g_strdup(kernel->text);
    copy->folder = g_strdup(kernel->folder);
    copy->function = g_strdup(kernel->function);
    copy->arguments = g_strdup(kernel->arguments);
    return copy;
}

void user_kernel_free(UserKernel *kernel)
{
    if (!kernel)
        return;
    g_free(kernel->name);
    g_free(kernel->text);
    g_free(kernel->folder);
    g_free(kernel->function);
    g_free(kernel->arguments);
    g_free(kernel);
}

UserKernel *user_kernel_open(const char *path, GError **error)
{
    g_autofree char *name = file_display_name(path);
    g_autoptr(GBytes) bytes = file_read(path, KERNEL_SOURCE_LIMIT, NULL, error);
    g_autofree char *text = bytes ? text_from_bytes(bytes, name, error) : NULL;
    if (!text)
        return NULL;
    UserKernel *kernel = user_kernel_new(name, text);
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    kernel->folder = g_path_get_dirname(absolute);
    return kernel;
}

UserKernel *user_kernel_from_builtin(const MatmulKernel *builtin, GError **error)
{
    const char *text = matmul_kernel_source(builtin);
    if (!text) {
        fail(error, LOCKSTEP_ERROR_INPUT,
             _("%s is a library, which has no source to show and chooses its own launch."),
             builtin->name);
        return NULL;
    }
    g_autofree char *name = g_strconcat(builtin->name, ".cu", NULL);
    UserKernel *kernel = user_kernel_new(name, text);
    kernel->usual_block = builtin->block;
    return kernel;
}

gboolean dim3_parse(const char *text, const char *what, Dim3 *size, GError **error)
{
    g_autoptr(GString) plain = g_string_new(text);
    g_string_replace(plain, "×", "x", 0);
    g_strdelimit(g_strstrip(plain->str), ",*X", 'x');
    g_auto(GStrv) parts = g_strsplit(plain->str, "x", -1);
    guint64 sides[3] = {1, 1, 1};
    guint count = g_strv_length(parts);
    gboolean valid = count >= 1 && count <= 3;
    for (guint i = 0; i < count && valid; i++)
        valid = number_parse_size(g_strstrip(parts[i]), &sides[i], 1) == 1 && sides[i] <= G_MAXUINT;
    if (!valid) {
        g_autofree char *quoted = span_quote(span_of(text));
        return fail(error, LOCKSTEP_ERROR_INPUT,
                    _("%s takes one to three whole numbers from 1 up, such as 16x16, not %s."),
                    what, quoted);
    }
    *size = (Dim3){sides[0], sides[1], sides[2]};
    return TRUE;
}

char *dim3_text(Dim3 size)
{
    return size.z == 1 ? g_strdup_printf("%u×%u", size.x, size.y)
                       : g_strdup_printf("%u×%u×%u", size.x, size.y, size.z);
}
