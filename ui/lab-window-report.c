/* Copy Report: the tab in view as Markdown, for a forum post. */
#include "lab-window-private.h"

#include "base/markdown.h"
#include "config.h"

#include <glib/gi18n.h>

static void write_setup(GString *report, const Device *device)
{
    g_autofree char *description = device_describe(device);
    g_autofree char *system = g_get_os_info(G_OS_INFO_KEY_PRETTY_NAME);
    markdown_heading(report, 3, _("Set-up"));
    g_autofree char *named = g_strdup_printf("%s. %s", device->name, description);
    markdown_item(report, _("Device"), named);
    markdown_item(report, _("Driver"), device->driver ? device->driver : _("none"));
    markdown_item(report, "CPU", device_cpu()->name);
    markdown_item(report, _("System"), system);
    markdown_item(report, NULL, "Lockstep " VERSION);
}

void lab_window_copy_report(GtkWidget *widget, const char *name, GVariant *parameter)
{
    LabWindow *self = LAB_WINDOW(widget);
    LabPage *page = lab_window_get_page(self);
    const Device *device = device_picker_get_device(self->device_picker);
    g_autoptr(GString) report = g_string_new(NULL);
    LabPageClass *class = LAB_PAGE_GET_CLASS(page);
    g_autoptr(Report) document = class->get_report ? class->get_report(page) : NULL;
    if (document) {
        g_autofree char *markdown = report_render(document, REPORT_MARKDOWN);
        g_string_append(report, markdown);
    } else if (!device || !class->write_report || !class->write_report(page, report)) {
        lab_page_toast(page, _("There is no result for these inputs yet."));
        return;
    }
    if (!document)
        write_setup(report, device);
    gdk_clipboard_set_text(gtk_widget_get_clipboard(widget), report->str);
    lab_page_toast(page, _("Copied the report, as Markdown"));
}
