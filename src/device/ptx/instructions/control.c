/* Branches, calls, barriers, fences, and the ways for a thread to end. */
#include "device/ptx/instructions/instructions.h"

#include "device/ptx/machine/grid.h"
#include "device/ptx/machine/operand.h"

#define CYCLES_PER_NANOSECOND 2

static void branch(PtxWarp *warp, const PtxInstruction *instruction, PtxLanes lanes)
{
    ptx_warp_jump(warp, lanes, instruction->target);
}

static PtxLanes lanes_holding(const PtxWarp *warp, const PtxOperand *operand, guint64 value,
                              PtxLanes lanes)
{
    guint64 values[PTX_WARP_SIZE];
    ptx_read(warp->registers, operand, values);
    PtxLanes holding = 0;
    FOR_EACH_LANE (lane)
        holding |= values[lane] == value ? ptx_lane_bits[lane] : 0;
    return holding & lanes;
}

static void branch_if_equal(PtxWarp *warp, const PtxInstruction *instruction, PtxLanes lanes)
{
    guint64 value = ptx_read_lane(warp->registers, &instruction->operands[1], 0);
    if ((lanes = lanes_holding(warp, instruction->operands, value, lanes)))
        ptx_warp_jump(warp, lanes, instruction->target);
}

static void call(PtxWarp *warp, const PtxInstruction *instruction, PtxLanes lanes)
{
    if (instruction->call->callee) {
        ptx_warp_call(warp, lanes, instruction, instruction->call->callee);
        return;
    }
    while (lanes && warp->block->state == PTX_BLOCK_RUNNING) {
        guint lane = ptx_first_lane(lanes);
        guint64 address = ptx_read_lane(warp->registers, instruction->operands, lane);
        PtxLanes together = lanes_holding(warp, instruction->operands, address, lanes);
        const PtxFunction *callee =
            ptx_program_find_function(warp->block->grid->kernel->program, address);
        if (callee && !callee->is_kernel)
            ptx_warp_call(warp, together, instruction, callee);
        else
            ptx_warp_stop(warp, lane, PTX_BAD_CALL, NULL);
        lanes &= ~together;
    }
}

static void return_to_caller(PtxWarp *warp, const PtxInstruction *instruction, PtxLanes lanes)
{
    ptx_warp_return(warp, lanes);
}

static void end_threads(PtxWarp *warp, const PtxInstruction *instruction, PtxLanes lanes)
{
    ptx_warp_exit(warp, lanes);
}

static void trap(PtxWarp *warp, const PtxInstruction *instruction, PtxLanes lanes)
{
    ptx_warp_stop(warp, ptx_first_lane(lanes), PTX_TRAPPED, NULL);
}

static void stop_for_lack(PtxWarp *warp, const PtxInstruction *instruction, PtxLanes lanes)
{
    ptx_warp_stop(warp, ptx_first_lane(lanes), PTX_UNSUPPORTED, g_strdup(instruction->lack));
}

/* The sources are the barrier's number, then perhaps how many threads, then a reduction's vote. */
static void arrive(PtxWarp *warp, const PtxInstruction *instruction, PtxLanes lanes, gboolean waits)
{
    const PtxOperand *sources = instruction->operands + instruction->result_count;
    const PtxOperand *vote = instruction->operands + instruction->operand_count - 1;
    guint lane = ptx_first_lane(lanes);
    gboolean is_counted = instruction->operand_count == 2 * instruction->result_count + 2;
    ptx_barrier_arrive(
        warp, lanes, ptx_read_lane(warp->registers, sources, lane) % PTX_BARRIER_COUNT,
        is_counted ? (guint)ptx_read_lane(warp->registers, sources + 1, lane) : 0,
        instruction->result_count ? ptx_read_predicate(warp->registers, vote) : 0, waits);
}

static void wait_at_barrier(PtxWarp *warp, const PtxInstruction *instruction, PtxLanes lanes)
{
    arrive(warp, instruction, lanes, TRUE);
}

static void pass_barrier(PtxWarp *warp, const PtxInstruction *instruction, PtxLanes lanes)
{
    arrive(warp, instruction, lanes, FALSE);
}

/* `a` threads of the `b` at the barrier voted true. */
MEANING(count_votes)
{
    return a;
}

MEANING(all_voted)
{
    return a == b;
}

MEANING(any_voted)
{
    return a > 0;
}

/* Accesses happen in order here, so a fence only has to let the block see the others' work. */
static void fence(PtxWarp *warp, const PtxInstruction *instruction, PtxLanes lanes)
{
    if (instruction->form.scope != PTX_SCOPE_BLOCK)
        ptx_block_claim_order(warp);
}

static void sleep_a_while(PtxWarp *warp, const PtxInstruction *instruction, PtxLanes lanes)
{
    warp->block->clock +=
        CYCLES_PER_NANOSECOND *
        ptx_read_lane(warp->registers, instruction->operands, ptx_first_lane(lanes));
}

const PtxOpcode ptx_branch = {.spelling = "bra", .execute = branch, .role = PTX_BRANCHES};
const PtxOpcode ptx_branch_if_equal = {
    .spelling = "brx.idx", .execute = branch_if_equal, .role = PTX_BRANCHES};
const PtxOpcode ptx_call = {.spelling = "call", .execute = call};
const PtxOpcode ptx_return = {.spelling = "ret", .execute = return_to_caller, .role = PTX_LEAVES};
const PtxOpcode ptx_stop_for_lack = {.spelling = "", .execute = stop_for_lack};

#define WAITS .execute = wait_at_barrier, .heeds = PTX_MOD_SCOPE
#define FENCES .execute = fence, .heeds = PTX_MOD_SCOPE | PTX_MOD_ORDER, .role = PTX_FENCES
#define TRUTH PTX_ONLY(PTX_PRED)

const PtxOpcode ptx_control_opcodes[] = {
    {"ret", PTX_UNTYPED, "=", .execute = return_to_caller, .role = PTX_LEAVES},
    {"exit", PTX_UNTYPED, "=", .execute = end_threads, .role = PTX_LEAVES},
    {"trap", PTX_UNTYPED, "=", .execute = trap, .role = PTX_LEAVES},
    {"brkpt", PTX_UNTYPED, "=", .execute = trap, .role = PTX_LEAVES},

    {"bar.sync", PTX_UNTYPED, "=u?u", WAITS},
    {"bar.arrive", PTX_UNTYPED, "=uu", .execute = pass_barrier, .heeds = PTX_MOD_SCOPE},
    {"bar.red.popc", PTX_INTEGERS, "u=u~up", count_votes, WAITS},
    {"bar.red.and", TRUTH, "p=u~up", all_voted, WAITS},
    {"bar.red.or", TRUTH, "p=u~up", any_voted, WAITS},
    {"barrier.sync", PTX_UNTYPED, "=u?u", WAITS},
    {"barrier.arrive", PTX_UNTYPED, "=uu", .execute = pass_barrier, .heeds = PTX_MOD_SCOPE},
    {"barrier.red.popc", PTX_INTEGERS, "u=u~up", count_votes, WAITS},
    {"barrier.red.and", TRUTH, "p=u~up", all_voted, WAITS},
    {"barrier.red.or", TRUTH, "p=u~up", any_voted, WAITS},

    {"membar", PTX_UNTYPED, "=", FENCES},
    {"fence", PTX_UNTYPED, "=", FENCES},
    {"fence.proxy.async", PTX_UNTYPED, "=", .execute = ptx_execute_nothing, .heeds = PTX_MOD_SPACE},
    {"fence.mbarrier_init.release.cluster", PTX_UNTYPED, "=", .execute = ptx_execute_nothing},
    {"nanosleep", PTX_INTEGERS, "=T", .execute = sleep_a_while},

    /* A launch here starts only once the one before it has ended. */
    {"griddepcontrol.wait", PTX_UNTYPED, "=", .execute = ptx_execute_nothing},
    {"griddepcontrol.launch_dependents", PTX_UNTYPED, "=", .execute = ptx_execute_nothing},
    {"pmevent", PTX_UNTYPED, "=u", .execute = ptx_execute_nothing},
    {0},
};
