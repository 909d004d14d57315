/* Decodes and saves the files that are edited, and finds the headers that belong with them. */
#include "program/editing/disk.h"

#include "base/errors.h"
#include "base/file.h"
#include "device/child/folders.h"

#include <glib/gi18n.h>

#define BYTE_ORDER_MARK "\ufeff"
/* More would crowd the editor. The compiler still finds the rest. */
#define MOST_FILES_OPENED 12

/* NULL if it is not text. */
static char *decode(const char *data, gsize length)
{
    if (length >= 2 && (!memcmp(data, "\xff\xfe", 2) || !memcmp(data, "\xfe\xff", 2)))
        return g_convert(data, (gssize)length, "UTF-8", "UTF-16", NULL, NULL, NULL);
    if (strlen(data) != length)
        return NULL;
    if (g_utf8_validate(data, -1, NULL))
        return g_strdup(data);
    char *western = g_convert(data, -1, "UTF-8", "WINDOWS-1252", NULL, NULL, NULL);
    return western ? western : g_utf8_make_valid(data, -1);
}

static char *read_decoded(const char *path, GError **error)
{
    char *text = NULL;
    /* Reading a pipe could wait for ever. */
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR) || !g_file_test(path, G_FILE_TEST_EXISTS)) {
        g_autoptr(GBytes) bytes = file_read(path, SOURCE_MOST_EDITED_BYTES, NULL, error);
        if (!bytes)
            return NULL;
        gsize length;
        const char *data = g_bytes_get_data(bytes, &length);
        text = decode(length ? data : "", length);
    }
    g_autofree char *name = file_display_name(path);
    if (!text)
        fail(error, LOCKSTEP_ERROR_INPUT,
             _("%s is not text. Give the program’s source, such as a .cu file."), name);
    return text;
}

char *source_with_plain_lines(const char *text)
{
    const char *start =
        text + (g_str_has_prefix(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0);
    g_auto(GStrv) lines = g_strsplit(start, "\r\n", -1);
    return g_strdelimit(g_strjoinv("\n", lines), "\r", '\n');
}

char *source_read_for_editing(const char *path, GError **error)
{
    g_autofree char *text = read_decoded(path, error);
    return text ? source_with_plain_lines(text) : NULL;
}

gboolean source_save_edited(const char *path, const char *text, GError **error)
{
    g_autofree char *old = read_decoded(path, NULL);
    g_auto(GStrv) lines = g_regex_split_simple("\r?\n", text, G_REGEX_RAW, 0);
    g_autofree char *joined = g_strjoinv(old && strstr(old, "\r\n") ? "\r\n" : "\n", lines);
    g_autofree char *marked = g_strconcat(
        old && g_str_has_prefix(old, BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : "", joined, NULL);
    return file_save_text(path, marked, error);
}

static void add_headers(GPtrArray *sources, const NamedText *includer, const char *folder)
{
    g_autoptr(GRegex) includes = g_regex_new("^[ \t]*#[ \t]*include[ \t]*\"([^\"\n]+)\"",
                                             G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autofree char *beside = g_path_get_dirname(includer->name),
                    *resolved_folder = path_resolve(folder);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(includes, includer->text, 0, &match);
         g_match_info_matches(match) && sources->len < MOST_FILES_OPENED;
         g_match_info_next(match, NULL)) {
        g_autofree char *header = g_match_info_fetch(match, 1);
        g_autofree char *path = g_canonicalize_filename(header, beside);
        g_autofree char *resolved = path_resolve(path), *extension = file_extension(resolved);
        /* The editor's files are all handed to the compiler, so this must not reach more than an
         * #include may. */
        gboolean belongs = (source_is_header(resolved) || g_str_equal(extension, "cu")) &&
                           path_is_within(resolved, resolved_folder) &&
                           !named_texts_find(sources, path);
        g_autofree char *text = belongs ? source_read_for_editing(path, NULL) : NULL;
        if (text)
            named_texts_add(sources, path, text);
    }
}

GPtrArray *sources_read_with_headers(const char *const *paths, GError **error)
{
    g_autoptr(GPtrArray) sources = named_texts_new();
    for (const char *const *path = paths; *path; path++) {
        g_autofree char *text = source_read_for_editing(*path, error);
        if (!text)
            return NULL;
        if (!named_texts_find(sources, *path))
            named_texts_add(sources, *path, text);
    }
    g_autofree char *folder = g_path_get_dirname(paths[0]);
    /* The list grows as it is walked. */
    for (guint i = 0; i < sources->len; i++)
        add_headers(sources, sources->pdata[i], folder);
    return g_steal_pointer(&sources);
}

char *source_digest(const char *text)
{
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
}

gboolean source_is_header(const char *path)
{
    static const char *const extensions[] = {"h", "hh", "hpp", "hxx", "cuh", "inc", "inl", NULL};
    g_autofree char *extension = file_extension(path);
    return g_strv_contains(extensions, extension);
}

gboolean source_has_main(const char *text)
{
    return g_regex_match_simple("^[ \t]*(int|void)\\s+main\\s*\\(", text,
                                G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}
