#include "device/sandbox/source/unit.h"

#include "base/errors.h"
#include "base/file.h"
#include "base/text.h"
#include "config.h"
#include "device/sandbox/program.h"

#include <glib/gi18n.h>

#define MAX_HEADERS 64
#define MAX_NESTING 200

typedef struct {
    SourceUnit *unit;
    GString *text;
    GHashTable *pasted;
    GRegex *include;
    const char *folder;
} Paster;

static char *builtin_header(const char *name)
{
    g_autofree char *base = g_path_get_basename(name);
    static const char *const labs[] = {"matmul", "life"};
    for (gsize lab = 0; lab < G_N_ELEMENTS(labs) && !g_str_has_suffix(base, ".cu"); lab++) {
        g_autofree char *path = g_strdup_printf(RESOURCE_PREFIX "/kernels/%s/%s", labs[lab], base);
        g_autoptr(GBytes) bytes = g_resources_lookup_data(path, 0, NULL);
        if (bytes)
            return g_strdup(g_bytes_get_data(bytes, NULL));
    }
    return NULL;
}

static char *read_header(Paster *paster, const char *name)
{
    g_autofree char *path = paster->folder ? g_build_filename(paster->folder, name, NULL) : NULL;
    /* Lockstep's kernel.cuh is the prelude by another name, even when it lies beside the file. */
    g_autoptr(GBytes) bytes = path && g_file_test(path, G_FILE_TEST_IS_REGULAR)
                                  ? file_read(path, KERNEL_SOURCE_LIMIT, NULL, NULL)
                                  : NULL;
    char *text = bytes ? text_from_bytes(bytes, name, NULL) : builtin_header(name);
    if (text && strstr(text, "EXPORT_KERNEL"))
        paster->unit->is_builtin = TRUE;
    if (text && strstr(text, "#define EXPORT_KERNEL"))
        g_clear_pointer(&text, g_free);
    return text;
}

static void add_line(Paster *paster, const char *line, guint user_line)
{
    g_string_append(paster->text, line);
    g_string_append_c(paster->text, '\n');
    g_array_append_val(paster->unit->user_lines, user_line);
}

static void add_line_mark(Paster *paster, gsize number, const char *file, guint user_line)
{
    g_autofree char *escaped = g_strescape(file, NULL);
    g_autofree char *mark = g_strdup_printf("#line %zu \"%s\"", number, escaped);
    add_line(paster, mark, user_line);
}

/* Web pages put no-break and zero-width spaces into code, where no compiler takes them. */
static char *with_plain_spaces(Span span)
{
    GString *line = g_string_new_len(span.start, (gssize)span.length);
    g_string_replace(line, "\u00A0", " ", 0);
    g_string_replace(line, "\u200B", "", 0);
    return g_string_free(line, FALSE);
}

/* `included_at` is 0 for the user's own file. */
static void paste(Paster *paster, const char *text, const char *file, guint included_at)
{
    Lines lines = lines_of(span_of(text));
    for (Span span; lines_next(&lines, &span);) {
        guint user_line = included_at ? included_at : lines.number;
        g_autofree char *line = with_plain_spaces(span);
        g_autoptr(GMatchInfo) match = NULL;
        g_autofree char *name =
            g_regex_match(paster->include, line, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
        gboolean is_new = name && g_hash_table_size(paster->pasted) < MAX_HEADERS &&
                          g_hash_table_add(paster->pasted, g_strdup(name));
        g_autofree char *header = is_new ? read_header(paster, name) : NULL;
        if (!header) {
            add_line(paster, line, user_line);
            continue;
        }
        add_line_mark(paster, 1, g_str_equal(name, UNIT_FILE_NAME) ? "./" UNIT_FILE_NAME : name,
                      user_line);
        paste(paster, header, name, user_line);
        add_line_mark(paster, lines.number + 1, file, user_line);
    }
}

static void paste_headers(SourceUnit *unit, const char *text, const char *folder)
{
    g_autoptr(GHashTable) pasted = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GRegex) include = g_regex_new("^\\s*#\\s*include\\s*[\"<]([^\">]+)[\">]", 0, 0, NULL);
    Paster paster = {unit, g_string_new(NULL), pasted, include, folder};
    paste(&paster, text, UNIT_FILE_NAME, 0);
    unit->text = g_string_free(paster.text, FALSE);
}

static gboolean check_nesting(const SourceUnit *unit, GError **error)
{
    int depth = 0;
    for (SourceTokens rest = tokens_of(unit->tokens); !tokens_empty(rest); rest.at++) {
        depth = MAX(0, depth + token_is(rest.at, "( [ {") - token_is(rest.at, ") ] }"));
        if (depth > MAX_NESTING)
            return fail(error, LOCKSTEP_ERROR_TOO_LARGE,
                        _("Line %u nests brackets more than %d deep."), unit_line(unit, rest.at),
                        MAX_NESTING);
    }
    return TRUE;
}

SourceUnit *unit_read(const char *text, const char *folder, GError **error)
{
    g_autoptr(SourceUnit) unit = g_new0(SourceUnit, 1);
    unit->user_lines = g_array_new(FALSE, FALSE, sizeof(guint));
    unit->strings = g_string_chunk_new(4096);
    unit->tokens = g_array_new(FALSE, FALSE, sizeof(SourceToken));
    unit->macros = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    unit->directives = g_array_new(FALSE, FALSE, sizeof(SourceExtent));
    unit->declarations = g_array_new(FALSE, FALSE, sizeof(SourceDeclaration));
    unit->functions = g_hash_table_new(g_str_hash, g_str_equal);
    unit->namespaces = g_hash_table_new(g_str_hash, g_str_equal);

    paste_headers(unit, text, folder);
    unit->raw_tokens = tokens_read(unit->text, unit->strings);
    if (!unit_preprocess(unit, error) || !check_nesting(unit, error))
        return NULL;
    unit_find_declarations(unit);
    return g_steal_pointer(&unit);
}

void unit_free(SourceUnit *unit)
{
    if (!unit)
        return;
    g_free(unit->text);
    g_array_unref(unit->user_lines);
    g_string_chunk_free(unit->strings);
    g_array_unref(unit->raw_tokens);
    g_array_unref(unit->tokens);
    g_hash_table_unref(unit->macros);
    g_array_unref(unit->directives);
    g_array_unref(unit->declarations);
    g_hash_table_unref(unit->functions);
    g_hash_table_unref(unit->namespaces);
    g_free(unit);
}

guint unit_line(const SourceUnit *unit, const SourceToken *token)
{
    return g_array_index(unit->user_lines, guint, MIN(token->line, unit->user_lines->len) - 1);
}
