/* A small plot of the population over the generations that have been seen. */
#pragma once

#include <gtk/gtk.h>

#define LIFE_TYPE_PLOT (life_plot_get_type())
G_DECLARE_FINAL_TYPE(LifePlot, life_plot, LIFE, PLOT, GtkDrawingArea)

/* Forgets whatever it had for this generation and later ones. */
void life_plot_add(LifePlot *self, guint64 generation, guint64 population);
void life_plot_clear(LifePlot *self);
