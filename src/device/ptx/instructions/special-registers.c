/* The registers that tell a thread where and when it is, such as %tid.x and %clock. */
#include "device/ptx/instructions/instructions.h"

#include "device/ptx/machine/grid.h"
#include "device/ptx/machine/operand.h"

#define AXES 3
/* The emulated clock counts work and not time, so that it is the same on every run. */
#define CYCLES_PER_INSTRUCTION 4
#define CYCLES_PER_READING 64
#define MOST_WARPS_PER_MULTIPROCESSOR 64

typedef enum {
    THREAD,
    BLOCK_SIZE,
    BLOCK,
    GRID_SIZE,
    LANE,
    LANES_EQUAL,
    LANES_BELOW,
    LANES_UP_TO,
    LANES_ABOVE,
    LANES_FROM,
    WARP,
    WARP_COUNT,
    MULTIPROCESSOR,
    MULTIPROCESSOR_COUNT,
    CLOCK,
    CLOCK_HIGH,
    WORKSPACE_HIGH,
    WORKSPACE_LOW,
    DYNAMIC_SHARED_BYTES,
    SHARED_BYTES,
    RESERVED_SHARED_START,
    RESERVED_SHARED_END,
    ZERO,
    ONE,
} Special;

static const struct {
    const char *name;
    Special special;
    PtxTraits traits;
} specials[] = {
    {"%tid", THREAD},
    {"%ntid", BLOCK_SIZE},
    {"%ctaid", BLOCK},
    {"%nctaid", GRID_SIZE},
    {"%laneid", LANE},
    {"%lanemask_eq", LANES_EQUAL},
    {"%lanemask_lt", LANES_BELOW},
    {"%lanemask_le", LANES_UP_TO},
    {"%lanemask_gt", LANES_ABOVE},
    {"%lanemask_ge", LANES_FROM},
    {"%warpid", WARP, PTX_TRAIT_READS_HARDWARE},
    {"%nwarpid", WARP_COUNT, PTX_TRAIT_READS_HARDWARE},
    {"%smid", MULTIPROCESSOR, PTX_TRAIT_READS_HARDWARE},
    {"%nsmid", MULTIPROCESSOR_COUNT, PTX_TRAIT_READS_HARDWARE},
    {"%gridid", ONE, PTX_TRAIT_READS_HARDWARE},
    {"%clock", CLOCK, PTX_TRAIT_READS_HARDWARE},
    {"%clock64", CLOCK, PTX_TRAIT_READS_HARDWARE},
    {"%clock_hi", CLOCK_HIGH, PTX_TRAIT_READS_HARDWARE},
    {"%globaltimer", CLOCK, PTX_TRAIT_READS_HARDWARE},
    {"%globaltimer_lo", CLOCK, PTX_TRAIT_READS_HARDWARE},
    {"%globaltimer_hi", CLOCK_HIGH, PTX_TRAIT_READS_HARDWARE},
    {"%envreg1", WORKSPACE_HIGH},
    {"%envreg2", WORKSPACE_LOW},
    {"%dynamic_smem_size", DYNAMIC_SHARED_BYTES},
    {"%total_smem_size", SHARED_BYTES, PTX_TRAIT_READS_HARDWARE},
    {"%reserved_smem_offset_begin", RESERVED_SHARED_START},
    {"%reserved_smem_offset_0", RESERVED_SHARED_START},
    {"%reserved_smem_offset_1", RESERVED_SHARED_START},
    {"%reserved_smem_offset_end", RESERVED_SHARED_END},
    /* Every block is a cluster of its own. */
    {"%clusterid", BLOCK},
    {"%nclusterid", GRID_SIZE},
    {"%cluster_ctaid", ZERO},
    {"%cluster_nctaid", ONE},
    {"%cluster_ctarank", ZERO},
    {"%cluster_nctarank", ONE},
    {"%is_explicit_cluster", ZERO},
};

gboolean ptx_special_register_find(const char *name, char axis, guint *number, PtxTraits *traits)
{
    for (gsize i = 0; i < G_N_ELEMENTS(specials); i++) {
        if (!g_str_equal(name, specials[i].name) || (axis && (axis < 'x' || axis > 'z')))
            continue;
        *number = specials[i].special * AXES + (axis ? axis - 'x' : 0);
        *traits = specials[i].traits;
        return TRUE;
    }
    return FALSE;
}

static guint along(Dim3 size, guint axis)
{
    return axis == 0 ? size.x : axis == 1 ? size.y : size.z;
}

static guint64 read_clock(PtxBlock *block)
{
    block->clock += CYCLES_PER_READING;
    return block->clock + block->executed * CYCLES_PER_INSTRUCTION;
}

static guint64 value_in_warp(PtxWarp *warp, Special special, guint axis)
{
    PtxBlock *block = warp->block;
    const PtxRequest *request = block->grid->request;
    guint64 workspace = request->launch.cooperative ? PTX_GRID_WORKSPACE_ADDRESS : 0;
    switch (special) {
    case BLOCK_SIZE:
        return along(request->launch.block, axis);
    case BLOCK:
        return along(block->index, axis);
    case GRID_SIZE:
        return along(request->launch.grid, axis);
    case WARP:
        return warp->index;
    case WARP_COUNT:
        return MOST_WARPS_PER_MULTIPROCESSOR;
    case MULTIPROCESSOR:
        return block->number % MAX(request->multiprocessors, 1);
    case MULTIPROCESSOR_COUNT:
        return MAX(request->multiprocessors, 1);
    case CLOCK:
        return read_clock(block);
    case CLOCK_HIGH:
        return read_clock(block) >> 32;
    case WORKSPACE_HIGH:
        return workspace >> 32;
    case WORKSPACE_LOW:
        return (guint32)workspace;
    case DYNAMIC_SHARED_BYTES:
        return request->launch.shared_bytes;
    case SHARED_BYTES:
        return block->grid->shared_bytes - PTX_RESERVED_SHARED_BYTES;
    case RESERVED_SHARED_START:
        return PTX_LOT_START(PTX_RESERVED_LOT);
    case RESERVED_SHARED_END:
        return PTX_LOT_START(PTX_RESERVED_LOT) + PTX_RESERVED_SHARED_BYTES;
    default:
        return special == ONE;
    }
}

static guint32 value_in_lane(Special special, guint lane)
{
    PtxLanes own = ptx_lane_bits[lane], below = own - 1;
    return special == LANE          ? lane
           : special == LANES_EQUAL ? own
           : special == LANES_BELOW ? below
           : special == LANES_UP_TO ? below | own
           : special == LANES_ABOVE ? ~(below | own)
                                    : ~below;
}

PTX_VECTORIZED static void read_special(PtxWarp *warp, const PtxInstruction *instruction,
                                        PtxLanes lanes)
{
    guint32 number = *(const guint32 *)instruction->operands[1].constant;
    Special special = number / AXES;
    guint64 values[PTX_WARP_SIZE];
    if (special == THREAD) {
        const guint32 *index = warp->block->grid->thread_index[warp->index * AXES + number % AXES];
        FOR_EACH_LANE (lane)
            values[lane] = index[lane];
    } else if (special >= LANE && special <= LANES_FROM) {
        FOR_EACH_LANE (lane)
            values[lane] = value_in_lane(special, lane);
    } else {
        guint64 value = value_in_warp(warp, special, number % AXES);
        FOR_EACH_LANE (lane)
            values[lane] = value;
    }
    ptx_write_raw(warp->registers, instruction->operands, values, lanes);
}

static void read_stack_address(PtxWarp *warp, const PtxInstruction *instruction, PtxLanes lanes)
{
    guint32 offset = *(const guint32 *)instruction->operands[1].constant;
    ptx_write_same(warp->registers, instruction->operands,
                   PTX_STACK_START + warp->frame->stack_base + offset, lanes);
}

const PtxOpcode ptx_read_special_register = {.spelling = "mov", .execute = read_special};
const PtxOpcode ptx_read_stack_address = {.spelling = "mov", .execute = read_stack_address};
