/* A warp at a branch that splits it. The compiler may have turned the test round, so neither way is
 * called true. */
#include "program/traffic/diagrams/kinds-private.h"

#include <glib/gi18n.h>

static void draw_way(Figure *figure, Box box, guint count, gboolean is_first)
{
    g_autofree char *words = g_strdup_printf(
        is_first ? ngettext("%u thread goes one way", "%u threads go one way", count)
                 : ngettext("%u thread does not", "%u threads do not", count),
        count);
    figure_add(figure, (Shape){.box = box,
                               .ink = is_first ? INK_ACCENT : INK_EXTRA,
                               .fill = 0.12,
                               .stroke = 1.3,
                               .radius = 6,
                               .is_hatched = !is_first});
    figure_label(figure, words, FONT_STRONG, INK_TEXT, box_middle(box), box.y + box.height / 2,
                 0.5);
    g_string_append_printf(figure->summary, "%s\n", words);
}

void draw_branch(Figure *figure, const Subject *subject, const KeptRequest *kept)
{
    const PtxWarpRequest *request = &kept->request;
    gboolean lead_has_jumped = ptx_has_lane(request->taken, ptx_first_lane(request->lanes));
    PtxLanes first = request->lanes & (lead_has_jumped ? request->taken : ~request->taken);
    PtxLanes second = request->lanes & ~first;
    const char *story =
        _("A warp follows one way at a time, while its other threads wait. For a "
          "card, the compiler may replace a short branch by switching threads off.");
    g_autofree char *totals = word_lines_totals(subject, kept);
    figure_say(figure, _("A branch splits a warp"), FONT_TITLE, INK_TEXT);
    figure_quote(figure, subject->line->where.place, subject->line->where.code, INK_DIM);

    Box band = figure_take_band(figure, 7, 12, story, totals);
    WarpRow row = draw_warp_row(figure, band, request, second, INK_EXTRA);
    double height = 1.9 * figure->em, top = box_bottom(band) - height;
    Box ways[] = {{band.x, top, 0.47 * band.width, height},
                  {band.x + 0.53 * band.width, top, 0.47 * band.width, height}};
    FOR_LANES_IN (lane, request->lanes) {
        gboolean is_first = ptx_has_lane(first, lane);
        PtxLanes fellows = is_first ? first : second;
        Box way = ways[!is_first];
        double share = (ptx_count_lanes(fellows & (ptx_lane_bits[lane] - 1)) + 1.0) /
                       (ptx_count_lanes(fellows) + 1);
        g_autofree char *thread = word_lane(request, lane);
        link_lane(figure, &row, lane, (Box){way.x + share * way.width, way.y, 0, 0},
                  is_first ? INK_ACCENT : INK_EXTRA,
                  g_strdup_printf(is_first ? _("Thread %s goes the first way")
                                           : _("Thread %s goes another way"),
                                  thread));
    }
    draw_way(figure, ways[0], ptx_count_lanes(first), TRUE);
    draw_way(figure, ways[1], ptx_count_lanes(second), FALSE);

    figure_say(figure, story, FONT_BODY, INK_TEXT);
    figure_say(figure, totals, FONT_SMALL, INK_DIM);
}
