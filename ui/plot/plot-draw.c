/* Draws a plot with Cairo, for the screen and for a file alike. */
#include "plot/plot-draw.h"

#include <glib/gi18n.h>
#include <math.h>

#define MARGIN 10
#define GAP 5
#define MARK_RADIUS 4
#define SWATCH_WIDTH 22
#define BAR_WIDTH 0.8
#define STRIPE_PITCH 6
#define TICK_ROOM_ACROSS 85
#define TICK_ROOM_UP 38
/* Cairo's fixed-point coordinates wrap round far outside the surface. */
#define FAR 1e5

static void widen(PlotSpan *span, double place)
{
    if (isfinite(place))
        *span = (PlotSpan){fmin(span->from, place), fmax(span->to, place)};
}

static PlotSpan padded(const PlotAxis *axis, PlotSpan span, double below, double above)
{
    double one = axis->scale == PLOT_LINEAR ? plot_axis_place(axis, 1) : 1;
    if (span.from > span.to)
        return (PlotSpan){0, one};
    double length = span.to - span.from;
    if (length <= fabs(span.to) * 1e-15)
        return (PlotSpan){span.from - (below > 0 ? fmax(one, fabs(span.to) / 2) : 0),
                          span.to + fmax(one, fabs(span.to) / 2)};
    return (PlotSpan){span.from - length * below, span.to + length * above};
}

static PlotSpan given_span(const PlotAxis *axis)
{
    return (PlotSpan){plot_axis_place(axis, axis->from), plot_axis_place(axis, axis->to)};
}

PlotSpan plot_whole_span(const Plot *plot)
{
    if (plot->x.from < plot->x.to && given_span(&plot->x).from < given_span(&plot->x).to)
        return given_span(&plot->x);
    PlotSpan span = {INFINITY, -INFINITY};
    double padding = 0;
    for (guint s = 0; s < plot->series->len; s++) {
        const PlotSeries *series = plot_series(plot, s);
        double reach = series->style == PLOT_BARS ? 0.6 : 0;
        padding = fmax(padding, series->style == PLOT_POINTS ? 0.1 : 0);
        for (guint i = 0; i < series->points->len; i++) {
            widen(&span, plot_axis_place(&plot->x, plot_point(plot, s, i)->x - reach));
            widen(&span, plot_axis_place(&plot->x, plot_point(plot, s, i)->x + reach));
        }
    }
    return padded(&plot->x, span, padding, 1.5 * padding);
}

static PlotSpan fit_y(const Plot *plot, PlotSpan x)
{
    const PlotAxis *axis = &plot->y;
    if (axis->from < axis->to)
        return given_span(axis);
    PlotSpan span = {INFINITY, -INFINITY};
    gboolean stands_on_axis = TRUE;
    for (guint s = 0; s < plot->series->len; s++) {
        const PlotSeries *series = plot_series(plot, s);
        stands_on_axis &= series->style != PLOT_POINTS;
        if (axis->scale != PLOT_LOG || series->style == PLOT_BARS)
            widen(&span, plot_axis_place(axis, axis->scale == PLOT_LOG ? 0.5 : 0));
        for (guint i = 0; i < series->points->len; i++) {
            double place = plot_axis_place(&plot->x, plot_point(plot, s, i)->x);
            if (place >= x.from && place <= x.to)
                widen(&span, plot_axis_place(axis, plot_point(plot, s, i)->y));
        }
    }
    return padded(axis, span, stands_on_axis ? 0 : 0.07, 0.1);
}

static graphene_size_t set_text(PangoLayout *layout, const char *text)
{
    int width, height;
    pango_layout_set_text(layout, text, -1);
    pango_layout_get_pixel_size(layout, &width, &height);
    return GRAPHENE_SIZE_INIT(width, height);
}

/* The alignments say which part of the text, from 0 to 1, goes at the point. */
static double show_text(const PlotFrame *frame, cairo_t *cr, const char *text, double x, double y,
                        double x_align, double y_align)
{
    graphene_size_t size = set_text(frame->text, text);
    cairo_move_to(cr, round(x - size.width * x_align), round(y - size.height * y_align));
    pango_cairo_show_layout(cr, frame->text);
    cairo_new_path(cr);
    return size.width;
}

static int y_ticks(const PlotFrame *frame, double *ticks, int *digits)
{
    return plot_axis_ticks(&frame->plot->y, frame->y,
                           (int)(frame->bottom - frame->top) / TICK_ROOM_UP, ticks, digits);
}

PlotFrame plot_frame(const Plot *plot, PlotSpan x, PangoLayout *text, int width, int height)
{
    double line = set_text(text, "0").height, ticks[PLOT_MAX_TICKS], widest = 0;
    PlotFrame frame = {plot,
                       x,
                       fit_y(plot, x),
                       .top = MARGIN + 2 * line + GAP,
                       .right = width - 2 * MARGIN,
                       .bottom = height - 2 * line - GAP - MARGIN,
                       .width = width,
                       .height = height,
                       .text = text};
    int digits, count = y_ticks(&frame, ticks, &digits);
    for (int i = 0; i < count; i++) {
        g_autofree char *label = plot_axis_text(&plot->y, ticks[i], digits);
        widest = fmax(widest, set_text(text, label).width);
    }
    frame.left = MARGIN + line + widest + 2 * GAP;
    return frame;
}

static double pixel_x(const PlotFrame *frame, double value)
{
    double part =
        (plot_axis_place(&frame->plot->x, value) - frame->x.from) / (frame->x.to - frame->x.from);
    return fmin(fmax(frame->left + part * (frame->right - frame->left), -FAR), FAR);
}

static double pixel_y(const PlotFrame *frame, double value)
{
    double part =
        (plot_axis_place(&frame->plot->y, value) - frame->y.from) / (frame->y.to - frame->y.from);
    return fmax(fmin(frame->bottom - part * (frame->bottom - frame->top), frame->bottom),
                frame->top + MARK_RADIUS);
}

double plot_frame_place_at(const PlotFrame *frame, double x)
{
    double part = CLAMP((x - frame->left) / (frame->right - frame->left), 0, 1);
    return frame->x.from + part * (frame->x.to - frame->x.from);
}

/* Bars at one place stand side by side. Returns a bar's width, and moves `*x` to its middle. */
static double place_bar(const PlotFrame *frame, guint series, guint index, double *x)
{
    guint before = 0, count = 0;
    for (guint s = 0; s < frame->plot->series->len; s++) {
        const PlotSeries *other = plot_series(frame->plot, s);
        gboolean stands = other->style == PLOT_BARS && index < other->points->len &&
                          plot_point(frame->plot, s, index)->y > 0;
        before += s < series && stands;
        count += s == series || stands;
    }
    double width = BAR_WIDTH / count;
    *x += (before + 0.5) * width - BAR_WIDTH / 2;
    return width;
}

gboolean plot_frame_locate(const PlotFrame *frame, guint series, guint index, double *x, double *y)
{
    PlotPoint point = *plot_point(frame->plot, series, index);
    if (plot_series(frame->plot, series)->style == PLOT_BARS)
        place_bar(frame, series, index, &point.x);
    *x = pixel_x(frame, point.x);
    *y = pixel_y(frame, point.y);
    return !isnan(point.y) && *x >= frame->left - 0.5 && *x <= frame->right + 0.5;
}

static void rule(cairo_t *cr, double x0, double y0, double x1, double y1, double alpha)
{
    palette_use(cr, COLOR_TEXT, alpha);
    cairo_move_to(cr, floor(x0) + 0.5, floor(y0) + 0.5);
    cairo_line_to(cr, floor(x1) + 0.5, floor(y1) + 0.5);
    cairo_stroke(cr);
    palette_use(cr, COLOR_DIM_TEXT, 1);
}

static int x_ticks(const PlotFrame *frame, double *ticks, int *digits)
{
    const PlotAxis *axis = &frame->plot->x;
    double room = axis->categories ? 1 : TICK_ROOM_ACROSS, widest = 0;
    int count =
        plot_axis_ticks(axis, frame->x, (int)((frame->right - frame->left) / room), ticks, digits);
    for (int i = 0; i < count; i++) {
        g_autofree char *label = plot_axis_text(axis, ticks[i], *digits);
        widest = fmax(widest, set_text(frame->text, label).width + GAP);
    }
    return widest <= room
               ? count
               : plot_axis_ticks(axis, frame->x, (int)((frame->right - frame->left) / widest),
                                 ticks, digits);
}

static void draw_axes(const PlotFrame *frame, cairo_t *cr)
{
    const Plot *plot = frame->plot;
    double ticks[PLOT_MAX_TICKS];
    int digits, count = y_ticks(frame, ticks, &digits);
    cairo_set_line_width(cr, 1);
    for (int i = 0; i < count; i++) {
        g_autofree char *label = plot_axis_text(&plot->y, ticks[i], digits);
        double y = pixel_y(frame, ticks[i]);
        rule(cr, frame->left, y, frame->right, y, 0.08);
        show_text(frame, cr, label, frame->left - GAP, y, 1, 0.5);
    }
    count = x_ticks(frame, ticks, &digits);
    for (int i = 0; i < count; i++) {
        g_autofree char *label = plot_axis_text(&plot->x, ticks[i], digits);
        double x = pixel_x(frame, ticks[i]), half = set_text(frame->text, label).width / 2;
        rule(cr, x, plot->x.categories ? frame->bottom : frame->top, x, frame->bottom + 3, 0.08);
        show_text(frame, cr, label, fmin(x, frame->width - half - 2), frame->bottom + GAP, 0.5, 0);
    }
    rule(cr, frame->left, frame->top, frame->left, frame->bottom, 0.4);
    rule(cr, frame->left, frame->bottom, frame->right, frame->bottom, 0.4);

    g_autofree char *across = plot_axis_caption(&plot->x), *up = plot_axis_caption(&plot->y);
    show_text(frame, cr, across, (frame->left + frame->right) / 2, frame->height - GAP, 0.5, 1);
    cairo_save(cr);
    cairo_rotate(cr, -G_PI / 2);
    show_text(frame, cr, up, -(frame->top + frame->bottom) / 2, MARGIN - 2, 0.5, 0);
    cairo_restore(cr);
}

/* Series differ in shape, stripes and dashes as well as in colour. */
static void draw_mark(cairo_t *cr, guint series, double x, double y)
{
    if (series % 2 == 0) {
        cairo_arc(cr, x, y, MARK_RADIUS, 0, 2 * G_PI);
    } else {
        cairo_move_to(cr, x, y - MARK_RADIUS - 1);
        cairo_rel_line_to(cr, MARK_RADIUS + 1, 2 * MARK_RADIUS + 1);
        cairo_rel_line_to(cr, -2 * MARK_RADIUS - 2, 0);
    }
    cairo_fill(cr);
}

static void draw_bar(cairo_t *cr, guint series, double x, double y, double width, double height)
{
    cairo_save(cr);
    cairo_rectangle(cr, x, y, width, height);
    cairo_clip(cr);
    cairo_paint_with_alpha(cr, series % 2 ? 0.45 : 1);
    for (int i = 0; series % 2 && i * STRIPE_PITCH < width + height; i++) {
        cairo_move_to(cr, x + i * STRIPE_PITCH + 1, y - 1);
        cairo_rel_line_to(cr, -height - 2, height + 2);
    }
    cairo_set_line_width(cr, 2);
    cairo_stroke(cr);
    cairo_restore(cr);
}

static void stroke_line(cairo_t *cr, guint series)
{
    cairo_set_line_width(cr, 1.5);
    cairo_set_line_join(cr, CAIRO_LINE_JOIN_BEVEL);
    cairo_set_dash(cr, (double[]){5, 3}, series % 2 ? 2 : 0, 0);
    cairo_stroke(cr);
    cairo_set_dash(cr, NULL, 0, 0);
}

static void draw_line(const PlotFrame *frame, cairo_t *cr, guint s)
{
    guint count = plot_series(frame->plot, s)->points->len;
    gboolean joined = FALSE;
    for (guint i = 0; i < count; i++) {
        double x, y;
        plot_frame_locate(frame, s, i, &x, &y);
        gboolean finite = isfinite(plot_point(frame->plot, s, i)->y);
        if (finite && !joined)
            cairo_move_to(cr, x - 1, y);
        if (finite)
            cairo_line_to(cr, x, y);
        joined = finite;
    }
    stroke_line(cr, s);
}

static void draw_series(const PlotFrame *frame, cairo_t *cr, guint s)
{
    const PlotSeries *series = plot_series(frame->plot, s);
    palette_use(cr, series->color, 0.9);
    if (series->style == PLOT_LINE)
        draw_line(frame, cr, s);
    for (guint i = 0; i < series->points->len; i++) {
        PlotPoint point = *plot_point(frame->plot, s, i);
        double x, y;
        gboolean in_view = plot_frame_locate(frame, s, i, &x, &y);
        if (in_view && isinf(point.y)) {
            for (int sign = -1; sign <= 1; sign += 2) {
                cairo_move_to(cr, x - 3, y - 3 * sign);
                cairo_rel_line_to(cr, 6, 6 * sign);
            }
            stroke_line(cr, 0);
        } else if (in_view && series->style == PLOT_POINTS) {
            draw_mark(cr, s, x, y);
        } else if (series->style == PLOT_BARS && point.y > 0) {
            double half = place_bar(frame, s, i, &point.x) / 2,
                   left = pixel_x(frame, point.x - half);
            y = fmin(y, frame->bottom - 2);
            draw_bar(cr, s, left, y, fmax(pixel_x(frame, point.x + half) - left, 1),
                     frame->bottom - y);
        }
    }
}

static gboolean is_free(const PlotFrame *frame, const GArray *taken, const graphene_rect_t *box)
{
    for (guint i = 0; i < taken->len; i++)
        if (graphene_rect_intersection(box, &g_array_index(taken, graphene_rect_t, i), NULL))
            return FALSE;
    return box->origin.x >= frame->left && box->origin.x + box->size.width <= frame->width &&
           box->origin.y >= frame->top - MARGIN &&
           box->origin.y + box->size.height <= frame->bottom;
}

/* Tries the eight places round the point, then further up, where a line leads to it. */
static void draw_label(const PlotFrame *frame, cairo_t *cr, GArray *taken, const char *label,
                       double x, double y)
{
    static const double ways[][2] = {{1, 0},  {-1, 0},  {0, -1}, {0, 1},   {1, -1}, {-1, -1},
                                     {1, 1},  {-1, 1},  {1, -2}, {-1, -2}, {1, 2},  {-1, 2},
                                     {1, -3}, {-1, -3}, {1, -4}, {-1, -4}};
    graphene_size_t size = set_text(frame->text, label);
    for (gsize i = 0; i < G_N_ELEMENTS(ways); i++) {
        double across = ways[i][0], rise = ways[i][1] * size.height;
        graphene_rect_t box =
            GRAPHENE_RECT_INIT(x + across * 8 + (across - 1) * size.width / 2,
                               y + rise - size.height / 2 + 1, size.width, size.height - 2);
        if (!is_free(frame, taken, &box))
            continue;
        show_text(frame, cr, label, box.origin.x, box.origin.y - 1, 0, 0);
        g_array_append_vals(taken, graphene_rect_inset(&box, -GAP, 0), 1);
        if (across != 0 && rise != 0) {
            cairo_move_to(cr, x, y);
            cairo_rel_line_to(cr, across * 7, rise);
            cairo_set_line_width(cr, 0.6);
            cairo_stroke(cr);
        }
        return;
    }
}

static void draw_labels(const PlotFrame *frame, cairo_t *cr)
{
    g_autoptr(GArray) taken = g_array_new(FALSE, FALSE, sizeof(graphene_rect_t));
    /* The first pass only notes where the marks are. */
    for (int pass = 0; pass < 2; pass++) {
        for (guint s = 0; s < frame->plot->series->len; s++) {
            const PlotSeries *series = plot_series(frame->plot, s);
            palette_use(cr, series->color, 1);
            for (guint i = 0; i < series->points->len; i++) {
                const char *label = plot_point(frame->plot, s, i)->label;
                double x, y;
                if (!label || !plot_frame_locate(frame, s, i, &x, &y))
                    continue;
                if (pass == 0)
                    g_array_append_vals(taken, &GRAPHENE_RECT_INIT(x - 4, y - 4, 8, 8), 1);
                else
                    draw_label(frame, cr, taken, label, x, y);
            }
        }
    }
}

static void draw_heading(const PlotFrame *frame, cairo_t *cr)
{
    double line = set_text(frame->text, "0").height, x = MARGIN, y = MARGIN + 1.5 * line;
    g_autoptr(PangoLayout) title = pango_layout_copy(frame->text);
    g_autoptr(PangoAttrList) bold = pango_attr_list_new();
    pango_attr_list_insert(bold, pango_attr_weight_new(PANGO_WEIGHT_BOLD));
    pango_layout_set_attributes(title, bold);
    pango_layout_set_width(title,
                           MAX(frame->width - frame->spare_right - 2 * MARGIN, 1) * PANGO_SCALE);
    pango_layout_set_ellipsize(title, PANGO_ELLIPSIZE_END);
    pango_layout_set_text(title, frame->plot->title, -1);
    palette_use(cr, COLOR_TEXT, 1);
    cairo_move_to(cr, MARGIN, MARGIN - 3);
    pango_cairo_show_layout(cr, title);
    cairo_new_path(cr);

    gboolean has_crosses = FALSE;

    for (guint s = 0; s < frame->plot->series->len; s++) {
        const PlotSeries *series = plot_series(frame->plot, s);
        double width = series->style == PLOT_LINE ? SWATCH_WIDTH : 10;
        palette_use(cr, series->color, 1);
        if (series->style == PLOT_LINE) {
            cairo_move_to(cr, x, y);
            cairo_rel_line_to(cr, width, 0);
            stroke_line(cr, s);
        } else if (series->style == PLOT_POINTS) {
            draw_mark(cr, s, x + width / 2, y);
        } else {
            draw_bar(cr, s, x, y - width / 2, width, width);
        }
        palette_use(cr, COLOR_DIM_TEXT, 1);
        x += width + GAP;
        x += show_text(frame, cr, series->name, x, y, 0, 0.5) + 3 * GAP;
        for (guint i = 0; i < series->points->len; i++)
            has_crosses |= isinf(plot_point(frame->plot, s, i)->y) != 0;
    }
    if (has_crosses)
        show_text(frame, cr, _("× infinite"), x, y, 0, 0.5);
}

void plot_draw(const PlotFrame *frame, cairo_t *cr)
{
    draw_heading(frame, cr);
    if (frame->right <= frame->left || frame->bottom <= frame->top)
        return;
    draw_axes(frame, cr);
    cairo_save(cr);
    cairo_rectangle(cr, frame->left, 0, frame->right - frame->left + 1, frame->height);
    cairo_clip(cr);
    for (guint s = 0; s < frame->plot->series->len; s++)
        draw_series(frame, cr, s);
    cairo_restore(cr);
    draw_labels(frame, cr);
}

void plot_draw_values(const PlotFrame *frame, cairo_t *cr, guint series, guint index)
{
    double x, y;
    if (!plot_frame_locate(frame, series, index, &x, &y))
        return;
    cairo_set_line_width(cr, 1);
    rule(cr, x, frame->top, x, frame->bottom, 0.25);
    palette_use(cr, plot_series(frame->plot, series)->color, 1);
    cairo_set_line_width(cr, 2);
    cairo_arc(cr, x, y, MARK_RADIUS + 3, 0, 2 * G_PI);
    cairo_stroke(cr);

    g_autofree char *values = plot_describe_point(frame->plot, series, index);
    graphene_size_t size = set_text(frame->text, values);
    double width = size.width + 2 * GAP + 4, height = size.height + 2 * GAP;
    double left = fmax(x + 14 + width < frame->width ? x + 14 : x - 14 - width, 2);
    double top = fmax(fmin(y - height / 2, frame->height - height - 2), 2);
    cairo_rectangle(cr, floor(left) + 0.5, floor(top) + 0.5, width, height);
    palette_use(cr, COLOR_BACKGROUND, 0.96);
    cairo_fill_preserve(cr);
    palette_use(cr, COLOR_TEXT, 0.3);
    cairo_set_line_width(cr, 1);
    cairo_stroke(cr);
    palette_use(cr, COLOR_TEXT, 1);
    show_text(frame, cr, values, left + GAP + 2, top + GAP, 0, 0);
}
