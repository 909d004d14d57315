/* A gutter renderer, which is asked to draw each line that is in view. */
#include "editor/share-margin.h"

#include "palette.h"

#define AFTER_OTHER_COLUMNS 100
#define PADDING 3
#define BAR_OPACITY 0.35F
#define TRACK_OPACITY 0.1F

typedef struct {
    double share;
    char *label, *tooltip;
} Share;

struct _ShareMargin {
    GtkSourceGutterRenderer parent_instance;
    GHashTable *shares; /* by line, from 1 */
};

G_DEFINE_FINAL_TYPE(ShareMargin, share_margin, GTK_SOURCE_TYPE_GUTTER_RENDERER)

static void share_free(gpointer data)
{
    Share *share = data;
    g_free(share->label);
    g_free(share->tooltip);
    g_free(share);
}

void share_margin_add(ShareMargin *self, guint line, double share, const char *label,
                      const char *tooltip)
{
    Share added = {
        .share = CLAMP(share, 0, 1), .label = g_strdup(label), .tooltip = g_strdup(tooltip)};
    g_hash_table_insert(self->shares, GUINT_TO_POINTER(line), g_memdup2(&added, sizeof added));
    gtk_widget_set_visible(GTK_WIDGET(self), TRUE);
    gtk_widget_queue_resize(GTK_WIDGET(self));
}

void share_margin_clear(ShareMargin *self)
{
    g_hash_table_remove_all(self->shares);
    gtk_widget_set_visible(GTK_WIDGET(self), FALSE);
}

static void measure(GtkWidget *widget, GtkOrientation orientation, int for_size, int *least,
                    int *natural, int *least_baseline, int *natural_baseline)
{
    g_autoptr(PangoLayout) widest = gtk_widget_create_pango_layout(widget, "100 %");
    int width;
    pango_layout_get_pixel_size(widest, &width, NULL);
    *least = *natural = orientation == GTK_ORIENTATION_HORIZONTAL ? width + 2 * PADDING : 0;
}

static void fill(GtkSnapshot *snapshot, graphene_rect_t area, float opacity)
{
    GdkRGBA color = palette_get(COLOR_ACCENT);
    color.alpha = opacity;
    gtk_snapshot_append_color(snapshot, &color, &area);
}

static void snapshot_line(GtkSourceGutterRenderer *renderer, GtkSnapshot *snapshot,
                          GtkSourceGutterLines *lines, guint line)
{
    const Share *share =
        g_hash_table_lookup(SHARE_MARGIN(renderer)->shares, GUINT_TO_POINTER(line + 1));
    if (!share)
        return;
    g_autoptr(PangoLayout) text =
        gtk_widget_create_pango_layout(GTK_WIDGET(renderer), share->label);
    int text_width, text_height;
    pango_layout_get_pixel_size(text, &text_width, &text_height);
    float left, top, room = (float)(gtk_widget_get_width(GTK_WIDGET(renderer)) - PADDING);
    gtk_source_gutter_renderer_align_cell(renderer, line, room, (float)text_height, &left, &top);
    float height = (float)text_height - 1;
    fill(snapshot, GRAPHENE_RECT_INIT(0, top, room, height), TRACK_OPACITY);
    fill(snapshot, GRAPHENE_RECT_INIT(0, top, room * (float)share->share, height), BAR_OPACITY);
    GdkRGBA color = palette_get(COLOR_TEXT);
    gtk_snapshot_save(snapshot);
    gtk_snapshot_translate(snapshot,
                           &GRAPHENE_POINT_INIT(room - (float)(text_width + PADDING), top));
    gtk_snapshot_append_layout(snapshot, text, &color);
    gtk_snapshot_restore(snapshot);
}

static gboolean query_tooltip(GtkWidget *widget, int x, int y, gboolean is_from_keyboard,
                              GtkTooltip *tooltip)
{
    GtkTextView *view =
        GTK_TEXT_VIEW(gtk_source_gutter_renderer_get_view(GTK_SOURCE_GUTTER_RENDERER(widget)));
    GtkTextIter place;
    gtk_text_view_window_to_buffer_coords(view, GTK_TEXT_WINDOW_LEFT, x, y, &x, &y);
    gtk_text_view_get_line_at_y(view, &place, y, NULL);
    const Share *share = g_hash_table_lookup(SHARE_MARGIN(widget)->shares,
                                             GINT_TO_POINTER(gtk_text_iter_get_line(&place) + 1));
    if (share)
        gtk_tooltip_set_text(tooltip, share->tooltip);
    return share != NULL;
}

static void share_margin_finalize(GObject *object)
{
    g_hash_table_unref(SHARE_MARGIN(object)->shares);
    G_OBJECT_CLASS(share_margin_parent_class)->finalize(object);
}

static void share_margin_class_init(ShareMarginClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = share_margin_finalize;
    GTK_WIDGET_CLASS(klass)->measure = measure;
    GTK_WIDGET_CLASS(klass)->query_tooltip = query_tooltip;
    GTK_SOURCE_GUTTER_RENDERER_CLASS(klass)->snapshot_line = snapshot_line;
}

static void share_margin_init(ShareMargin *self)
{
    self->shares = g_hash_table_new_full(NULL, NULL, NULL, share_free);
}

ShareMargin *share_margin_new(GtkSourceView *view)
{
    ShareMargin *self =
        g_object_new(SHARE_TYPE_MARGIN, "visible", FALSE, "has-tooltip", TRUE, "yalign", 0.5, NULL);
    gtk_source_gutter_insert(gtk_source_view_get_gutter(view, GTK_TEXT_WINDOW_LEFT),
                             GTK_SOURCE_GUTTER_RENDERER(self), AFTER_OTHER_COLUMNS);
    return self;
}
