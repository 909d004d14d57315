/* Gathers the rules that the warden enforces, and words what it could not. */
#include "device/child/confinement.h"

#include "device/child/folders.h"

#include <glib/gi18n.h>

Confinement *confinement_new(void)
{
    Confinement *confinement = g_new(Confinement, 1);
    confinement->rules = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(confinement->rules, g_strdup("confine"));
    return confinement;
}

void confinement_free(Confinement *confinement)
{
    if (confinement)
        g_ptr_array_unref(confinement->rules);
    g_free(confinement);
}

gboolean folder_is_personal(const char *path)
{
    static const GUserDirectory kinds[] = {G_USER_DIRECTORY_DESKTOP, G_USER_DIRECTORY_DOCUMENTS,
                                           G_USER_DIRECTORY_DOWNLOAD};
    g_autofree char *folder = path_resolve(path), *home = path_resolve(g_get_home_dir());
    gboolean is_personal = path_is_within(home, folder);
    for (gsize i = 0; i < G_N_ELEMENTS(kinds); i++) {
        const char *special = g_get_user_special_dir(kinds[i]);
        g_autofree char *resolved = special ? path_resolve(special) : NULL;
        is_personal |= g_strcmp0(resolved, folder) == 0;
    }
    return is_personal;
}

static gboolean allow(Confinement *confinement, const char *use, const char *path)
{
    if (folder_is_personal(path))
        return FALSE;
    g_ptr_array_add(confinement->rules, g_strdup(use));
    g_ptr_array_add(confinement->rules, path_resolve(path));
    return TRUE;
}

gboolean confinement_allow_reading(Confinement *confinement, const char *path)
{
    return allow(confinement, "read", path);
}

gboolean confinement_allow_writing(Confinement *confinement, const char *path)
{
    return allow(confinement, "write", path);
}

void confinement_allow_card(Confinement *confinement)
{
    g_ptr_array_add(confinement->rules, g_strdup("card"));
}

GPtrArray *confinement_describe_gaps(ConfinementGaps gaps)
{
    static const struct {
        ConfinementGaps gap;
        const char *sentence;
    } wordings[] = {
        {GAP_FILES, N_("This system has no Landlock, so the program could read and write any file "
                       "that you can.")},
        {GAP_TRUNCATION, N_("Linux before 6.2 cannot keep a program from emptying files outside "
                            "its folder.")},
        {GAP_SIGNALS, N_("This system cannot keep a program from sending signals to your other "
                         "programs. That takes Landlock, and Linux 6.12.")},
        {GAP_NETWORK, N_("This system has no seccomp, so the program could use the network, and "
                         "change the permissions of your files.")},
    };
    GPtrArray *sentences = g_ptr_array_new_with_free_func(g_free);
    for (gsize i = 0; i < G_N_ELEMENTS(wordings); i++)
        if (gaps & wordings[i].gap)
            g_ptr_array_add(sentences, g_strdup(_(wordings[i].sentence)));
    return sentences;
}
