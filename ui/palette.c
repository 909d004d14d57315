/* The colours of what is drawn by hand. */
#include "palette.h"

#include <adwaita.h>

static const struct {
    guint32 light, dark;
} colors[] = {
    [COLOR_BACKGROUND] = {0xffffff, 0x1e1e1e}, [COLOR_TEXT] = {0x2e3436, 0xeeeeec},
    [COLOR_DIM_TEXT] = {0x6c6f72, 0xa4a4a2},   [COLOR_LINE] = {0xe2e2e2, 0x3a3a3a},
    [COLOR_ACCENT] = {0x1c71d8, 0x78aeed},     [COLOR_CPU] = {0x1c71d8, 0x78aeed},
    [COLOR_GPU] = {0x1b8553, 0x6fdb9a},        [COLOR_GOOD] = {0x1b8553, 0x8ff0a4},
    [COLOR_CAUTION] = {0xb05a00, 0xffbe6f},    [COLOR_BAD] = {0xc01c28, 0xff7b63},
    [COLOR_EXTRA] = {0x9141ac, 0xdc8add},
};

GdkRGBA palette_get(Color color)
{
    AdwStyleManager *style = adw_style_manager_get_default();
    if (adw_style_manager_get_high_contrast(style))
        color = color == COLOR_DIM_TEXT ? COLOR_TEXT : color == COLOR_LINE ? COLOR_DIM_TEXT : color;
    guint32 rgb = adw_style_manager_get_dark(style) ? colors[color].dark : colors[color].light;
    return (GdkRGBA){(rgb >> 16) / 255.0f, (rgb >> 8 & 255) / 255.0f, (rgb & 255) / 255.0f, 1};
}

void palette_use(cairo_t *cr, Color color, double alpha)
{
    GdkRGBA rgba = palette_get(color);
    cairo_set_source_rgba(cr, rgba.red, rgba.green, rgba.blue, alpha);
}

void palette_watch(GtkWidget *widget)
{
    g_signal_connect_object(adw_style_manager_get_default(), "notify",
                            G_CALLBACK(gtk_widget_queue_draw), widget, G_CONNECT_SWAPPED);
}
