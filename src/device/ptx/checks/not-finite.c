/* NaNs and infinities in registers: where they are made, and what is computed from them.
 *
 * CUDA's maths library has no source lines, and makes them on its way to ordinary results. So a
 * call of it counts as one operation, at the user's line. */
#include "device/ptx/checks/not-finite-private.h"

#include "device/ptx/instructions/instructions.h"

#include <string.h>

/* In numbers followed. Each takes a look into a table, and a spoilt result has millions. */
#define MOST_EFFORT_IN_LAUNCH 1000000
#define MOST_EFFORT 8000000

/* What an operation was given. */
typedef struct {
    PtxFloatClass worst;
    const PtxMaker *maker; /* of that */
} Given;

gboolean ptx_not_finite_may_go_on(PtxNotFiniteCheck *check)
{
    if (check->effort_in_launch < MOST_EFFORT_IN_LAUNCH && check->effort < MOST_EFFORT) {
        check->effort_in_launch++;
        check->effort++;
        return TRUE;
    }
    if (g_hash_table_size(check->held) > 0)
        g_hash_table_remove_all(check->held);
    check->hazards->has_forgotten |= !check->has_handed_over[PTX_NOT_A_NUMBER];
    return FALSE;
}

PtxLanes ptx_not_finite_lanes(const PtxFrame *frame, const PtxOperand *operand, PtxLanes lanes)
{
    guint64 infinity = ptx_infinity_of(operand->type);
    const void *source = ptx_source(frame->registers, operand);
    PtxLanes found = 0;
    if (infinity && operand->lane_bytes == 8) {
        FOR_EACH_LANE (lane)
            found |= ptx_lane_bits[lane] &
                     -(PtxLanes)((~((const guint64 *)source)[lane] & infinity) == 0);
    } else if (infinity && operand->lane_bytes == 4) {
        FOR_EACH_LANE (lane)
            found |= ptx_lane_bits[lane] &
                     -(PtxLanes)((~((const guint32 *)source)[lane] & (guint32)infinity) == 0);
    }
    return found & lanes;
}

void ptx_not_finite_hold(PtxNotFiniteCheck *check, gconstpointer place, const PtxMaker *maker)
{
    if (maker)
        g_hash_table_insert(check->held, (gpointer)place, (gpointer)maker);
    else
        g_hash_table_remove(check->held, place);
}

static void consider(Given *given, PtxFloatClass class, const PtxMaker *maker)
{
    if (class > given->worst || (class != PTX_FINITE && class == given->worst && !given->maker))
        *given = (Given){.worst = class, .maker = maker};
}

static gboolean is_library(const PtxFunction *function)
{
    return !function->code[function->instruction_count - 1].source->file;
}

/* The call of the maths library whose result this instruction fetches, or NULL. */
static const PtxCall *find_library_call(const PtxFrame *frame, const PtxInstruction *instruction)
{
    const PtxInstruction *before = instruction - 1;
    if (instruction->opcode->role != PTX_LOADS || instruction == frame->function->code ||
        before->opcode != &ptx_call ||
        !instruction->operands[instruction->result_count].is_in_frame)
        return NULL;
    const PtxFunction *callee = before->call->callee;
    return callee && is_library(callee) && !strstr(callee->name, "nan") ? before->call : NULL;
}

static Given look_at_arguments(const PtxNotFiniteCheck *check, const PtxCall *call, guint lane)
{
    Given given = {0};
    for (guint i = 0; i < call->arguments->len; i++) {
        PtxSlot slot = g_array_index(call->arguments, PtxSlot, i);
        const guint8 *at =
            ptx_warp_stack(check->last.warp, lane) + check->last.frame->stack_base + slot.offset;
        guint64 bits = 0;
        memcpy(&bits, at, MIN(slot.size, sizeof bits));
        consider(&given, ptx_float_classify(ptx_bits_of_size(slot.size), bits),
                 g_hash_table_lookup(check->held, at));
    }
    return given;
}

static Given look_at_sources(const PtxNotFiniteCheck *check, guint lane, guint64 result)
{
    const PtxInstruction *instruction = check->last.instruction;
    const PtxFrame *frame = check->last.frame;
    gboolean copies =
        instruction->opcode->role == PTX_MOVES || instruction->opcode->role == PTX_MOVES_BITS;
    Given given = {0};
    for (guint i = 1; i < instruction->operand_count; i++) {
        const PtxOperand *source = &instruction->operands[i];
        guint64 bits = ptx_read_lane(frame->registers, source, lane);
        if (copies ? bits == result : ptx_type_is_one_float(source->type))
            consider(&given, ptx_float_classify(source->type, bits),
                     g_hash_table_lookup(check->held, ptx_lane_place(frame, source, lane)));
    }
    return given;
}

static const PtxMaker *note_making(PtxNotFiniteCheck *check, guint lane, PtxFloatClass class,
                                   Given given, const PtxCall *call)
{
    const PtxInstruction *instruction = check->last.instruction;
    const char *key = (const char *)ptx_call_path(check->last.frame, instruction) + class;
    PtxMaker *maker = g_hash_table_lookup(check->makers, key);
    if (maker)
        return maker;
    maker = g_new0(PtxMaker, 1);
    maker->type = instruction->operands[0].type;
    maker->hazard = (PtxHazard){
        .kind = PTX_NOT_FINITE_MADE,
        .place = ptx_warp_place(check->last.warp, check->last.frame, instruction, lane),
        .not_finite = {.is_nan = class == PTX_NOT_A_NUMBER,
                       .is_from_infinity = given.worst == PTX_INFINITE,
                       .operation = call ? call->callee->name : instruction->opcode->spelling},
    };
    if (given.maker) {
        maker->hazard.not_finite.first = given.maker->hazard.place;
        maker->hazard.not_finite.first_operation = given.maker->hazard.not_finite.operation;
    }
    g_hash_table_insert(check->makers, (gpointer)key, maker);
    if (!check->has_made[class])
        ptx_hazards_add(check->hazards, maker->hazard);
    check->has_made[class] = TRUE;
    return maker;
}

static void follow_last_instruction(PtxNotFiniteCheck *check)
{
    const PtxInstruction *instruction = check->last.instruction;
    const PtxFrame *frame = check->last.frame;
    const PtxOperand *result = instruction->operands;
    PtxRole role = instruction->opcode->role;
    const PtxCall *call = find_library_call(frame, instruction);
    FOR_LANES_IN (lane, ptx_not_finite_lanes(frame, result, check->last.lanes)) {
        if (!ptx_not_finite_may_go_on(check))
            return;
        guint64 bits = ptx_read_lane(frame->registers, result, lane);
        PtxFloatClass class = ptx_float_classify(result->type, bits);
        Given given =
            call ? look_at_arguments(check, call, lane) : look_at_sources(check, lane, bits);
        if (class > given.worst && role != PTX_MOVES && role != PTX_MOVES_BITS)
            given.maker = note_making(check, lane, class, given, call);
        ptx_not_finite_hold(check, ptx_lane_place(frame, result, lane), given.maker);
    }
}

static gboolean is_worth_a_look(const PtxNotFiniteCheck *check, const PtxFrame *frame,
                                const PtxInstruction *instruction)
{
    PtxRole role = instruction->opcode->role;
    if (instruction->result_count != 1 || !instruction->source->file)
        return FALSE;
    if (role == PTX_MOVES || role == PTX_MOVES_BITS)
        return g_hash_table_size(check->held) > 0;
    if (!ptx_type_is_one_float(instruction->operands[0].type))
        return FALSE;
    return instruction->opcode->meaning ? role != PTX_IS_ATOMIC && !instruction->opcode->finish
                                        : find_library_call(frame, instruction) != NULL;
}

static void offer(PtxNotFiniteCheck *check, const PtxWarp *warp, const PtxInstruction *instruction,
                  PtxLanes lanes)
{
    const PtxOperand *source = &instruction->operands[instruction->result_count];
    const PtxMaker *maker = NULL;
    FOR_LANES_IN (lane, ptx_not_finite_lanes(warp->frame, source, lanes))
        if (!maker)
            maker = g_hash_table_lookup(check->held, ptx_lane_place(warp->frame, source, lane));
    check->offered[warp->index] = maker;
}

static void on_instruction(PtxObserver *self, PtxWarp *warp, const PtxInstruction *instruction,
                           PtxLanes lanes)
{
    PtxNotFiniteCheck *check = (PtxNotFiniteCheck *)self;
    if (check->last.instruction)
        follow_last_instruction(check);
    check->last.instruction = NULL;
    if (instruction->opcode->role == PTX_SHUFFLES)
        offer(check, warp, instruction, lanes);
    if (!is_worth_a_look(check, warp->frame, instruction))
        return;
    check->last.warp = warp;
    check->last.frame = warp->frame;
    check->last.instruction = instruction;
    check->last.lanes = lanes;
}

static void on_collective(PtxObserver *self, PtxWarp *warp, PtxFrame *frame,
                          const PtxInstruction *instruction, PtxLanes lanes)
{
    PtxNotFiniteCheck *check = (PtxNotFiniteCheck *)self;
    if (instruction->opcode->role != PTX_SHUFFLES || g_hash_table_size(check->held) == 0)
        return;
    FOR_LANES_IN (lane, lanes)
        ptx_not_finite_hold(check, ptx_lane_place(frame, instruction->operands, lane),
                            check->offered[warp->index]);
}

static void on_end_grid(PtxObserver *self)
{
    PtxNotFiniteCheck *check = (PtxNotFiniteCheck *)self;
    check->last.instruction = NULL;
    g_hash_table_remove_all(check->held);
}

PtxObserver *ptx_not_finite_check_new(PtxHazards *hazards)
{
    PtxNotFiniteCheck check = {
        .observer = {.instruction = on_instruction,
                     .access = ptx_not_finite_follow_access,
                     .collective = on_collective,
                     .enter = ptx_not_finite_enter,
                     .leave = ptx_not_finite_leave,
                     .end_grid = on_end_grid},
        .hazards = hazards,
        .makers = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .held = g_hash_table_new(NULL, NULL),
        .stored = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL),
    };
    return g_memdup2(&check, sizeof check);
}

void ptx_not_finite_check_free(PtxObserver *observer)
{
    PtxNotFiniteCheck *check = (PtxNotFiniteCheck *)observer;
    g_hash_table_unref(check->makers);
    g_hash_table_unref(check->held);
    g_hash_table_unref(check->stored);
    g_free(check);
}

void ptx_not_finite_check_end_launch(PtxObserver *observer)
{
    PtxNotFiniteCheck *check = (PtxNotFiniteCheck *)observer;
    /* There is nothing left to learn once a NaN has reached the host. */
    if (check->has_handed_over[PTX_NOT_A_NUMBER])
        *observer = (PtxObserver){0};
    check->effort_in_launch = 0;
}
