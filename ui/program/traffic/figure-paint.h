/* Paints a Figure with Cairo, on the screen or into a file. */
#pragma once

#include "program/traffic/diagrams/figure.h"

#include <gtk/gtk.h>

/* The widget's font in each of a figure's styles.  */
typedef struct {
    PangoLayout *layout;
    PangoFontDescription *fonts[FONT_CODE + 1];
} Lettering;

/* It starts as all zeros. */
void lettering_take_font(Lettering *lettering, GtkWidget *widget, gboolean is_magnified);
void lettering_clear(Lettering *lettering);

/* A figure made in this room borrows `lettering`. */
Room lettering_make_room(Lettering *lettering, double width, double height);

void figure_paint(const Figure *figure, cairo_t *cr);
/* Rings a spot, and writes its words near it, between `top` and `bottom`. */
void figure_paint_spot(const Figure *figure, cairo_t *cr, const Spot *spot, double top,
                       double bottom);
