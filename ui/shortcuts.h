/* Keyboard shortcuts. */
#pragma once

#include "lab-page.h"

/* Gives the window's and the application's actions their keys. */
void shortcuts_install(GtkApplication *application);

/* Lists those, and those of the tab in view. */
void shortcuts_show(GtkWindow *window, AdwViewStack *tabs);
