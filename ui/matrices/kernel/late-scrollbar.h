#pragma once

#include <gtk/gtk.h>

/* A scrollbar that follows `source` between frames.
 *
 * GtkSourceView highlights while it is being drawn, which can move its adjustments. A scrollbar
 * tied to them is then drawn without an allocation: it vanishes, and GTK warns. */
GtkWidget *late_scrollbar_new(GtkOrientation orientation, GtkAdjustment *source);
