/* Asynchronous copies into shared memory, and the barrier objects that wait for them. A copy is
 * made at once here, which is one of the moments at which a card may make it. */
#include "device/ptx/instructions/instructions.h"

#include "device/ptx/machine/access.h"

#include <string.h>

#define BULK_GRANULE 16
#define MOST_BULK_BYTES PTX_MOST_SHARED_BYTES

/* An mbarrier's 64 bits are opaque, so this layout is the emulator's own. */
typedef struct {
    guint64 phase : 1;
    guint64 pending : 21;  /* arrivals */
    guint64 expected : 21; /* what that starts from in each phase */
    guint64 bytes : 21;    /* of copies under way, modulo 2²¹ */
} Mbarrier;

G_STATIC_ASSERT(sizeof(Mbarrier) == sizeof(guint64));

static gboolean locate(PtxWarp *warp, PtxAccess *access, const PtxOperand *address, PtxSpace space,
                       guint bytes, PtxLanes lanes, gboolean is_write)
{
    ptx_access_begin(access, warp, address, space, bytes, lanes);
    access->is_write = is_write;
    return ptx_access_locate(warp, access);
}

/* An optional fourth operand says how many of the bytes to read. The rest become zero. */
static void copy_to_shared(PtxWarp *warp, const PtxInstruction *instruction, PtxLanes lanes)
{
    const PtxOperand *operands = instruction->operands;
    guint bytes = (guint)ptx_read_lane(warp->registers, &operands[2], 0);
    guint64 counts[PTX_WARP_SIZE];
    gboolean is_partial = instruction->operand_count > 3 && operands[3].lane_bytes == 4;
    ptx_read(warp->registers, &operands[is_partial ? 3 : 2], counts);
    PtxAccess from, to;
    if (!locate(warp, &to, &operands[0], PTX_SHARED, bytes, lanes, TRUE))
        return;

    PtxLanes whole = 0;
    FOR_LANES_IN (lane, lanes)
        whole |= counts[lane] >= bytes ? ptx_lane_bits[lane] : 0;
    if (whole && !locate(warp, &from, &operands[1], PTX_GLOBAL, bytes, whole, FALSE))
        return;
    FOR_LANES_IN (lane, whole)
        memcpy(to.at[lane], from.at[lane], bytes);

    /* These are at the end of an array, so nothing beyond their count may be touched. */
    for (guint byte = 0; byte < bytes && whole != lanes; byte++) {
        PtxOperand address = operands[1];
        PtxLanes reading = 0;
        address.displacement += byte;
        FOR_LANES_IN (lane, lanes & ~whole)
            reading |= counts[lane] > byte ? ptx_lane_bits[lane] : 0;
        if (reading && !locate(warp, &from, &address, PTX_GLOBAL, 1, reading, FALSE))
            return;
        FOR_LANES_IN (lane, lanes & ~whole)
            to.at[lane][byte] = ptx_has_lane(reading, lane) ? *from.at[lane] : 0;
    }
}

static gboolean prepare_copy(PtxInstruction *instruction)
{
    const guint32 *bytes = instruction->operands[2].constant;
    return bytes && (*bytes == 4 || *bytes == 8 || *bytes == 16);
}

/* The meanings below give a barrier's next state from its present one, `a`, and a count. */
static Mbarrier mbarrier_of(guint64 bits)
{
    Mbarrier barrier;
    memcpy(&barrier, &bits, sizeof barrier);
    return barrier;
}

static guint64 advance(Mbarrier barrier)
{
    if (barrier.pending == 0 && barrier.bytes == 0) {
        barrier.phase ^= 1;
        barrier.pending = barrier.expected;
    }
    guint64 bits;
    memcpy(&bits, &barrier, sizeof bits);
    return bits;
}

MEANING(initialize)
{
    return advance((Mbarrier){.pending = b, .expected = b});
}

MEANING(arrive)
{
    Mbarrier barrier = mbarrier_of(a);
    barrier.pending -= b;
    return advance(barrier);
}

MEANING(arrive_and_drop)
{
    Mbarrier barrier = mbarrier_of(a);
    barrier.expected -= b;
    barrier.pending -= b;
    return advance(barrier);
}

MEANING(expect_bytes)
{
    Mbarrier barrier = mbarrier_of(a);
    barrier.bytes += b;
    return advance(barrier);
}

MEANING(complete_bytes)
{
    return expect_bytes(form, a, -b, 0, 0);
}

MEANING(expect_bytes_and_arrive)
{
    return arrive(form, expect_bytes(form, a, b, 0, 0), 1, 0, 0);
}

/* The copies that it would wait for are done, so its arrival cancels its own expectation. */
MEANING(leave_alone)
{
    return a;
}

static gboolean locate_mbarrier(PtxWarp *warp, PtxAccess *access, const PtxOperand *address,
                                PtxSpace space, PtxLanes lanes, gboolean is_write)
{
    ptx_access_begin(access, warp, address, space, sizeof(Mbarrier), lanes);
    access->is_write = is_write;
    access->is_ordered = TRUE;
    return ptx_access_locate(warp, access);
}

/* A result gets the state from before, by which a wait will know the phase. */
static void update_mbarrier(PtxWarp *warp, const PtxInstruction *instruction, PtxLanes lanes)
{
    const PtxOperand *sources = instruction->operands + instruction->result_count;
    gboolean has_count = instruction->operand_count > instruction->result_count + 1;
    guint64 before[PTX_WARP_SIZE] = {0};
    PtxAccess access;
    if (!locate_mbarrier(warp, &access, sources, instruction->form.spaces[0], lanes, TRUE))
        return;
    FOR_LANES_IN (lane, lanes) {
        guint64 *state = (guint64 *)access.at[lane];
        guint64 count = has_count ? ptx_read_lane(warp->registers, sources + 1, lane) : 1;
        before[lane] = *state;
        *state = instruction->opcode->meaning(&instruction->form, *state, count, 0, 0);
    }
    if (instruction->result_count)
        ptx_write(warp->registers, instruction->operands, before, lanes);
}

/* A state's phase is its lowest bit, so it serves as a parity does. */
static void test_mbarrier(PtxWarp *warp, const PtxInstruction *instruction, PtxLanes lanes)
{
    guint64 phases[PTX_WARP_SIZE];
    PtxAccess access;
    if (!locate_mbarrier(warp, &access, &instruction->operands[1], instruction->form.spaces[0],
                         lanes, FALSE))
        return;
    ptx_read(warp->registers, &instruction->operands[2], phases);
    FOR_LANES_IN (lane, lanes) {
        phases[lane] = mbarrier_of(*(const guint64 *)access.at[lane]).phase != (phases[lane] & 1);
        ptx_warp_note_poll(warp, phases[lane]);
    }
    ptx_write(warp->registers, instruction->operands, phases, lanes);
}

MEANING(pending_count)
{
    return mbarrier_of(a).pending;
}

static gboolean copy_bulk_for(PtxWarp *warp, const PtxInstruction *instruction, guint asker,
                              guint64 bytes)
{
    PtxAccess from, to;
    const PtxSpace *spaces = instruction->form.spaces;
    ptx_access_begin(&to, warp, &instruction->operands[0], spaces[0], BULK_GRANULE, 0);
    ptx_access_begin(&from, warp, &instruction->operands[1], spaces[1], BULK_GRANULE, 0);
    to.is_write = TRUE;
    to.lanes = from.lanes = ptx_lane_bits[asker];
    for (guint64 done = 0; done < bytes; done += BULK_GRANULE) {
        if (!ptx_access_locate(warp, &from) || !ptx_access_locate(warp, &to))
            return FALSE;
        memmove(to.at[asker], from.at[asker], BULK_GRANULE);
        from.addresses[asker] += BULK_GRANULE;
        to.addresses[asker] += BULK_GRANULE;
    }
    return TRUE;
}

static void copy_bulk(PtxWarp *warp, const PtxInstruction *instruction, PtxLanes lanes)
{
    guint64 bytes[PTX_WARP_SIZE];
    ptx_read(warp->registers, &instruction->operands[2], bytes);
    FOR_LANES_IN (lane, lanes)
        if (!copy_bulk_for(warp, instruction, lane, MIN(bytes[lane], MOST_BULK_BYTES)))
            return;
    PtxAccess access;
    if (!instruction->opcode->meaning ||
        !locate_mbarrier(warp, &access, &instruction->operands[3], PTX_SHARED, lanes, TRUE))
        return;
    FOR_LANES_IN (lane, lanes) {
        guint64 *state = (guint64 *)access.at[lane];
        *state = complete_bytes(&instruction->form, *state, bytes[lane], 0, 0);
    }
}

/* Arriving releases and waiting acquires, within the block. */
static gboolean prepare_mbarrier(PtxInstruction *instruction)
{
    instruction->form.order = PTX_ACQUIRE_RELEASE;
    instruction->form.scope = PTX_SCOPE_BLOCK;
    return TRUE;
}

#define STATE PTX_ONLY(PTX_B64)
#define ORDERED                                                                                    \
    .heeds = (PTX_MOD_SPACE | PTX_MOD_ORDER | PTX_MOD_SCOPE), .prepare = prepare_mbarrier

const PtxOpcode ptx_async_opcodes[] = {
    {"cp.async", PTX_UNTYPED, "=AAu?uq", .execute = copy_to_shared, .heeds = PTX_MOD_SPACE,
     .prepare = prepare_copy},
    {"cp.async.commit_group", PTX_UNTYPED, "=", .execute = ptx_execute_nothing},
    {"cp.async.wait_group", PTX_UNTYPED, "=u", .execute = ptx_execute_nothing},
    {"cp.async.wait_all", PTX_UNTYPED, "=", .execute = ptx_execute_nothing},
    {"cp.async.mbarrier.arrive", STATE, "=A", leave_alone, update_mbarrier, ORDERED},
    {"cp.async.mbarrier.arrive.noinc", STATE, "=A", arrive, update_mbarrier, ORDERED},
    {"cp.async.bulk.mbarrier::complete_tx::bytes", PTX_UNTYPED, "=AAuA?q", complete_bytes,
     copy_bulk, ORDERED},
    {"cp.async.bulk.bulk_group", PTX_UNTYPED, "=AAu?q", .execute = copy_bulk, ORDERED},
    {"cp.async.bulk.commit_group", PTX_UNTYPED, "=", .execute = ptx_execute_nothing},
    {"cp.async.bulk.wait_group", PTX_UNTYPED, "=u", .execute = ptx_execute_nothing},
    {"cp.async.bulk.wait_group.read", PTX_UNTYPED, "=u", .execute = ptx_execute_nothing},

    {"mbarrier.init", STATE, "=Au", initialize, update_mbarrier, ORDERED},
    {"mbarrier.inval", STATE, "=A", leave_alone, update_mbarrier, ORDERED},
    {"mbarrier.arrive", STATE, "q=A?u", arrive, update_mbarrier, ORDERED},
    {"mbarrier.arrive.noComplete", STATE, "q=Au", arrive, update_mbarrier, ORDERED},
    {"mbarrier.arrive.expect_tx", STATE, "q=Au", expect_bytes_and_arrive, update_mbarrier, ORDERED},
    {"mbarrier.arrive_drop", STATE, "q=A?u", arrive_and_drop, update_mbarrier, ORDERED},
    {"mbarrier.expect_tx", STATE, "=Au", expect_bytes, update_mbarrier, ORDERED},
    {"mbarrier.complete_tx", STATE, "=Au", complete_bytes, update_mbarrier, ORDERED},
    {"mbarrier.test_wait", STATE, "p=Aq", .execute = test_mbarrier, ORDERED},
    {"mbarrier.test_wait.parity", STATE, "p=Au", .execute = test_mbarrier, ORDERED},
    {"mbarrier.try_wait", STATE, "p=Aq?u", .execute = test_mbarrier, ORDERED},
    {"mbarrier.try_wait.parity", STATE, "p=Au?u", .execute = test_mbarrier, ORDERED},
    {"mbarrier.pending_count", STATE, "u=q", pending_count},
    {0},
};
