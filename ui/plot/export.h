/* Saves any view that is drawn with Cairo as a PNG or an SVG. */
#pragma once

#include <gtk/gtk.h>

/* Draws the view without its passing marks, such as hover values. The background is painted. */
typedef void (*ExportDraw)(GtkWidget *view, cairo_t *cr, int width, int height);

/* Asks for a file, and saves the view at its present size. `stem` begins the name suggested.
 * The view's tab reports how it went. */
void export_view(GtkWidget *view, const char *stem, ExportDraw draw);

/* The same, at a size of its own. */
void export_view_at(GtkWidget *view, const char *stem, ExportDraw draw, int width, int height);
