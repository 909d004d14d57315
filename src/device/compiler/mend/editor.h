/* One pass of changes over a file's lexemes. Every line keeps its number. */
#pragma once

#include "device/compiler/mend/lexer.h"

typedef struct {
    const char *file;
    GPtrArray *messages;
    GArray *lexemes;

    char **text;
    const char *copied_to;
    GString *edited;
    GHashTable *told;
} SourceEditor;

/* Finishing replaces `*text` with the edited text. */
SourceEditor source_editor_begin(char **text, const char *file, GPtrArray *messages);
void source_editor_finish(SourceEditor *editor);

/* `old` is part of the text. A change that starts before the end of the last one is ignored. */
void source_editor_replace(SourceEditor *editor, Span old, const char *replacement);

/* Replaces the lexemes from `first` to `last`, and tells the user `why`. */
void source_editor_mend(SourceEditor *editor, gssize first, gssize last, const char *replacement,
                        const char *why);

/* Tells the user once for each file, at the first line that it applies to. */
void source_editor_tell(SourceEditor *editor, guint line, const char *why);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SourceEditor, source_editor_finish)
