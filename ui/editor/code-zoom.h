/* The size of code, and of a program's output. */
#pragma once

#include <gtk/gtk.h>

/* Makes every text view within `area` one step larger or smaller, for 1 or −1. With 0, they go back
 * to the usual size. */
void code_zoom(GtkWidget *area, int direction);
