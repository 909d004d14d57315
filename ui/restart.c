/* Starts Lockstep afresh once a fault has cost the process its GPU. */
#include "restart.h"

#include "base/errors.h"
#include "lab/lab-file.h"

#include <errno.h>
#include <gio/gunixoutputstream.h>
#include <sys/mman.h>
#include <unistd.h>

#define STATE_VARIABLE "LOCKSTEP_RESTART_STATE"

static char *state; /* "descriptor autosave" */

gboolean restart_request(const Lab *lab, guint autosave_number, GError **error)
{
    int file = memfd_create("lockstep-state", 0);
    if (file < 0)
        return fail(error, LOCKSTEP_ERROR_UNAVAILABLE, "%s", g_strerror(errno));
    g_autoptr(GOutputStream) stream = g_unix_output_stream_new(file, FALSE);
    if (!lab_file_write(lab, stream, NULL, error)) {
        close(file);
        return FALSE;
    }
    state = g_strdup_printf("%d %u", file, autosave_number);
    return TRUE;
}

void restart_if_requested(void)
{
    if (!state)
        return;
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), STATE_VARIABLE, state, TRUE);
    execle("/proc/self/exe", "lockstep", NULL, environment);
    g_warning("Cannot restart: %s", g_strerror(errno));
}

Lab *restart_take_lab(guint *autosave_number)
{
    *autosave_number = 1;
    char *rest = (char *)g_getenv(STATE_VARIABLE);
    if (!rest)
        return NULL;
    int file = (int)g_ascii_strtoll(rest, &rest, 10);
    *autosave_number = (guint)g_ascii_strtoull(rest, NULL, 10);
    g_unsetenv(STATE_VARIABLE);
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", file);
    Lab *lab = lab_file_read(path, NULL, NULL);
    close(file);
    return lab;
}
