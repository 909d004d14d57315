/* The dialog that a CUDA error ends in. */
#pragma once

#include <gtk/gtk.h>

/* Explains a DEVICE_FAULT: what the user was doing, what went wrong, what to try, and details
 * to copy. Offers a restart when the process has lost the GPU. */
void fault_dialog_present(GtkWindow *parent, const char *doing, const GError *error);
