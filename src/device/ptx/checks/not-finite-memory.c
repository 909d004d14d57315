/* NaNs and infinities on their way through memory and calls, and at last to the host. */
#include "device/ptx/checks/not-finite-private.h"

#include <string.h>

#define MOST_STORED_INFINITIES 4096
#define MOST_STORED (2 * MOST_STORED_INFINITIES)
#define MOST_PEEKS 64 /* at a time, since each is a copy from a card */
#define SLOT_STEP 2   /* bytes: the smallest float */

static gboolean is_global(guint64 address)
{
    return address < PTX_SHARED_WINDOW;
}

static const PtxMaker *maker_in_memory(const PtxNotFiniteCheck *check, const PtxAccess *access,
                                       guint lane, guint offset)
{
    guint64 address = access->addresses[lane] + offset;
    if (!is_global(address))
        return g_hash_table_lookup(check->held, access->at[lane] + offset);
    const PtxStoredNumber *stored = g_hash_table_lookup(check->stored, &address);
    return stored ? stored->maker : NULL;
}

static void follow_load(PtxNotFiniteCheck *check, PtxWarp *warp, const PtxAccess *access)
{
    const PtxInstruction *instruction = warp->next - 1;
    guint bytes = access->bytes / instruction->result_count;
    for (guint i = 0; i < instruction->result_count && bytes <= sizeof(guint64); i++) {
        const PtxOperand *result = &instruction->operands[i];
        FOR_LANES_IN (lane, access->lanes) {
            guint64 bits = 0;
            memcpy(&bits, access->at[lane] + (gsize)i * bytes, bytes);
            if (ptx_float_classify(result->type, bits) != PTX_FINITE &&
                ptx_not_finite_may_go_on(check))
                ptx_not_finite_hold(check, ptx_lane_place(warp->frame, result, lane),
                                    maker_in_memory(check, access, lane, i * bytes));
        }
    }
}

/* Of a store or an atomic. They follow the address, which follows any result. */
static guint group_of_values(const PtxInstruction *instruction)
{
    return instruction->result_count ? 2 : 1;
}

static void store_globally(PtxNotFiniteCheck *check, PtxWarp *warp, const PtxAccess *access,
                           guint lane, guint offset, const PtxMaker *maker)
{
    guint64 address = access->addresses[lane] + offset;
    g_hash_table_remove(check->stored, &address);
    guint room = maker && maker->hazard.not_finite.is_nan ? MOST_STORED : MOST_STORED_INFINITIES;
    if (!maker || g_hash_table_size(check->stored) >= room)
        return;
    PtxStoredNumber stored = {
        .address = address, .maker = maker, .access = ptx_access_describe(warp, access, lane)};
    stored.access.offset += offset;
    stored.access.bytes /= (warp->next - 1)->group_sizes[group_of_values(warp->next - 1)];
    g_hash_table_add(check->stored, g_memdup2(&stored, sizeof stored));
}

static void follow_store(PtxNotFiniteCheck *check, PtxWarp *warp, const PtxAccess *access)
{
    const PtxInstruction *instruction = warp->next - 1;
    guint group = group_of_values(instruction), count = instruction->group_sizes[group];
    for (guint i = 0; i < count; i++) {
        const PtxOperand *source = ptx_group(instruction, group) + i;
        guint offset = i * (access->bytes / count);
        FOR_LANES_IN (lane,
                      ptx_not_finite_lanes(warp->frame, source, access->lanes & ~access->strays)) {
            if (!ptx_not_finite_may_go_on(check))
                return;
            const PtxMaker *maker =
                g_hash_table_lookup(check->held, ptx_lane_place(warp->frame, source, lane));
            if (is_global(access->addresses[lane]))
                store_globally(check, warp, access, lane, offset, maker);
            else
                ptx_not_finite_hold(check, access->at[lane] + offset, maker);
        }
    }
}

void ptx_not_finite_follow_access(PtxObserver *self, PtxWarp *warp, const PtxAccess *access)
{
    PtxNotFiniteCheck *check = (PtxNotFiniteCheck *)self;
    const PtxInstruction *instruction = warp->next - 1;
    PtxRole role = instruction->opcode->role;
    if (g_hash_table_size(check->held) == 0 && g_hash_table_size(check->stored) == 0)
        return;
    if (role == PTX_LOADS)
        follow_load(check, warp, access);
    else if (role == PTX_STORES ||
             (role == PTX_IS_ATOMIC && ptx_type_is_one_float(instruction->form.type)))
        follow_store(check, warp, access);
}

static void copy_slots(PtxNotFiniteCheck *check, const PtxWarp *warp, PtxLanes lanes,
                       const GArray *to, guint32 to_base, const GArray *from, guint32 from_base)
{
    for (guint i = 0; g_hash_table_size(check->held) > 0 && i < MIN(to->len, from->len); i++) {
        PtxSlot target = g_array_index(to, PtxSlot, i), source = g_array_index(from, PtxSlot, i);
        FOR_LANES_IN (lane, lanes) {
            const guint8 *stack = ptx_warp_stack(warp, lane);
            for (guint at = 0; at < MIN(target.size, source.size); at += SLOT_STEP)
                ptx_not_finite_hold(
                    check, stack + to_base + target.offset + at,
                    g_hash_table_lookup(check->held, stack + from_base + source.offset + at));
        }
        ptx_not_finite_may_go_on(check);
    }
}

void ptx_not_finite_enter(PtxObserver *self, PtxWarp *warp, PtxFrame *frame)
{
    if (frame->caller)
        copy_slots((PtxNotFiniteCheck *)self, warp, frame->lanes, frame->function->parameters,
                   frame->stack_base, frame->call->call->arguments, frame->caller->stack_base);
}

void ptx_not_finite_leave(PtxObserver *self, PtxWarp *warp, PtxLanes lanes)
{
    const PtxFrame *frame = warp->frame;
    copy_slots((PtxNotFiniteCheck *)self, warp, lanes, frame->call->call->results,
               frame->caller->stack_base, frame->function->results, frame->stack_base);
}

static int compare_addresses(gconstpointer first, gconstpointer second)
{
    guint64 one = (*(PtxStoredNumber *const *)first)->address,
            other = (*(PtxStoredNumber *const *)second)->address;
    return (one > other) - (one < other);
}

static GPtrArray *list_stored(const PtxNotFiniteCheck *check, guint64 address, guint64 bytes)
{
    GPtrArray *list = g_ptr_array_new();
    GHashTableIter each;
    g_hash_table_iter_init(&each, check->stored);
    for (gpointer stored; g_hash_table_iter_next(&each, &stored, NULL);)
        if (((PtxStoredNumber *)stored)->address - address < bytes)
            g_ptr_array_add(list, stored);
    g_ptr_array_sort(list, compare_addresses);
    return list;
}

static PtxFloatClass class_made_by(const PtxMaker *maker)
{
    return maker->hazard.not_finite.is_nan ? PTX_NOT_A_NUMBER : PTX_INFINITE;
}

static gboolean is_still_there(const PtxStoredNumber *stored, PtxPeek peek)
{
    guint64 bits = 0;
    guint bytes = MIN(stored->access.bytes, sizeof bits);
    PtxType type = ptx_type_bytes(stored->maker->type) == bytes ? stored->maker->type
                                                                : ptx_bits_of_size(bytes);
    return peek(stored->address, &bits, bytes) &&
           ptx_float_classify(type, bits) == class_made_by(stored->maker);
}

void ptx_not_finite_check_hand_over(PtxObserver *observer, guint64 address, guint64 bytes,
                                    PtxPeek peek)
{
    PtxNotFiniteCheck *check = (PtxNotFiniteCheck *)observer;
    g_autoptr(GPtrArray) list = list_stored(check, address, bytes);
    for (guint i = 0, peeks = 0; i < list->len && peeks < MOST_PEEKS; i++) {
        const PtxStoredNumber *stored = list->pdata[i];
        PtxFloatClass class = class_made_by(stored->maker);
        if (check->has_handed_over[class])
            continue;
        peeks++;
        if (!is_still_there(stored, peek)) {
            g_hash_table_remove(check->stored, stored);
            continue;
        }
        PtxHazard hazard = stored->maker->hazard;
        hazard.kind = PTX_NOT_FINITE_RESULT;
        hazard.other = stored->access.place;
        hazard.access = stored->access;
        ptx_hazards_add(check->hazards, hazard);
        check->has_handed_over[class] = TRUE;
    }
    if (check->has_handed_over[PTX_NOT_A_NUMBER])
        g_hash_table_remove_all(check->stored);
}

void ptx_not_finite_check_forget(PtxObserver *observer, guint64 address, guint64 bytes)
{
    PtxNotFiniteCheck *check = (PtxNotFiniteCheck *)observer;
    g_autoptr(GPtrArray) list = list_stored(check, address, bytes);
    for (guint i = 0; i < list->len; i++)
        g_hash_table_remove(check->stored, list->pdata[i]);
}
