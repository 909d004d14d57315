/* Words devices and failures for reports, once for all labs. */
#include "device/device-report.h"

#include "base/errors.h"
#include "config.h"
#include "device/fault.h"

#include <glib/gi18n.h>

#define MOST_ERROR_LINES 40

void report_add_device(ReportPart *parent, const Device *device)
{
    report_data(parent, "device", value_text(device->name));
    report_data(parent, "device_id", value_text(device->id));
    report_data(parent, "emulated", value_flag(device->kind == DEVICE_EMULATOR));
}

void report_add_setup(Report *report, const Device *device)
{
    g_autofree char *system = g_get_os_info(G_OS_INFO_KEY_PRETTY_NAME);
    ReportPart *setup = report_section(report_body(report), NULL, _("Set-up"));
    report_only_in(setup, REPORT_MARKDOWN);
    if (device) {
        g_autofree char *description = device_describe_without_driver(device);
        g_autofree char *named = g_strdup_printf("%s. %s", device->name, description);
        report_fact(setup, NULL, _("Device"), value_text(named));
        report_fact(setup, NULL, _("Driver"),
                    value_text(device->driver ? device->driver : _("none used")));
    }
    report_fact(setup, NULL, "CPU", value_text(device_cpu()->name));
    report_fact(setup, NULL, _("System"), value_text(system));
    report_paragraph(report_list(setup, NULL, NULL), NULL, "Lockstep " VERSION);
}

static const char *error_kind(const GError *error)
{
    static const char *const kinds[] = {
        [LOCKSTEP_ERROR_INPUT] = "input",
        [LOCKSTEP_ERROR_TOO_LARGE] = "too-large",
        [LOCKSTEP_ERROR_UNAVAILABLE] = "unavailable",
        [LOCKSTEP_ERROR_COMPILE] = "compile",
        [LOCKSTEP_ERROR_TEMPLATE] = "input",
        [LOCKSTEP_ERROR_OTHER_KIND] = "input",
    };
    if (fault_of(error))
        return "device";
    return kinds[error->domain == LOCKSTEP_ERROR ? error->code : LOCKSTEP_ERROR_INPUT];
}

void report_add_error(ReportPart *parent, const GError *error)
{
    ReportPart *object = report_section(parent, "error", NULL);
    report_data(object, "kind", value_text(error_kind(error)));
    report_data(object, "message", value_text(error->message));
    const Fault *fault = fault_of(error);
    if (!fault)
        return;
    report_data(object, "code", value_integer(error->code));
    report_data(object, "advice", value_text(fault->advice));
    report_data(object, "details", value_text(fault->details));
}

Report *report_of_failure(const GError *error)
{
    gsize first_line = strcspn(error->message, "\n");
    g_autofree char *sentence = g_strndup(error->message, first_line);
    Report *report = report_new(_("No result"), sentence);
    const char *rest = error->message + first_line;
    report_code(report_body(report), NULL, NULL, "", rest + strspn(rest, "\n"), MOST_ERROR_LINES);
    const Fault *fault = fault_of(error);
    if (fault) {
        report_paragraph(report_body(report), NULL, fault->advice);
        report_code(report_body(report), NULL, NULL, "", fault->details, MOST_ERROR_LINES);
    }
    report_add_error(report_body(report), error);
    return report;
}
