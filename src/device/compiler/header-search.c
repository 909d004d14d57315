/* Looks for headers as a compiler does, and then as one on Windows would. */
#include "device/compiler/header-search.h"

#include "base/file.h"
#include "device/child/confinement.h"
#include "device/child/folders.h"

static const char *const cpp_extensions[] = {"cpp", "cc", "cxx", "c++", NULL};
static const char *const header_extensions[] = {"h",   "hh",  "hpp", "hxx", "cuh",
                                                "inc", "inl", "tcc", "tpp", NULL};

SourceLanguage source_language_of(const char *path)
{
    g_autofree char *extension = file_extension(path);
    if (g_strv_contains(header_extensions, extension))
        return LANGUAGE_HEADER;
    if (g_strv_contains(cpp_extensions, extension))
        return LANGUAGE_CPP;
    return g_str_equal(extension, "c") ? LANGUAGE_C : LANGUAGE_CUDA;
}

static gboolean is_there(const HeaderSearch *search, const char *path)
{
    g_autofree char *resolved = path_resolve(path);
    return g_hash_table_contains(search->known, resolved) ||
           g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

/* As Windows would find it, whatever its letter case. */
static char *find_in_folder(const HeaderSearch *search, const char *folder, const char *header)
{
    g_autofree char *path = g_canonicalize_filename(header, folder);
    if (is_there(search, path))
        return g_steal_pointer(&path);
    g_autofree char *parent = g_path_get_dirname(path), *base = g_path_get_basename(path);
    g_autoptr(GDir) entries = strchr(base, '.') ? g_dir_open(parent, 0, NULL) : NULL;
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *alike =
            g_ascii_strcasecmp(name, base) == 0 ? g_build_filename(parent, name, NULL) : NULL;
        if (alike && is_there(search, alike))
            return g_steal_pointer(&alike);
    }
    return NULL;
}

static gboolean is_of_the_system(const char *path)
{
    return path_is_within(path, "/usr/include") || path_is_within(path, "/usr/local/include") ||
           g_str_has_prefix(path, "/usr/local/cuda") || path_is_within(path, "/opt/cuda");
}

char *header_search_find(const HeaderSearch *search, const char *includer, const char *header,
                         gboolean is_quoted)
{
    g_autofree char *beside = g_path_get_dirname(includer);
    /* The old SDK's programs say <kernel.cu>, and left it to their makefile to look beside them. */
    gboolean is_cuda = g_str_has_suffix(header, ".cu") || g_str_has_suffix(header, ".cuh");
    g_autofree char *path = is_quoted || is_cuda || g_path_is_absolute(header)
                                ? find_in_folder(search, beside, header)
                                : NULL;
    for (const char *const *folder = search->settings->include_folders; *folder && !path; folder++)
        path = find_in_folder(search, *folder, header);
    /* A header that was handed over with the program, from wherever. */
    g_autofree char *ending = g_strconcat("/", header, NULL);
    for (guint i = 0; i < search->source->files->len && !path; i++) {
        const SourceFile *given = search->source->files->pdata[i];
        path = source_locate(search->source, given->path);
        if (!g_str_has_suffix(path, ending))
            g_clear_pointer(&path, g_free);
    }
    return path && !is_of_the_system(path) ? g_steal_pointer(&path) : NULL;
}

static gboolean lies_in(const char *resolved, const char *folder)
{
    g_autofree char *resolved_folder = path_resolve(folder);
    return path_is_within(resolved, resolved_folder) && !folder_is_personal(folder);
}

gboolean header_search_allows(const HeaderSearch *search, const char *path)
{
    g_autofree char *resolved = path_resolve(path), *extension = file_extension(resolved);
    g_autofree char *working_folder = source_locate(search->source, ".");
    gboolean is_allowed = search->settings->is_unconfined ||
                          g_hash_table_contains(search->known, resolved) ||
                          source_language_of(resolved) != LANGUAGE_CUDA ||
                          g_str_equal(extension, "cu") || lies_in(resolved, working_folder);
    for (const char *const *folder = search->settings->include_folders; *folder; folder++)
        is_allowed |= lies_in(resolved, *folder);
    return is_allowed;
}
