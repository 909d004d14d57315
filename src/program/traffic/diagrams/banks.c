/* A warp's request over the 32 banks: a column for each bank, and a row for each pass. */
#include "program/traffic/diagrams/kinds-private.h"

#include <glib/gi18n.h>

#define TALLEST_PASS 1.4 /* in lines of text */

typedef struct {
    PtxCost cost;
    guint64 addresses[PTX_WARP_SIZE];
    PtxService services[PTX_WARP_SIZE];
    Box header, grid;
} Banks;

static guint bank_of(const Banks *banks, guint lane)
{
    return banks->addresses[lane] / PTX_BANK_BYTES % PTX_BANK_COUNT;
}

static Box columns_of(Box rows, guint bank, guint count)
{
    double pitch = rows.width / PTX_BANK_COUNT;
    return (Box){rows.x + bank * pitch, rows.y, count * pitch, rows.height};
}

static Box row_of(const Banks *banks, guint pass)
{
    double pitch = banks->grid.height / banks->cost.spent;
    return (Box){banks->grid.x, banks->grid.y + pass * pitch, banks->grid.width, pitch};
}

static void draw_frame(Figure *figure, const Banks *banks)
{
    Box header = banks->header, grid = banks->grid;
    gboolean has_all = figure_measure(figure, "30", FONT_SMALL) <= grid.width / PTX_BANK_COUNT - 2;
    for (guint bank = 0; bank < PTX_BANK_COUNT; bank++) {
        Box column = columns_of(
            box_between(header.x, header.y, grid.x + grid.width, box_bottom(grid)), bank, 1);
        figure_add(figure, (Shape){.box = column, .ink = INK_DIM, .fill = bank % 2 ? 0.05 : 0.13});
        g_autofree char *number = g_strdup_printf("%u", bank);
        if (has_all || bank % 4 == 0)
            figure_label(figure, number, FONT_SMALL, INK_DIM, box_middle(column),
                         header.y + header.height / 2, 0.5);
    }
    figure_label(figure, _("Bank"), FONT_SMALL, INK_DIM, FIGURE_MARGIN,
                 header.y + header.height / 2, 0);

    /* The last pass is always named, and as many of the others as have room. */
    double last = box_bottom(grid) - MAX(row_of(banks, 0).height, figure->em) / 2, taken = 0;
    for (guint pass = 0; pass < banks->cost.spent; pass++) {
        Box row = row_of(banks, pass);
        gboolean is_last = pass + 1 == banks->cost.spent;
        double y = is_last ? last : row.y + MAX(row.height, figure->em) / 2;
        if (!is_last &&
            (y < taken || y > last - 0.9 * figure->em || (pass > 0 && row.height < figure->em / 2)))
            continue;
        g_autofree char *name = g_strdup_printf(_("Pass %u"), pass + 1);
        figure_label(figure, name, FONT_SMALL, INK_DIM, FIGURE_MARGIN, y, 0);
        taken = y + 0.9 * figure->em;
    }
}

static char *word_service(const Subject *subject, const PtxWarpRequest *request, const Banks *banks,
                          guint lane)
{
    g_autofree char *access = word_lanes_access(subject, request, lane);
    /* Translators: "Thread 5 reads part[64]", and two numbers. */
    return g_strdup_printf(_("%s: bank %u, pass %u"), access, bank_of(banks, lane),
                           banks->services[lane].pass + 1);
}

static void draw_lanes(Figure *figure, const Subject *subject, const PtxWarpRequest *request,
                       const Banks *banks, const WarpRow *row)
{
    guint width = MAX(request->bytes / PTX_BANK_BYTES, 1);
    guint32 drawn[PTX_WARP_SIZE] = {0}; /* for each pass, a bit for each bank */
    FOR_LANES_IN (lane, request->lanes) {
        PtxService service = banks->services[lane];
        guint bank = bank_of(banks, lane);
        Ink ink = service.has_waited ? INK_CAUTION : INK_ACCENT;
        Box cell = columns_of(row_of(banks, service.pass), bank, width);
        link_lane(figure, row, lane, columns_of(banks->header, bank, width), ink,
                  word_service(subject, request, banks, lane));
        g_array_index(figure->spots, Spot, figure->spots->len - 1).target = cell;
        if (drawn[service.pass] & 1U << bank)
            continue;
        drawn[service.pass] |= 1U << bank;
        double inset = MIN(1, cell.height / 6);
        cell = (Box){cell.x + 1, cell.y + inset, cell.width - 2, cell.height - 2 * inset};
        gboolean is_thin = cell.height < 5;
        figure_add(figure, (Shape){.box = cell,
                                   .ink = ink,
                                   .fill = is_thin || !service.has_waited ? 0.8 : 0.15,
                                   .stroke = is_thin ? 0 : 1,
                                   .radius = is_thin ? 0 : 2,
                                   .is_hatched = service.has_waited && !is_thin});
    }
}

static char *word_title(const Subject *subject, const PtxWarpRequest *request, PtxCost cost)
{
    guint conflicts = cost.spent - cost.least;
    g_autofree char *outcome =
        conflicts == 0
            ? g_strdup(_("no bank conflict"))
            : g_strdup_printf(ngettext("%u bank conflict", "%u bank conflicts", conflicts),
                              conflicts);
    return word_request(subject, request, outcome);
}

static char *word_story(const KeptRequest *kept, PtxCost cost)
{
    gboolean is_atomic = kept->request.use == PTX_UPDATES_ATOMICALLY;
    g_autofree char *passes =
        cost.spent == cost.least
            ? g_strdup_printf(
                  ngettext("This takes %u pass, and no thread waits for its bank.",
                           "Wide values take %u passes, but no thread waits for its bank.",
                           cost.spent),
                  cost.spent)
            : g_strdup_printf(_("The hatched threads wait for theirs, so this takes %u passes "
                                "instead of %u."),
                              cost.spent, cost.least);
    const char *caveat = !kept->is_unsettled ? NULL
                         : is_atomic ? _("For a card, the compiler may rewrite this atomic, which "
                                         "changes the count.")
                                     : _("For a card, the compiler may merge this access with its "
                                         "neighbours, which changes the count.");
    return g_strjoin(" ",
                     is_atomic ? _("Each bank of shared memory serves one atomic in a pass.")
                               : _("Each bank of shared memory serves one word in a pass."),
                     passes, caveat, NULL);
}

void draw_banks(Figure *figure, const Subject *subject, const KeptRequest *kept)
{
    const PtxWarpRequest *request = &kept->request;
    Banks banks = {0};
    ptx_warp_request_place(request, banks.addresses);
    banks.cost = ptx_count_passes(banks.addresses, request->lanes, request->bytes, request->use,
                                  banks.services);
    PtxLanes waiting = 0;
    FOR_LANES_IN (lane, request->lanes)
        waiting |= banks.services[lane].has_waited ? ptx_lane_bits[lane] : 0;
    g_autofree char *title = word_title(subject, request, banks.cost);
    g_autofree char *story = word_story(kept, banks.cost),
                    *totals = word_lines_totals(subject, kept);
    figure_say(figure, title, FONT_TITLE, INK_TEXT);
    figure_quote(figure, subject->line->where.place, subject->line->where.code, INK_DIM);

    double passes = banks.cost.spent;
    Box band = figure_take_band(figure, 5.5 + MIN(passes, 4.5), 9 + MIN(TALLEST_PASS * passes, 11),
                                story, totals);
    g_autofree char *last = g_strdup_printf(_("Pass %u"), PTX_WARP_SIZE);
    double gutter = MAX(figure_measure(figure, last, FONT_SMALL),
                        figure_measure(figure, _("Bank"), FONT_SMALL)) +
                    5;
    band = (Box){band.x + gutter, band.y, band.width - gutter, band.height};
    WarpRow row = draw_warp_row(figure, band, request, waiting, INK_CAUTION);
    double below = box_bottom(band) - row.bottom - 1.2 * figure->em;
    double height = MIN(TALLEST_PASS * figure->em * passes, 0.68 * below);
    banks.grid = (Box){band.x, box_bottom(band) - height, band.width, height};
    banks.header = (Box){band.x, banks.grid.y - 1.2 * figure->em, band.width, 1.2 * figure->em};
    draw_frame(figure, &banks);
    draw_lanes(figure, subject, request, &banks, &row);

    figure_say(figure, story, FONT_BODY, INK_TEXT);
    figure_say(figure, totals, FONT_SMALL, INK_DIM);
}
