/* Gives each ink its colour and each font its size. Text is only ever set as text. */
#include "program/traffic/figure-paint.h"

#include "palette.h"

#include <math.h>

#define HATCH_PITCH 5
#define CALLOUT_PADDING 5

static const Color colors[] = {
    [INK_TEXT] = COLOR_TEXT,     [INK_DIM] = COLOR_DIM_TEXT, [INK_FAINT] = COLOR_LINE,
    [INK_ACCENT] = COLOR_ACCENT, [INK_GOOD] = COLOR_GOOD,    [INK_CAUTION] = COLOR_CAUTION,
    [INK_BAD] = COLOR_BAD,       [INK_EXTRA] = COLOR_EXTRA,
};

static PangoFontDescription *derive_font(const PangoFontDescription *usual, Font font)
{
    static const double shares[] = {[FONT_BODY] = 0.86,
                                    [FONT_TITLE] = 1,
                                    [FONT_SMALL] = 0.78,
                                    [FONT_STRONG] = 0.78,
                                    [FONT_CODE] = 0.78};
    PangoFontDescription *derived = pango_font_description_copy(usual);
    double size = pango_font_description_get_size(usual) * shares[font];
    if (pango_font_description_get_size_is_absolute(usual))
        pango_font_description_set_absolute_size(derived, size);
    else
        pango_font_description_set_size(derived, (int)size);
    if (font == FONT_TITLE || font == FONT_STRONG)
        pango_font_description_set_weight(derived, PANGO_WEIGHT_BOLD);
    if (font == FONT_CODE)
        pango_font_description_set_family_static(derived, "monospace");
    return derived;
}

void lettering_clear(Lettering *lettering)
{
    for (gsize i = 0; i < G_N_ELEMENTS(lettering->fonts); i++)
        g_clear_pointer(&lettering->fonts[i], pango_font_description_free);
    g_clear_object(&lettering->layout);
}

/* Letters that are fitted to pixels would be spaced badly at any other size. */
static void stop_fitting_to_pixels(PangoContext *context)
{
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    pango_cairo_context_set_font_options(context, options);
    cairo_font_options_destroy(options);
    pango_context_set_round_glyph_positions(context, FALSE);
}

void lettering_take_font(Lettering *lettering, GtkWidget *widget, gboolean is_magnified)
{
    PangoContext *context = gtk_widget_create_pango_context(widget);
    if (is_magnified)
        stop_fitting_to_pixels(context);
    pango_context_set_base_dir(context, PANGO_DIRECTION_LTR);

    lettering_clear(lettering);
    lettering->layout = pango_layout_new(context);
    pango_layout_set_wrap(lettering->layout, PANGO_WRAP_WORD_CHAR);
    for (Font font = 0; font < G_N_ELEMENTS(lettering->fonts); font++)
        lettering->fonts[font] = derive_font(pango_context_get_font_description(context), font);
    g_object_unref(context);
}

/* It also leaves the text in the layout, ready to be shown. */
static Box measure(gpointer data, const char *text, Font font, double width)
{
    Lettering *lettering = data;
    PangoLayout *layout = lettering->layout;
    pango_layout_set_font_description(layout, lettering->fonts[font]);
    pango_layout_set_ellipsize(layout,
                               font == FONT_CODE ? PANGO_ELLIPSIZE_END : PANGO_ELLIPSIZE_NONE);
    pango_layout_set_width(layout, width > 0 ? pango_units_from_double(width + 0.5) : -1);
    pango_layout_set_text(layout, text, -1);
    int across, down;
    pango_layout_get_size(layout, &across, &down);
    return (Box){.width = pango_units_to_double(across), .height = pango_units_to_double(down)};
}

Room lettering_make_room(Lettering *lettering, double width, double height)
{
    return (Room){.width = width, .height = height, .measure = measure, .data = lettering};
}

static void paint_text(const Figure *figure, cairo_t *cr, const Shape *shape)
{
    measure(figure->room.data, shape->text, shape->font, shape->box.width);
    palette_use(cr, colors[shape->ink], 1);
    cairo_move_to(cr, round(shape->box.x), round(shape->box.y));
    pango_cairo_show_layout(cr, ((Lettering *)figure->room.data)->layout);
    cairo_new_path(cr);
}

static void trace_box(cairo_t *cr, Box box, double radius)
{
    radius = MIN(radius, MIN(box.width, box.height) / 2);
    if (radius <= 0) {
        cairo_rectangle(cr, box.x, box.y, box.width, box.height);
        return;
    }
    double right = box.x + box.width - radius, bottom = box_bottom(box) - radius;
    cairo_new_sub_path(cr);
    cairo_arc(cr, right, box.y + radius, radius, -G_PI_2, 0);
    cairo_arc(cr, right, bottom, radius, 0, G_PI_2);
    cairo_arc(cr, box.x + radius, bottom, radius, G_PI_2, G_PI);
    cairo_arc(cr, box.x + radius, box.y + radius, radius, G_PI, 3 * G_PI_2);
    cairo_close_path(cr);
}

/* The stripes keep step from one box to the next. */
static void hatch(cairo_t *cr, const Shape *shape)
{
    Box box = shape->box;
    cairo_save(cr);
    trace_box(cr, box, shape->radius);
    cairo_clip(cr);
    int end = (int)ceil((box.x + box.width + box_bottom(box)) / HATCH_PITCH);
    for (int stripe = (int)floor((box.x + box.y) / HATCH_PITCH); stripe < end; stripe++) {
        cairo_move_to(cr, stripe * HATCH_PITCH - box.y, box.y);
        cairo_rel_line_to(cr, -box.height, box.height);
    }
    palette_use(cr, colors[shape->ink], 0.42);
    cairo_set_line_width(cr, 1);
    cairo_stroke(cr);
    cairo_restore(cr);
}

static void stroke(cairo_t *cr, const Shape *shape)
{
    const double dashes[] = {2 + shape->stroke, 1.5 + shape->stroke / 2};
    palette_use(cr, colors[shape->ink], shape->kind == SHAPE_LINK && !shape->has_arrow ? 0.6 : 1);
    cairo_set_line_width(cr, shape->stroke);
    cairo_set_dash(cr, dashes, shape->is_dashed ? G_N_ELEMENTS(dashes) : 0, 0);
    cairo_stroke(cr);
    cairo_set_dash(cr, NULL, 0, 0);
}

static void paint_box(cairo_t *cr, const Shape *shape)
{
    if (shape->fill > 0) {
        trace_box(cr, shape->box, shape->radius);
        palette_use(cr, colors[shape->ink], shape->fill);
        cairo_fill(cr);
    }
    if (shape->is_hatched)
        hatch(cr, shape);
    if (shape->stroke > 0) {
        trace_box(cr, shape->box, shape->radius);
        stroke(cr, shape);
    }
}

static void paint_line(cairo_t *cr, const Shape *shape)
{
    Box way = shape->box;
    double head = shape->has_arrow ? copysign(4 + 2 * shape->stroke, way.height) : 0;
    double rise = way.height - head;
    cairo_move_to(cr, way.x, way.y);
    if (shape->kind == SHAPE_LINK)
        cairo_rel_curve_to(cr, 0, 0.45 * rise, way.width, 0.55 * rise, way.width, rise);
    else
        cairo_rel_line_to(cr, way.width, rise);
    stroke(cr, shape);
    if (!shape->has_arrow)
        return;
    cairo_move_to(cr, way.x + way.width, way.y + way.height);
    cairo_rel_line_to(cr, -0.5 * head, -1.1 * head);
    cairo_rel_line_to(cr, head, 0);
    cairo_fill(cr);
}

void figure_paint(const Figure *figure, cairo_t *cr)
{
    double left, top, right, bottom;
    cairo_clip_extents(cr, &left, &top, &right, &bottom);
    for (guint i = 0; i < figure->shapes->len; i++) {
        const Shape *shape = &g_array_index(figure->shapes, Shape, i);
        double reach = fabs(shape->box.height) + shape->stroke;
        if (shape->box.y + reach < top || shape->box.y - reach > bottom)
            continue;
        if (shape->kind == SHAPE_TEXT)
            paint_text(figure, cr, shape);
        else if (shape->kind == SHAPE_BOX)
            paint_box(cr, shape);
        else
            paint_line(cr, shape);
    }
}

static void ring(cairo_t *cr, Box box)
{
    paint_box(cr, &(Shape){.box = {box.x - 1.5, box.y - 1.5, box.width + 3, box.height + 3},
                           .ink = INK_TEXT,
                           .stroke = 1.8,
                           .radius = 4});
}

void figure_paint_spot(const Figure *figure, cairo_t *cr, const Spot *spot, double top,
                       double bottom)
{
    ring(cr, spot->box);
    if (spot->target.width > 0)
        ring(cr, spot->target);

    double room = figure->room.width - 2 * FIGURE_MARGIN;
    Box text = measure(figure->room.data, spot->words, FONT_SMALL, room);
    Box box = {.width = text.width + 2 * CALLOUT_PADDING, .height = text.height + CALLOUT_PADDING};
    box.x = MAX(MIN(box_middle(spot->box) - box.width / 2, figure->room.width - box.width - 3), 3);
    /* On the side away from the target, if that is in sight. */
    double above = spot->box.y - box.height - 5, below = box_bottom(spot->box) + 5;
    gboolean prefers_below = spot->target.width > 0 && spot->target.y < spot->box.y;
    box.y = above < top || (prefers_below && below + box.height < bottom) ? below : above;

    trace_box(cr, box, 5);
    palette_use(cr, COLOR_BACKGROUND, 1);
    cairo_fill(cr);
    paint_box(cr, &(Shape){.box = box, .ink = INK_DIM, .fill = 0.08, .stroke = 1, .radius = 5});
    paint_text(figure, cr,
               &(Shape){.box = {box.x + CALLOUT_PADDING, box.y + CALLOUT_PADDING / 2.0, room},
                        .text = spot->words,
                        .font = FONT_SMALL});
}
