/* Text in a fixed-width font, in a frame that scrolls. */
#pragma once

#include <adwaita.h>

/* Makes it the child of `bin`, which owns it. `name` is for screen readers. */
GtkTextView *plain_text_new_in(AdwBin *bin, const char *name, gboolean is_editable);
