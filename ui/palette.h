/* The colours of drawn views, for the light or the dark style, whichever is in use. */
#pragma once

#include <gtk/gtk.h>

typedef enum {
    COLOR_BACKGROUND,
    COLOR_TEXT,
    COLOR_DIM_TEXT,
    COLOR_LINE,
    COLOR_ACCENT,
    COLOR_CPU, /* the CPU's side is this colour in every tab */
    COLOR_GPU,
    COLOR_GOOD,
    COLOR_CAUTION,
    COLOR_BAD,
    COLOR_EXTRA, /* for one more series */
} Color;

/* Of results that no longer belong to the inputs. */
#define OUTDATED_OPACITY 0.5

GdkRGBA palette_get(Color color);
void palette_use(cairo_t *cr, Color color, double alpha);

/* Redraws `widget` whenever the style changes. */
void palette_watch(GtkWidget *widget);
