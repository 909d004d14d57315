/* Finds a table's range, and paints the cells in view pixel by pixel, on all cores. */
#include "grid/heat-map.h"

#include "base/number.h"
#include "base/parallel.h"
#include "palette.h"

#include <glib/gi18n.h>
#include <math.h>

#define SHADES 256
#define VALUES_PER_SHARE (1 << 20)

/* Differences span this many powers of two, so that the largest stand out. */
#define OCTAVES 12
#define NOT_FINITE 0xD633C8

/* A board has the two ends of the values' ramp, whatever the style. */
#define DEAD_SHADE 0
#define LIVE_SHADE (SHADES - 1)

struct HeatMap {
    const Table *table, *other;
    gboolean of_differences;
    double alarming;
    gboolean is_board, surveyed, has_non_finite;
    double low, high;
    GMutex lock;
    guint32 shades[SHADES], background;
    HeatWindow window;
    cairo_surface_t *picture;
};

/* Both ramps keep their order in grey, and for colour-blind eyes. */
static guint32 ramp(gboolean of_differences, double position)
{
    static const guint32 differences[] = {0xFBE9A7, 0xF8B44C, 0xE8642C, 0xB0233A, 0x5A1150};
    static const guint32 values[] = {0x21307A, 0x2C6FAE, 0x3FA7A8, 0x9CD18A, 0xF7F2A6};
    const guint32 *stops = of_differences ? differences : values;
    int stop = MIN((int)(position * 4), 3);
    double mix = position * 4 - stop;
    guint32 color = 0;
    for (int shift = 0; shift < 24; shift += 8)
        color |= (guint32)((stops[stop] >> shift & 255) * (1 - mix) +
                           (stops[stop + 1] >> shift & 255) * mix)
                 << shift;
    return color;
}

HeatMap *heat_map_new(const Table *table, const Table *other, gboolean of_differences,
                      double alarming)
{
    HeatMap *map = g_new(HeatMap, 1);
    *map = (HeatMap){.table = table,
                     .other = other,
                     .of_differences = of_differences,
                     .alarming = alarming,
                     .low = INFINITY,
                     .high = -INFINITY};
    g_mutex_init(&map->lock);
    for (int shade = 0; shade < SHADES; shade++)
        map->shades[shade] = ramp(of_differences, shade / (SHADES - 1.0));
    return map;
}

void heat_map_free(HeatMap *map)
{
    g_clear_pointer(&map->picture, cairo_surface_destroy);
    g_mutex_clear(&map->lock);
    g_free(map);
}

void heat_map_make_board(HeatMap *map)
{
    map->is_board = TRUE;
}

static void survey_share(gsize share, gpointer data)
{
    HeatMap *map = data;
    double low = INFINITY, high = -INFINITY;
    gboolean has_non_finite = FALSE;
    gsize end = MIN((share + 1) * VALUES_PER_SHARE, table_count(map->table));
    for (gsize i = share * VALUES_PER_SHARE; i < end; i++) {
        double values[] = {table_at(map->table, i), map->other ? table_at(map->other, i) : NAN};
        has_non_finite |= !isfinite(values[0]);
        for (gsize each = 0; each < G_N_ELEMENTS(values); each++) {
            if (isfinite(values[each]) && !(map->of_differences && values[each] == 0)) {
                high = MAX(high, values[each]);
                low = MIN(low, values[each]);
            }
        }
    }
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&map->lock);
    map->low = MIN(map->low, low);
    map->high = MAX(map->high, high);
    map->has_non_finite |= has_non_finite;
}

static void survey(HeatMap *map)
{
    if (map->surveyed)
        return;
    map->surveyed = TRUE;
    parallel_for((table_count(map->table) - 1) / VALUES_PER_SHARE + 1, survey_share, map);
    if (map->of_differences && map->low <= map->high) {
        map->high = MAX(map->high, map->alarming);
        map->low = ldexp(map->high, -OCTAVES);
    }
}

static guint32 color_of(const HeatMap *map, double value)
{
    if (map->is_board)
        return map->shades[value == 0 ? DEAD_SHADE : LIVE_SHADE];
    if (!isfinite(value))
        return NOT_FINITE;
    if (map->of_differences && value == 0)
        return map->background;
    double position = 0.5;
    if (map->high > map->low)
        position = map->of_differences
                       ? log(value / map->low) / log(map->high / map->low)
                       : (value / 2 - map->low / 2) / (map->high / 2 - map->low / 2);
    return map->shades[position > 0 ? (int)(MIN(position, 1) * (SHADES - 1)) : 0];
}

static void use(cairo_t *cr, guint32 color, double alpha)
{
    cairo_set_source_rgba(cr, (color >> 16) / 255.0, (color >> 8 & 255) / 255.0,
                          (color & 255) / 255.0, alpha);
}

void heat_map_use_color(HeatMap *map, cairo_t *cr, double value, double alpha)
{
    survey(map);
    use(cr, color_of(map, value), alpha);
}

/* The cells under one pixel, along one axis. */
static gsize cells_under(double first, double cell_size, gsize pixel, gsize count, gsize *end)
{
    gsize start = MIN((gsize)(first + (double)pixel / cell_size), count - 1);
    *end = CLAMP((gsize)(first + (double)(pixel + 1) / cell_size), start + 1, count);
    return start;
}

static void render_line(gsize y, gpointer data)
{
    const HeatMap *map = data;
    const HeatWindow *window = &map->window;
    const Table *table = map->table;
    double width = window->cell_width * window->scale_factor;
    double height = window->cell_height * window->scale_factor;
    guint32 *pixels = (guint32 *)(cairo_image_surface_get_data(map->picture) +
                                  y * cairo_image_surface_get_stride(map->picture));
    gsize row_end, first_row = cells_under(window->first_row, height, y, table->rows, &row_end);
    for (int x = 0; x < window->width * window->scale_factor; x++) {
        gsize end, first = cells_under(window->first_column, width, x, table->columns, &end);
        double shown = table_get(table, first_row, first);
        for (gsize row = first_row; map->of_differences && row < row_end; row++) {
            for (gsize column = first; column < end; column++) {
                double value = table_get(table, row, column);
                shown = value > shown || isnan(value) ? value : shown;
            }
        }
        pixels[x] = color_of(map, shown);
    }
}

static gboolean same_window(const HeatWindow *one, const HeatWindow *other)
{
    return one->first_column == other->first_column && one->first_row == other->first_row &&
           one->cell_width == other->cell_width && one->cell_height == other->cell_height &&
           one->width == other->width && one->height == other->height &&
           one->scale_factor == other->scale_factor;
}

void heat_map_paint(HeatMap *map, cairo_t *cr, HeatWindow window)
{
    GdkRGBA paper = palette_get(COLOR_BACKGROUND);
    guint32 background = (guint32)lrintf(paper.red * 255) * 0x010101;
    if (window.width <= 0 || window.height <= 0)
        return;
    if (!map->picture || background != map->background || !same_window(&window, &map->window)) {
        survey(map);
        map->window = window;
        map->background = background;
        g_clear_pointer(&map->picture, cairo_surface_destroy);
        map->picture =
            cairo_image_surface_create(CAIRO_FORMAT_RGB24, window.width * window.scale_factor,
                                       window.height * window.scale_factor);
        parallel_for((gsize)window.height * window.scale_factor, render_line, map);
        cairo_surface_mark_dirty(map->picture);
        cairo_surface_set_device_scale(map->picture, window.scale_factor, window.scale_factor);
    }
    cairo_set_source_surface(cr, map->picture, 0, 0);
    cairo_rectangle(cr, 0, 0, window.width, window.height);
    cairo_fill(cr);
}

static double measure(PangoLayout *layout, const char *text)
{
    int width;
    pango_layout_set_text(layout, text, -1);
    pango_layout_get_pixel_size(layout, &width, NULL);
    return width + 6;
}

/* Returns where the next thing goes. */
static double draw_label(cairo_t *cr, PangoLayout *layout, const char *text, double x)
{
    double width = measure(layout, text);
    palette_use(cr, COLOR_DIM_TEXT, 1);
    cairo_move_to(cr, x, 0);
    pango_cairo_show_layout(cr, layout);
    return x + width;
}

static double draw_swatch(cairo_t *cr, guint32 color, double x, double width, double height)
{
    use(cr, color, 1);
    cairo_rectangle(cr, x, floor(height / 2) - 4, width, 8);
    cairo_fill(cr);
    return x + width;
}

void heat_map_draw_legend(HeatMap *map, cairo_t *cr, PangoLayout *text, const char *unit,
                          double width, double height)
{
    survey(map);
    double x = 0;
    if (map->is_board) {
        x = draw_label(cr, text, "0", draw_swatch(cr, color_of(map, 0), x, 8, height) + 4) + 4;
        draw_label(cr, text, "≠ 0", draw_swatch(cr, color_of(map, 1), x, 8, height) + 4);
        return;
    }
    if (map->has_non_finite)
        x = draw_label(cr, text, "inf, nan", draw_swatch(cr, NOT_FINITE, x, 8, height) + 4) + 4;
    if (map->low > map->high) {
        if (!map->has_non_finite)
            draw_label(cr, text, _("No differences"), x);
        return;
    }
    g_autofree char *high = g_strjoin(" ", NUMBER_DIGITS(unit ? 2 : 4, map->high), unit, NULL);
    const char *low = NUMBER_DIGITS(unit ? 2 : 4, map->low);
    if (map->low < map->high && x + measure(text, low) + measure(text, high) + 24 <= width)
        x = draw_label(cr, text, low, x);
    int length =
        map->low < map->high ? (int)CLAMP(width - x - measure(text, high) - 6, 12, 140) : 8;
    for (int i = 0; i < length; i++)
        x = draw_swatch(
            cr, map->low < map->high ? map->shades[i * SHADES / length] : color_of(map, map->high),
            x, 1, height);
    draw_label(cr, text, high, x + 6);
}
