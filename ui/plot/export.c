/* Saves a drawing as an image file. */
#include "plot/export.h"

#include "base/errors.h"
#include "base/file.h"
#include "compat.h"
#include "lab-page.h"
#include "palette.h"

#include <cairo-svg.h>
#include <glib/gi18n.h>

#define EXPORT_KEY "export"
#define PNG_SCALE 2
#define LEAST_WIDTH 640
#define LEAST_HEIGHT 360

typedef struct {
    GtkWidget *view;
    ExportDraw draw;
    int width, height;
    gboolean as_svg;
} Export;

static cairo_status_t append_bytes(void *bytes, const unsigned char *data, unsigned length)
{
    g_byte_array_append(bytes, data, length);
    return CAIRO_STATUS_SUCCESS;
}

static gboolean write_image(GOutputStream *stream, gconstpointer data, GError **error)
{
    const Export *export = data;
    int width = export->width, height = export->height;
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    cairo_surface_t *surface =
        export->as_svg
            ? cairo_svg_surface_create_for_stream(append_bytes, bytes, width, height)
            : cairo_image_surface_create(CAIRO_FORMAT_RGB24, width * PNG_SCALE, height * PNG_SCALE);
    if (!export->as_svg)
        cairo_surface_set_device_scale(surface, PNG_SCALE, PNG_SCALE);

    cairo_t *cr = cairo_create(surface);
    palette_use(cr, COLOR_BACKGROUND, 1);
    cairo_paint(cr);
    export->draw(export->view, cr, width, height);
    cairo_status_t status = cairo_status(cr);
    cairo_destroy(cr);
    if (!status && !export->as_svg)
        status = cairo_surface_write_to_png_stream(surface, append_bytes, bytes);
    cairo_surface_destroy(surface);
    if (status)
        return fail(error, LOCKSTEP_ERROR_UNAVAILABLE, "%s", cairo_status_to_string(status));
    return g_output_stream_write_all(stream, bytes->data, bytes->len, NULL, NULL, error);
}

static void on_chosen(GtkWidget *view, const char *path)
{
    LabPage *page = LAB_PAGE(gtk_widget_get_ancestor(view, LAB_TYPE_PAGE));
    g_autofree char *extension = file_extension(path), *name = g_filename_display_basename(path);
    Export export = *(const Export *)g_object_get_data(G_OBJECT(view), EXPORT_KEY);
    export.as_svg = g_str_equal(extension, "svg");
    g_autoptr(GError) error = NULL;
    if (!export.as_svg && !g_str_equal(extension, "png")) {
        fail(&error, LOCKSTEP_ERROR_INPUT, _("The name “%s” has to end in .png or .svg."), name);
    } else if (file_save(path, write_image, &export, &error)) {
        g_autofree char *done = g_strdup_printf(_("Exported “%s”"), name);
        lab_page_toast(page, done);
    }
    if (error)
        lab_page_show_error(page, _("Could Not Export"), error);
}

void export_view_at(GtkWidget *view, const char *stem, ExportDraw draw, int width, int height)
{
    const FileKind kinds[] = {{_("PNG and SVG Images"), "*.png;*.svg"}, {0}};
    g_autofree char *name = g_strconcat(stem, ".png", NULL);
    Export export = {.view = view, .draw = draw, .width = width, .height = height};
    g_object_set_data_full(G_OBJECT(view), EXPORT_KEY, g_memdup2(&export, sizeof export), g_free);
    compat_choose_to_save(view, _("Export Image"), name, kinds, on_chosen);
}

void export_view(GtkWidget *view, const char *stem, ExportDraw draw)
{
    export_view_at(view, stem, draw, MAX(gtk_widget_get_width(view), LEAST_WIDTH),
                   MAX(gtk_widget_get_height(view), LEAST_HEIGHT));
}
