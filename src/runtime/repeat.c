/* Keeps an image of all memory, and the launches that are known to leave just that image alone. */
#include "runtime/repeat.h"

#define MOST_IMAGE_BYTES (512 << 20)
#define MOST_KEPT 256

/* Comparing memory takes about as long for this many bytes as a warp instruction does. */
#define BYTES_PER_INSTRUCTION 50

typedef struct {
    guint64 instructions; /* of the last time */
    guint64 times, next_look;
    guint64 idle_in; /* the number of the image that it left alone, or 0 */
    JournalLaunch record;
    CheckedLaunch checked;
} History;

static GHashTable *histories; /* a launch's kernel, shape and arguments, and its History */
static GByteArray *image;     /* each allocation's address, and its bytes */
static guint64 image_number;

/* Of the launch in progress. */
static History *current;
static gboolean began_from_image;

static gsize measure_image(const GPtrArray *all)
{
    gsize size = 0;
    for (guint i = 0; i < all->len; i++)
        size += sizeof(guint64) + ((const Allocation *)all->pdata[i])->about.bytes;
    return size;
}

static gboolean image_is_current(const GPtrArray *all)
{
    if (!image || image->len != measure_image(all))
        return FALSE;
    const guint8 *at = image->data;
    for (guint i = 0; i < all->len; i++) {
        const Allocation *allocation = all->pdata[i];
        if (memcmp(at, &allocation->about.address, sizeof(guint64)) != 0 ||
            memcmp(at + sizeof(guint64), allocation->bytes, allocation->about.bytes) != 0)
            return FALSE;
        at += sizeof(guint64) + allocation->about.bytes;
    }
    return TRUE;
}

static gboolean take_image(const GPtrArray *all)
{
    g_clear_pointer(&image, g_byte_array_unref);
    gsize size = measure_image(all);
    guint8 *at = g_try_malloc(size);
    if (!at)
        return FALSE;
    image = g_byte_array_new_take(at, size);
    image_number++;
    for (guint i = 0; i < all->len; i++) {
        const Allocation *allocation = all->pdata[i];
        at = mempcpy(at, &allocation->about.address, sizeof(guint64));
        at = mempcpy(at, allocation->bytes, allocation->about.bytes);
    }
    return TRUE;
}

static void history_free(gpointer data)
{
    History *history = data;
    g_clear_pointer(&history->checked.footprint, ptx_footprint_unref);
    g_free(history);
}

static History *find_history(const KernelWork *work)
{
    if (!histories)
        histories = g_hash_table_new_full(g_bytes_hash, g_bytes_equal,
                                          (GDestroyNotify)g_bytes_unref, history_free);
    if (g_hash_table_size(histories) > MOST_KEPT)
        g_hash_table_remove_all(histories);
    const Launch *launch = &work->launch;
    const guint64 shape[] = {address_of(work->kernel), launch->grid.x,       launch->grid.y,
                             launch->grid.z,           launch->block.x,      launch->block.y,
                             launch->block.z,          launch->shared_bytes, launch->cooperative};
    GByteArray *bytes = g_bytes_unref_to_array(g_bytes_ref(work->arguments));
    g_autoptr(GBytes) key =
        g_byte_array_free_to_bytes(g_byte_array_append(bytes, (const guint8 *)shape, sizeof shape));
    if (!g_hash_table_contains(histories, key))
        g_hash_table_insert(histories, g_bytes_ref(key), g_new0(History, 1));
    return g_hash_table_lookup(histories, key);
}

gboolean repeat_recall(Running *running)
{
    History *history = current = find_history(running->work);
    began_from_image = FALSE;
    guint64 bytes = allocation_all_bytes();
    if (history->times++ < MAX(history->next_look, 1) || bytes > MOST_IMAGE_BYTES ||
        bytes / BYTES_PER_INSTRUCTION > history->instructions)
        return FALSE;

    g_autoptr(GPtrArray) all = allocation_list();
    began_from_image = image_is_current(all) || take_image(all);
    if (!began_from_image || history->idle_in != image_number)
        return FALSE;
    running->record.seconds = history->record.seconds;
    running->record.blocks_checked = history->record.blocks_checked;
    return TRUE;
}

const CheckedLaunch *repeat_get_recalled(void)
{
    return &current->checked;
}

void repeat_note(const Running *running, const PtxOutcome *outcome)
{
    current->instructions = outcome->warp_instructions;
    if (!began_from_image)
        return;
    g_autoptr(GPtrArray) all = allocation_list();
    gboolean is_quiet = outcome->ending == PTX_FINISHED &&
                        !(running->work->kernel->code->traits & PTX_TRAIT_READS_HARDWARE) &&
                        recorder_status()->unprinted_bytes == 0;
    if (is_quiet && image_is_current(all)) {
        current->idle_in = image_number;
        current->record = running->record;
        g_clear_pointer(&current->checked.footprint, ptx_footprint_unref);
        current->checked = *check_get_latest();
        ptx_footprint_ref(current->checked.footprint);
    } else {
        current->next_look = current->times * 3 / 2; /* a simulation never settles */
    }
}
