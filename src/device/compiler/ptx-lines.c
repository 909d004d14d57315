/* Follows the .file and .loc directives of PTX. */
#include "device/compiler/ptx-lines.h"

#include <stdio.h>

static GRegex *file_directive(void)
{
    return g_regex_new("^\\s*\\.file\\s+(\\d+)\\s+\"(.*)\".*$", G_REGEX_MULTILINE | G_REGEX_RAW, 0,
                       NULL);
}

static char *path_in(const GMatchInfo *match)
{
    g_autofree char *escaped = g_match_info_fetch(match, 2);
    return g_strcompress(escaped);
}

static gboolean name_file(const GMatchInfo *match, GString *renamed, gpointer tree)
{
    g_autofree char *number = g_match_info_fetch(match, 1), *path = path_in(match);
    const TreeFile *file = source_tree_find(tree, path);
    g_autofree char *name = file ? g_strescape(file->name, NULL) : NULL;
    if (name)
        g_string_append_printf(renamed, "\t.file\t%s \"%s\"", number, name);
    return FALSE;
}

char *ptx_name_files(const char *ptx, const SourceTree *tree)
{
    g_autoptr(GRegex) directive = file_directive();
    return g_regex_replace_eval(directive, ptx, -1, 0, 0, name_file, (gpointer)tree, NULL);
}

/* From each file's number to its name. */
static GHashTable *read_files(const char *ptx)
{
    GHashTable *files = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GRegex) directive = file_directive();
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(directive, ptx, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *number = g_match_info_fetch(match, 1);
        g_hash_table_insert(files, GUINT_TO_POINTER(g_ascii_strtoull(number, NULL, 10)),
                            path_in(match));
    }
    return files;
}

typedef struct {
    const char *file;
    guint line;
} UserLine;

/* `known` goes from a place, as "file line column", to the UserLine that it last stood for. The
 * call that code was inlined at always has its own .loc first. */
static UserLine read_location(const char *directive, GHashTable *files, GHashTable *known)
{
    guint file = 0, line = 0, column = 0;
    sscanf(directive, ".loc %u %u %u", &file, &line, &column);
    UserLine user = {.file = g_hash_table_lookup(files, GUINT_TO_POINTER(file)), .line = line};
    const char *call = strstr(directive, "inlined_at ");
    const UserLine *caller = call ? g_hash_table_lookup(known, call + strlen("inlined_at ")) : NULL;
    if (!user.file)
        user = caller ? *caller : (UserLine){0};
    g_hash_table_insert(known, g_strdup_printf("%u %u %u", file, line, column),
                        g_memdup2(&user, sizeof user));
    return user;
}

/* From a line such as ".visible .func (.param .b32 result) name(". NULL for any other. */
static char *read_function_name(Span text)
{
    g_autofree char *line = g_strndup(text.start, text.length);
    if (!strstr(line, ".entry") && !strstr(line, ".func"))
        return NULL;
    const char *name = strrchr(g_strchomp(line), ' ');
    return name ? g_strndup(name + 1, strcspn(name + 1, "(")) : NULL;
}

void ptx_walk_lines(const char *ptx, PtxTextVisit visit, gpointer data)
{
    g_autoptr(GHashTable) files = read_files(ptx);
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autofree char *function = NULL;
    UserLine user = {0};
    Lines lines = lines_of(span_of(ptx));
    for (Span whole; lines_next(&lines, &whole);) {
        Span text = span_trim(whole);
        char *name = span_has_prefix(whole, ".") ? read_function_name(text) : NULL;
        if (name) {
            g_free(function);
            function = name;
            user = (UserLine){0};
        }
        if (span_has_prefix(text, ".loc\t") || span_has_prefix(text, ".loc ")) {
            g_autofree char *directive = g_strndup(text.start, text.length);
            user = read_location(directive, files, known);
            continue;
        }
        visit(&(PtxTextLine){.text = text,
                             .number = lines.number,
                             .function = function,
                             .file = user.file,
                             .line = user.line},
              data);
    }
}
