/* A warp's request over the sectors that it moves. Those that lie between are left out. */
#include "program/traffic/diagrams/kinds-private.h"

#include "base/text.h"

#include <glib/gi18n.h>

#define THINNEST_VALUE 2.2 /* pixels */
#define GAP_SHARE 0.3      /* of a sector's width */
#define WIDEST_SECTOR 9    /* in lines of text */

typedef struct {
    guint64 number;
    guint32 used; /* a bit for each byte */
    gint64 first_index;
    Box box;
} Sector;

typedef struct {
    Sector sectors[PTX_WARP_SIZE]; /* in rising order */
    guint count, used_bytes;
    guint64 addresses[PTX_WARP_SIZE];
} Fetch;

static Sector *take_sector(Fetch *fetch, guint64 address)
{
    guint at = 0;
    while (at < fetch->count && fetch->sectors[at].number < address / PTX_SECTOR_BYTES)
        at++;
    Sector *sector = &fetch->sectors[at];
    if (at < fetch->count && sector->number == address / PTX_SECTOR_BYTES)
        return sector;
    memmove(sector + 1, sector, (fetch->count++ - at) * sizeof *sector);
    *sector = (Sector){.number = address / PTX_SECTOR_BYTES, .first_index = G_MAXINT64};
    return sector;
}

static Fetch find_sectors(const PtxWarpRequest *request)
{
    Fetch fetch = {0};
    ptx_warp_request_place(request, fetch.addresses);
    FOR_LANES_IN (lane, request->lanes) {
        Sector *sector = take_sector(&fetch, fetch.addresses[lane]);
        guint32 bits = G_MAXUINT32 >> (PTX_SECTOR_BYTES - request->bytes)
                                          << fetch.addresses[lane] % PTX_SECTOR_BYTES;
        fetch.used_bytes += sector->used & bits ? 0 : request->bytes;
        sector->used |= bits;
        sector->first_index =
            MIN(sector->first_index, divide_down(request->offsets[lane], request->bytes));
    }
    return fetch;
}

static gboolean follows_gap(const Fetch *fetch, guint i)
{
    return i > 0 && fetch->sectors[i].number != fetch->sectors[i - 1].number + 1;
}

static void place_sectors(Figure *figure, Fetch *fetch, Box strip)
{
    double units = fetch->count;
    for (guint i = 0; i < fetch->count; i++)
        units += follows_gap(fetch, i) * GAP_SHARE;
    double width = MIN(strip.width / units, WIDEST_SECTOR * figure->em);
    double x = box_middle(strip) - units * width / 2;
    for (guint i = 0; i < fetch->count; i++) {
        if (follows_gap(fetch, i)) {
            figure_add(figure, (Shape){.kind = SHAPE_LINE,
                                       .box = {x, strip.y + strip.height / 2, GAP_SHARE * width, 0},
                                       .ink = INK_DIM,
                                       .stroke = 1,
                                       .is_dashed = TRUE});
            x += GAP_SHARE * width;
        }
        fetch->sectors[i].box = (Box){x, strip.y, width, strip.height};
        x += width;
    }
}

static Box box_of_bytes(const Sector *sector, guint first, guint count)
{
    double each = sector->box.width / PTX_SECTOR_BYTES;
    return (Box){sector->box.x + first * each, sector->box.y, count * each, sector->box.height};
}

/* In a narrow sector, a used value is drawn last and a little too wide, or it would not be seen. */
static void draw_sector(Figure *figure, const Sector *sector, guint bytes)
{
    gboolean is_narrow = sector->box.width < 2 * figure->em;
    Shape frame = {
        .box = sector->box, .ink = is_narrow ? INK_DIM : INK_TEXT, .stroke = is_narrow ? 0.6 : 1.3};
    for (guint first = 0, end = 0; first < PTX_SECTOR_BYTES; first = end + bytes) {
        for (end = first; end < PTX_SECTOR_BYTES && !(sector->used >> end & 1);)
            end += bytes;
        if (end > first)
            figure_add(figure, (Shape){.box = box_of_bytes(sector, first, end - first),
                                       .ink = INK_CAUTION,
                                       .fill = 0.08,
                                       .is_hatched = TRUE});
    }
    if (is_narrow)
        figure_add(figure, frame);
    for (guint first = 0; first < PTX_SECTOR_BYTES; first += bytes) {
        Box box = box_of_bytes(sector, first, bytes);
        double width = box.width > 4 ? box.width - 1 : MAX(box.width, THINNEST_VALUE);
        if (sector->used >> first & 1)
            figure_add(figure,
                       (Shape){.box = {box_middle(box) - width / 2, box.y, width, box.height},
                               .ink = INK_ACCENT,
                               .fill = box.width > 4 ? 0.8 : 1});
    }
    if (!is_narrow)
        figure_add(figure, frame);
}

/* Each names the first value that is used in its sector, as far as there is room. */
static void label_sectors(Figure *figure, const Subject *subject, const Fetch *fetch)
{
    double taken = 0;
    for (guint i = 0; i < fetch->count; i++) {
        const Sector *sector = &fetch->sectors[i];
        g_autofree char *name = traffic_word_element(subject, sector->first_index);
        double x = box_of_bytes(sector, g_bit_nth_lsf(sector->used, -1), 0).x;
        double bottom = box_bottom(sector->box);
        if (x < taken ||
            (i > 0 && x + figure_measure(figure, name, FONT_SMALL) > figure->room.width))
            continue;
        figure_add(
            figure,
            (Shape){.kind = SHAPE_LINE, .box = {x, bottom, 0, 4}, .ink = INK_DIM, .stroke = 1});
        Box label =
            figure_label(figure, name, FONT_SMALL, INK_DIM, x - 1, bottom + 4 + figure->em / 2, 0);
        taken = label.x + label.width + figure->em / 2;
    }
}

static char *word_title(const Subject *subject, const PtxWarpRequest *request)
{
    PtxCost cost = subject_cost_of(subject, request);
    g_autofree char *outcome =
        cost.spent == cost.least
            ? g_strdup_printf(ngettext("%u sector, the fewest possible",
                                       "%u sectors, the fewest possible", cost.spent),
                              cost.spent)
            : g_strdup_printf(_("%u sectors, where %u would do"), cost.spent, cost.least);
    return word_request(subject, request, outcome);
}

static char *word_story(const Fetch *fetch)
{
    g_autofree char *used = text_count(fetch->used_bytes);
    g_autofree char *moved = text_count((guint64)fetch->count * PTX_SECTOR_BYTES);
    if (fetch->used_bytes == fetch->count * PTX_SECTOR_BYTES)
        return g_strdup_printf(_("Global memory moves in sectors of 32 bytes. This request uses "
                                 "all of these %s bytes."),
                               moved);
    return g_strdup_printf(_("Global memory moves in sectors of 32 bytes. This request uses %s of "
                             "these %s bytes, and not the hatched ones."),
                           used, moved);
}

void draw_sectors(Figure *figure, const Subject *subject, const KeptRequest *kept)
{
    const PtxWarpRequest *request = &kept->request;
    Fetch fetch = find_sectors(request);
    g_autofree char *title = word_title(subject, request), *story = word_story(&fetch);
    g_autofree char *totals = word_lines_totals(subject, kept);
    figure_say(figure, title, FONT_TITLE, INK_TEXT);
    figure_quote(figure, subject->line->where.place, subject->line->where.code, INK_DIM);

    Box band = figure_take_band(figure, 7.5, 13, story, totals);
    WarpRow row = draw_warp_row(figure, band, request, 0, INK_ACCENT);
    double height = CLAMP(band.height / 6, 1.4 * figure->em, 2.2 * figure->em);
    place_sectors(figure, &fetch,
                  (Box){band.x, box_bottom(band) - figure->em - 4 - height, band.width, height});
    FOR_LANES_IN (lane, request->lanes) {
        guint64 address = fetch.addresses[lane];
        Box bytes =
            box_of_bytes(take_sector(&fetch, address), address % PTX_SECTOR_BYTES, request->bytes);
        link_lane(figure, &row, lane, bytes, INK_ACCENT, word_lanes_access(subject, request, lane));
    }
    for (guint i = 0; i < fetch.count; i++)
        draw_sector(figure, &fetch.sectors[i], request->bytes);
    label_sectors(figure, subject, &fetch);

    figure_say(figure, story, FONT_BODY, INK_TEXT);
    figure_say(figure, totals, FONT_SMALL, INK_DIM);
}
