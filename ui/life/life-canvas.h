/* One side's board: draws it, and turns pointer, touch and arrow keys into edits. */
#pragma once

#include "life/life-editor.h"

#define LIFE_TYPE_CANVAS (life_canvas_get_type())
G_DECLARE_FINAL_TYPE(LifeCanvas, life_canvas, LIFE, CANVAS, GtkDrawingArea)

void life_canvas_attach(LifeCanvas *self, LifeEditor *editor, LifeSideId side);

/* How long the last drawing took, and how many there have been. */
double life_canvas_get_draw_seconds(LifeCanvas *self);
guint64 life_canvas_get_draw_count(LifeCanvas *self);
