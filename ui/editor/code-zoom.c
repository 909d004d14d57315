/* Each size is a class of style.css. Rewriting a style sheet would be shorter, but in GTK 4.8 views
 * that are out of sight can keep their old size. */
#include "editor/code-zoom.h"

static const char *const classes[] = {"code-7",  "code-8",  "code-9",  "code-10", "code-12",
                                      "code-14", "code-16", "code-20", "code-24", "code-30"};
/* At 9 points, 80 columns fit a new window. */
#define USUAL_STEP 2

void code_zoom(GtkWidget *area, int direction)
{
    int last = (int)G_N_ELEMENTS(classes) - 1, step = USUAL_STEP;
    for (int each = 0; each <= last; each++) {
        if (direction != 0 && gtk_widget_has_css_class(area, classes[each]))
            step = each;
        gtk_widget_remove_css_class(area, classes[each]);
    }
    gtk_widget_add_css_class(area, classes[CLAMP(step + direction, 0, last)]);
}
