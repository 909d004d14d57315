/* The part of the board that the panes show. Positions in a pane are in its logical pixels. */
#pragma once

#include "life/board.h"

typedef struct {
    double x, y;     /* the point of the board in the middle of a pane, in cells */
    double scale;    /* pixels to a cell */
    LifeRect fitted; /* kept in view as the panes change size, until the user moves the view */
} LifeView;

typedef struct {
    int width, height;
    int density; /* device pixels to a logical one */
} LifePaneSize;

typedef struct {
    double x, y;
} LifePoint;

typedef struct {
    int x, y;
} LifeCell;

LifePoint life_view_to_board(const LifeView *view, LifePaneSize size, double x, double y);
LifePoint life_view_to_pane(const LifeView *view, LifePaneSize size, double x, double y);

/* The cell under a pixel. It may lie off the board. */
LifeCell life_view_cell_at(const LifeView *view, LifePaneSize size, double x, double y);

void life_view_fit(LifeView *view, LifePaneSize size, LifeRect area);

/* Both keep the board within reach. Zooming keeps the cell under (x, y) where it is. */
void life_view_pan(LifeView *view, LifeGrid grid, double dx, double dy);
void life_view_zoom(LifeView *view, LifePaneSize size, LifeGrid grid, double factor, double x,
                    double y);

/* The picture that shows a board of area's size, lying at area's place. It has no more pixels than
 * the pane, give or take a border. */
LifeViewport life_view_viewport(const LifeView *view, LifePaneSize size, LifeRect area);
