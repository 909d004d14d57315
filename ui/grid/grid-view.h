/* The state that grids share, apart from any widget. */
#pragma once

#include <gtk/gtk.h>

/* What part of a table is in view and selected. Grids that share one move together.
 * "changed" follows any change, and "selected" a move of the cursor. */
#define GRID_TYPE_VIEW (grid_view_get_type())
G_DECLARE_FINAL_TYPE(GridView, grid_view, GRID, VIEW, GObject)

#define GRID_NONE G_MAXSIZE

typedef struct {
    gsize row, column;
} GridPlace;

typedef struct {
    gsize row, column, rows, columns;
} GridRange;

/* Read the members freely; change them through the functions. */
struct _GridView {
    GObject parent_instance;
    gsize rows, columns;
    GtkAdjustment *across, *down; /* in cells */
    double zoom;                  /* 0 shows numbers; from 1 up a heat map, all of it at 1 */
    int characters;               /* in the longest number */
    gboolean has_selection;
    GridPlace cursor, anchor;
};

/* The selection stays where it can. */
void grid_view_set_size(GridView *self, gsize rows, gsize columns);
void grid_view_set_characters(GridView *self, int characters);
void grid_view_set_zoom(GridView *self, double zoom);

/* Moves the cursor, within the table, and scrolls to it. `extend` leaves the anchor behind. */
void grid_view_select(GridView *self, gssize row, gssize column, gboolean extend);
void grid_view_select_range(GridView *self, GridRange range);
void grid_view_unselect(GridView *self);
GridRange grid_view_get_selection(GridView *self);

/* Scrolls the least that shows this row and column. Either may be GRID_NONE. */
void grid_view_reveal(GridView *self, gsize row, gsize column);
