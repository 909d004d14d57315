#pragma once

#include <adwaita.h>

/* CUDA source, highlighted. It keeps the user's own text while it shows a built-in kernel's.
 * "edited" is emitted when the user changes their text, and "pasted" when they paste over a
 * built-in kernel, just before the clipboard replaces their text. */
#define SOURCE_TYPE_EDITOR (source_editor_get_type())
G_DECLARE_FINAL_TYPE(SourceEditor, source_editor, SOURCE, EDITOR, AdwBin)

/* Shows this text read-only, or with NULL the user's own. */
void source_editor_show(SourceEditor *self, const char *builtin);

/* The user can undo this. */
void source_editor_set_own_text(SourceEditor *self, const char *text);
char *source_editor_get_own_text(SourceEditor *self);

typedef enum { MARK_FIX, MARK_WARNING, MARK_FAULT } MarkKind;

/* Lines count from 1. */
void source_editor_mark(SourceEditor *self, guint line, MarkKind kind, const char *message);
void source_editor_clear_marks(SourceEditor *self);
void source_editor_go_to(SourceEditor *self, guint line, gboolean take_focus);
void source_editor_focus(SourceEditor *self);
