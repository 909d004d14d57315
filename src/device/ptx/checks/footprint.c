/* An observer that marks each byte of global memory that is touched. */
#include "device/ptx/footprint.h"

#include "device/ptx/checks/hazards.h"

#define RECENT_TOUCHES 64

/* Spares an instruction the search for its region and its touch. */
typedef struct {
    const PtxInstruction *instruction;
    const PtxInstruction *call;
    PtxTouched *touched;
    guint index;
} Recent;

struct PtxFootprint {
    PtxObserver observer;
    GPtrArray *list;
    GHashTable *by_address;
    GHashTable *touch_numbers; /* from 1, by a number that stands for the region and instruction */
    Recent recent[RECENT_TOUCHES];
};

static void touched_free(gpointer data)
{
    PtxTouched *touched = data;
    for (guint use = 0; use < PTX_USES; use++)
        byte_set_free(touched->bytes[use]);
    g_array_unref(touched->touches);
    g_free(touched);
}

static PtxTouched *take_region(PtxFootprint *footprint, const PtxRegion *region)
{
    PtxTouched *touched = g_hash_table_lookup(footprint->by_address, &region->address);
    if (touched)
        return touched;
    touched = g_new(PtxTouched, 1);
    *touched = (PtxTouched){.address = region->address,
                            .size = region->size,
                            .owner = region->owner,
                            .touches = g_array_new(FALSE, FALSE, sizeof(PtxTouch))};
    g_ptr_array_add(footprint->list, touched);
    g_hash_table_insert(footprint->by_address, &touched->address, touched);
    return touched;
}

static guint take_touch(PtxFootprint *footprint, PtxTouched *touched, PtxWarp *warp,
                        const PtxAccess *access, guint lane)
{
    const PtxInstruction *instruction = warp->next - 1;
    guintptr path = (guintptr)ptx_call_path(warp->frame, instruction);
    gpointer key = (gpointer)(path * 0xbf58476d1ce4e5b9U + (guintptr)touched);
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(footprint->touch_numbers, key));
    if (number)
        return number - 1;
    PtxTouch touch = {
        .use = instruction->opcode->role == PTX_IS_ATOMIC ? PTX_UPDATES_ATOMICALLY
               : access->is_write                         ? PTX_WRITES
                                                          : PTX_READS,
        .is_ordered = access->is_ordered,
        .first = ptx_place_now(warp, lane),
        .start = G_MAXUINT64,
        .bytes = access->bytes,
    };
    if (!touched->bytes[touch.use])
        touched->bytes[touch.use] = byte_set_new(touched->size);
    g_array_append_val(touched->touches, touch);
    g_hash_table_insert(footprint->touch_numbers, key, GUINT_TO_POINTER(touched->touches->len));
    return touched->touches->len - 1;
}

static void mark(PtxFootprint *footprint, PtxWarp *warp, const PtxAccess *access, guint lane,
                 guint64 bytes)
{
    guint64 address = access->addresses[lane];
    const PtxInstruction *instruction = warp->next - 1;
    Recent *recent =
        &footprint->recent[(guintptr)instruction / sizeof *instruction % RECENT_TOUCHES];
    if (recent->instruction != instruction || recent->call != warp->frame->call ||
        address - recent->touched->address >= recent->touched->size) {
        const PtxRegion *region = ptx_memory_find(warp->block->grid->request->memory, address);
        if (!region || !region->owner)
            return;
        PtxTouched *touched = take_region(footprint, region);
        *recent = (Recent){.instruction = instruction,
                           .call = warp->frame->call,
                           .touched = touched,
                           .index = take_touch(footprint, touched, warp, access, lane)};
    }
    PtxTouch *touch = &g_array_index(recent->touched->touches, PtxTouch, recent->index);
    guint64 offset = address - recent->touched->address;
    touch->start = MIN(touch->start, offset);
    touch->end = MAX(touch->end, offset + bytes);
    byte_set_add(recent->touched->bytes[touch->use], offset, bytes);
}

/* Neighbouring lanes mostly touch neighbouring bytes, or the same, and are marked together. */
static void on_access(PtxObserver *self, PtxWarp *warp, const PtxAccess *access)
{
    guint first = 0;
    guint64 run = 0;
    FOR_LANES_IN (lane, access->is_global ? access->lanes & ~access->strays : 0) {
        guint64 from_first = access->addresses[lane] - access->addresses[first];
        if (run && from_first <= run && access->is_in_one_array) {
            run = MAX(run, from_first + access->bytes);
            continue;
        }
        if (run)
            mark((PtxFootprint *)self, warp, access, first, run);
        first = lane;
        run = access->bytes;
    }
    if (run)
        mark((PtxFootprint *)self, warp, access, first, run);
}

PtxFootprint *ptx_footprint_new(void)
{
    PtxFootprint *footprint = g_rc_box_new0(PtxFootprint);
    footprint->observer.access = on_access;
    footprint->list = g_ptr_array_new_with_free_func(touched_free);
    footprint->by_address = g_hash_table_new(g_int64_hash, g_int64_equal);
    footprint->touch_numbers = g_hash_table_new(NULL, NULL);
    return footprint;
}

PtxFootprint *ptx_footprint_ref(PtxFootprint *footprint)
{
    return g_rc_box_acquire(footprint);
}

static void footprint_clear(gpointer data)
{
    PtxFootprint *footprint = data;
    g_hash_table_unref(footprint->by_address);
    g_hash_table_unref(footprint->touch_numbers);
    g_ptr_array_unref(footprint->list);
}

void ptx_footprint_unref(PtxFootprint *footprint)
{
    g_rc_box_release_full(footprint, footprint_clear);
}

PtxObserver *ptx_footprint_get_observer(PtxFootprint *footprint)
{
    return &footprint->observer;
}

const GPtrArray *ptx_footprint_list(const PtxFootprint *footprint)
{
    return footprint->list;
}

const PtxTouched *ptx_footprint_find(const PtxFootprint *footprint, guint64 address)
{
    return g_hash_table_lookup(footprint->by_address, &address);
}

const PtxTouch *ptx_touched_find(const PtxTouched *touched, PtxUse use, guint64 offset)
{
    for (guint i = 0; i < touched->touches->len; i++) {
        const PtxTouch *touch = &g_array_index(touched->touches, PtxTouch, i);
        if (touch->use == use && touch->start <= offset && offset < touch->end)
            return touch;
    }
    return NULL;
}
