/* The searchable list of classic patterns. It activates "life.open-classic" or
 * "life.place-classic" with a pattern's index in life_classics(). */
#pragma once

#include <gtk/gtk.h>

#define LIFE_TYPE_LIBRARY (life_library_get_type())
G_DECLARE_FINAL_TYPE(LifeLibrary, life_library, LIFE, LIBRARY, GtkPopover)
