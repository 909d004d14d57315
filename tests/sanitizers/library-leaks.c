/* Libraries' leaks that leaks.txt cannot name, since a stack that enters GLib stops at g_malloc. */
#include <gio/gio.h>
#include <sanitizer/lsan_interface.h>

/* GLib abandons the table of quarks that it makes as it loads. */
static void before_libraries(void)
{
    __lsan_disable();
}

__attribute__((section(".preinit_array"), used)) static void (*const hook)(void) = before_libraries;

__attribute__((constructor)) static void after_libraries(void)
{
    __lsan_enable();
}

/* A file chooser of GTK 4.8 loses the row of each file that leaves its folder, if it is told. */
GFileMonitor *g_file_monitor_directory(GFile *file, GFileMonitorFlags flags,
                                       GCancellable *cancellable, GError **error)
{
    return NULL;
}

/* GTK 4.8 loses each stream that reads X11's clipboard, and a little in an open file chooser. */
gpointer(g_object_new)(GType type, const char *first_property, ...)
{
    va_list properties;
    va_start(properties, first_property);
    gpointer object = g_object_new_valist(type, first_property, properties);
    va_end(properties);
    const char *name = g_type_name(type);
    if (g_str_equal(name, "GdkX11SelectionInputStream") || g_str_equal(name, "GFileInfo"))
        __lsan_ignore_object(object);
    if (g_str_equal(name, "GtkFileChooserDialog")) {
        g_signal_connect(object, "show", __lsan_disable, NULL);
        g_signal_connect(object, "hide", __lsan_enable, NULL);
    }
    return object;
}
