/* The window's size and the style. Without a schema to be found they last until the program ends.
 */
#pragma once

#include <adwaita.h>

/* Adds the action "app.style". */
void settings_install(GtkApplication *application);

void settings_bind_window(GtkWindow *window);
