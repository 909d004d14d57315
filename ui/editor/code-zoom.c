/* Rewrites one rule of a style sheet of its own. */
#include "editor/code-zoom.h"

#include <gtk/gtk.h>

/* In points. At the usual one, which the style sheets have too, 80 columns fit a new window. */
static const int sizes[] = {7, 8, 9, 10, 11, 12, 14, 16, 18, 21, 24, 30};
#define USUAL_STEP 2

void code_zoom(int direction)
{
    static GtkCssProvider *sheet;
    static int step = USUAL_STEP;
    if (!sheet) {
        sheet = gtk_css_provider_new();
        gtk_style_context_add_provider_for_display(gdk_display_get_default(),
                                                   GTK_STYLE_PROVIDER(sheet),
                                                   GTK_STYLE_PROVIDER_PRIORITY_APPLICATION + 1);
    }
    step = direction == 0 ? USUAL_STEP : CLAMP(step + direction, 0, (int)G_N_ELEMENTS(sizes) - 1);
    g_autofree char *rule = g_strdup_printf(".zoomable textview { font-size: %dpt; }", sizes[step]);
    gtk_css_provider_load_from_data(sheet, rule, -1);
}
