/* Loads and stores, in every memory, of single values and of vectors. */
#include "device/ptx/instructions/instructions.h"

#include "device/ptx/machine/access.h"
#include "device/ptx/machine/grid.h"

#include <string.h>

/* Every instruction here has one address, and its other operands are the values. */
PTX_INLINE guint count_values(const PtxInstruction *instruction)
{
    return instruction->result_count ? instruction->result_count : instruction->group_sizes[1];
}

PTX_INLINE guint value_bytes(const PtxInstruction *instruction)
{
    return ptx_type_bytes(instruction->operands[instruction->result_count ? 0 : 1].type);
}

PTX_INLINE void copy_register(void *to, const void *from, guint lane_bytes)
{
    if (lane_bytes == 8)
        memcpy(to, from, sizeof(guint64[PTX_WARP_SIZE]));
    else
        memcpy(to, from, sizeof(guint32[PTX_WARP_SIZE]));
}

PTX_INLINE void load_value(PtxWarp *warp, const PtxAccess *access, const PtxOperand *result,
                           guint bytes, guint offset)
{
    if (access->is_contiguous && access->bytes == result->lane_bytes && bytes == access->bytes) {
        copy_register(warp->registers + result->offset, access->at[0], bytes);
        return;
    }
    if (bytes == 4 && result->lane_bytes == 4) {
        guint32 words[PTX_WARP_SIZE];
        PTX_GATHER(guint32, words, access, offset);
        ptx_put_32(warp->registers + result->offset, words, access->lanes);
        return;
    }
    guint64 values[PTX_WARP_SIZE];
    ptx_access_gather(access, bytes, offset, values);
    if (bytes < 8 && ptx_type_is(result->type, PTX_SIGNED))
        ptx_write(warp->registers, result, values, access->lanes);
    else
        ptx_write_raw(warp->registers, result, values, access->lanes);
}

static void note_poll(PtxWarp *warp, const PtxAccess *access)
{
    warp->block->has_polled_global |= access->is_global;
    FOR_LANES_IN (lane, access->lanes) {
        guint64 value = 0;
        memcpy(&value, access->at[lane], MIN(access->bytes, sizeof value));
        ptx_warp_note_poll(warp, value + access->addresses[lane]);
    }
}

PTX_VECTORIZED static void load(PtxWarp *warp, const PtxInstruction *instruction, PtxLanes lanes)
{
    guint count = count_values(instruction), bytes = value_bytes(instruction);
    PtxAccess access;
    ptx_access_begin(&access, warp, &instruction->operands[count], instruction->form.spaces[0],
                     count * bytes, lanes);
    access.is_ordered = instruction->form.order != PTX_WEAK;
    if (!ptx_access_locate(warp, &access))
        return;
    for (guint i = 0; i < count; i++)
        load_value(warp, &access, &instruction->operands[i], bytes, i * bytes);
    if (access.is_ordered)
        note_poll(warp, &access);
}

static void load_word(PtxWarp *warp, const PtxInstruction *instruction, PtxLanes lanes)
{
    if (warp->block->grid->observers || !ptx_access_load_word(warp, instruction, lanes))
        load(warp, instruction, lanes);
}

static gboolean loads_one_word(const PtxInstruction *instruction)
{
    const PtxOperand *operands = instruction->operands;
    PtxSpace space = instruction->form.spaces[0];
    return instruction->result_count == 1 && instruction->form.order == PTX_WEAK &&
           value_bytes(instruction) == 4 && operands[0].lane_bytes == 4 && space != PTX_LOCAL &&
           (operands[1].lane_bytes == 8 || space == PTX_SHARED);
}

/* A kernel's argument by name, which is the same in every lane. */
static void load_argument(PtxWarp *warp, const PtxInstruction *instruction, PtxLanes lanes)
{
    const PtxRequest *request = warp->block->grid->request;
    guint count = count_values(instruction), bytes = value_bytes(instruction);
    const PtxOperand *address = &instruction->operands[count];
    guint64 offset = (guint32)(*(const guint64 *)address->constant + address->displacement);
    if (offset + (guint64)count * bytes > request->kernel->parameter_bytes) {
        load(warp, instruction, lanes);
        return;
    }
    for (guint i = 0; i < count; i++, offset += bytes) {
        guint64 value = 0;
        memcpy(&value, request->arguments + offset, bytes);
        ptx_write_same(warp->registers, &instruction->operands[i], value, lanes);
    }
}

PTX_INLINE void store_value(const PtxWarp *warp, const PtxAccess *access, const PtxOperand *source,
                            guint bytes, guint offset)
{
    const guint32 *words = ptx_source(warp->registers, source);
    if (access->is_contiguous && access->bytes == source->lane_bytes && bytes == access->bytes) {
        copy_register(access->at[0], words, bytes);
    } else if (bytes == 4 && source->lane_bytes == 4) {
        PTX_SCATTER(guint32, words, access, offset);
    } else {
        guint64 values[PTX_WARP_SIZE];
        ptx_read_raw(warp->registers, source, values);
        ptx_access_scatter(access, bytes, offset, values);
    }
}

/* Where lanes store to one address, the last lane's value stays. */
PTX_VECTORIZED static void store(PtxWarp *warp, const PtxInstruction *instruction, PtxLanes lanes)
{
    guint count = count_values(instruction), bytes = value_bytes(instruction);
    PtxAccess access;
    ptx_access_begin(&access, warp, instruction->operands, instruction->form.spaces[0],
                     count * bytes, lanes);
    access.is_write = TRUE;
    access.is_ordered = instruction->form.order != PTX_WEAK;
    if (!ptx_access_locate(warp, &access))
        return;
    for (guint i = 0; i < count; i++)
        store_value(warp, &access, &instruction->operands[1 + i], bytes, i * bytes);
}

static gboolean prepare_access(PtxInstruction *instruction)
{
    guint count = count_values(instruction);
    if (loads_one_word(instruction))
        instruction->execute = load_word;
    if (instruction->result_count && instruction->form.spaces[0] == PTX_PARAMETER &&
        instruction->operands[count].constant)
        instruction->execute = load_argument;
    return (count & (count - 1)) == 0 && count * value_bytes(instruction) <= PTX_MOST_ACCESS_BYTES;
}

#define STORABLE (PTX_VALUES | PTX_ONLY(PTX_B128))
#define ACCESSES                                                                                   \
    .heeds = PTX_MOD_SPACE | PTX_MOD_VECTOR | PTX_MOD_ORDER | PTX_MOD_SCOPE,                       \
    .prepare = prepare_access

const PtxOpcode ptx_load_store_opcodes[] = {
    {"ld", STORABLE, "T*=A?q", .execute = load, .role = PTX_LOADS, ACCESSES},
    {"ldu", STORABLE, "T*=A", .execute = load, .role = PTX_LOADS, ACCESSES},
    {"st", STORABLE, "=AT*?q", .execute = store, .role = PTX_STORES, ACCESSES},
    /* Advice to caches, of which the emulator has none. */
    {"prefetch", PTX_UNTYPED, "=A", .execute = ptx_execute_nothing, .heeds = PTX_MOD_SPACE},
    {"prefetch.L1", PTX_UNTYPED, "=A", .execute = ptx_execute_nothing, .heeds = PTX_MOD_SPACE},
    {"prefetch.L2", PTX_UNTYPED, "=A", .execute = ptx_execute_nothing, .heeds = PTX_MOD_SPACE},
    {"prefetchu.L1", PTX_UNTYPED, "=A", .execute = ptx_execute_nothing},
    {"applypriority", PTX_UNTYPED, "=Au", .execute = ptx_execute_nothing, .heeds = PTX_MOD_SPACE},
    {"discard.L2", PTX_UNTYPED, "=Au", .execute = ptx_execute_nothing, .heeds = PTX_MOD_SPACE},
    {"createpolicy.fractional", PTX_BITS, "q=?f", .execute = ptx_execute_nothing},
    {0},
};
