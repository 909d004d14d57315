/* Sets the locale, and looks for the translations beside the program. */
#include "base/startup.h"

#include "config.h"

#include <glib/gi18n.h>
#include <locale.h>

/* From the program's own folder: in a build tree, and in a prefix wherever that has been moved. */
static const char *const nearby_locale_folders[] = {"po", "../share/locale"};

char *path_beside_program(const char *relative)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(program ? program : "/");
    return g_build_filename(folder, relative, NULL);
}

static gboolean has_translation(const char *folder)
{
    for (const char *const *language = g_get_language_names(); *language; language++) {
        g_autofree char *catalogue =
            g_build_filename(folder, *language, "LC_MESSAGES", GETTEXT_PACKAGE ".mo", NULL);
        if (g_file_test(catalogue, G_FILE_TEST_EXISTS))
            return TRUE;
    }
    return FALSE;
}

static char *find_locale_folder(void)
{
    for (gsize i = 0; i < G_N_ELEMENTS(nearby_locale_folders); i++) {
        g_autofree char *folder = path_beside_program(nearby_locale_folders[i]);
        if (has_translation(folder))
            return g_steal_pointer(&folder);
    }
    return g_strdup(LOCALE_DIR);
}

void startup(void)
{
    setlocale(LC_ALL, "");
    g_autofree char *locale_folder = find_locale_folder();
    bindtextdomain(GETTEXT_PACKAGE, locale_folder);
    bind_textdomain_codeset(GETTEXT_PACKAGE, "UTF-8");
    textdomain(GETTEXT_PACKAGE);
}
