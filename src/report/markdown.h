/* Appends to a Markdown document. Every argument is plain text, and stays so when it is shown. */
#pragma once

#include <glib.h>

void markdown_heading(GString *document, int level, const char *text);

/* These two add nothing if `text` is NULL or empty. */
void markdown_paragraph(GString *document, const char *text, gboolean is_strong);
void markdown_item(GString *document, const char *label, const char *text);

/* A fenced block of the first `most_lines` lines, and a note if there were more. */
void markdown_code(GString *document, const char *language, const char *text, guint most_lines);

/* The first row of a table is its heading. */
void markdown_table_row(GString *document, const char *const *cells, gboolean is_heading);
