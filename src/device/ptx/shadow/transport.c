/* Shadows on their way through loads, stores, atomics and the arguments of calls. */
#include "device/ptx/shadow/shadow-private.h"

#include <math.h>

/* Each warp's stacks get indices of their own, above those of any address. */
#define STACK_INDEX_BITS 24
#define STACK_INDICES (G_GUINT64_CONSTANT(1) << 63)
#define LEAST_WARP_BYTES 512
G_STATIC_ASSERT(sizeof(PtxWarp) >= LEAST_WARP_BYTES);

/* One number of each lane's access. */
typedef struct {
    guint size, offset;
    guint64 indices[PTX_WARP_SIZE];
    PtxLanes global, on_chip;
} Places;

/* The lanes' copies of one variable lie side by side, as in a register. */
static guint64 index_in_stack(const PtxWarp *warp, guint lane, guint64 offset, guint size)
{
    return STACK_INDICES | (guintptr)warp / LEAST_WARP_BYTES << STACK_INDEX_BITS |
           (offset / size * PTX_WARP_SIZE + lane);
}

static void find_places(const PtxWarp *warp, const PtxAccess *access, Places *places)
{
    guint shift = (guint)__builtin_ctz(places->size);
    places->global = places->on_chip = 0;
    memset(places->indices, 0, sizeof places->indices);
    FOR_LANES_IN (lane, access->lanes & ~access->strays) {
        guint64 window = access->addresses[lane] >> PTX_WINDOW_SHIFT << PTX_WINDOW_SHIFT;
        const guint8 *at = access->at[lane] + places->offset;
        if (window == 0) {
            places->indices[lane] = (access->addresses[lane] + places->offset) >> shift;
            places->global |= ptx_lane_bits[lane];
        } else if (window != PTX_ARGUMENT_WINDOW) {
            places->indices[lane] =
                window == PTX_SHARED_WINDOW
                    ? (guintptr)at >> shift
                    : index_in_stack(warp, lane, at - ptx_warp_stack(warp, lane), places->size);
            places->on_chip |= ptx_lane_bits[lane];
        }
    }
}

/* The compiler may move a structure of floats in wider words. */
static void look_for_pairs(PtxShadow *shadow, const Places *places, PtxLanes found)
{
    PtxLanes lanes = (places->global | places->on_chip) & ~found;
    if (places->size == 1 || !lanes)
        return;
    guint lane = ptx_first_lane(lanes);
    guint64 half = 2 * places->indices[lane];
    const PtxStrip *halves =
        ptx_store_find(ptx_has_lane(places->global, lane) ? &shadow->global : &shadow->on_chip,
                       places->size / 2, half);
    if (halves && ptx_has_lane(halves->live, half % PTX_WARP_SIZE))
        shadow->gaps |= PTX_GAP_COPIES;
}

static void load(PtxShadow *shadow, ShadowFrame *frame, const PtxOperand *result,
                 const Places *places, PtxLanes lanes)
{
    ptx_strip_empty(&shadow->scratch);
    ptx_store_read(&shadow->global, places->size, places->indices, places->global,
                   &shadow->scratch);
    ptx_store_read(&shadow->on_chip, places->size, places->indices, places->on_chip,
                   &shadow->scratch);
    if (!ptx_type_is(result->type, PTX_FLOATS))
        look_for_pairs(shadow, places, shadow->scratch.live);
    shadow_set_result(frame, result, &shadow->scratch, lanes);
}

static void weigh_stored(PtxShadow *shadow, const PtxFrame *frame, const PtxOperand *source,
                         const PtxStrip *strip, PtxLanes lanes)
{
    PtxRow values;
    if (ptx_type_is(source->type, PTX_FLOATS)) {
        shadow_read_numbers(frame, source, values);
    } else {
        /* Bits with a shadow are a number of some kind, and the shadow knows which. */
        lanes &= strip ? strip->live : 0;
        FOR_LANES_IN (lane, lanes)
            values[lane] = strip->value[lane];
    }
    FOR_LANES_IN (lane, lanes) {
        double scale = ptx_strip_scale(strip, lane, values[lane]);
        double error = scale != 0 ? scale * strip->error[lane] : 0;
        if (!isfinite(values[lane]))
            continue;
        shadow->stored_values += values[lane] * values[lane];
        shadow->stored_errors += error * error;
    }
}

static void store(PtxShadow *shadow, const PtxFrame *frame, const PtxOperand *source,
                  const Places *places, PtxLanes lanes)
{
    const PtxStrip *strip = shadow_of_operand(shadow_frame(shadow, frame), source);
    ptx_store_write(&shadow->global, places->size, places->indices, places->global & lanes, strip);
    ptx_store_write(&shadow->on_chip, places->size, places->indices, places->on_chip & lanes,
                    strip);
    if (places->global & lanes)
        weigh_stored(shadow, frame, source, strip, places->global & lanes);
}

/* Of those that swap at one place, the first that expects what is there wins. */
static PtxLanes find_swappers(const PtxWarp *warp, const PtxAccess *access,
                              const PtxOperand *expected)
{
    PtxLanes winners = 0;
    FOR_LANES_IN (lane, access->lanes) {
        guint64 bits = ptx_read_lane(warp->registers, expected, lane);
        gboolean wins = memcmp(&bits, access->at[lane], access->bytes) == 0;
        FOR_LANES_IN (earlier, wins ? winners : 0)
            wins &= access->at[earlier] != access->at[lane];
        winners |= (PtxLanes)wins << lane;
    }
    return winners;
}

static void update(PtxShadow *shadow, const PtxWarp *warp, const PtxAccess *access,
                   const Places *places, guint element)
{
    const PtxInstruction *instruction = warp->next - 1;
    const PtxOperand *source = instruction->operands + instruction->result_count + 1 + element;
    const char *operation = strchr(instruction->opcode->spelling, '.') + 1;
    if (instruction->result_count)
        load(shadow, shadow_frame(shadow, warp->frame), &instruction->operands[element], places,
             access->lanes);
    if (g_str_equal(operation, "exch")) {
        store(shadow, warp->frame, source, places, access->lanes);
    } else if (g_str_equal(operation, "cas")) {
        store(shadow, warp->frame, source + 1, places, find_swappers(warp, access, source));
    } else if (g_str_equal(operation, "add") && ptx_type_is(source->type, PTX_FLOATS)) {
        shadow_add_atomically(shadow, warp, access, source, places->offset, &shadow->global,
                              places->indices, places->global);
        shadow_add_atomically(shadow, warp, access, source, places->offset, &shadow->on_chip,
                              places->indices, places->on_chip);
    }
}

void shadow_follow_access(PtxObserver *self, PtxWarp *warp, const PtxAccess *access)
{
    PtxShadow *shadow = (PtxShadow *)self;
    const PtxInstruction *instruction = warp->next - 1;
    PtxRole role = instruction->opcode->role;
    if (shadow_plan(shadow, warp->frame, instruction)->action != SHADOW_ACCESSES)
        return;
    guint count =
        instruction->result_count ? instruction->result_count : instruction->group_sizes[1];
    Places places;
    places.size = access->bytes / count;
    if (places.size > sizeof(double) ||
        (role == PTX_LOADS && shadow->global.bytes + shadow->on_chip.bytes == 0))
        return;
    for (guint i = 0; i < count; i++) {
        places.offset = i * places.size;
        find_places(warp, access, &places);
        if (role == PTX_LOADS)
            load(shadow, shadow_frame(shadow, warp->frame), &instruction->operands[i], &places,
                 access->lanes);
        else if (role == PTX_STORES)
            store(shadow, warp->frame, &instruction->operands[1 + i], &places, access->lanes);
        else
            update(shadow, warp, access, &places, i);
    }
}

static void copy_in_stack(PtxShadow *shadow, const PtxWarp *warp, PtxLanes lanes, guint64 to,
                          guint64 from, guint size)
{
    guint64 indices[PTX_WARP_SIZE];
    FOR_EACH_LANE (lane)
        indices[lane] = index_in_stack(warp, lane, from, size);
    ptx_strip_empty(&shadow->scratch);
    ptx_store_read(&shadow->on_chip, size, indices, lanes, &shadow->scratch);
    FOR_EACH_LANE (lane)
        indices[lane] = index_in_stack(warp, lane, to, size);
    ptx_store_write(&shadow->on_chip, size, indices, lanes, &shadow->scratch);
}

void shadow_follow_slots(PtxShadow *shadow, const PtxWarp *warp, PtxLanes lanes, const GArray *to,
                         guint32 to_base, const GArray *from, guint32 from_base)
{
    for (guint i = 0; i < MIN(to->len, from->len); i++) {
        PtxSlot target = g_array_index(to, PtxSlot, i), source = g_array_index(from, PtxSlot, i);
        for (guint size = 2; size <= sizeof(double); size *= 2)
            for (guint at = 0; at + size <= MIN(target.size, source.size) &&
                               ptx_store_has_any(&shadow->on_chip, size);
                 at += size)
                copy_in_stack(shadow, warp, lanes, to_base + target.offset + at,
                              from_base + source.offset + at, size);
    }
}
