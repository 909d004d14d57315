/* Builds the edited text from left to right. */
#include "device/compiler/mend/editor.h"

#include "device/compiler/source.h"

SourceEditor source_editor_begin(char **text, const char *file, GPtrArray *messages)
{
    return (SourceEditor){
        .file = file,
        .messages = messages,
        .lexemes = lexemes_split(*text),
        .text = text,
        .copied_to = *text,
        .edited = g_string_new(NULL),
        .told = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
}

void source_editor_finish(SourceEditor *editor)
{
    g_string_append(editor->edited, editor->copied_to);
    g_free(*editor->text);
    *editor->text = g_string_free(editor->edited, FALSE);
    g_array_unref(editor->lexemes);
    g_hash_table_unref(editor->told);
}

void source_editor_replace(SourceEditor *editor, Span old, const char *replacement)
{
    if (old.start < editor->copied_to)
        return;
    g_string_append_len(editor->edited, editor->copied_to, old.start - editor->copied_to);
    g_string_append(editor->edited, replacement);
    for (gsize i = 0; i < old.length; i++)
        if (old.start[i] == '\n')
            g_string_append_c(editor->edited, '\n');
    editor->copied_to = old.start + old.length;
}

void source_editor_mend(SourceEditor *editor, gssize first, gssize last, const char *replacement,
                        const char *why)
{
    const Lexeme *start = lexemes_at(editor->lexemes, first);
    Span end = lexemes_at(editor->lexemes, last)->text;
    if (start->text.start < editor->copied_to)
        return;
    Span old = {.start = start->text.start, .length = end.start + end.length - start->text.start};
    source_editor_replace(editor, old, replacement);
    source_editor_tell(editor, start->line, why);
}

void source_editor_tell(SourceEditor *editor, guint line, const char *why)
{
    if (g_hash_table_add(editor->told, g_strdup(why)))
        messages_add(editor->messages, MESSAGE_MEND, editor->file, line, "%s", why);
}
