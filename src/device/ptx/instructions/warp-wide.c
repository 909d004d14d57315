/* Shuffles, votes and reductions: what a warp's lanes do together. Each lane offers its first
 * source, and its last is the mask of the lanes that it waits for. */
#include "device/ptx/instructions/instructions.h"

#include "device/ptx/machine/block.h"
#include "device/ptx/machine/operand.h"

#include <string.h>

PTX_VECTORIZED static void offer(PtxWarp *warp, const PtxInstruction *instruction, PtxLanes lanes)
{
    guint64 values[PTX_WARP_SIZE];
    guint32 masks[PTX_WARP_SIZE];
    ptx_read_raw(warp->registers, &instruction->operands[instruction->operand_count - 1], values);
    FOR_EACH_LANE (lane)
        masks[lane] = (guint32)values[lane];
    ptx_put_32(warp->members, masks, lanes);
    ptx_read(warp->registers, &instruction->operands[instruction->result_count], values);
    ptx_put_64(warp->offered, values, lanes);
    ptx_collective_arrive(warp, instruction, lanes);
}

/* The lanes that take part with this one. */
static PtxLanes fellows_of(const PtxWarp *warp, guint lane)
{
    return (warp->members[lane] & warp->live) | ptx_lane_bits[lane];
}

static void finish_waiting(PtxWarp *warp, const PtxInstruction *instruction, guint8 *registers,
                           PtxLanes lanes)
{
}

typedef enum { UP, DOWN, BUTTERFLY, INDEX } Shuffle;

/* `c` holds the last lane that may be read, and above it the bits that name a lane's segment. A
 * lane that would read outside that reads itself. */
PTX_INLINE void find_origins(const PtxInstruction *instruction, const guint8 *registers,
                             Shuffle kind, gint32 *origins, guint64 *inside)
{
    const PtxOperand *sources = instruction->operands + instruction->result_count;
    guint64 b[PTX_WARP_SIZE], c[PTX_WARP_SIZE];
    ptx_read_raw(registers, &sources[1], b);
    ptx_read_raw(registers, &sources[2], c);
    FOR_EACH_LANE (lane) {
        int own = (int)lane, step = (int)b[lane] & 31, segment = (int)c[lane] >> 8 & 31;
        int bound = (own & segment) | ((int)c[lane] & 31 & ~segment);
        int from = kind == UP          ? own - step
                   : kind == DOWN      ? own + step
                   : kind == BUTTERFLY ? own ^ step
                                       : (own & segment) | (step & ~segment);
        int is_inside = kind == UP ? from >= bound : from <= bound;
        inside[lane] = is_inside;
        origins[lane] = is_inside ? from : own;
    }
}

/* Reading a lane that is not there gives 0. */
PTX_INLINE void shuffle(PtxWarp *warp, const PtxInstruction *instruction, guint8 *registers,
                        PtxLanes lanes, Shuffle kind)
{
    guint64 values[PTX_WARP_SIZE], inside[PTX_WARP_SIZE];
    gint32 origins[PTX_WARP_SIZE], is_there[PTX_WARP_SIZE];
    PtxLanes live = warp->live;
    find_origins(instruction, registers, kind, origins, inside);
    FOR_EACH_LANE (lane)
        is_there[lane] = -(gint32)(((warp->members[lane] & live) | lanes) >> origins[lane] & 1);
    FOR_EACH_LANE_UNROLLED (lane)
        values[lane] = warp->offered[origins[lane]] & (guint32)is_there[lane];
    ptx_write_raw(registers, &instruction->operands[0], values, lanes);
    if (instruction->result_count == 2)
        ptx_write_raw(registers, &instruction->operands[1], inside, lanes);
}

#define SHUFFLE(name, kind)                                                                        \
    PTX_VECTORIZED static void name(PtxWarp *warp, const PtxInstruction *instruction,              \
                                    guint8 *registers, PtxLanes lanes)                             \
    {                                                                                              \
        shuffle(warp, instruction, registers, lanes, kind);                                        \
    }

SHUFFLE(shuffle_up, UP)
SHUFFLE(shuffle_down, DOWN)
SHUFFLE(shuffle_butterfly, BUTTERFLY)
SHUFFLE(shuffle_by_index, INDEX)

void ptx_shuffle_find_origins(const PtxInstruction *instruction, const guint8 *registers,
                              gint32 *origins)
{
    const char *direction = strrchr(instruction->opcode->spelling, '.') + 1;
    Shuffle kind = g_str_equal(direction, "up")     ? UP
                   : g_str_equal(direction, "down") ? DOWN
                   : g_str_equal(direction, "bfly") ? BUTTERFLY
                                                    : INDEX;
    guint64 inside[PTX_WARP_SIZE];
    find_origins(instruction, registers, kind, origins, inside);
}

static PtxLanes lanes_offering(const PtxWarp *warp, guint64 value)
{
    PtxLanes offering = 0;
    FOR_EACH_LANE (lane)
        offering |= warp->offered[lane] == value ? ptx_lane_bits[lane] : 0;
    return offering;
}

/* Of the fellows `b`, those in `a` voted true. */
MEANING(ballot)
{
    return a;
}

MEANING(all_voted)
{
    return a == b;
}

MEANING(any_voted)
{
    return a != 0;
}

MEANING(all_agreed)
{
    return a == 0 || a == b;
}

static void vote(PtxWarp *warp, const PtxInstruction *instruction, guint8 *registers,
                 PtxLanes lanes)
{
    guint64 results[PTX_WARP_SIZE] = {0};
    PtxLanes ayes = lanes_offering(warp, 1);
    FOR_LANES_IN (lane, lanes) {
        PtxLanes fellows = fellows_of(warp, lane);
        results[lane] =
            instruction->opcode->meaning(&instruction->form, ayes & fellows, fellows, 0, 0);
    }
    ptx_write(registers, instruction->operands, results, lanes);
}

static void match_any(PtxWarp *warp, const PtxInstruction *instruction, guint8 *registers,
                      PtxLanes lanes)
{
    guint64 results[PTX_WARP_SIZE] = {0};
    FOR_LANES_IN (lane, lanes)
        results[lane] = lanes_offering(warp, warp->offered[lane]) & fellows_of(warp, lane);
    ptx_write(registers, instruction->operands, results, lanes);
}

static void match_all(PtxWarp *warp, const PtxInstruction *instruction, guint8 *registers,
                      PtxLanes lanes)
{
    guint64 results[PTX_WARP_SIZE] = {0}, agree[PTX_WARP_SIZE] = {0};
    FOR_LANES_IN (lane, lanes) {
        agree[lane] = !(fellows_of(warp, lane) & ~lanes_offering(warp, warp->offered[lane]));
        results[lane] = agree[lane] ? fellows_of(warp, lane) : 0;
    }
    ptx_write(registers, &instruction->operands[0], results, lanes);
    if (instruction->result_count == 2)
        ptx_write(registers, &instruction->operands[1], agree, lanes);
}

MEANING(add)
{
    return a + b;
}

/* These have 32 bits, so even the unsigned ones compare rightly as signed. */
MEANING(minimum)
{
    return MIN((gint64)a, (gint64)b);
}

MEANING(maximum)
{
    return MAX((gint64)a, (gint64)b);
}

MEANING(combine_bits)
{
    return form->combiner == PTX_AND ? a & b : form->combiner == PTX_OR ? a | b : a ^ b;
}

static void reduce(PtxWarp *warp, const PtxInstruction *instruction, guint8 *registers,
                   PtxLanes lanes)
{
    while (lanes) {
        guint first = ptx_first_lane(lanes);
        PtxLanes fellows = fellows_of(warp, first);
        guint64 total = warp->offered[first];
        FOR_LANES_IN (lane, fellows & ~ptx_lane_bits[first])
            total =
                instruction->opcode->meaning(&instruction->form, total, warp->offered[lane], 0, 0);
        ptx_write_same(registers, instruction->operands, total, lanes & fellows);
        lanes &= ~fellows;
    }
}

static void elect(PtxWarp *warp, const PtxInstruction *instruction, guint8 *registers,
                  PtxLanes lanes)
{
    guint64 leaders[PTX_WARP_SIZE] = {0}, leads[PTX_WARP_SIZE] = {0};
    FOR_LANES_IN (lane, lanes) {
        leaders[lane] = ptx_first_lane(fellows_of(warp, lane));
        leads[lane] = leaders[lane] == lane;
    }
    ptx_write(registers, &instruction->operands[0], leaders, lanes);
    if (instruction->result_count == 2)
        ptx_write(registers, &instruction->operands[1], leads, lanes);
}

static void read_active_lanes(PtxWarp *warp, const PtxInstruction *instruction, PtxLanes lanes)
{
    ptx_write_same(warp->registers, instruction->operands, lanes, lanes);
}

#define WORD PTX_ONLY(PTX_B32)
#define WORDS (PTX_ONLY(PTX_U32) | PTX_ONLY(PTX_S32))
#define TRUTH PTX_ONLY(PTX_PRED)

const PtxOpcode ptx_warp_opcodes[] = {
    {"bar.warp.sync", PTX_UNTYPED, "=u", .execute = offer, .finish = finish_waiting,
     .role = PTX_JOINS_LANES},
    {"shfl.sync.up", WORD, "T|=Tuuu", .execute = offer, .finish = shuffle_up, .role = PTX_SHUFFLES},
    {"shfl.sync.down", WORD, "T|=Tuuu", .execute = offer, .finish = shuffle_down,
     .role = PTX_SHUFFLES},
    {"shfl.sync.bfly", WORD, "T|=Tuuu", .execute = offer, .finish = shuffle_butterfly,
     .role = PTX_SHUFFLES},
    {"shfl.sync.idx", WORD, "T|=Tuuu", .execute = offer, .finish = shuffle_by_index,
     .role = PTX_SHUFFLES},
    {"vote.sync.ballot", WORD, "T=pu", ballot, offer, vote},
    {"vote.sync.all", TRUTH, "p=pu", all_voted, offer, vote},
    {"vote.sync.any", TRUTH, "p=pu", any_voted, offer, vote},
    {"vote.sync.uni", TRUTH, "p=pu", all_agreed, offer, vote},
    {"match.any.sync", PTX_BITS, "u=Tu", .execute = offer, .finish = match_any},
    {"match.all.sync", PTX_BITS, "u|=Tu", .execute = offer, .finish = match_all},
    {"redux.sync.add", WORDS, "T=Tu", add, offer, reduce},
    {"redux.sync.min", WORDS, "T=Tu", minimum, offer, reduce},
    {"redux.sync.max", WORDS, "T=Tu", maximum, offer, reduce},
    {"redux.sync", WORD, "T=Tu", combine_bits, offer, reduce, .heeds = PTX_MOD_COMBINER},
    {"elect.sync", PTX_UNTYPED, "u|=u", .execute = offer, .finish = elect},
    {"activemask", WORD, "T=", .execute = read_active_lanes},
    {0},
};
