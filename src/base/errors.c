/* Makes the errors that a user can mend. */
#include "base/errors.h"

#include <gio/gio.h>

GQuark lockstep_error_quark(void)
{
    return g_quark_from_static_string("lockstep-error");
}

gboolean fail(GError **error, LockstepError code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(LOCKSTEP_ERROR, code, format, arguments));
    va_end(arguments);
    return FALSE;
}

gboolean fail_at_line(GError **error, const char *source, gsize line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return fail(error, LOCKSTEP_ERROR_INPUT, "%s:%zu: %s", source, line, message);
}

gboolean error_is_cancelled(const GError *error)
{
    return g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}
