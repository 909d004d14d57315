/* An editor of CUDA source, with highlighting and marks beside its lines, and Ctrl+F. It can show
 * someone else's text read-only, and keeps the user's own, with its undo history, meanwhile.
 *
 * Property "label": its name for screen readers.
 * Signal "edited": the user changed their text.
 * Signal "cursor-moved": the cursor moved in their text.
 * Signal "pasted": they pasted over a read-only text. The handler should show their own, which the
 * clipboard then replaces. */
#pragma once

#include "check/finding.h"

#include <adwaita.h>

#define SOURCE_TYPE_EDITOR (source_editor_get_type())
G_DECLARE_FINAL_TYPE(SourceEditor, source_editor, SOURCE, EDITOR, AdwBin)

/* Shows this text read-only, or with NULL the user's own. */
void source_editor_show(SourceEditor *self, const char *read_only);

/* The user can undo this. It does not emit "edited". */
void source_editor_set_own_text(SourceEditor *self, const char *text);
/* The same, as the text that the history begins with. */
void source_editor_begin_own_text(SourceEditor *self, const char *text);
char *source_editor_get_own_text(SourceEditor *self);

/* Where a line has several marks, the last of these shows. */
typedef enum {
    SOURCE_MARK_OUTDATED,
    SOURCE_MARK_FIX,
    SOURCE_MARK_WARNING,
    SOURCE_MARK_FAULT
} SourceMarkKind;

/* Lines count from 1, and a line that is not there is passed over. `message` is the tooltip. */
void source_editor_mark(SourceEditor *self, guint line, SourceMarkKind kind, const char *message);

/* Marks the line of a fault or a warning, whatever file it names. A note gets no mark. */
void source_editor_mark_finding(SourceEditor *self, const Finding *finding);

/* Shows a share, from 0 to 1, in the margin. It is cleared with the marks. */
void source_editor_mark_share(SourceEditor *self, guint line, double share, const char *label,
                              const char *message);
void source_editor_clear_marks(SourceEditor *self);

/* Scrolls to the line. Only with `take_focus` does the cursor move. */
void source_editor_go_to(SourceEditor *self, guint line, gboolean take_focus);
void source_editor_focus(SourceEditor *self);
guint source_editor_get_cursor_line(SourceEditor *self);

/* Opens the search bar. */
void source_editor_find(SourceEditor *self);
