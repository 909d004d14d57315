/* A vector clock over every thread of a grid would be far too large. So a thread knows only how
 * many of each channel's releases it has heard, and a question about an access looks through those.
 */
#include "device/ptx/checks/knowledge.h"

/* Past these, it takes all that is older as known. */
#define MOST_HEARINGS 16
#define MOST_SEARCHED 2048

#define ANY_BLOCK 0

typedef struct {
    guint index; /* among all the channel's releases */
    guint thread;
    PtxTime own, warp, block;
    gboolean reaches_grid;
} Release;

struct PtxChannel {
    GHashTable *by_block; /* arrays of Release, by the block's id */
    guint count;
    gboolean has_narrow_release;
    PtxKnowledge *passed_on; /* all that the releasers knew */
};

typedef struct {
    const PtxChannel *channel;
    guint count;
    guint32 block_id;    /* it heard all of this block's releases, */
    gboolean hears_grid; /* and with this, those of others that reach so far */
} Hearing;

struct PtxKnowledge {
    PtxTime all_before;
    guint length;
    Hearing hearings[MOST_HEARINGS];
};

PtxChannel *ptx_channel_new(void)
{
    PtxChannel *channel = g_new0(PtxChannel, 1);
    channel->by_block = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    return channel;
}

void ptx_channel_free(PtxChannel *channel)
{
    g_hash_table_unref(channel->by_block);
    ptx_knowledge_forget(&channel->passed_on);
    g_free(channel);
}

gboolean ptx_channel_release(PtxChannel *channel, const PtxBlockOrder *block, guint thread,
                             const PtxFence *fence, PtxReach reach)
{
    GArray *releases = g_hash_table_lookup(channel->by_block, GUINT_TO_POINTER(block->id));
    if (!releases) {
        releases = g_array_new(FALSE, FALSE, sizeof(Release));
        g_hash_table_insert(channel->by_block, GUINT_TO_POINTER(block->id), releases);
    }
    Release release = {
        .index = channel->count,
        .thread = thread,
        .own = fence->own,
        .warp = fence->warp,
        .block = fence->block,
        .reaches_grid = reach == PTX_REACHES_GRID,
    };
    /* A thread that spins would repeat itself. */
    for (guint i = releases->len; i-- > 0 && releases->len - i <= 2 * PTX_WARP_SIZE;) {
        const Release *known = &g_array_index(releases, Release, i);
        if (known->thread == thread && known->own == release.own &&
            known->reaches_grid >= release.reaches_grid)
            return FALSE;
    }
    g_array_append_val(releases, release);
    channel->count++;
    channel->has_narrow_release |= !release.reaches_grid;
    ptx_knowledge_learn(&channel->passed_on, fence->knowledge, block->now);
    return TRUE;
}

/* Returns whether it was news. */
static gboolean add_hearing(PtxKnowledge *knowledge, Hearing hearing, PtxTime now)
{
    for (Hearing *each = knowledge->hearings; each < knowledge->hearings + knowledge->length;
         each++) {
        if (each->channel != hearing.channel || each->block_id != hearing.block_id ||
            each->hears_grid != hearing.hears_grid)
            continue;
        gboolean is_news = hearing.count > each->count;
        each->count = MAX(each->count, hearing.count);
        return is_news;
    }
    if (knowledge->length == MOST_HEARINGS)
        *knowledge = (PtxKnowledge){.all_before = now + 1};
    knowledge->hearings[knowledge->length++] = hearing;
    return TRUE;
}

static void learn_from(PtxKnowledge **knowledge, const PtxKnowledge *more, PtxTime now)
{
    PtxKnowledge merged = *knowledge ? **knowledge : (PtxKnowledge){0};
    gboolean is_news = more->all_before > merged.all_before;
    merged.all_before = MAX(merged.all_before, more->all_before);
    for (guint i = 0; i < more->length; i++)
        is_news |= add_hearing(&merged, more->hearings[i], now);
    if (!is_news)
        return;
    ptx_knowledge_forget(knowledge);
    *knowledge = g_rc_box_dup(sizeof merged, &merged);
}

void ptx_knowledge_learn(PtxKnowledge **knowledge, PtxKnowledge *more, PtxTime now)
{
    if (more && !*knowledge)
        *knowledge = g_rc_box_acquire(more);
    else if (more && more != *knowledge)
        learn_from(knowledge, more, now);
}

void ptx_knowledge_listen(PtxKnowledge **knowledge, const PtxChannel *channel,
                          const PtxBlockOrder *block, PtxReach reach)
{
    gboolean hears_grid = reach == PTX_REACHES_GRID;
    PtxKnowledge heard = {
        .length = 1,
        .hearings = {{.channel = channel,
                      .count = channel->count,
                      .block_id =
                          hears_grid && !channel->has_narrow_release ? ANY_BLOCK : block->id,
                      .hears_grid = hears_grid}},
    };
    PtxTime now = block->ordering->block_ids->len;
    ptx_knowledge_learn(knowledge, channel->passed_on, now);
    learn_from(knowledge, &heard, now);
}

void ptx_knowledge_forget(PtxKnowledge **knowledge)
{
    g_clear_pointer(knowledge, g_rc_box_release);
}

static gboolean hearing_covers(const Hearing *hearing, guint32 block_id, guint thread, PtxTime time)
{
    const GArray *releases =
        g_hash_table_lookup(hearing->channel->by_block, GUINT_TO_POINTER(block_id));
    for (guint i = releases ? releases->len : 0; i-- > 0;) {
        const Release *release = &g_array_index(releases, Release, i);
        if (releases->len - i > MOST_SEARCHED)
            return TRUE;
        if (release->index >= hearing->count ||
            (block_id != hearing->block_id && !(hearing->hears_grid && release->reaches_grid)))
            continue;
        if (time < release->block || (thread == release->thread && time < release->own) ||
            (thread / PTX_WARP_SIZE == release->thread / PTX_WARP_SIZE && time < release->warp))
            return TRUE;
    }
    return FALSE;
}

gboolean ptx_knowledge_covers(const PtxKnowledge *knowledge, guint32 block_id, guint thread,
                              PtxTime time)
{
    if (!knowledge)
        return FALSE;
    for (guint i = 0; i < knowledge->length && time >= knowledge->all_before; i++)
        if (hearing_covers(&knowledge->hearings[i], block_id, thread, time))
            return TRUE;
    return time < knowledge->all_before;
}
