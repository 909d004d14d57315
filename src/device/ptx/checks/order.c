/* Follows barriers, fences, flags and locks. */
#include "device/ptx/checks/order.h"

#include "device/ptx/checks/knowledge.h"

#define MOST_RELEASES (1U << 20)
#define MOST_TIMES (1U << 26)

struct PtxThreadOrder {
    PtxKnowledge *knowledge;
    PtxFence fences[PTX_REACHES_GRID + 1]; /* its last of at least each reach */

    guint64 lock; /* the address of its last compare-and-swap, or 0 */
    PtxKnowledge *awaited[PTX_REACHES_GRID + 1]; /* what a fence of each reach would teach it */
    PtxReach lock_fence; /* the widest since then, up to its first access to data */
    gboolean has_used_lock;
};

void ptx_ordering_init(PtxOrdering *ordering)
{
    *ordering = (PtxOrdering){
        .block_ids = g_array_new(FALSE, TRUE, sizeof(guint32)),
        .block_numbers = g_array_new(FALSE, TRUE, sizeof(guint64)),
        .channels = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)ptx_channel_free),
    };
    g_array_set_size(ordering->block_ids, 1);
    g_array_set_size(ordering->block_numbers, 1);
}

void ptx_ordering_clear(PtxOrdering *ordering)
{
    g_array_unref(ordering->block_ids);
    g_array_unref(ordering->block_numbers);
    g_hash_table_unref(ordering->channels);
}

static PtxTime tick(PtxBlockOrder *block)
{
    GArray *times = block->ordering->block_ids;
    block->ordering->is_overwhelmed |= times->len == MOST_TIMES;
    if (times->len < MOST_TIMES)
        g_array_append_val(times, block->id);
    return block->now = times->len - 1;
}

PtxBlockOrder *ptx_block_order_new(PtxOrdering *ordering, guint64 number, guint warp_count)
{
    PtxBlockOrder *block = g_new0(PtxBlockOrder, 1);
    block->ordering = ordering;
    block->number = number;
    block->id = ordering->block_numbers->len;
    block->warp_count = warp_count;
    g_array_append_val(ordering->block_numbers, number);
    tick(block);
    return block;
}

void ptx_block_order_free(PtxBlockOrder *block)
{
    for (guint i = 0; block->threads && i < block->warp_count * PTX_WARP_SIZE; i++) {
        ptx_knowledge_forget(&block->threads[i].knowledge);
        for (PtxReach reach = PTX_REACHES_BLOCK; reach <= PTX_REACHES_GRID; reach++) {
            ptx_knowledge_forget(&block->threads[i].fences[reach].knowledge);
            ptx_knowledge_forget(&block->threads[i].awaited[reach]);
        }
    }
    for (PtxReach reach = PTX_REACHES_BLOCK; reach <= PTX_REACHES_GRID; reach++)
        ptx_knowledge_forget(&block->barrier_fences[reach].knowledge);
    for (guint warp = 0; warp < block->warp_count; warp++)
        g_free(block->lanes_heard[warp]);
    ptx_knowledge_forget(&block->knowledge);
    g_free(block->threads);
    g_free(block);
}

static PtxThreadOrder *thread_at(PtxBlockOrder *block, guint thread)
{
    if (!block->threads)
        block->threads = g_new0(PtxThreadOrder, (gsize)block->warp_count * PTX_WARP_SIZE);
    return &block->threads[thread];
}

static PtxTime latest(const PtxBlockOrder *block)
{
    return block->ordering->block_ids->len;
}

gboolean ptx_order_is_before(const PtxBlockOrder *block, guint thread, guint other, PtxTime time)
{
    guint32 id = ptx_ordering_block_at(block->ordering, time);
    return ptx_order_has_met(block, thread, other, time) || block->ordering->is_overwhelmed ||
           ptx_knowledge_covers(block->knowledge, id, other, time) ||
           (block->threads &&
            ptx_knowledge_covers(block->threads[thread].knowledge, id, other, time));
}

static void merge_rows(PtxTime (*heard)[PTX_WARP_SIZE], guint32 members, PtxTime now)
{
    PtxTime merged[PTX_WARP_SIZE] = {0};
    FOR_LANES_IN (member, members)
        FOR_EACH_LANE (from)
            merged[from] =
                ptx_has_lane(members, from) ? now : MAX(merged[from], heard[member][from]);
    FOR_LANES_IN (member, members)
        FOR_EACH_LANE (from)
            heard[member][from] = merged[from];
}

/* If each thread fences before a barrier, any of them can tell of them all after it. */
void ptx_order_meet_at_barrier(PtxBlockOrder *block, guint32 warps)
{
    PtxTime now = tick(block);
    if (warps)
        merge_rows(block->warps_heard, warps, now);
    else
        block->all_heard = now;
    for (guint i = 0; block->threads && i < block->warp_count * PTX_WARP_SIZE; i++) {
        ptx_knowledge_learn(&block->knowledge, block->threads[i].knowledge, latest(block));
        ptx_knowledge_forget(&block->threads[i].knowledge);
    }
    for (PtxReach reach = PTX_REACHES_BLOCK; reach <= block->fenced; reach++) {
        PtxFence *fence = &block->barrier_fences[reach];
        fence->own = fence->block = now;
        ptx_knowledge_learn(&fence->knowledge, block->knowledge, latest(block));
    }
    block->fenced = PTX_REACHES_NOBODY;
}

/* Likewise within a warp. */
static void share_in_warp(PtxBlockOrder *block, guint warp, PtxLanes lanes, PtxTime last_meeting)
{
    PtxThreadOrder *threads = &block->threads[(gsize)warp * PTX_WARP_SIZE];
    PtxKnowledge *shared = NULL;
    PtxReach fenced = PTX_REACHES_NOBODY;
    FOR_LANES_IN (lane, lanes) {
        ptx_knowledge_learn(&shared, threads[lane].knowledge, latest(block));
        for (PtxReach reach = PTX_REACHES_BLOCK; reach <= PTX_REACHES_GRID; reach++)
            if (threads[lane].fences[reach].own > last_meeting + 1)
                fenced = MAX(fenced, reach);
    }
    FOR_LANES_IN (lane, lanes) {
        ptx_knowledge_forget(&threads[lane].knowledge);
        ptx_knowledge_learn(&threads[lane].knowledge, shared, latest(block));
    }
    ptx_knowledge_forget(&shared);
    if (fenced)
        ptx_order_fence(block, warp, lanes, fenced);
}

void ptx_order_meet_in_warp(PtxBlockOrder *block, guint warp, PtxLanes lanes)
{
    PtxTime last_meeting = MAX(block->warps_heard[warp][warp], block->all_heard), now = tick(block);
    if (lanes == PTX_ALL_LANES) {
        block->warps_heard[warp][warp] = now;
    } else {
        if (!block->lanes_heard[warp])
            block->lanes_heard[warp] = g_malloc0_n(PTX_WARP_SIZE, sizeof *block->lanes_heard[warp]);
        merge_rows(block->lanes_heard[warp], lanes, now);
    }
    if (block->threads)
        share_in_warp(block, warp, lanes, last_meeting - (last_meeting > 0));
}

static PtxTime latest_in(const PtxTime *row, guint skipped)
{
    PtxTime time = 0;
    FOR_EACH_LANE (i)
        time = i == skipped ? time : MAX(time, row[i]);
    return time;
}

void ptx_order_fence(PtxBlockOrder *block, guint warp, PtxLanes lanes, PtxReach reach)
{
    PtxTime now = tick(block);
    block->fenced = MAX(block->fenced, reach);
    FOR_LANES_IN (lane, lanes) {
        PtxThreadOrder *thread = thread_at(block, warp * PTX_WARP_SIZE + lane);
        ptx_knowledge_learn(&thread->knowledge, thread->awaited[reach], latest(block));
        if (!thread->has_used_lock)
            thread->lock_fence = MAX(thread->lock_fence, reach);
        for (PtxReach each = PTX_REACHES_BLOCK; each <= reach; each++) {
            PtxFence *fence = &thread->fences[each];
            fence->own = now;
            fence->block = MAX(block->all_heard, latest_in(block->warps_heard[warp], warp));
            fence->warp = block->warps_heard[warp][warp];
            if (block->lanes_heard[warp])
                fence->warp = MAX(fence->warp, latest_in(block->lanes_heard[warp][lane], lane));
            ptx_knowledge_forget(&fence->knowledge);
            ptx_knowledge_learn(&fence->knowledge, thread->knowledge, latest(block));
            ptx_knowledge_learn(&fence->knowledge, block->knowledge, latest(block));
        }
    }
}

static PtxChannel *channel_at(const PtxBlockOrder *block, guint64 address)
{
    return g_hash_table_lookup(block->ordering->channels, GSIZE_TO_POINTER(address));
}

void ptx_order_read_flag(PtxBlockOrder *block, guint thread, guint64 address, PtxReach reach)
{
    const PtxChannel *channel = channel_at(block, address);
    if (channel)
        ptx_knowledge_listen(&thread_at(block, thread)->knowledge, channel, block, reach);
}

void ptx_order_take_lock(PtxBlockOrder *block, guint thread, guint64 address, PtxReach reach)
{
    PtxThreadOrder *taker = thread_at(block, thread);
    taker->lock = address;
    taker->lock_fence = PTX_REACHES_NOBODY;
    taker->has_used_lock = FALSE;
    const PtxChannel *channel = channel_at(block, address);
    for (PtxReach fence = PTX_REACHES_BLOCK; channel && fence <= PTX_REACHES_GRID; fence++)
        ptx_knowledge_listen(&taker->awaited[fence], channel, block, MIN(fence, reach));
}

void ptx_order_touch_data(PtxBlockOrder *block, guint warp, PtxLanes lanes)
{
    if (block->threads)
        FOR_LANES_IN (lane, lanes)
            block->threads[warp * PTX_WARP_SIZE + lane].has_used_lock = TRUE;
}

static void release(PtxBlockOrder *block, guint thread, guint64 address, const PtxFence *fence,
                    PtxReach reach)
{
    PtxOrdering *ordering = block->ordering;
    ordering->is_overwhelmed |= ordering->release_count == MOST_RELEASES;
    if (!fence->own || ordering->is_overwhelmed)
        return;
    PtxChannel *channel = channel_at(block, address);
    if (!channel)
        g_hash_table_insert(ordering->channels, GSIZE_TO_POINTER(address),
                            channel = ptx_channel_new());
    ordering->release_count += ptx_channel_release(channel, block, thread, fence, reach);
}

void ptx_order_write_flag(PtxBlockOrder *block, guint thread, guint64 address, PtxReach reach)
{
    if (!block->threads)
        return;
    const PtxThreadOrder *writer = &block->threads[thread];
    if (writer->lock == address && writer->has_used_lock)
        reach = MIN(reach, writer->lock_fence);
    for (PtxReach each = reach; each >= PTX_REACHES_BLOCK; each--) {
        release(block, thread, address, &writer->fences[each], each);
        release(block, thread, address, &block->barrier_fences[each], each);
    }
}
