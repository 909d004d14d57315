/* A frame with scrollbars, for widgets that scroll themselves. */
#pragma once

#include <gtk/gtk.h>

/* Lays scrollbars over `child`, which follow its adjustments between frames.
 *
 * A text view moves its adjustments while it is being drawn, and a grid moves its neighbours' while
 * it is being sized. A bar tied to them is then drawn without an allocation: it vanishes, and GTK
 * warns. */
GtkOverlay *scroll_frame_new(GtkWidget *child, GtkAdjustment *across, GtkAdjustment *down);
GtkOverlay *scroll_frame_new_for_text(GtkTextView *view);
