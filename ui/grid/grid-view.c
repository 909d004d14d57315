/* Keeps a grid's scroll, zoom and selection within its table. */
#include "grid/grid-view.h"

G_DEFINE_FINAL_TYPE(GridView, grid_view, G_TYPE_OBJECT)

static guint changed_signal, selected_signal;

static void changed(GridView *self)
{
    g_signal_emit(self, changed_signal, 0);
}

static GridPlace within(GridView *self, gssize row, gssize column)
{
    return (GridPlace){CLAMP(row, 0, MAX((gssize)self->rows - 1, 0)),
                       CLAMP(column, 0, MAX((gssize)self->columns - 1, 0))};
}

void grid_view_set_size(GridView *self, gsize rows, gsize columns)
{
    self->rows = rows;
    self->columns = columns;
    self->cursor = within(self, (gssize)self->cursor.row, (gssize)self->cursor.column);
    self->anchor = within(self, (gssize)self->anchor.row, (gssize)self->anchor.column);
    gtk_adjustment_set_upper(self->down, (double)rows);
    gtk_adjustment_set_upper(self->across, (double)columns);
    changed(self);
}

void grid_view_set_characters(GridView *self, int characters)
{
    self->characters = characters;
    changed(self);
}

void grid_view_set_zoom(GridView *self, double zoom)
{
    self->zoom = zoom;
    changed(self);
}

static void reveal(GtkAdjustment *adjustment, gsize index)
{
    if (index != GRID_NONE && gtk_adjustment_get_page_size(adjustment) > 0)
        gtk_adjustment_clamp_page(adjustment, (double)index, (double)index + 1);
}

void grid_view_reveal(GridView *self, gsize row, gsize column)
{
    reveal(self->down, row);
    reveal(self->across, column);
}

void grid_view_select(GridView *self, gssize row, gssize column, gboolean extend)
{
    self->cursor = within(self, row, column);
    if (!extend || !self->has_selection)
        self->anchor = self->cursor;
    self->has_selection = TRUE;
    grid_view_reveal(self, self->cursor.row, self->cursor.column);
    changed(self);
    g_signal_emit(self, selected_signal, 0);
}

void grid_view_select_range(GridView *self, GridRange range)
{
    self->anchor = within(self, (gssize)(range.row + range.rows) - 1,
                          (gssize)(range.column + range.columns) - 1);
    self->has_selection = TRUE;
    grid_view_select(self, (gssize)range.row, (gssize)range.column, TRUE);
}

void grid_view_unselect(GridView *self)
{
    self->has_selection = FALSE;
    changed(self);
}

GridRange grid_view_get_selection(GridView *self)
{
    GridPlace first = {MIN(self->cursor.row, self->anchor.row),
                       MIN(self->cursor.column, self->anchor.column)};
    return (GridRange){first.row, first.column,
                       MAX(self->cursor.row, self->anchor.row) - first.row + 1,
                       MAX(self->cursor.column, self->anchor.column) - first.column + 1};
}

static void grid_view_dispose(GObject *object)
{
    g_clear_object(&GRID_VIEW(object)->across);
    g_clear_object(&GRID_VIEW(object)->down);
    G_OBJECT_CLASS(grid_view_parent_class)->dispose(object);
}

static void grid_view_class_init(GridViewClass *klass)
{
    G_OBJECT_CLASS(klass)->dispose = grid_view_dispose;
    changed_signal = g_signal_new("changed", GRID_TYPE_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                  G_TYPE_NONE, 0);
    selected_signal = g_signal_new("selected", GRID_TYPE_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                   NULL, G_TYPE_NONE, 0);
}

static GtkAdjustment *adjustment_new(GridView *self)
{
    GtkAdjustment *adjustment = g_object_ref_sink(gtk_adjustment_new(0, 0, 0, 1, 1, 0));
    g_signal_connect_object(adjustment, "value-changed", G_CALLBACK(changed), self,
                            G_CONNECT_SWAPPED);
    return adjustment;
}

static void grid_view_init(GridView *self)
{
    self->across = adjustment_new(self);
    self->down = adjustment_new(self);
}
