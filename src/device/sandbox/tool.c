#include "device/sandbox/tool.h"

#include "base/errors.h"

#include <ftw.h>
#include <gio/gio.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>

#define CPU_SECONDS 60
#define MEMORY_BYTES ((rlim_t)4 << 30)

static void lower_limit(int resource, rlim_t most)
{
    struct rlimit limit;
    getrlimit(resource, &limit);
    limit.rlim_cur = MIN(limit.rlim_cur, most);
    setrlimit(resource, &limit);
}

/* A group of its own, so that cancelling also ends the programs that a compiler starts. */
static void confine(gpointer unused)
{
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    lower_limit(RLIMIT_CPU, CPU_SECONDS);
    lower_limit(RLIMIT_AS, MEMORY_BYTES);
}

char *tool_run(const char *const *arguments, const char *folder, gboolean *succeeded,
               Progress *progress, GError **error)
{
    g_autofree char *path = g_find_program_in_path(arguments[0]);
    if (!path) {
        fail(error, LOCKSTEP_ERROR_UNAVAILABLE,
             _("The emulator needs %s for a kernel of your own. Install it (“sudo apt install "
               "g++”)."),
             arguments[0]);
        return NULL;
    }
    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_MERGE);
    g_subprocess_launcher_set_cwd(launcher, folder);
    g_subprocess_launcher_setenv(launcher, "LC_ALL", "C", TRUE);
    g_subprocess_launcher_setenv(launcher, "TMPDIR", folder, TRUE);
    g_subprocess_launcher_set_child_setup(launcher, confine, NULL, NULL);
    g_autoptr(GSubprocess) process = g_subprocess_launcher_spawnv(launcher, arguments, error);
    if (!process)
        return NULL;

    g_autoptr(GBytes) output = NULL;
    if (!g_subprocess_communicate(process, NULL, progress_get_cancellable(progress), &output, NULL,
                                  error)) {
        const char *identifier = g_subprocess_get_identifier(process);
        if (identifier)
            kill(-(pid_t)g_ascii_strtoll(identifier, NULL, 10), SIGKILL);
        g_subprocess_wait(process, NULL, NULL);
        return NULL;
    }
    *succeeded = g_subprocess_get_successful(process);
    gsize length = g_bytes_get_size(output);
    return g_utf8_make_valid(length ? g_bytes_get_data(output, NULL) : "", (gssize)length);
}

Scratch *scratch_new(GError **error)
{
    return g_dir_make_tmp("lockstep-XXXXXX", error);
}

gboolean scratch_write(const Scratch *scratch, const char *name, gconstpointer data, gsize bytes,
                       GError **error)
{
    g_autofree char *path = g_build_filename(scratch, name, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, 0700);
    return g_file_set_contents_full(path, data, (gssize)bytes, G_FILE_SET_CONTENTS_NONE, 0600,
                                    error);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    return g_remove(path);
}

void scratch_free(Scratch *scratch)
{
    if (scratch)
        nftw(scratch, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    g_free(scratch);
}
