/* A column of a source view's margin that shows a share beside some lines, as a figure on a bar.
 * It takes no room while it has none. */
#pragma once

#include <gtksourceview/gtksource.h>

#define SHARE_TYPE_MARGIN (share_margin_get_type())
G_DECLARE_FINAL_TYPE(ShareMargin, share_margin, SHARE, MARGIN, GtkSourceGutterRenderer)

/* The view owns it. */
ShareMargin *share_margin_new(GtkSourceView *view);

/* Lines count from 1. A share does not follow its line through edits. `share` is from 0 to 1. */
void share_margin_add(ShareMargin *self, guint line, double share, const char *label,
                      const char *tooltip);
void share_margin_clear(ShareMargin *self);
