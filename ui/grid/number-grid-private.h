/* What the number grid's own files share. */
#pragma once

#include "grid/heat-map.h"
#include "grid/number-grid.h"

struct _NumberGrid {
    GtkDrawingArea parent_instance;
    GridView *view;
    GridContent content;
    HeatMap *map;
    GridPlace highlight;
    double pointer_x, pointer_y;
    double drag_left, drag_top; /* the scroll position when a pan began */
    double pinch;
};

/* Pixels. The cells lie in the box from (left, top), which is `width` by `height`. */
typedef struct {
    double left, top, width, height;
    double cell_width, cell_height;
    double first_column, first_row; /* in cells, with fractions */
    double digit_width, line_height;
} GridLayout;

#define CELL_PADDING 8

GridLayout number_grid_lay_out(NumberGrid *self);
GridCell number_grid_read_cell(NumberGrid *self, GridPlace place);
void number_grid_zoom_about(NumberGrid *self, double factor, double x, double y);
void number_grid_add_controllers(NumberGrid *self);

/* "Row 2, column 3: 1.5" */
char *number_grid_describe(NumberGrid *self, GridPlace place);
