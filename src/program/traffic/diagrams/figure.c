/* A figure grows downwards: `height` is where the next thing goes, with the margin below it. */
#include "program/traffic/diagrams/figure.h"

#include <math.h>

#define PARAGRAPH_GAP 3
#define BAND_GAP 6

static void shape_clear(gpointer shape)
{
    g_free(((Shape *)shape)->text);
}

static void spot_clear(gpointer spot)
{
    g_free(((Spot *)spot)->words);
}

Figure *figure_new(Room room)
{
    Figure *figure = g_new(Figure, 1);
    *figure = (Figure){.room = room,
                       .height = FIGURE_MARGIN - PARAGRAPH_GAP,
                       .em = room.measure(room.data, "0", FONT_SMALL, 0).height,
                       .shapes = g_array_new(FALSE, FALSE, sizeof(Shape)),
                       .spots = g_array_new(FALSE, FALSE, sizeof(Spot)),
                       .summary = g_string_new(NULL)};
    g_array_set_clear_func(figure->shapes, shape_clear);
    g_array_set_clear_func(figure->spots, spot_clear);
    return figure;
}

void figure_free(Figure *figure)
{
    g_array_unref(figure->shapes);
    g_array_unref(figure->spots);
    g_string_free(figure->summary, TRUE);
    g_free(figure);
}

static gboolean box_holds(Box box, double x, double y)
{
    return x >= box.x && x < box.x + box.width && y >= box.y && y < box_bottom(box);
}

int figure_find_spot(const Figure *figure, double x, double y)
{
    for (guint i = 0; i < figure->spots->len; i++) {
        const Spot *spot = &g_array_index(figure->spots, Spot, i);
        if (box_holds(spot->box, x, y) || box_holds(spot->target, x, y))
            return (int)i;
    }
    return -1;
}

int figure_find_spot_beyond(const Figure *figure, int spot, int direction)
{
    Box from = g_array_index(figure->spots, Spot, spot).box;
    double least = INFINITY;
    int nearest = -1;
    for (guint i = 0; i < figure->spots->len; i++) {
        Box to = g_array_index(figure->spots, Spot, i).box;
        double ahead = (to.y - from.y) * direction;
        double distance = hypot(ahead, box_middle(to) - box_middle(from));
        if (ahead > 0.5 && distance < least) {
            least = distance;
            nearest = (int)i;
        }
    }
    return nearest;
}

void figure_add(Figure *figure, Shape shape)
{
    shape.text = g_strdup(shape.text);
    g_array_append_val(figure->shapes, shape);
}

void figure_add_spot(Figure *figure, Spot spot)
{
    g_array_append_val(figure->spots, spot);
}

double figure_measure(const Figure *figure, const char *text, Font font)
{
    return figure->room.measure(figure->room.data, text, font, 0).width;
}

static double inner_width(const Figure *figure)
{
    return figure->room.width - 2 * FIGURE_MARGIN;
}

static void add_text(Figure *figure, const char *text, Font font, Ink ink, Box box)
{
    figure_add(
        figure,
        (Shape){.kind = SHAPE_TEXT, .box = box, .ink = ink, .text = (char *)text, .font = font});
}

Box figure_label(Figure *figure, const char *text, Font font, Ink ink, double x, double y,
                 double align)
{
    Box box = figure->room.measure(figure->room.data, text, font, 0);
    box.width = fmin(box.width, figure->room.width - 4);
    box.x = CLAMP(x - align * box.width, 2, figure->room.width - 2 - box.width);
    box.y = y - box.height / 2;
    add_text(figure, text, font, ink, box);
    return box;
}

gboolean figure_label_within(Figure *figure, const char *text, Font font, Ink ink, Box box)
{
    if (box.height < 0.85 * figure->em || figure_measure(figure, text, font) > box.width - 2)
        return FALSE;
    figure_label(figure, text, font, ink, box_middle(box), box.y + box.height / 2, 0.5);
    return TRUE;
}

static double height_of(const Figure *figure, const char *text, Font font)
{
    if (!text)
        return 0;
    return PARAGRAPH_GAP +
           figure->room.measure(figure->room.data, text, font, inner_width(figure)).height;
}

void figure_say(Figure *figure, const char *text, Font font, Ink ink)
{
    if (!text)
        return;
    double height = height_of(figure, text, font);
    add_text(figure, text, font, ink,
             (Box){FIGURE_MARGIN, figure->height + PARAGRAPH_GAP, inner_width(figure),
                   height - PARAGRAPH_GAP});
    figure->height += height;
    g_string_append_printf(figure->summary, "%s\n", text);
}

void figure_quote(Figure *figure, const char *words, const char *code, Ink ink)
{
    double middle = figure->height + PARAGRAPH_GAP + figure->em / 2;
    Box place = figure_label(figure, words, FONT_STRONG, ink, FIGURE_MARGIN, middle, 0);
    Box box = figure->room.measure(figure->room.data, "0", FONT_CODE, 0);
    box.x = place.x + place.width + figure->em * 0.6;
    box.y = middle - box.height / 2;
    box.width = figure->room.width - FIGURE_MARGIN - box.x;
    if (box.width > 2 * figure->em)
        add_text(figure, code, FONT_CODE, INK_TEXT, box);
    figure->height += PARAGRAPH_GAP + figure->em;
    g_string_append_printf(figure->summary, "%s: %s\n", words, code);
}

Box figure_take_band(Figure *figure, double least, double most, const char *body, const char *small)
{
    double left = figure->room.height - figure->height - 2 * BAND_GAP - FIGURE_MARGIN -
                  height_of(figure, body, FONT_BODY) - height_of(figure, small, FONT_SMALL);
    Box band = {FIGURE_MARGIN, round(figure->height + BAND_GAP), inner_width(figure),
                floor(CLAMP(left - 1, least * figure->em, most * figure->em))};
    figure->height = box_bottom(band) + BAND_GAP;
    return band;
}
