/* Finds the runtime's libraries, and spells the options that link them. */
#include "device/journal/linking.h"

#include "config.h"

char *journal_runtime_folder(void)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *beside = g_path_get_dirname(program ? program : ".");
    /* From the top of a build tree, from its tests, and from an installed bin folder. */
    const char *const places[] = {"src/runtime", "../src/runtime", ("../" RUNTIME_INSTALL_DIR)};
    for (gsize i = 0; i < G_N_ELEMENTS(places); i++) {
        g_autofree char *folder = g_canonicalize_filename(places[i], beside);
        g_autofree char *library = g_build_filename(folder, "liblockstep-runtime.so", NULL);
        if (g_file_test(library, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&folder);
    }
    return g_strdup(RUNTIME_PREFIX "/" RUNTIME_INSTALL_DIR);
}

GStrv journal_link_options(JournalRuntime runtime)
{
    g_autofree char *folder = journal_runtime_folder();
    g_autoptr(GStrvBuilder) options = g_strv_builder_new();
    g_strv_builder_add_many(options, "-L", folder, "-Xlinker", "-rpath", "-Xlinker", folder, NULL);
    /* A program that makes no CUDA call still has its crash recorded. */
    g_strv_builder_add_many(options, "-Xlinker", "--no-as-needed", NULL);
    if (runtime == JOURNAL_RUNTIME_LOCKSTEP)
        g_strv_builder_add_many(options, "-llockstep-runtime", "-cudart", "none", "--cudadevrt",
                                "none", NULL);
    else
        g_strv_builder_add_many(options, "-llockstep-watch", "-cudart", "shared", NULL);

    /* A sanitizer's own library has to be the first that a program loads. */
    g_auto(GStrv) sanitizers = g_strsplit(RUNTIME_SANITIZERS, ",", 0);
    for (gsize i = 0; sanitizers[i]; i++) {
        g_autofree char *option = g_strconcat("-fsanitize=", sanitizers[i], NULL);
        g_strv_builder_add_many(options, "-Xcompiler", option, NULL);
    }
    return g_strv_builder_end(options);
}
