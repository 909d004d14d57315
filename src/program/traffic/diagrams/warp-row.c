/* The row of threads that begins each picture of one warp, and the words that those share. */
#include "program/traffic/diagrams/kinds-private.h"

#include "base/text.h"

#include <glib/gi18n.h>

static Dim3 thread_in(const PtxWarpRequest *request, guint lane)
{
    return traffic_index_of(request->warp * PTX_WARP_SIZE + lane, request->block_size);
}

char *word_lane(const PtxWarpRequest *request, guint lane)
{
    return traffic_word_index(thread_in(request, lane), request->block_size);
}

static void name_threads(Figure *figure, Box band, const PtxWarpRequest *request, guint count)
{
    g_autofree char *first = word_lane(request, 0), *last = word_lane(request, count - 1);
    g_autofree char *block = traffic_word_block(request->block);
    g_autofree char *words = g_strdup_printf(_("Threads %s to %s of block %s"), first, last, block);
    figure_label(figure, words, FONT_SMALL, INK_DIM, band.x, band.y + figure->em / 2, 0);
    g_string_append_printf(figure->summary, "%s\n", words);
}

WarpRow draw_warp_row(Figure *figure, Box band, const PtxWarpRequest *request, PtxLanes marked,
                      Ink ink)
{
    gint64 threads =
        (gint64)dim3_volume(request->block_size) - (gint64)request->warp * PTX_WARP_SIZE;
    guint count = (guint)CLAMP(threads, 1, PTX_WARP_SIZE);
    name_threads(figure, band, request, count);

    double pitch = band.width / PTX_WARP_SIZE, top = band.y + 1.2 * figure->em;
    WarpRow row = {.bottom = top + MIN(pitch - 1.5, 1.3 * figure->em)};
    gboolean has_numbers = TRUE;
    for (guint lane = 0; lane < count; lane++) {
        g_autofree char *number = g_strdup_printf("%u", thread_in(request, lane).x);
        has_numbers &= figure_measure(figure, number, FONT_SMALL) <= pitch - 4;
    }
    FOR_EACH_LANE (lane) {
        Box box = row.boxes[lane] =
            (Box){band.x + lane * pitch + 0.75, top, pitch - 1.5, row.bottom - top};
        if (lane >= count)
            continue;
        gboolean is_active = ptx_has_lane(request->lanes, lane);
        gboolean is_marked = ptx_has_lane(marked, lane);
        figure_add(figure, (Shape){.box = box,
                                   .ink = is_marked   ? ink
                                          : is_active ? INK_ACCENT
                                                      : INK_DIM,
                                   .fill = is_active ? 0.16 : 0,
                                   .stroke = is_active ? 1 : 0.6,
                                   .radius = box.height / 2,
                                   .is_hatched = is_marked,
                                   .is_dashed = !is_active});
        g_autofree char *number = g_strdup_printf("%u", thread_in(request, lane).x);
        if (has_numbers)
            figure_label_within(figure, number, FONT_SMALL, is_active ? INK_TEXT : INK_DIM, box);
    }
    return row;
}

void link_lane(Figure *figure, const WarpRow *row, guint lane, Box target, Ink ink, char *words)
{
    Box link = box_between(box_middle(row->boxes[lane]), row->bottom, box_middle(target), target.y);
    figure_add(figure, (Shape){.kind = SHAPE_LINK, .box = link, .ink = ink, .stroke = 0.9});
    figure_add_spot(figure, (Spot){.box = row->boxes[lane], .target = target, .words = words});
}

char *word_lanes_access(const Subject *subject, const PtxWarpRequest *request, guint lane)
{
    g_autofree char *thread = word_lane(request, lane);
    g_autofree char *element =
        traffic_word_element(subject, divide_down(request->offsets[lane], request->bytes));
    return traffic_word_access(thread, request->use, element);
}

char *word_request(const Subject *subject, const PtxWarpRequest *request, const char *outcome)
{
    /* Translators: an array, and what that costs, such as "4 sectors, the fewest possible". */
    return g_strdup_printf(request->use == PTX_READS    ? _("A warp reads %s: %s")
                           : request->use == PTX_WRITES ? _("A warp writes %s: %s")
                                                        : _("A warp changes %s with atomics: %s"),
                           subject->array_label, outcome);
}

char *word_lines_totals(const Subject *subject, const KeptRequest *kept)
{
    PtxCounts own_kind = subject->line->counts;
    own_kind.of[PTX_GLOBAL_REQUESTS] *= subject->kind == SUBJECT_SECTORS;
    own_kind.of[PTX_SHARED_REQUESTS] *= subject->kind == SUBJECT_BANKS;
    own_kind.of[PTX_DIVERGENT_BRANCHES] *= subject->kind == SUBJECT_BRANCH;
    g_autofree char *counts = traffic_word_counts(&own_kind);
    g_autofree char *coverage = traffic_word_coverage(subject->kernel);
    g_autofree char *origin = word_origin(subject->kernel, kept->launch, kept->request.bytes);
    /* Translators: three runs of whole sentences. */
    return g_strdup_printf(_("%s On this line in all: %s %s"), origin, counts, coverage);
}

char *word_origin(const TrafficKernel *kernel, guint64 launch, guint bytes)
{
    g_autofree char *number = text_count(launch);
    if (bytes == 0)
        return g_strdup_printf(_("From launch %s, of %s."), number, kernel->name);
    return g_strdup_printf(ngettext("From launch %s, of %s. Indices count in steps of %u byte.",
                                    "From launch %s, of %s. Indices count in steps of %u bytes.",
                                    bytes),
                           number, kernel->name, bytes);
}
