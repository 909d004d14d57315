/* What a NumberGrid shows when it is zoomed out. */
#pragma once

#include "base/table/table.h"

#include <gtk/gtk.h>

/* A table's numbers as colours. It keeps its last picture until the view moves. */
typedef struct HeatMap HeatMap;

/* Borrows the tables. `other`, unless NULL, is coloured on the same scale elsewhere. */
HeatMap *heat_map_new(const Table *table, const Table *other, gboolean of_differences,
                      double alarming);
void heat_map_free(HeatMap *map);

/* Before it is first painted: two colours only, for 0 and for all else. */
void heat_map_make_board(HeatMap *map);

/* The cells from (first_column, first_row) on, at this many pixels each. */
typedef struct {
    double first_column, first_row, cell_width, cell_height;
    int width, height, scale_factor;
} HeatWindow;

/* Paints at the origin. */
void heat_map_paint(HeatMap *map, cairo_t *cr, HeatWindow window);

void heat_map_use_color(HeatMap *map, cairo_t *cr, double value, double alpha);

/* One line of text high, from the origin. `unit` may be NULL. */
void heat_map_draw_legend(HeatMap *map, cairo_t *cr, PangoLayout *text, const char *unit,
                          double width, double height);
