/* A drawing as a list of shapes, laid out for a size, with the words that go with each part of it.
 * Whoever shows it supplies the fonts and the colours. Lengths are in pixels. */
#pragma once

#include <glib.h>

typedef enum {
    INK_TEXT,
    INK_DIM,
    INK_FAINT,
    INK_ACCENT,
    INK_GOOD,
    INK_CAUTION,
    INK_BAD,
    INK_EXTRA,
} Ink;

typedef enum { FONT_BODY, FONT_TITLE, FONT_SMALL, FONT_STRONG, FONT_CODE } Font;

typedef struct {
    double x, y, width, height;
} Box;

typedef enum {
    SHAPE_BOX,
    /* From the box's corner, by its width and height, which may be below 0. */
    SHAPE_LINE,
    SHAPE_LINK, /* a line that leaves and arrives upright */
    SHAPE_TEXT, /* plain; it wraps at the box's width, or if it is code, is cut short there */
} ShapeKind;

typedef struct {
    ShapeKind kind;
    Box box;
    Ink ink;
    double fill;   /* how strong, from 0 to 1 */
    double stroke; /* how wide; 0 for none */
    double radius;
    gboolean is_hatched, is_dashed, has_arrow;
    char *text;
    Font font;
} Shape;

/* A part that can be pointed at, or reached by the arrow keys. */
typedef struct {
    Box box;
    Box target; /* what lights up with it, unless it has no width */
    char *words;
    /* Where it leads, if anywhere: to a line of the source, or to a closer look. */
    const char *file;
    guint line;
    guint detail;
} Spot;

typedef struct {
    double width, height; /* what is to be filled. A figure that needs more height takes it */
    /* The size of a text that wraps at `width`, or with 0 does not. */
    Box (*measure)(gpointer data, const char *text, Font font, double width);
    gpointer data;
} Room;

typedef struct {
    Room room;
    double height;
    double em;        /* the height of a line of small text */
    GArray *shapes;   /* Shape, the lowest first */
    GArray *spots;    /* Spot, in reading order */
    GString *summary; /* all that it says in sentences, for those who cannot see it */
} Figure;

#define FIGURE_MARGIN 12

Figure *figure_new(Room room);
void figure_free(Figure *figure);

/* The spot at a point; or the nearest above or below another, for a `direction` of −1 or 1. Both
 * give −1 for none. */
int figure_find_spot(const Figure *figure, double x, double y);
int figure_find_spot_beyond(const Figure *figure, int spot, int direction);

/* The rest is for making one. */

void figure_add(Figure *figure, Shape shape);
/* Takes the spot's words. */
void figure_add_spot(Figure *figure, Spot spot);
double figure_measure(const Figure *figure, const char *text, Font font);

/* One line, whose middle is at `y`. `align` says which part of it, from 0 to 1, is at `x`. It is
 * moved if it would stick out. Returns where it went. */
Box figure_label(Figure *figure, const char *text, Font font, Ink ink, double x, double y,
                 double align);
/* In the middle of a box, if it fits there. */
gboolean figure_label_within(Figure *figure, const char *text, Font font, Ink ink, Box box);

/* Adds a paragraph at the bottom, and to the summary. NULL adds nothing. */
void figure_say(Figure *figure, const char *text, Font font, Ink ink);
/* The same for a line of the source, after its place or other words for it. */
void figure_quote(Figure *figure, const char *words, const char *code, Ink ink);

/* Takes a band at the bottom: as high as can be while leaving room for these two paragraphs, but
 * from `least` to `most` lines of small text. */
Box figure_take_band(Figure *figure, double least, double most, const char *body,
                     const char *small);

static inline double box_middle(Box box)
{
    return box.x + box.width / 2;
}

static inline double box_bottom(Box box)
{
    return box.y + box.height;
}

static inline Box box_between(double from_x, double from_y, double to_x, double to_y)
{
    return (Box){from_x, from_y, to_x - from_x, to_y - from_y};
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Figure, figure_free)
