/* Unset values in registers. To learn which bits of a result depend on unset ones, it runs the
 * instruction's own meaning with those filled in several ways, and sees what changes. So a product
 * with 0, a mask, or a choice of the other value all clear the taint, with no rules of their own.
 */
#include "device/ptx/checks/unset-private.h"

#include "device/ptx/instructions/instructions.h"
#include "device/ptx/machine/locals.h"

#include <string.h>

#define MOST_SOURCES 4
#define BITS_ALIGNMENT 64

/* As floats: 0, a NaN, and huge numbers of both signs. */
static const guint64 fillings[] = {0, G_MAXUINT64, 0x7e5a7e5a7e5a7e5aU, 0xfea5fea5fea5fea5U};

static void frame_marks_free(gpointer data)
{
    PtxFrameMarks *marks = data;
    g_aligned_free(marks->bits);
    g_free(marks->taints);
    g_free(marks);
}

static void on_enter(PtxObserver *self, PtxWarp *warp, PtxFrame *frame)
{
    PtxFrameMarks *marks = frame->notes[self->slot].data;
    if (!marks || marks->capacity < frame->register_capacity) {
        marks = g_new(PtxFrameMarks, 1);
        *marks = (PtxFrameMarks){
            .capacity = frame->register_capacity,
            .bits = g_aligned_alloc0(1, frame->register_capacity, BITS_ALIGNMENT),
            .taints = g_new0(PtxTaint, frame->register_capacity / 4),
        };
        ptx_note_set(&frame->notes[self->slot], marks, frame_marks_free);
    }
    guint lasting = frame->function->lasting_bytes;
    memset(marks->bits, 0xff, lasting);
    for (guint i = 0; i < lasting / 4; i++)
        marks->taints[i] = (PtxTaint){.lanes = PTX_ALL_LANES, .mark = PTX_NEVER_SET};
    ptx_unset_enter_stack((PtxUnsetCheck *)self, warp, frame);
}

void ptx_unset_bits_read(const PtxFrameMarks *marks, const PtxOperand *operand, guint64 *bits)
{
    PtxLanes lanes = ptx_taint_of(marks, operand).lanes;
    guint64 kept = G_MAXUINT64 >> ((64 - ptx_types[operand->type].bits) & 63);
    if (lanes && operand->lane_bytes)
        ptx_read_raw(marks->bits, operand, bits);
    FOR_EACH_LANE (lane)
        bits[lane] = !ptx_has_lane(lanes, lane) ? 0 : operand->lane_bytes ? bits[lane] & kept : 1;
}

void ptx_unset_bits_write(PtxFrameMarks *marks, const PtxOperand *operand, const guint64 *bits,
                          PtxLanes lanes, PtxMark mark)
{
    PtxTaint *taint = &marks->taints[operand->offset / 4];
    guint64 kept = G_MAXUINT64 >> ((64 - ptx_types[operand->type].bits) & 63);
    PtxLanes unset = 0;
    FOR_EACH_LANE (lane)
        unset |= bits[lane] & kept ? ptx_lane_bits[lane] : 0;
    unset &= mark == PTX_SET ? 0 : lanes;
    taint->lanes = (taint->lanes & ~lanes) | unset;
    if (!unset)
        return;
    taint->mark = mark;
    if (operand->lane_bytes)
        ptx_write(marks->bits, operand, bits, unset);
}

/* The variable that the running instruction finds unset, or NULL. */
static const char *name_unset_source(const PtxUnsetCheck *check, const PtxWarp *warp, guint lane)
{
    const PtxInstruction *instruction = warp->next - 1;
    for (guint i = instruction->result_count; i < instruction->operand_count; i++) {
        const PtxOperand *source = &instruction->operands[i];
        PtxTaint taint = ptx_taint_of(ptx_frame_marks(check, warp->frame), source);
        if (ptx_has_lane(taint.lanes, lane) && taint.mark == PTX_NEVER_SET && !source->is_in_depot)
            return ptx_locals_name_operand(warp, source);
    }
    return NULL;
}

PtxMark ptx_story_compute(PtxUnsetCheck *check, PtxWarp *warp, guint lane, PtxMark mark)
{
    PtxUnsetMemory *memory = check->memory;
    if (mark == PTX_SET || ptx_story(memory, mark)->is_computed)
        return mark;
    gconstpointer key =
        mark == PTX_NEVER_SET ? ptx_call_path(warp->frame, warp->next - 1) : GUINT_TO_POINTER(mark);
    PtxMark known = ptx_story_find(memory, key);
    if (known)
        return known;
    PtxStory story = *ptx_story(memory, mark);
    story.is_computed = TRUE;
    if (mark == PTX_NEVER_SET)
        story.hazard = (PtxHazard){
            .origin = PTX_FROM_VARIABLE,
            .other = ptx_place_now(warp, lane),
            .access = {.kind = PTX_IN_LOCAL, .name = name_unset_source(check, warp, lane)}};
    return ptx_story_add(memory, key, story);
}

static void report_use(PtxUnsetCheck *check, PtxWarp *warp, const PtxOperand *operand,
                       PtxLanes lanes, PtxHazardKind kind)
{
    PtxTaint *taint = &ptx_frame_marks(check, warp->frame)->taints[operand->offset / 4];
    guint lane = ptx_first_lane(taint->lanes & lanes);
    PtxMark mark = ptx_story_compute(check, warp, lane, taint->mark);
    if (mark != PTX_SET && !ptx_story(check->memory, mark)->is_reported) {
        ptx_story_report(check->memory, mark, kind, ptx_place_now(warp, lane));
        ptx_story(check->memory, mark)->is_reported = TRUE;
    }
    taint->lanes &= ~lanes;
}

/* A number that differs at all is spoilt as a whole, but not the other of a pair. */
static guint64 spoil(guint64 changes, gboolean is_pair)
{
    if (!is_pair)
        return changes ? G_MAXUINT64 : 0;
    return (changes & G_MAXUINT16 ? G_MAXUINT16 : 0) |
           (changes >> 16 & G_MAXUINT16 ? 0xffff0000U : 0);
}

static void follow_meaning(PtxUnsetCheck *check, PtxWarp *warp, const PtxInstruction *instruction,
                           PtxLanes lanes, PtxLanes tainted, PtxMark mark)
{
    PtxFrameMarks *marks = ptx_frame_marks(check, warp->frame);
    const PtxOperand *sources = instruction->operands + 1;
    guint count = instruction->operand_count - 1U;
    guint64 values[MOST_SOURCES][PTX_WARP_SIZE], bits[MOST_SOURCES][PTX_WARP_SIZE];
    guint64 changes[PTX_WARP_SIZE] = {0};
    for (guint i = 0; i < count; i++) {
        ptx_read(warp->registers, &sources[i], values[i]);
        ptx_unset_bits_read(marks, &sources[i], bits[i]);
    }
    /* No few fillings can try a comparison. */
    gboolean is_arithmetic = instruction->opcode->role != PTX_MOVES_BITS;
    gboolean is_pair = ptx_types[instruction->operands[0].type].half != PTX_NO_TYPE ||
                       ptx_types[instruction->form.types[1]].half != PTX_NO_TYPE;
    gboolean compares = (instruction->form.modifiers & PTX_MOD_COMPARISON) != 0;
    FOR_LANES_IN (lane, tainted) {
        guint64 results[G_N_ELEMENTS(fillings)], any_unset = 0;
        for (gsize way = 0; way < G_N_ELEMENTS(fillings); way++) {
            guint64 filled[MOST_SOURCES] = {0};
            for (guint i = 0; i < count; i++) {
                filled[i] = ptx_type_extend(sources[i].type, (values[i][lane] & ~bits[i][lane]) |
                                                                 (fillings[way] & bits[i][lane]));
                any_unset |= bits[i][lane];
            }
            results[way] = ptx_apply_meaning(instruction->opcode->meaning, &instruction->form,
                                             filled[0], filled[1], filled[2], filled[3]);
            changes[lane] |= results[way] ^ results[0];
        }
        if (compares && is_pair)
            changes[lane] = any_unset;
        else if (compares && any_unset)
            changes[lane] = G_MAXUINT64;
        if (is_arithmetic)
            changes[lane] = spoil(changes[lane], is_pair);
    }
    ptx_unset_bits_write(
        marks, instruction->operands, changes, lanes,
        is_arithmetic ? ptx_story_compute(check, warp, ptx_first_lane(tainted), mark) : mark);
}

/* A move may pack parts into a whole, or take one apart. */
static void follow_move(PtxFrameMarks *marks, const PtxInstruction *instruction, PtxLanes lanes,
                        PtxMark mark)
{
    guint results = instruction->result_count, sources = instruction->operand_count - results;
    guint width = ptx_types[instruction->operands[0].type].bits / MAX(results, sources);
    guint64 parts[MOST_SOURCES][PTX_WARP_SIZE], kept = G_MAXUINT64 >> (64 - width);
    for (guint i = 0; i < sources; i++)
        ptx_unset_bits_read(marks, &instruction->operands[results + i], parts[i]);
    if (results != sources) {
        FOR_EACH_LANE (lane) {
            guint64 whole = 0;
            for (guint i = 0; i < sources; i++)
                whole |= (sources == 1 ? parts[i][lane] : parts[i][lane] & kept) << width * i;
            for (guint i = 0; i < results; i++)
                parts[i][lane] = results == 1 ? whole : whole >> width * i & kept;
        }
    }
    for (guint i = 0; i < results; i++)
        ptx_unset_bits_write(marks, &instruction->operands[i], parts[i], lanes, mark);
}

static void on_instruction(PtxObserver *self, PtxWarp *warp, const PtxInstruction *instruction,
                           PtxLanes lanes)
{
    PtxUnsetCheck *check = (PtxUnsetCheck *)self;
    PtxFrameMarks *marks = ptx_frame_marks(check, warp->frame);
    const PtxOperand *operands = instruction->operands;
    if (instruction->is_guarded && (ptx_taint_of(marks, &instruction->guard).lanes & warp->active))
        report_use(check, warp, &instruction->guard, warp->active, PTX_UNSET_DECIDES);

    PtxTaint all = {0};
    for (guint i = instruction->result_count; i < instruction->operand_count; i++) {
        PtxTaint taint = ptx_taint_of(marks, &operands[i]);
        if (!(taint.lanes & lanes))
            continue;
        if (operands[i].is_address || instruction->opcode->role == PTX_BRANCHES)
            report_use(check, warp, &operands[i], lanes,
                       operands[i].is_address ? PTX_UNSET_ADDRESS : PTX_UNSET_DECIDES);
        else
            all = (PtxTaint){.lanes = all.lanes | (taint.lanes & lanes),
                             .mark = all.lanes ? all.mark : taint.mark};
    }
    if (instruction->opcode->finish)
        ptx_unset_offer(check, warp, instruction, lanes);
    else if (instruction->opcode->role == PTX_CALLS_LIBRARY)
        ptx_unset_follow_library_call(check, warp, instruction->call, lanes);

    if (all.lanes && instruction->opcode->role == PTX_MOVES)
        follow_move(marks, instruction, lanes, all.mark);
    else if (all.lanes && !instruction->opcode->execute && instruction->result_count == 1)
        follow_meaning(check, warp, instruction, lanes, all.lanes, all.mark);
    else
        for (guint i = 0; i < instruction->result_count; i++)
            marks->taints[operands[i].offset / 4].lanes &= ~lanes;
}

PtxObserver *ptx_unset_check_new(PtxUnsetMemory *memory)
{
    PtxUnsetCheck check = {
        .observer = {.start_block = ptx_unset_start_block,
                     .enter = on_enter,
                     .leave = ptx_unset_leave_stack,
                     .instruction = on_instruction,
                     .access = ptx_unset_follow_access,
                     .collective = ptx_unset_follow_shuffle},
        .memory = memory,
    };
    return g_memdup2(&check, sizeof check);
}
