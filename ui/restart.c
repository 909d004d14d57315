#include "restart.h"

#include "base/errors.h"

#include <errno.h>
#include <gio/gunixoutputstream.h>
#include <sys/mman.h>
#include <unistd.h>

#define STATE_VARIABLE "LOCKSTEP_RESTART_STATE"

static int state_file = -1;

gboolean restart_request(GVariant *state, GError **error)
{
    int file = memfd_create("lockstep-state", 0);
    if (file < 0)
        return fail(error, LOCKSTEP_ERROR_UNAVAILABLE, "%s", g_strerror(errno));
    g_autoptr(GOutputStream) stream = g_unix_output_stream_new(file, FALSE);
    if (!g_output_stream_write_all(stream, g_variant_get_data(state), g_variant_get_size(state),
                                   NULL, NULL, error)) {
        close(file);
        return FALSE;
    }
    state_file = file;
    return TRUE;
}

void restart_if_requested(void)
{
    if (state_file < 0)
        return;
    g_autofree char *number = g_strdup_printf("%d", state_file);
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), STATE_VARIABLE, number, TRUE);
    execle("/proc/self/exe", "lockstep", NULL, environment);
    g_warning("Cannot restart: %s", g_strerror(errno));
}

GVariant *restart_take_state(void)
{
    const char *number = g_getenv(STATE_VARIABLE);
    if (!number)
        return NULL;
    int file = (int)g_ascii_strtoll(number, NULL, 10);
    g_unsetenv(STATE_VARIABLE);
    g_autoptr(GMappedFile) mapped = g_mapped_file_new_from_fd(file, FALSE, NULL);
    if (!mapped)
        return NULL;
    close(file);
    g_autoptr(GBytes) bytes = g_mapped_file_get_bytes(mapped);
    return g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE_VARDICT, bytes, FALSE));
}
