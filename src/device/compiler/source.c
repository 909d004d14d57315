/* Keeps a program's files and options, and lists of messages about them. */
#include "device/compiler/source.h"

/* A compiler's later errors mostly follow from its first. */
#define MOST_MESSAGES_OF_A_KIND 100

static void file_free(gpointer data)
{
    SourceFile *file = data;
    g_free(file->path);
    g_free(file->text);
    g_free(file);
}

GPtrArray *source_files_new(void)
{
    return g_ptr_array_new_with_free_func(file_free);
}

void source_files_add(GPtrArray *files, const char *path, const char *text)
{
    SourceFile file = {.path = g_strdup(path), .text = g_strdup(text)};
    g_ptr_array_add(files, g_memdup2(&file, sizeof file));
}

void source_add_file(Source *source, const char *path, const char *text)
{
    if (!source->files)
        source->files = source_files_new();
    source_files_add(source->files, path, text);
}

Source source_copy(const Source *source)
{
    Source copy = {
        .include_folders = g_strdupv(source->include_folders),
        .definitions = g_strdupv(source->definitions),
        .options = g_strdupv(source->options),
        .folder = g_strdup(source->folder),
    };
    for (guint i = 0; source->files && i < source->files->len; i++) {
        const SourceFile *file = source->files->pdata[i];
        source_add_file(&copy, file->path, file->text);
    }
    return copy;
}

void source_clear(Source *source)
{
    g_clear_pointer(&source->files, g_ptr_array_unref);
    g_clear_pointer(&source->include_folders, g_strfreev);
    g_clear_pointer(&source->definitions, g_strfreev);
    g_clear_pointer(&source->options, g_strfreev);
    g_clear_pointer(&source->folder, g_free);
}

char *source_locate(const Source *source, const char *path)
{
    g_autofree char *folder = g_canonicalize_filename(source->folder ? source->folder : ".", NULL);
    return g_canonicalize_filename(path, folder);
}

const char *message_kind_name(MessageKind kind)
{
    static const char *const names[] = {
        [MESSAGE_ERROR] = "error",
        [MESSAGE_LACK] = "unsupported",
        [MESSAGE_WARNING] = "warning",
        [MESSAGE_MEND] = "mended",
    };
    return names[kind];
}

static void message_free(gpointer data)
{
    SourceMessage *message = data;
    g_free(message->file);
    g_free(message->text);
    g_free(message);
}

GPtrArray *messages_new(void)
{
    return g_ptr_array_new_with_free_func(message_free);
}

void messages_add(GPtrArray *messages, MessageKind kind, const char *file, guint line,
                  const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    guint position = 0, alike = 0;
    for (; position < messages->len; position++) {
        const SourceMessage *earlier = messages->pdata[position];
        gboolean is_in_same_file = g_strcmp0(earlier->file, file) == 0;
        if (earlier->kind > kind ||
            (earlier->kind == MESSAGE_MEND && is_in_same_file && earlier->line > line))
            break;
        if (earlier->kind == kind &&
            (++alike == MOST_MESSAGES_OF_A_KIND ||
             (earlier->line == line && is_in_same_file && g_str_equal(earlier->text, text))))
            return;
    }
    SourceMessage message = {
        .kind = kind, .file = g_strdup(file), .line = line, .text = g_steal_pointer(&text)};
    g_ptr_array_insert(messages, (int)position, g_memdup2(&message, sizeof message));
}

void messages_add_all(GPtrArray *messages, const GPtrArray *more)
{
    for (guint i = 0; i < more->len; i++) {
        const SourceMessage *message = more->pdata[i];
        messages_add(messages, message->kind, message->file, message->line, "%s", message->text);
    }
}

const SourceMessage *messages_first(const GPtrArray *messages, MessageKind kind)
{
    for (guint i = 0; i < messages->len; i++) {
        const SourceMessage *message = messages->pdata[i];
        if (message->kind == kind)
            return message;
    }
    return NULL;
}
