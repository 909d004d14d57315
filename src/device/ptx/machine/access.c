/* Nearly always a warp's lanes all stay within one array, and that is checked for them all at once.
 * Otherwise each lane is looked at by itself. */
#include "device/ptx/machine/access.h"

#include "device/ptx/machine/grid.h"
#include "device/ptx/machine/locals.h"
#include "device/ptx/machine/naming.h"

#include <string.h>

/* A card maps global memory in pages of this size, so it lets a nearer miss pass. */
#define GLOBAL_REACH ((guint64)2 << 20)
#define LOCAL_REACH 1024 /* the stack that a card gives each thread by default */

/* The array, or the stack, that an address lies in or was meant for. */
typedef struct {
    PtxMemoryKind kind;
    guint64 start, size; /* 0 and 0 if there is none */
    guint8 *bytes;
    guint64 lane_stride;
    const PtxRegion *region;
    const PtxSharedPlace *shared;
    const PtxLocal *local;
} Extent;

PTX_INLINE gboolean extent_holds(const Extent *extent, guint64 address, guint bytes)
{
    return extent->size >= bytes && address - extent->start <= extent->size - bytes;
}

PTX_INLINE Extent global_extent(PtxWarp *warp, guint64 address)
{
    PtxBlock *block = warp->block;
    gsize slot = (guintptr)warp->next / sizeof *warp->next % PTX_RECENT_REGIONS;
    const PtxRegion *region = block->recent_regions[slot];
    if (!region || address - region->address >= region->size)
        region = block->recent_regions[slot] =
            ptx_memory_find_nearest(block->grid->request->memory, address, GLOBAL_REACH);
    if (!region)
        return (Extent){.kind = PTX_IN_GLOBAL};
    return (Extent){.kind = PTX_IN_GLOBAL,
                    .start = region->address,
                    .size = region->size,
                    .bytes = region->bytes,
                    .region = region};
}

PTX_INLINE Extent shared_extent(const PtxBlock *block, guint64 address)
{
    const PtxGrid *grid = block->grid;
    guint64 lot = (address - PTX_SHARED_WINDOW) >> PTX_LOT_SHIFT;
    guint index = lot < PTX_LOT_COUNT ? grid->kernel->place_of_lot[lot] : 0;
    if (!index)
        return (Extent){.kind = PTX_IN_SHARED};
    const PtxSharedPlace *place =
        &g_array_index(grid->kernel->shared_places, PtxSharedPlace, index - 1);
    return (Extent){
        .kind = PTX_IN_SHARED,
        .start = PTX_SHARED_WINDOW + PTX_LOT_START(lot),
        .size = lot == PTX_DYNAMIC_LOT ? grid->request->launch.shared_bytes : place->size,
        .bytes = block->workspace->shared + place->offset,
        .shared = place,
    };
}

PTX_INLINE Extent local_extent(const PtxWarp *warp, guint64 address)
{
    guint64 tag = ptx_address_tag(address);
    PtxLocalPlace array = tag ? ptx_locals_find_tagged(warp, address) : (PtxLocalPlace){0};
    return (Extent){
        .kind = PTX_IN_LOCAL,
        .start = PTX_LOCAL_WINDOW + (tag << PTX_TAG_SHIFT) + PTX_STACK_START + array.start,
        .size = array.local ? array.local->shape->size
                            : warp->frame->stack_base + warp->frame->function->stack_bytes,
        .bytes = warp->stack + array.start,
        .lane_stride = warp->stack_stride,
        .local = array.local,
    };
}

PTX_INLINE Extent extent_at(PtxWarp *warp, guint64 address)
{
    const PtxRequest *request = warp->block->grid->request;
    switch (address >> PTX_WINDOW_SHIFT << PTX_WINDOW_SHIFT) {
    case PTX_SHARED_WINDOW:
        return shared_extent(warp->block, address);
    case PTX_LOCAL_WINDOW:
        return local_extent(warp, address);
    case PTX_ARGUMENT_WINDOW:
        return (Extent){.kind = PTX_IN_ARGUMENTS,
                        .start = PTX_ARGUMENT_WINDOW,
                        .size = request->kernel->parameter_bytes,
                        .bytes = (guint8 *)request->arguments};
    default:
        return global_extent(warp, address);
    }
}

static gboolean may_be_pending(const PtxBlock *block, const PtxRegion *region)
{
    if (block->pending_region_count > PTX_MOST_PENDING_REGIONS)
        return TRUE;
    for (guint i = 0; i < block->pending_region_count; i++)
        if (block->pending_regions[i] == region)
            return TRUE;
    return FALSE;
}

static void note_pending_region(PtxBlock *block, const PtxRegion *region)
{
    if (may_be_pending(block, region))
        return;
    if (block->pending_region_count < PTX_MOST_PENDING_REGIONS)
        block->pending_regions[block->pending_region_count] = region;
    block->pending_region_count++;
}

PTX_INLINE PtxLine *pending_line(PtxBlock *block, const PtxAccess *access, const PtxRegion *region,
                                 guint64 address)
{
    return access->is_write ? ptx_lines_take(&block->pending, region, address)
                            : ptx_lines_find(&block->pending, region, address);
}

/* The usual case of what follows, a line at a time. */
PTX_INLINE void divert_whole_lines(PtxBlock *block, PtxAccess *access, const PtxRegion *region)
{
    gsize bytes = access->bytes;
    for (gsize first = 0, end; first < PTX_WARP_SIZE; first = end) {
        gsize start = access->addresses[first] % PTX_LINE_BYTES;
        end = MIN(first + ((PTX_LINE_BYTES - start) >> __builtin_ctzl(bytes)), PTX_WARP_SIZE);
        PtxLine *line = pending_line(block, access, region, access->addresses[first]);
        if (!line)
            continue;
        for (gsize lane = first; lane < end; lane++)
            access->at[lane] = line->bytes + start + (lane - first) * bytes;
        if (access->is_write)
            line->written |= G_MAXUINT64 >> (PTX_LINE_BYTES - (end - first) * bytes) << start;
        access->is_contiguous = FALSE;
    }
}

/* Beside other blocks, writes go to the block's own lines, and reads must see them. */
PTX_INLINE void divert_to_pending(PtxBlock *block, PtxAccess *access, const PtxRegion *region,
                                  PtxLanes lanes)
{
    if (access->is_contiguous) {
        divert_whole_lines(block, access, region);
        return;
    }
    guint64 byte_bits = ((guint64)1 << access->bytes) - 1, last = G_MAXUINT64;
    PtxLine *line = NULL;
    FOR_LANES_IN (lane, lanes) {
        guint64 address = access->addresses[lane];
        if (address / PTX_LINE_BYTES != last)
            line = pending_line(block, access, region, address);
        last = address / PTX_LINE_BYTES;
        if (!line)
            continue;
        access->at[lane] = line->bytes + address % PTX_LINE_BYTES;
        if (access->is_write)
            line->written |= byte_bits << address % PTX_LINE_BYTES;
    }
}

static void keep_for_undo(PtxGrid *grid, const PtxAccess *access, const PtxRegion *region,
                          PtxLanes lanes)
{
    guint64 last = G_MAXUINT64;
    FOR_LANES_IN (lane, lanes) {
        if (access->addresses[lane] / PTX_LINE_BYTES != last)
            ptx_lines_take(&grid->family->undo, region, access->addresses[lane]);
        last = access->addresses[lane] / PTX_LINE_BYTES;
    }
}

PTX_INLINE void finish_global(PtxBlock *block, PtxAccess *access, const PtxRegion *region,
                              PtxLanes lanes)
{
    if (block->is_alone) {
        if (access->is_write && block->grid->request->is_trial)
            keep_for_undo(block->grid, access, region, lanes);
        return;
    }
    if (access->is_write)
        note_pending_region(block, region);
    if (block->pending_region_count > 0 && may_be_pending(block, region))
        divert_to_pending(block, access, region, lanes);
}

static void add_names(PtxStray *stray, const PtxWarp *warp, const Extent *extent)
{
    const PtxRequest *request = warp->block->grid->request;
    PtxLocalPlace variable =
        extent->kind == PTX_IN_LOCAL ? ptx_locals_find(warp, stray->address) : (PtxLocalPlace){0};
    if (variable.local) {
        ptx_locals_describe(stray, variable);
    } else if (extent->shared) {
        stray->name = extent->shared->name;
        stray->shape = extent->shared->shape;
    } else if (extent->region) {
        PtxArrayNaming naming =
            ptx_naming_find_array(request->kernel, request->arguments, extent->region);
        stray->shape = naming.shape;
        stray->parameter = naming.parameter;
    }
    if (stray->shape && stray->shape->element)
        stray->length_name = ptx_naming_find_length(request->kernel, request->arguments,
                                                    extent->size / stray->shape->element->size);
}

static PtxStray describe(PtxWarp *warp, const PtxAccess *access, guint lane, const Extent *extent)
{
    PtxStray stray = {
        .place = ptx_warp_place(warp, warp->frame, warp->next - 1, lane),
        .kind = extent->kind,
        .is_write = access->is_write,
        .address = access->addresses[lane],
        .bytes = access->bytes,
        .has_array = extent->region || extent->shared,
        .offset = (gint64)(access->addresses[lane] - extent->start),
        .array_bytes = extent->size,
        .owner = extent->region ? extent->region->owner : NULL,
        .count = 1,
    };
    add_names(&stray, warp, extent);
    return stray;
}

PtxStray ptx_access_describe(PtxWarp *warp, const PtxAccess *access, guint lane)
{
    Extent extent = extent_at(warp, access->addresses[lane]);
    return describe(warp, access, lane, &extent);
}

static void note_stray(PtxWarp *warp, const PtxAccess *access, guint lane, const Extent *extent)
{
    GArray *strays = warp->block->strays;
    for (guint i = 0; i < strays->len; i++) {
        PtxStrayRecord *known = &g_array_index(strays, PtxStrayRecord, i);
        if (known->instruction == warp->next - 1) {
            known->stray.count++;
            return;
        }
    }
    PtxStrayRecord record = {.instruction = warp->next - 1,
                             .stray = describe(warp, access, lane, extent)};
    g_array_append_val(strays, record);
}

/* Where a card would take an access that misses its array, or NULL if it would stop. */
static guint8 *land_stray(const PtxBlock *block, PtxAccess *access, guint64 address,
                          const Extent *extent)
{
    guint64 offset = address - extent->start;
    if (extent->shared) {
        guint64 place = extent->shared->offset + offset;
        return place <= block->grid->shared_bytes - access->bytes ? block->workspace->shared + place
                                                                  : NULL;
    }
    gboolean is_near = extent->region || extent->local ||
                       (extent->kind == PTX_IN_LOCAL &&
                        offset + LOCAL_REACH < extent->size + 2 * (guint64)LOCAL_REACH);
    return is_near ? access->nowhere : NULL;
}

static gboolean locate_lane(PtxWarp *warp, PtxAccess *access, guint lane)
{
    guint64 address = access->addresses[lane];
    Extent extent = extent_at(warp, address);
    gboolean is_inside = extent_holds(&extent, address, access->bytes) &&
                         !(access->is_write && extent.kind == PTX_IN_ARGUMENTS);
    guint8 *at = is_inside ? extent.bytes + lane * extent.lane_stride + (address - extent.start)
                           : land_stray(warp->block, access, address, &extent);
    if (!at || address % access->bytes != 0) {
        warp->block->outcome.access = describe(warp, access, lane, &extent);
        ptx_warp_stop(warp, lane, at ? PTX_MISALIGNED_ADDRESS : PTX_ILLEGAL_ADDRESS, NULL);
        return FALSE;
    }
    access->at[lane] = at;
    access->strays |= is_inside ? 0 : ptx_lane_bits[lane];
    if (!is_inside)
        note_stray(warp, access, lane, &extent);
    else if (extent.region)
        finish_global(warp->block, access, extent.region, ptx_lane_bits[lane]);
    return TRUE;
}

static gboolean locate_each_lane(PtxWarp *warp, PtxAccess *access)
{
    access->is_global = access->is_contiguous = FALSE;
    FOR_EACH_LANE (lane) {
        access->at[lane] = access->nowhere;
        access->is_global |=
            ptx_has_lane(access->lanes, lane) && access->addresses[lane] < PTX_SHARED_WINDOW;
    }
    if (access->is_global && access->is_ordered && !ptx_block_claim_order(warp))
        return FALSE;
    FOR_LANES_IN (lane, access->lanes)
        if (!locate_lane(warp, access, lane))
            return FALSE;
    PTX_TELL(warp->block->grid->observers, access, warp, access);
    return TRUE;
}

PTX_VECTORIZED gboolean ptx_access_locate(PtxWarp *warp, PtxAccess *access)
{
    PtxLanes lanes = access->lanes;
    guint64 lead = access->addresses[ptx_first_lane(lanes)];
    Extent extent = extent_at(warp, lead);
    guint32 bytes = access->bytes, lane_stride = (guint32)extent.lane_stride;
    guint64 last = extent.size - bytes, base = (guintptr)extent.bytes;
    guint64 nowhere = (guintptr)access->nowhere, *at = (guint64 *)access->at;
    guint64 outside = 0, gaps = lanes != PTX_ALL_LANES || lane_stride != 0;
    FOR_EACH_LANE (lane) {
        guint64 address = access->addresses[lane], offset = address - extent.start;
        guint64 takes_part = (guint64)(gint64)ptx_lane_filter(lanes, lane);
        /* Sizes are far below 2⁶³, so the top bit tells an offset that is below 0 or too large. */
        outside |= ((offset | (last - offset)) >> 63 | (address & (bytes - 1))) & takes_part;
        gaps |= address ^ (lead + (guint32)(lane * bytes));
        guint64 own = base + offset + (guint32)(lane * lane_stride);
        at[lane] = (own & takes_part) | (nowhere & ~takes_part);
    }
    memset(access->nowhere, 0, sizeof access->nowhere);
    access->strays = 0;
    access->is_in_one_array = !outside;
    access->is_contiguous = !outside && !gaps;
    if (outside || (access->is_write && extent.kind == PTX_IN_ARGUMENTS))
        return locate_each_lane(warp, access);
    access->is_global = extent.region != NULL;
    if (extent.region && access->is_ordered && !ptx_block_claim_order(warp))
        return FALSE;
    if (extent.region)
        finish_global(warp->block, access, extent.region, lanes);
    PTX_TELL(warp->block->grid->observers, access, warp, access);
    return TRUE;
}

PTX_VECTORIZED gboolean ptx_access_load_word(PtxWarp *warp, const PtxInstruction *instruction,
                                             PtxLanes lanes)
{
    const PtxOperand *address = &instruction->operands[1];
    const guint32 *narrow = ptx_source(warp->registers, address);
    const guint64 *wide = (const guint64 *)narrow;
    guint first = ptx_first_lane(lanes);
    guint64 window = ptx_window_of(instruction->form.spaces[0]);
    guint64 lead = address->lane_bytes == 8 ? wide[first] : narrow[first];
    guint64 bias = address->displacement + window;
    Extent extent = extent_at(warp, lead + bias);
    if (extent.kind == PTX_IN_LOCAL || extent.size - 4 > G_MAXINT32 || extent.start % 4 != 0 ||
        (extent.region && may_be_pending(warp->block, extent.region)))
        return FALSE;

    guint32 offsets[PTX_WARP_SIZE], outside = 0, gaps = ~lanes;
    bias -= extent.start;
    if (address->lane_bytes == 8) {
        FOR_EACH_LANE (lane) {
            guint64 offset = wide[lane] + bias;
            offsets[lane] = (guint32)offset | -(guint32)((guint32)(offset >> 32) != 0);
        }
    } else {
        FOR_EACH_LANE (lane)
            offsets[lane] = narrow[lane] + (guint32)bias;
    }
    guint32 last = (guint32)extent.size - 4, start = (guint32)(lead + bias);
    FOR_EACH_LANE (lane) {
        guint32 offset = offsets[lane] &= (guint32)ptx_lane_filter(lanes, lane);
        outside |= ((offset | (last - offset)) & 1U << 31) | (offset & 3);
        gaps |= offset ^ (start + 4 * lane);
    }
    if (outside)
        return FALSE;
    guint32 words[PTX_WARP_SIZE];
    if (gaps) {
        FOR_EACH_LANE_UNROLLED (lane)
            words[lane] = *(const guint32 *)(extent.bytes + offsets[lane]);
    }
    ptx_put_32(warp->registers + instruction->operands[0].offset,
               gaps ? (const void *)words : extent.bytes + start, lanes);
    return TRUE;
}

const guint8 *ptx_access_view(PtxWarp *warp, guint lane, guint64 address, gsize count)
{
    Extent extent = extent_at(warp, address);
    if (!extent_holds(&extent, address, (guint)count))
        return NULL;
    return extent.bytes + lane * extent.lane_stride + (address - extent.start);
}
