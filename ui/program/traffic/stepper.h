/* A position in words, between a button that goes back and one that goes on.
 *
 * Signal "stepped" (int direction): one of them was pressed, for −1 or 1. */
#pragma once

#include <gtk/gtk.h>

#define STEPPER_TYPE (stepper_get_type())
G_DECLARE_FINAL_TYPE(Stepper, stepper, LOCKSTEP, STEPPER, GtkBox)

/* The buttons' names, such as "Previous Warp". */
void stepper_name_buttons(Stepper *self, const char *back, const char *on);
/* `count` is of all its positions. */
void stepper_show(Stepper *self, const char *words, guint count);
