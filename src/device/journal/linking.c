/* Finds the runtime's libraries, and spells the options that link them. */
#include "device/journal/linking.h"

#include "config.h"

#include <sys/mman.h>

static gboolean holds_runtime(const char *folder)
{
    g_autofree char *library = g_build_filename(folder, "liblockstep-runtime.so", NULL);
    return g_file_test(library, G_FILE_TEST_EXISTS);
}

char *journal_runtime_folder(void)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *beside = g_path_get_dirname(program ? program : ".");
    /* From the top of a build tree, from its tests, and from an installed bin folder. */
    const char *const places[] = {"src/runtime", "../src/runtime", ("../" RUNTIME_INSTALL_DIR)};
    for (gsize i = 0; i < G_N_ELEMENTS(places); i++) {
        g_autofree char *folder = g_canonicalize_filename(places[i], beside);
        if (holds_runtime(folder))
            return g_steal_pointer(&folder);
    }
    return g_strdup(RUNTIME_PREFIX "/" RUNTIME_INSTALL_DIR);
}

gboolean journal_has_runtime(void)
{
    g_autofree char *folder = journal_runtime_folder();
    return holds_runtime(folder);
}

GStrv journal_link_options(JournalRuntime runtime)
{
    g_autoptr(GStrvBuilder) options = g_strv_builder_new();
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

gboolean journal_can_check_host(void)
{
#ifdef __x86_64__
    void *room = mmap(NULL, HOST_SHADOW_BYTES, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return room != MAP_FAILED && munmap(room, HOST_SHADOW_BYTES) == 0;
#else
    return FALSE;
#endif
}

/* The kernel's form of AddressSanitizer brings no library, and goes on after a report. Locals
 * that shared a place would share a name and a size too. */
const char *journal_host_check_options(void)
{
    return "-fsanitize=kernel-address -fasan-shadow-offset=" G_STRINGIFY(
        HOST_SHADOW_START) "\n"
                           "--param=asan-stack=1 --param=asan-globals=1 "
                           "--param=asan-instrument-allocas=1\n"
                           "-fstack-reuse=none\n"
                           "--param=asan-instrumentation-with-call-threshold=10000 "
                           "-D_GLIBCXX_SANITIZE_VECTOR\n";
}

/* Wrapping sends only the program's own calls to src/runtime/host, and not the emulator's. */
char *journal_host_check_link_options(void)
{
    static const char wrapped[] =
        "malloc calloc realloc posix_memalign aligned_alloc free _Znwm _Znam _ZdlPv _ZdaPv _ZdlPvm "
        "_ZdaPvm memcpy memmove memset memcmp strcpy puts fread fwrite clock clock_gettime "
        "time gettimeofday omp_get_wtime _ZNSt6chrono3_V212steady_clock3nowEv "
        "_ZNSt6chrono3_V212system_clock3nowEv __sanitizer_annotate_contiguous_container "
        "__asan_register_globals __asan_unregister_globals __asan_before_dynamic_init "
        "__asan_after_dynamic_init __asan_alloca_poison __asan_allocas_unpoison "
        "__asan_handle_no_return abort __assert_fail";
    static const char *const sizes[] = {"1", "2", "4", "8", "16", "_n"};
    GString *options = g_string_new(NULL);
    g_auto(GStrv) names = g_strsplit(wrapped, " ", 0);
    for (char **name = names; *name; name++)
        g_string_append_printf(options, "-Wl,--wrap=%s\n", *name);
    for (gsize i = 0; i < 2 * G_N_ELEMENTS(sizes); i++)
        g_string_append_printf(options, "-Wl,--wrap=__asan_report_%s%s_noabort\n",
                               i % 2 ? "store" : "load", sizes[i / 2]);
    return g_string_free(options, FALSE);
}
