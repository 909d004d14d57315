#pragma once

#include <gtk/gtk.h>

/* Scrolls a text view, with bars that follow it between frames.
 *
 * A text view may lay out and highlight while it is being drawn, which moves its adjustments. A bar
 * tied to them is then drawn without an allocation: it vanishes, and GTK warns. */
GtkOverlay *text_scroller_new(GtkTextView *view);
