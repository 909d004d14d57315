#pragma once

#include "precision/precision-view.h"

/* A place to paste or type numbers, or to open or drop a file of them. It holds one or the other:
 * typing takes the place of a file. */
#define SOURCE_TYPE_PANE (source_pane_get_type())
G_DECLARE_FINAL_TYPE(SourcePane, source_pane, SOURCE, PANE, GtkBox)

/* Becomes the view's inputs `key` and `file_key`. `hint` shows while it is empty. */
SourcePane *source_pane_new(PrecisionView *view, const char *key, const char *file_key,
                            const char *title, const char *text, const char *hint);

void source_pane_choose_file(SourcePane *self);
void source_pane_set_file(SourcePane *self, const char *path);
gboolean source_pane_has_file(SourcePane *self);
gboolean source_pane_is_empty(SourcePane *self);

/* Appends its start, or its file's name, to a Markdown document. */
void source_pane_write(SourcePane *self, GString *document);

/* A copy of what the pane holds, for a job. */
typedef struct {
    char *name, *path, *text;
} Source;

Source source_pane_get(SourcePane *self);

/* Worker thread. */
GBytes *source_read(const Source *source, Progress *progress, GError **error);
void pane_source_clear(Source *source);
