#include "device/sandbox/stop.h"

#include "base/errors.h"
#include "base/text.h"
#include "device/fault.h"

#include <glib/gi18n.h>

#define LAUNCH_CALL "cuLaunchKernel"

/* What a wild address raises when it happens to fall in the window of shared or local memory. */
#define FAULT_INVALID_ADDRESS_SPACE 717

static char *text_of(const char *field, gsize size)
{
    return g_utf8_make_valid(field, (gssize)strnlen(field, size));
}

static void replace(char **text, char *replacement)
{
    g_free(*text);
    *text = replacement;
}

static void explain_deadline(SandboxResult *result, const Device *device, double deadline)
{
    g_autofree char *time = text_duration(deadline);
    g_autofree char *message =
        g_strdup_printf(_("The kernel was still running after %s, so Lockstep stopped it."), time);
    fault_set(&result->fault, device, FAULT_LAUNCH_TIMEOUT, LAUNCH_CALL, message);
    Fault *fault = fault_of(result->fault);
    replace(&fault->advice,
            g_strdup(_("Look for a loop whose counter never reaches its end. If the "
                       "kernel is only slow, raise the time limit.")));
    replace(&fault->details,
            g_strdup_printf(_("Error: time limit of %s\nDevice: %s"), time, device->name));
}

static void explain_crash(SandboxResult *result, const Device *device, int signal)
{
    g_autofree char *message =
        signal ? g_strdup_printf(_("The kernel’s process crashed (%s)."), g_strsignal(signal))
               : g_strdup(_("The kernel’s process ended before the kernel did."));
    fault_set(&result->fault, device, FAULT_LAUNCH_FAILURE, LAUNCH_CALL, message);
}

gboolean stop_explain(SandboxResult *result, const ExchangeReply *reply, const Device *device,
                      double deadline, int signal, GError **error)
{
    g_autofree char *message = text_of(reply->message, sizeof reply->message);
    g_autofree char *assertion = g_strdup_printf(_("An assert in the kernel failed: %s."), message);
    switch (result->stop) {
    case STOP_NONE:
    case STOP_GAVE_UP:
        return TRUE;
    case STOP_DEADLINE:
        explain_deadline(result, device, deadline);
        break;
    case STOP_ILLEGAL_ADDRESS:
        fault_set(&result->fault, device, FAULT_ILLEGAL_ADDRESS, LAUNCH_CALL, NULL);
        break;
    case STOP_MISALIGNED:
        fault_set(&result->fault, device, FAULT_MISALIGNED_ADDRESS, LAUNCH_CALL, NULL);
        break;
    case STOP_ASSERT:
        fault_set(&result->fault, device, FAULT_ASSERT, LAUNCH_CALL, assertion);
        break;
    case STOP_DIVISION:
        fault_set(&result->fault, device, FAULT_LAUNCH_FAILURE, LAUNCH_CALL,
                  _("The kernel divided a whole number by zero."));
        replace(&fault_of(result->fault)->advice,
                g_strdup(_("A card goes on with a meaningless quotient. Check the divisor.")));
        break;
    case STOP_CRASH:
        explain_crash(result, device, signal);
        break;
    case STOP_CUDA_ERROR:
        if (reply->fault_code == FAULT_NONE)
            return fail(error, LOCKSTEP_ERROR_UNAVAILABLE, "%s", message);
        if (reply->fault_code == FAULT_INVALID_ADDRESS_SPACE)
            fault_set(&result->fault, device, FAULT_ILLEGAL_ADDRESS, LAUNCH_CALL, NULL);
        else
            fault_set(&result->fault, device, reply->fault_code, LAUNCH_CALL, message);
        replace(&fault_of(result->fault)->details, text_of(reply->details, sizeof reply->details));
        break;
    }
    /* It was the child that lost the GPU. */
    fault_of(result->fault)->needs_restart = FALSE;
    return TRUE;
}
