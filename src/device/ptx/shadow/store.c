/* A table of strips for each size of number. Neighbouring lanes mostly share a strip. */
#include "device/ptx/shadow/store.h"

static GHashTable *table_of(const PtxStore *store, guint size)
{
    return store->strips[__builtin_ctz(size)];
}

static gpointer key_of(guint64 index)
{
    return GSIZE_TO_POINTER(index / PTX_WARP_SIZE);
}

static guint64 measure(const PtxStrip *strip)
{
    return sizeof *strip + strip->capacity * sizeof(PtxRow);
}

static guint hash_key(gconstpointer key)
{
    return (guint)(GPOINTER_TO_SIZE(key) ^ GPOINTER_TO_SIZE(key) >> 29);
}

void ptx_store_init(PtxStore *store, guint64 most_bytes)
{
    *store = (PtxStore){.most_bytes = most_bytes};
    for (guint i = 0; i < PTX_STORE_SIZES; i++)
        store->strips[i] =
            g_hash_table_new_full(hash_key, NULL, NULL, (GDestroyNotify)ptx_strip_free);
}

void ptx_store_clear(PtxStore *store)
{
    for (guint i = 0; i < PTX_STORE_SIZES; i++)
        g_hash_table_unref(store->strips[i]);
}

void ptx_store_empty(PtxStore *store)
{
    for (guint i = 0; i < PTX_STORE_SIZES; i++)
        g_hash_table_remove_all(store->strips[i]);
    store->bytes = 0;
}

gboolean ptx_store_has_any(const PtxStore *store, guint size)
{
    return g_hash_table_size(table_of(store, size)) > 0;
}

PtxStrip *ptx_store_find(const PtxStore *store, guint size, guint64 index)
{
    return g_hash_table_lookup(table_of(store, size), key_of(index));
}

/* How many lanes from `first` on have entries that follow each other in one strip. */
static guint count_run(const guint64 *indices, PtxLanes lanes, guint first)
{
    guint count = 1, most = PTX_WARP_SIZE - MAX(first, indices[first] % PTX_WARP_SIZE);
    while (count < most && ptx_has_lane(lanes, first + count) &&
           indices[first + count] == indices[first] + count)
        count++;
    return count;
}

static PtxLanes lanes_of_run(guint first, guint count)
{
    return PTX_ALL_LANES >> (PTX_WARP_SIZE - count) << first;
}

/* As when a warp reads a row of a tile in any order, or one number for all. */
static gboolean is_within_one_strip(const guint64 *indices, PtxLanes lanes, gint32 *entries)
{
    guint64 first = indices[ptx_first_lane(lanes)], apart = 0;
    FOR_EACH_LANE (lane) {
        apart |= (indices[lane] ^ first) & (guint64)(gint64)ptx_lane_filter(lanes, lane);
        entries[lane] = (gint32)(indices[lane] % PTX_WARP_SIZE);
    }
    return apart < PTX_WARP_SIZE;
}

void ptx_store_read(const PtxStore *store, guint size, const guint64 *indices, PtxLanes lanes,
                    PtxStrip *to)
{
    if (!lanes || !ptx_store_has_any(store, size))
        return;
    const PtxStrip *strip = NULL;
    gint32 entries[PTX_WARP_SIZE];
    if (!to->live && is_within_one_strip(indices, lanes, entries)) {
        if ((strip = ptx_store_find(store, size, indices[ptx_first_lane(lanes)])))
            ptx_strip_gather(to, strip, entries);
        to->live &= lanes;
        return;
    }
    for (gpointer key = key_of(G_MAXUINT64); lanes;) {
        guint first = ptx_first_lane(lanes), count = count_run(indices, lanes, first);
        if (key != key_of(indices[first]))
            strip = ptx_store_find(store, size, indices[first]);
        key = key_of(indices[first]);
        if (strip)
            ptx_strip_put_entries(to, first, strip, indices[first] % PTX_WARP_SIZE, count);
        lanes &= ~lanes_of_run(first, count);
    }
}

/* The entries must lie within one strip on each side. */
static void write_run(PtxStore *store, guint size, guint64 index, const PtxStrip *from, guint first,
                      guint count)
{
    PtxStrip *strip = ptx_store_find(store, size, index);
    if (!strip && !(from && (from->live & lanes_of_run(first, count))))
        return;
    if (!strip && store->bytes > store->most_bytes) {
        store->has_overflowed = TRUE;
        return;
    }
    if (strip)
        store->bytes -= measure(strip);
    else
        g_hash_table_insert(table_of(store, size), key_of(index), strip = g_new0(PtxStrip, 1));
    ptx_strip_put_entries(strip, index % PTX_WARP_SIZE, from, first, count);
    if (strip->live)
        store->bytes += measure(strip);
    else
        g_hash_table_remove(table_of(store, size), key_of(index));
}

void ptx_store_write(PtxStore *store, guint size, const guint64 *indices, PtxLanes lanes,
                     const PtxStrip *from)
{
    if (!(from && (from->live & lanes)) && !ptx_store_has_any(store, size))
        return;
    while (lanes) {
        guint first = ptx_first_lane(lanes), count = count_run(indices, lanes, first);
        write_run(store, size, indices[first], from, first, count);
        lanes &= ~lanes_of_run(first, count);
    }
}

/* With no `from`, the numbers become exact. */
static void copy_numbers(PtxStore *store, guint size, guint64 to, const guint64 *from,
                         guint64 count)
{
    PtxStrip held = {0}; /* both ends may be in one strip */
    for (guint64 done = 0; done < count && ptx_store_has_any(store, size);) {
        guint first = from ? (*from + done) % PTX_WARP_SIZE : 0;
        guint run = MIN(count - done, PTX_WARP_SIZE - MAX(first, (to + done) % PTX_WARP_SIZE));
        ptx_strip_put(&held, from ? ptx_store_find(store, size, *from + done) : NULL,
                      PTX_ALL_LANES);
        write_run(store, size, to + done, &held, first, run);
        done += run;
    }
    g_free(held.parts);
}

void ptx_store_copy(PtxStore *store, guint64 to, guint64 from, guint64 bytes)
{
    for (guint size = 1; size <= sizeof(double); size *= 2) {
        guint64 first = from / size;
        copy_numbers(store, size, to / size, (to | from) % size ? NULL : &first, bytes / size);
    }
}

void ptx_store_forget(PtxStore *store, guint64 address, guint64 bytes)
{
    for (guint size = 1; size <= sizeof(double); size *= 2)
        copy_numbers(store, size, address / size, NULL, bytes / size);
}
