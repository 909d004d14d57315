/* Small widgets that the four views are put together from. */
#pragma once

#include "precision/expression/eval.h"

#include <gtk/gtk.h>

/* A result this far from the truth has lost most of a float's digits, whatever the other side says.
 */
#define POOR_ULPS 1e4

/* The children end with NULL. */
GtkWidget *parts_box(GtkOrientation orientation, int spacing, ...) G_GNUC_NULL_TERMINATED;
#define ROW(spacing, ...) parts_box(GTK_ORIENTATION_HORIZONTAL, spacing, __VA_ARGS__, NULL)
#define COLUMN(spacing, ...) parts_box(GTK_ORIENTATION_VERTICAL, spacing, __VA_ARGS__, NULL)

/* Adds blank-separated CSS classes, and returns the widget. */
GtkWidget *parts_style(gpointer widget, const char *classes);

/* Gives it an accessible name and a tooltip, which may be NULL, and returns it. */
GtkWidget *parts_name(gpointer widget, const char *name, const char *tooltip);

GtkWidget *parts_label(const char *text, const char *classes);
GtkWidget *parts_paragraph(const char *classes);
GtkWidget *parts_button(const char *label, const char *action);
GtkWidget *parts_scroller(GtkWidget *child);

/* With no `width`, in characters, it takes the room that there is. */
GtkWidget *parts_entry(const char *name, const char *text, const char *placeholder, int width);

/* A drop-down of the three builds from `first` on. */
GtkWidget *parts_build_choice(EvalBuild first);

void parts_set_faulty(GtkWidget *entry, gboolean is_faulty);

/* Parses what two entries hold, and underlines the place of an error. */
Expression *parts_parse(GtkWidget *text, GtkWidget *variables, gboolean has_argument,
                        GError **error);

/* Pango markup of the value with its wrong digits underlined, and of bits with those that differ
 * from `other` (or NULL) underlined. */
char *parts_mark_value(const NumberReading *reading);
char *parts_mark_bits(const char *bits, const char *other);

/* The title of a drop-down's choice. */
const char *parts_chosen_text(GtkWidget *drop_down);

/* Appends an expression and its variables, as two entries hold them, to a Markdown document. */
void parts_write_expression(GString *document, GtkWidget *text, GtkWidget *variables);
