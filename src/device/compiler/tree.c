/* Reads the given files, follows their #includes, and makes the mended copies. */
#include "device/compiler/tree.h"

#include "base/errors.h"
#include "base/file.h"
#include "config.h"
#include "device/child/folders.h"
#include "device/compiler/header-search.h"
#include "device/compiler/mend/editor.h"
#include "device/compiler/mend/mend.h"

#include <glib/gi18n.h>

#define STAND_IN_RESOURCES "data/stand-ins/"

typedef struct {
    SourceTree *tree;
    HeaderSearch search;
    GPtrArray *messages;
} Reading;

/* Bytes that are not UTF-8 are kept, since a program may print them. Visual Studio saves UTF-16. */
static char *read_text(const char *path, const char *name, GError **error)
{
    g_autoptr(GBytes) bytes = file_read(path, TREE_MOST_FILE_BYTES, NULL, error);
    if (!bytes)
        return NULL;
    gsize length;
    const char *data = g_bytes_get_data(bytes, &length);
    gboolean is_wide =
        length >= 2 && (!memcmp(data, "\xff\xfe", 2) || !memcmp(data, "\xfe\xff", 2));
    char *text = is_wide ? g_convert(data, (gssize)length, "UTF-8", "UTF-16", NULL, NULL, NULL)
                 : length && memchr(data, '\0', length) ? NULL
                                                        : g_strndup(length ? data : "", length);
    if (!text)
        fail(error, LOCKSTEP_ERROR_INPUT,
             _("%s is not text. Give the program’s source, such as a .cu file."), name);
    return text;
}

/* Without a byte-order mark, and with the line ends of old Macs as Unix has them. */
static char *plain_copy(const char *text)
{
    char *copy = g_strdup(g_str_has_prefix(text, "\ufeff") ? text + strlen("\ufeff") : text);
    for (char *at = strchr(copy, '\r'); at; at = strchr(at + 1, '\r'))
        if (at[1] != '\n')
            *at = '\n';
    return copy;
}

static TreeFile *add_file(Reading *reading, const char *name, const char *path, const char *text,
                          GError **error)
{
    g_autofree char *resolved = path_resolve(path);
    TreeFile *file = g_hash_table_lookup(reading->search.known, resolved);
    if (file)
        return file;
    GPtrArray *files = reading->tree->files;
    if (files->len == TREE_MOST_FILES) {
        fail(error, LOCKSTEP_ERROR_TOO_LARGE, _("A program can have at most %d files and headers."),
             TREE_MOST_FILES);
        return NULL;
    }
    char *read = text ? g_strdup(text) : read_text(path, name, error);
    if (!read)
        return NULL;
    file = g_new(TreeFile, 1);
    *file = (TreeFile){
        .name = g_utf8_make_valid(name, -1),
        .path = g_strdup(path),
        .text = read,
        .copy_name = g_strdup_printf("lockstep-file-%u.h", files->len),
        .copy = plain_copy(read),
    };
    mend_characters(&file->copy, file->name, reading->messages);
    g_ptr_array_add(files, file);
    g_hash_table_insert(reading->search.known, g_steal_pointer(&resolved), file);
    return file;
}

static gboolean has_stand_in(const char *name)
{
    g_autofree char *resource = g_strconcat(RESOURCE_PREFIX "/" STAND_IN_RESOURCES, name, NULL);
    return g_resources_get_info(resource, G_RESOURCE_LOOKUP_FLAGS_NONE, NULL, NULL, NULL);
}

/* What the compiler is to read in place of an #include of something that the user does not have. */
static char *redirect_to_other(Reading *reading, const TreeFile *file, guint line,
                               const char *header)
{
    g_autofree char *base = g_path_get_basename(header), *lower = g_ascii_strdown(base, -1);
    /* With a path on its author's computer, but not with one into some library. */
    gboolean is_authors = strchr("./", header[0]) || header[1] == ':' || strstr(header, "common/");
    gboolean stands_in = has_stand_in(lower) && (is_authors || !strchr(header, '/'));
    TreeInclude other = {
        .file = file, .line = line, .header = g_strdup(stands_in ? lower : header)};
    g_ptr_array_add(reading->tree->others, g_memdup2(&other, sizeof other));
    return g_strdup_printf("include <%s>", other.header);
}

/* The same for any #include. NULL on failure. */
static char *redirect(Reading *reading, const TreeFile *file, guint line, const char *header,
                      gboolean is_quoted, GError **error)
{
    g_autofree char *path = header_search_find(&reading->search, file->path, header, is_quoted);
    if (!path)
        return redirect_to_other(reading, file, line, header);
    if (!header_search_allows(&reading->search, path)) {
        g_autofree char *words = g_strdup_printf(
            _("%s is not a header, and lies outside the program’s own folder, so it is not read. "
              "Name it as one of the program’s files if it belongs."),
            header);
        return g_strconcat("error ", words, NULL);
    }
    /* Named as a compiler would, from the name of the file that includes it. */
    g_autofree char *folder = g_path_get_dirname(file->name);
    g_autofree char *joined = g_build_filename(folder, header, NULL);
    g_autofree char *located = source_locate(reading->search.source, joined);
    g_autofree char *base = source_locate(reading->search.source, ".");
    const char *name = g_str_equal(located, path) ? joined + (g_str_equal(folder, ".") ? 2 : 0)
                       : path_is_within(path, base) && base[1] ? path + strlen(base) + 1
                                                               : path;
    TreeFile *included = add_file(reading, name, path, NULL, error);
    if (!included)
        return NULL;
    included->is_included |= included != file;
    return g_strdup_printf("include \"%s\"", included->copy_name);
}

static gboolean follow_includes(Reading *reading, TreeFile *file, GError **error)
{
    static const char *const open_ends[] = {"__has_include", "include_next",  "__TIME__",
                                            "__DATE__",      "__TIMESTAMP__", NULL};
    g_auto(SourceEditor) editor = source_editor_begin(&file->copy, file->name, reading->messages);
    for (gssize i = 0; i < editor.lexemes->len; i++) {
        const Lexeme *lexeme = lexemes_at(editor.lexemes, i);
        reading->tree->is_open_ended |= lexeme_is_any(lexeme, open_ends);
        if (!lexeme->starts_line || !lexemes_match(editor.lexemes, i, "# include"))
            continue;
        const char *start = lexemes_at(editor.lexemes, i + 1)->text.start;
        const char *opening = lexemes_at(editor.lexemes, i + 2)->text.start;
        gboolean is_quoted = *opening == '"';
        gsize length = is_quoted || *opening == '<' ? strcspn(opening + 1, "\">\n") : 0;
        if (length == 0 || opening[1 + length] != (is_quoted ? '"' : '>')) {
            reading->tree->is_open_ended = TRUE;
            continue;
        }
        g_autofree char *header = g_strdelimit(g_strndup(opening + 1, length), "\\", '/');
        g_autofree char *directive =
            redirect(reading, file, lexeme->line, header, is_quoted, error);
        if (!directive)
            return FALSE;
        source_editor_replace(
            &editor, (Span){.start = start, .length = opening + length + 2 - start}, directive);
    }
    return TRUE;
}

static gboolean has_kernel_syntax(const char *text)
{
    g_autoptr(GArray) lexemes = lexemes_split(text);
    for (gssize i = 0; i < lexemes->len; i++)
        if (lexemes_match(lexemes, i, "< < <") || lexemes_match(lexemes, i, "__global__"))
            return TRUE;
    return FALSE;
}

static void mend_files(Reading *reading)
{
    SourceTree *tree = reading->tree;
    g_auto(MendContext) context = mend_context_new(reading->search.settings->cuda_major);
    for (const char *const *macro = reading->search.settings->definitions; *macro; macro++)
        g_hash_table_add(context.defined, g_strndup(*macro, strcspn(*macro, "=(")));
    for (guint i = 0; i < tree->files->len; i++)
        mend_context_learn(&context, ((TreeFile *)tree->files->pdata[i])->copy);

    for (guint i = 0; i < tree->files->len; i++) {
        TreeFile *file = tree->files->pdata[i];
        mend_underscores(&file->copy, file->name, &context, reading->messages);
        tree->needs_legacy_header |=
            mend_legacy(&file->copy, file->name, &context, reading->messages);
        /* Old programs #include their kernel.cu, and people name every file that they have. */
        if (file->is_included)
            file->language = LANGUAGE_HEADER;
        if (file->language > LANGUAGE_CUDA && has_kernel_syntax(file->copy)) {
            file->language = LANGUAGE_CUDA;
            messages_add(reading->messages, MESSAGE_MEND, file->name, 0, "%s",
                         _("This file has kernels, so it is compiled as a .cu file would be."));
        }
    }
}

static void file_free(gpointer data)
{
    TreeFile *file = data;
    g_free(file->name);
    g_free(file->path);
    g_free(file->text);
    g_free(file->copy_name);
    g_free(file->copy);
    g_free(file);
}

static void include_free(gpointer data)
{
    g_free(((TreeInclude *)data)->header);
    g_free(data);
}

SourceTree *source_tree_read(const Source *source, const TreeSettings *settings,
                             GPtrArray *messages, GError **error)
{
    g_autoptr(SourceTree) tree = g_new0(SourceTree, 1);
    tree->files = g_ptr_array_new_with_free_func(file_free);
    tree->others = g_ptr_array_new_with_free_func(include_free);
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Reading reading = {
        .tree = tree,
        .search = {.source = source, .settings = settings, .known = known},
        .messages = messages,
    };

    for (guint i = 0; source->files && i < source->files->len; i++) {
        const SourceFile *given = source->files->pdata[i];
        g_autofree char *path = source_locate(source, given->path);
        TreeFile *file = add_file(&reading, given->path, path, given->text, error);
        if (!file)
            return NULL;
        file->language = source_language_of(path);
    }
    /* The list grows as it is walked. */
    for (guint i = 0; i < tree->files->len; i++)
        if (!follow_includes(&reading, tree->files->pdata[i], error))
            return NULL;
    mend_files(&reading);
    return g_steal_pointer(&tree);
}

void source_tree_free(SourceTree *tree)
{
    if (!tree)
        return;
    g_ptr_array_unref(tree->files);
    g_ptr_array_unref(tree->others);
    g_free(tree);
}

/* The name as a #line holds it. Compilers differ in how they pass on escaped characters. */
static char *name_for_compiler(const char *name)
{
    return g_strdelimit(g_strdup(name), "\"\\\n\r", '_');
}

void source_tree_list_copies(const SourceTree *tree, GPtrArray *files)
{
    for (guint i = 0; i < tree->files->len; i++) {
        const TreeFile *file = tree->files->pdata[i];
        g_autofree char *name = name_for_compiler(file->name);
        g_autofree char *text = g_strdup_printf("#line 1 \"%s\"\n%s\n", name, file->copy);
        source_files_add(files, file->copy_name, text);
    }
    g_auto(GStrv) names = g_resources_enumerate_children(RESOURCE_PREFIX "/" STAND_IN_RESOURCES,
                                                         G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);
    for (char **name = names; *name; name++) {
        g_autofree char *resource = g_strconcat(STAND_IN_RESOURCES, *name, NULL);
        g_autofree char *path = g_build_filename(TREE_STAND_INS, *name, NULL);
        source_files_add(files, path, text_from_resource(resource));
    }
}

/* One spelling for a name, whether or not a tool has put the build's folder before it. */
static char *comparable_name(const char *path)
{
    const char *folder = strstr(path, "/" TREE_FOLDER "/");
    g_autofree char *name = name_for_compiler(folder ? folder : path);
    return g_canonicalize_filename(name, "/" TREE_FOLDER);
}

const TreeFile *source_tree_find(const SourceTree *tree, const char *path)
{
    g_autofree char *wanted = comparable_name(path);
    for (guint i = 0; i < tree->files->len; i++) {
        const TreeFile *file = tree->files->pdata[i];
        g_autofree char *known = comparable_name(file->name);
        if (g_str_equal(known, wanted))
            return file;
    }
    return NULL;
}
