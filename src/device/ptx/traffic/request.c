/* Counts a request's sectors, and its passes through the banks. */
#include "device/ptx/traffic/request.h"

#define FARTHEST_OFFSET (G_GINT64_CONSTANT(1) << 40)
#define MOST_BLOCK_THREADS 1024

/* Lanes nearly always come in rising order, which suits an insertion sort. */
PtxCost ptx_count_sectors(const guint64 *addresses, PtxLanes lanes, guint bytes)
{
    guint64 sorted[PTX_WARP_SIZE];
    guint count = 0, sectors = 0, distinct = 0;
    FOR_LANES_IN (lane, lanes) {
        guint at = count++;
        for (; at > 0 && sorted[at - 1] > addresses[lane]; at--)
            sorted[at] = sorted[at - 1];
        sorted[at] = addresses[lane];
    }
    for (guint i = 0; i < count; i++) {
        distinct += i == 0 || sorted[i] != sorted[i - 1];
        sectors += i == 0 || sorted[i] / PTX_SECTOR_BYTES != sorted[i - 1] / PTX_SECTOR_BYTES;
    }
    return (PtxCost){.spent = sectors,
                     .least = (guint)divide_up((guint64)distinct * bytes, PTX_SECTOR_BYTES)};
}

static gboolean lanes_pair_up(const guint64 *addresses, PtxLanes lanes, guint distance)
{
    FOR_LANES_IN (lane, lanes)
        if (ptx_has_lane(lanes, lane ^ distance) && addresses[lane] != addresses[lane ^ distance])
            return FALSE;
    return TRUE;
}

/* A pass carries a row's worth of bytes, so wide values are served by halves or quarters of the
 * warp. Twice as many lanes go together if they read in pairs. */
static guint count_lanes_served_together(const guint64 *addresses, PtxLanes lanes, guint bytes,
                                         PtxUse use)
{
    if (bytes <= PTX_BANK_BYTES)
        return PTX_WARP_SIZE;
    gboolean reads_in_pairs = use == PTX_READS && (lanes_pair_up(addresses, lanes, 1) ||
                                                   lanes_pair_up(addresses, lanes, 2));
    return PTX_BANK_ROW_BYTES / bytes * (reads_in_pairs ? 2 : 1);
}

/* Lanes that want the same word get it together, unless each must change it in turn. */
static guint serve(const guint64 *addresses, PtxLanes lanes, guint bytes, PtxUse use,
                   guint first_pass, PtxService *services)
{
    guint shift = g_bit_storage(MAX(bytes, PTX_BANK_BYTES)) - 1, longest = 0;
    guint32 queues[PTX_BANK_COUNT][PTX_WARP_SIZE];
    guint8 lengths[PTX_BANK_COUNT] = {0};
    FOR_LANES_IN (lane, lanes) {
        guint32 word = (guint32)(addresses[lane] >> shift);
        guint bank = word & ((PTX_BANK_ROW_BYTES >> shift) - 1);
        guint turn = use == PTX_UPDATES_ATOMICALLY ? lengths[bank] : 0;
        while (turn < lengths[bank] && queues[bank][turn] != word)
            turn++;
        if (turn == lengths[bank])
            queues[bank][lengths[bank]++] = word;
        longest = MAX(longest, turn + 1);
        if (services)
            services[lane] =
                (PtxService){.pass = (guint8)(first_pass + turn), .has_waited = turn > 0};
    }
    return longest;
}

PtxCost ptx_count_passes(const guint64 *addresses, PtxLanes lanes, guint bytes, PtxUse use,
                         PtxService *services)
{
    guint together = count_lanes_served_together(addresses, lanes, bytes, use);
    PtxCost cost = {0};
    for (guint first = 0; first < PTX_WARP_SIZE; first += together) {
        PtxLanes group = lanes & PTX_ALL_LANES >> (PTX_WARP_SIZE - together) << first;
        cost.spent += serve(addresses, group, bytes, use, cost.spent, services);
        cost.least += group != 0;
    }
    return cost;
}

void ptx_warp_request_place(const PtxWarpRequest *request, guint64 addresses[PTX_WARP_SIZE])
{
    FOR_EACH_LANE (lane)
        addresses[lane] = FARTHEST_OFFSET + request->array_start + request->offsets[lane];
}

gboolean ptx_warp_request_is_valid(const PtxWarpRequest *request)
{
    Dim3 size = request->block_size;
    guint bytes = request->bytes;
    if (request->lanes == 0 || bytes > PTX_SECTOR_BYTES || (bytes & (bytes - 1)) != 0 ||
        (guint)request->use > PTX_UPDATES_ATOMICALLY ||
        request->array_start >= PTX_BANK_ROW_BYTES ||
        MAX(size.x, MAX(size.y, size.z)) > MOST_BLOCK_THREADS || dim3_volume(size) == 0 ||
        request->warp >= MOST_BLOCK_THREADS / PTX_WARP_SIZE)
        return FALSE;
    FOR_EACH_LANE (lane) {
        gint64 offset = request->offsets[lane];
        if (offset <= -FARTHEST_OFFSET || offset >= FARTHEST_OFFSET ||
            (ptx_has_lane(request->lanes, lane) && (request->array_start + offset) % MAX(bytes, 1)))
            return FALSE;
    }
    return TRUE;
}
