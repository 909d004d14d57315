#pragma once

#include <adwaita.h>

#define LAB_TYPE_WINDOW (lab_window_get_type())
G_DECLARE_FINAL_TYPE(LabWindow, lab_window, LAB, WINDOW, AdwApplicationWindow)

/* `state` is what a window saved for a restart, or NULL. */
LabWindow *lab_window_new(GtkApplication *application, GVariant *state);

/* Opens the file in the tab that it belongs to. */
void lab_window_open_file(LabWindow *self, const char *path);
