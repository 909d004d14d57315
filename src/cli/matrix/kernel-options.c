#include "cli/matrix/kernel-options.h"

#include "base/errors.h"
#include "base/number.h"

#include <glib/gi18n.h>

#define LONGEST_TIMEOUT 86400

static gboolean names_a_file(const char *name)
{
    return strpbrk(name, "./") || g_str_equal(name, "-");
}

static gboolean apply(const KernelOptions *options, UserKernel *kernel, GError **error)
{
    guint64 shared = 0;
    if (options->shared && number_parse_size(options->shared, &shared, 1) != 1)
        return fail(error, LOCKSTEP_ERROR_INPUT, _("--shared takes a number of bytes, from 1 up."));
    if (options->timeout && !(number_parse(span_of(options->timeout), TRUE, &kernel->seconds) &&
                              kernel->seconds >= 0.01 && kernel->seconds <= LONGEST_TIMEOUT))
        return fail(error, LOCKSTEP_ERROR_INPUT, _("--timeout takes from 0.01 to %d seconds."),
                    LONGEST_TIMEOUT);
    kernel->shared_bytes = shared;
    kernel->function = g_strdup(options->function);
    kernel->arguments = g_strdup(options->arguments);
    kernel->check = options->check;
    return (!options->block || dim3_parse(options->block, "--block", &kernel->block, error)) &&
           (!options->grid || dim3_parse(options->grid, "--grid", &kernel->grid, error));
}

gboolean kernel_options_read(const KernelOptions *options, const char *name,
                             const MatmulKernel **builtin, UserKernel **own, GError **error)
{
    if (name && names_a_file(name))
        return (*own = user_kernel_open(name, error)) && apply(options, *own, error);
    if (!(*builtin = name ? matmul_kernel_find(name, error) : matmul_kernel_default()))
        return FALSE;
    gboolean as_it_is = !options->function && !options->arguments && !options->block &&
                        !options->grid && !options->shared && !options->export_path &&
                        !options->check;
    /* Built-in kernels end by themselves, but a mistyped time limit is still a mistake. */
    if (as_it_is)
        return apply(options, &(UserKernel){0}, error);
    return (*own = user_kernel_from_builtin(*builtin, error)) && apply(options, *own, error);
}

void kernel_options_clear(KernelOptions *options)
{
    g_free(options->function);
    g_free(options->arguments);
    g_free(options->block);
    g_free(options->grid);
    g_free(options->shared);
    g_free(options->timeout);
    g_free(options->export_path);
}
