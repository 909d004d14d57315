/* A stretch of an array, with the threads that go to it: above, those of an overrun or of one side
 * of a race, and below, those of the other side. Arrows point the way that values travel. */
#include "program/traffic/diagrams/kinds-private.h"

#include "base/text.h"

#include <glib/gi18n.h>
#include <math.h>

#define MOST_NEIGHBOURS 6 /* on each side of a culprit */
#define GAP_SHARE 0.55    /* of a cell's width, where values are left out */
#define WIDEST_CELL 4.2   /* in lines of text */

typedef struct {
    const Subject *subject;
    guint culprit_count;
    gint64 unit, length, focus; /* a value's bytes, the array's values, and the one at fault */
    PtxLanes shown[2];
    GArray *cells; /* gint64: the indices that are drawn, in rising order */
    Box box;
    double pitch;
} Strip;

static gint64 index_for(const Strip *strip, const Culprit *culprit, guint lane)
{
    return lane == culprit->lane ? strip->focus
                                 : divide_down(culprit->request.offsets[lane], strip->unit);
}

static gint64 cell_at(const Strip *strip, guint position)
{
    return g_array_index(strip->cells, gint64, position);
}

static gboolean is_outside(const Strip *strip, gint64 index)
{
    return index < 0 || index >= strip->length;
}

static void add_cell(Strip *strip, gint64 index)
{
    guint at = 0;
    while (at < strip->cells->len && cell_at(strip, at) < index)
        at++;
    if (at == strip->cells->len || cell_at(strip, at) != index)
        g_array_insert_val(strip->cells, at, index);
}

/* How many cells' widths lie before an index. */
static double count_units_before(const Strip *strip, gint64 index)
{
    double units = 0;
    for (guint i = 1; i < strip->cells->len && cell_at(strip, i) <= index; i++)
        units += 1 + (cell_at(strip, i) > cell_at(strip, i - 1) + 1 ? GAP_SHARE : 0);
    return units;
}

static Box box_of_cell(const Strip *strip, gint64 index)
{
    return (Box){strip->box.x + count_units_before(strip, index) * strip->pitch, strip->box.y,
                 strip->pitch, strip->box.height};
}

static PtxLanes choose_lanes(const Culprit *culprit, guint count)
{
    PtxLanes chosen = 0;
    for (int step = 0; step < 2 * PTX_WARP_SIZE && ptx_count_lanes(chosen) < count; step++) {
        int lane = (int)culprit->lane + (step % 2 ? -(step + 1) / 2 : step / 2);
        if (lane >= 0 && lane < PTX_WARP_SIZE)
            chosen |= culprit->request.lanes & ptx_lane_bits[lane];
    }
    return chosen;
}

/* Returns how wide a cell must be for its number, and for its thread's. */
static double choose_cells(Figure *figure, Strip *strip, guint neighbours)
{
    double widest = 1.3 * figure->em;
    g_array_set_size(strip->cells, 0);
    for (guint side = 0; side < strip->culprit_count; side++) {
        const Culprit *culprit = &strip->subject->culprits[side];
        strip->shown[side] = choose_lanes(culprit, 2 * neighbours + 1);
        FOR_LANES_IN (lane, strip->shown[side]) {
            g_autofree char *thread = word_lane(&culprit->request, lane);
            widest = MAX(widest, figure_measure(figure, thread, FONT_STRONG));
            add_cell(strip, index_for(strip, culprit, lane));
        }
    }
    gboolean is_overrun = strip->subject->kind == SUBJECT_OVERRUN;
    for (gint64 step = -1; step <= 1; step++)
        if (!is_overrun && !is_outside(strip, strip->focus + step))
            add_cell(strip, strip->focus + step);
    for (gint64 inside = 0; is_overrun && inside < MIN(strip->length, neighbours / 2 + 1); inside++)
        add_cell(strip, strip->focus < 0 ? inside : strip->length - 1 - inside);
    if (is_overrun && strip->length > 0)
        add_cell(strip, strip->focus < 0 ? strip->length - 1 : 0);
    for (guint i = 0; i < strip->cells->len; i++) {
        g_autofree char *number = g_strdup_printf("%" G_GINT64_FORMAT, cell_at(strip, i));
        widest = MAX(widest, figure_measure(figure, number, FONT_STRONG));
    }
    return widest + 0.7 * figure->em;
}

/* With as many neighbours as fit. */
static void lay_out(Figure *figure, Strip *strip, Box row)
{
    for (guint neighbours = MOST_NEIGHBOURS;; neighbours--) {
        double least = choose_cells(figure, strip, neighbours);
        double units = count_units_before(strip, G_MAXINT64) + 1;
        double threads = MAX(ptx_count_lanes(strip->shown[0]), ptx_count_lanes(strip->shown[1]));
        strip->pitch = MIN(row.width / MAX(units, threads), MAX(least, WIDEST_CELL * figure->em));
        strip->box = (Box){box_middle(row) - units * strip->pitch / 2, row.y, units * strip->pitch,
                           row.height};
        if (strip->pitch >= least || neighbours == 0)
            return;
    }
}

static void draw_cells(Figure *figure, const Strip *strip)
{
    for (guint i = 0; i < strip->cells->len; i++) {
        gint64 index = cell_at(strip, i);
        Box box = box_of_cell(strip, index);
        gboolean is_out = is_outside(strip, index);
        if (i > 0 && index > cell_at(strip, i - 1) + 1)
            figure_label(figure, "…", FONT_SMALL, INK_DIM, box.x - GAP_SHARE * box.width / 2,
                         box.y + box.height / 2, 0.5);
        figure_add(figure, (Shape){.box = box,
                                   .ink = is_out ? INK_BAD : INK_DIM,
                                   .fill = is_out ? 0 : 0.1,
                                   .stroke = 1,
                                   .is_dashed = is_out});
    }
    figure_add(figure, (Shape){.box = box_of_cell(strip, strip->focus),
                               .ink = INK_BAD,
                               .fill = 0.14,
                               .stroke = 2.2,
                               .is_dashed = is_outside(strip, strip->focus),
                               .is_hatched = TRUE});
    for (guint i = 0; i < strip->cells->len; i++) {
        gint64 index = cell_at(strip, i);
        g_autofree char *number = g_strdup_printf("%" G_GINT64_FORMAT, index);
        figure_label_within(figure, number, index == strip->focus ? FONT_STRONG : FONT_SMALL,
                            INK_TEXT, box_of_cell(strip, index));
    }
}

/* A thread stands over its value where no two share one. Otherwise they stand side by side. */
static double place_thread(const Strip *strip, guint side, guint lane, Box band)
{
    const Culprit *culprit = &strip->subject->culprits[side];
    PtxLanes shown = strip->shown[side];
    gboolean is_shared = FALSE;
    FOR_LANES_IN (one, shown)
        FOR_LANES_IN (other, shown & (ptx_lane_bits[one] - 1))
            is_shared |= index_for(strip, culprit, one) == index_for(strip, culprit, other);
    if (!is_shared)
        return box_of_cell(strip, index_for(strip, culprit, lane)).x;
    double width = ptx_count_lanes(shown) * strip->pitch;
    double start = box_middle(box_of_cell(strip, strip->focus)) - width / 2;
    return MAX(MIN(start, band.x + band.width - width), band.x) +
           ptx_count_lanes(shown & (ptx_lane_bits[lane] - 1)) * strip->pitch;
}

static void draw_thread(Figure *figure, const Strip *strip, guint side, guint lane, Box box)
{
    const Culprit *culprit = &strip->subject->culprits[side];
    gint64 index = index_for(strip, culprit, lane);
    Box cell = box_of_cell(strip, index);
    gboolean is_culprit = lane == culprit->lane, is_above = box.y < cell.y;
    Ink ink = is_culprit || is_outside(strip, index) ? INK_BAD : INK_DIM;
    double thread_y = is_above ? box_bottom(box) : box.y;
    double cell_y = is_above ? cell.y - 1 : box_bottom(cell) + 1;
    /* Links to one cell fan out a little, so that their heads stay apart. */
    double cell_x = box_middle(cell) + CLAMP((box_middle(box) - box_middle(cell)) / 14,
                                             -0.4 * cell.width, 0.4 * cell.width);
    figure_add(figure, (Shape){.kind = SHAPE_LINK,
                               .box = culprit->request.use == PTX_READS
                                          ? box_between(cell_x, cell_y, box_middle(box), thread_y)
                                          : box_between(box_middle(box), thread_y, cell_x, cell_y),
                               .ink = ink,
                               .stroke = is_culprit ? 2.6 : 0.9,
                               .has_arrow = TRUE});
    figure_add(figure, (Shape){.box = box,
                               .ink = ink,
                               .fill = is_culprit ? 0.16 : 0.05,
                               .stroke = is_culprit ? 2.2 : 0.9,
                               .radius = box.height / 2});
    g_autofree char *thread = word_lane(&culprit->request, lane);
    g_autofree char *element = traffic_word_element(strip->subject, index);
    figure_label_within(figure, thread, is_culprit ? FONT_STRONG : FONT_SMALL, INK_TEXT, box);
    figure_add_spot(figure,
                    (Spot){.box = box,
                           .target = cell,
                           .words = traffic_word_access(thread, culprit->request.use, element),
                           .file = culprit->where.file,
                           .line = culprit->where.line});
}

static void draw_threads(Figure *figure, const Strip *strip, guint side, Box row)
{
    FOR_LANES_IN (lane, strip->shown[side])
        draw_thread(
            figure, strip, side, lane,
            (Box){place_thread(strip, side, lane, row) + 2, row.y, strip->pitch - 4, row.height});
}

/* A wall where the array ends, and a brace with its name. */
static void mark_edge(Figure *figure, const Strip *strip)
{
    if (strip->length == 0)
        return;
    Box first = box_of_cell(strip, 0), last = box_of_cell(strip, strip->length - 1);
    double start = first.x, end = last.x + last.width, y = box_bottom(first) + 0.5 * figure->em;
    double wall = strip->focus < 0 ? start : end;
    const Box lines[] = {box_between(start, y, end, y), {start, y, 0, -4}, {end, y, 0, -4}};
    for (gsize i = 0; i < G_N_ELEMENTS(lines); i++)
        figure_add(figure,
                   (Shape){.kind = SHAPE_LINE, .box = lines[i], .ink = INK_TEXT, .stroke = 1});
    figure_add(figure, (Shape){.kind = SHAPE_LINE,
                               .box = box_between(wall, first.y - 0.6 * figure->em, wall, y),
                               .ink = INK_TEXT,
                               .stroke = 3});
    figure_label(figure, strip->subject->array_label, FONT_STRONG, INK_TEXT, (start + end) / 2,
                 y + 0.7 * figure->em, 0.5);
}

static void introduce(Figure *figure, const Strip *strip, const Culprit *culprit)
{
    g_autofree char *thread = word_lane(&culprit->request, culprit->lane);
    g_autofree char *block = traffic_word_block(culprit->request.block);
    /* Translators: it follows "Thread", as in "Thread 5 of block 2 reads part[64]". */
    g_autofree char *who = g_strdup_printf(_("%s of block %s"), thread, block);
    g_autofree char *element = traffic_word_element(strip->subject, strip->focus);
    g_autofree char *words = traffic_word_access(who, culprit->request.use, element);
    figure_say(figure, words, FONT_STRONG, INK_BAD);
    figure_quote(figure, culprit->where.place, culprit->where.code, INK_DIM);
}

static const char *word_race(const Subject *subject)
{
    if (subject->finding_kind == FINDING_WARP_SYNCHRONOUS)
        return _("Only the warp’s moving in step puts the two bold arrows in order.");
    if (dim3_is_equal(subject->culprits[0].request.block, subject->culprits[1].request.block))
        return _("Nothing says which of the two bold arrows comes first.");
    return _("The upper and the lower threads are in different blocks, and each block numbers its "
             "threads from 0. Nothing says which of the two bold arrows comes first.");
}

static char *word_story(const Strip *strip)
{
    if (strip->subject->kind == SUBJECT_RACE)
        return g_strdup(word_race(strip->subject));
    g_autofree char *count = text_count((guint64)strip->length);
    return g_strdup_printf(ngettext("It has room for %s value. Dashed boxes lie outside it.",
                                    "It has room for %s values. Dashed boxes lie outside it.",
                                    strip->length),
                           count);
}

static char *word_key(const Subject *subject)
{
    const PtxWarpRequest *own = &subject->culprits[0].request;
    gboolean has_neighbours =
        ptx_count_lanes(own->lanes) > 1 || ptx_count_lanes(subject->culprits[1].request.lanes) > 1;
    g_autofree char *shapes = g_strdup_printf(
        ngettext("Rounded shapes are threads, and boxes are values of %u byte.",
                 "Rounded shapes are threads, and boxes are values of %u bytes.", own->bytes),
        own->bytes);
    return g_strjoin(" ", shapes,
                     has_neighbours ? _("Thin arrows are other threads of the same warp.") : NULL,
                     NULL);
}

void draw_strip(Figure *figure, const Subject *subject)
{
    const Culprit *own = &subject->culprits[0], *other = &subject->culprits[1];
    gboolean is_race = subject->kind == SUBJECT_RACE;
    g_autoptr(GArray) cells = g_array_new(FALSE, FALSE, sizeof(gint64));
    Strip strip = {.subject = subject,
                   .culprit_count = is_race ? 2 : 1,
                   .unit = own->request.bytes,
                   .length = (gint64)(subject->array_bytes / own->request.bytes),
                   .focus = divide_down(own->request.offsets[own->lane], own->request.bytes),
                   .cells = cells};
    g_autofree char *story = word_story(&strip);
    g_autofree char *key = word_key(subject);
    figure_say(figure, subject->name, FONT_TITLE, INK_TEXT);
    /* The writer goes on top, so that values flow down the page. */
    guint upper = is_race && other->request.use != PTX_READS;
    introduce(figure, &strip, &subject->culprits[upper]);

    double em = figure->em, thread_height = 1.4 * em, cell_height = 1.8 * em;
    figure->room.height -= is_race ? 2 * em + 10 : 0; /* for the other introduction */
    Box band = figure_take_band(figure, is_race ? 7.5 : 7, is_race ? 12 : 9.5, story, key);
    double top = round(is_race ? band.y + (band.height - cell_height) / 2
                               : box_bottom(band) - cell_height - 1.7 * em);
    lay_out(figure, &strip, (Box){band.x, top, band.width, cell_height});
    draw_cells(figure, &strip);
    draw_threads(figure, &strip, upper, (Box){band.x, band.y, band.width, thread_height});
    if (is_race) {
        draw_threads(figure, &strip, !upper,
                     (Box){band.x, box_bottom(band) - thread_height, band.width, thread_height});
        introduce(figure, &strip, &subject->culprits[!upper]);
        figure->height += 4;
    } else {
        mark_edge(figure, &strip);
    }
    figure_say(figure, story, FONT_BODY, INK_TEXT);
    figure_say(figure, key, FONT_SMALL, INK_DIM);
}
