/* The observer itself: it keeps a shadow beside each register, and hands on each instruction. */
#include "device/ptx/shadow/shadow-private.h"

#include "device/ptx/instructions/instructions.h"

#include <math.h>

static void frame_free(gpointer data)
{
    ShadowFrame *frame = data;
    for (guint i = 0; i < frame->count; i++)
        ptx_strip_free(frame->registers[i]);
    g_free(frame->registers);
    g_free(frame);
}

/* The last of a frame's strips is what its lanes have offered to a shuffle. */
static PtxStrip **offered_in(const ShadowFrame *frame)
{
    return &frame->registers[frame->count - 1];
}

static void put(PtxStrip **to, const PtxStrip *from, PtxLanes lanes)
{
    if (!*to && from && (from->live & lanes))
        *to = g_new0(PtxStrip, 1);
    if (*to)
        ptx_strip_put(*to, from, lanes);
}

void shadow_set_result(ShadowFrame *frame, const PtxOperand *result, const PtxStrip *from,
                       PtxLanes lanes)
{
    if (result->lane_bytes)
        put(&frame->registers[result->offset / PTX_REGISTER_BYTES], from, lanes);
}

guint shadow_open_account(PtxShadow *shadow, ShadowLine *line)
{
    PtxLineFacts *facts = &line->about.facts;
    if (facts->account == PTX_NO_ACCOUNT)
        facts->account =
            shadow->account_count < PTX_ACCOUNTS - 1 ? shadow->account_count++ : PTX_ACCOUNTS - 1;
    return facts->account;
}

/* A frame is used again and again, and so are its strips. */
static void on_enter(PtxObserver *self, PtxWarp *warp, PtxFrame *frame)
{
    PtxShadow *shadow = (PtxShadow *)self;
    ShadowFrame *own = shadow_frame(shadow, frame);
    guint count = frame->function->register_bytes / PTX_REGISTER_BYTES + 2;
    if (!own || own->count < count) {
        own = g_new(ShadowFrame, 1);
        *own = (ShadowFrame){.count = count, .registers = g_new0(PtxStrip *, count)};
        ptx_note_set(&frame->notes[self->slot], own, frame_free);
    }
    for (guint i = 0; i < own->count; i++)
        put(&own->registers[i], NULL, PTX_ALL_LANES);
    own->plans = shadow_plan_function(shadow, frame->function);
    if (!frame->caller) {
        own->calling_line = shadow->lines->pdata[0];
        return;
    }
    own->calling_line = shadow_line(shadow, frame->caller, frame->call);
    shadow_follow_slots(shadow, warp, frame->lanes, frame->function->parameters, frame->stack_base,
                        frame->call->call->arguments, frame->caller->stack_base);
}

static void on_leave(PtxObserver *self, PtxWarp *warp, PtxLanes lanes)
{
    const PtxFrame *frame = warp->frame;
    shadow_follow_slots((PtxShadow *)self, warp, lanes, frame->call->call->results,
                        frame->caller->stack_base, frame->function->results, frame->stack_base);
}

static void set_results(ShadowFrame *frame, const PtxInstruction *instruction, const PtxStrip *from,
                        PtxLanes lanes)
{
    for (guint i = 0; i < instruction->result_count; i++)
        shadow_set_result(frame, &instruction->operands[i], from, lanes);
}

/* Both halves of a double get its shadow. Whether it still fits is seen when it is next used. */
static void carry(ShadowFrame *frame, const PtxInstruction *instruction, PtxLanes lanes)
{
    const PtxStrip *from = NULL;
    for (guint i = instruction->result_count; i < instruction->operand_count && !from; i++) {
        from = shadow_of_operand(frame, &instruction->operands[i]);
        from = from && (from->live & lanes) ? from : NULL;
    }
    set_results(frame, instruction, from, lanes);
}

static void select_source(const PtxWarp *warp, ShadowFrame *frame,
                          const PtxInstruction *instruction, PtxLanes lanes)
{
    const PtxOperand *operands = instruction->operands;
    PtxLanes holds = ptx_read_predicate(warp->registers, &operands[3]);
    shadow_set_result(frame, operands, shadow_of_operand(frame, &operands[1]), lanes & holds);
    shadow_set_result(frame, operands, shadow_of_operand(frame, &operands[2]), lanes & ~holds);
}

static void on_instruction(PtxObserver *self, PtxWarp *warp, const PtxInstruction *instruction,
                           PtxLanes lanes)
{
    PtxShadow *shadow = (PtxShadow *)self;
    if (shadow->is_step_pending)
        shadow_finish_step(shadow);
    if (!lanes)
        return;
    ShadowFrame *frame = shadow_frame(shadow, warp->frame);
    const ShadowPlan *plan = shadow_plan(shadow, warp->frame, instruction);
    switch (plan->action) {
    case SHADOW_NOTHING:
        break;
    case SHADOW_COMPARES:
        shadow_compare(shadow, warp->frame, instruction, lanes);
        G_GNUC_FALLTHROUGH;
    case SHADOW_CLEARS:
        shadow->gaps |= plan->gaps;
        set_results(frame, instruction, NULL, lanes);
        break;
    case SHADOW_ACCESSES: /* A kernel's arguments are loaded with no access. */
        set_results(frame, instruction, NULL, instruction->opcode->role == PTX_LOADS ? lanes : 0);
        break;
    case SHADOW_CARRIES:
        carry(frame, instruction, lanes);
        break;
    case SHADOW_SELECTS:
        select_source(warp, frame, instruction, lanes);
        break;
    case SHADOW_SHUFFLES:
        put(offered_in(frame),
            shadow_of_operand(frame, &instruction->operands[instruction->result_count]), lanes);
        break;
    default:
        shadow_begin_step(shadow, warp->frame, instruction, lanes);
    }
}

static void on_collective(PtxObserver *self, PtxWarp *warp, PtxFrame *frame,
                          const PtxInstruction *instruction, PtxLanes lanes)
{
    PtxShadow *shadow = (PtxShadow *)self;
    if (instruction->opcode->role != PTX_SHUFFLES)
        return;
    ShadowFrame *own = shadow_frame(shadow, frame);
    const PtxStrip *offered = *offered_in(own);
    ptx_strip_empty(&shadow->scratch);
    if (offered && offered->live) {
        gint32 origins[PTX_WARP_SIZE];
        ptx_shuffle_find_origins(instruction, frame->registers, origins);
        ptx_strip_gather(&shadow->scratch, offered, origins);
    }
    shadow_set_result(own, instruction->operands, &shadow->scratch, lanes);
}

static void on_end_grid(PtxObserver *self)
{
    PtxShadow *shadow = (PtxShadow *)self;
    shadow->is_step_pending = FALSE;
    shadow->step_count = 0;
    ptx_store_empty(&shadow->on_chip);
    shadow_try_other_orders(shadow);
}

PtxShadow *ptx_shadow_new(guint64 most_bytes)
{
    PtxShadow *shadow = g_new0(PtxShadow, 1);
    shadow->observer = (PtxObserver){.enter = on_enter,
                                     .leave = on_leave,
                                     .instruction = on_instruction,
                                     .access = shadow_follow_access,
                                     .collective = on_collective,
                                     .end_grid = on_end_grid};
    shadow->plans = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    shadow->lines = g_ptr_array_new_with_free_func(g_free);
    shadow->line_by_place = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    shadow->terms = g_array_new(FALSE, FALSE, sizeof(AtomicTerm));
    ptx_store_init(&shadow->global, most_bytes);
    ptx_store_init(&shadow->on_chip, most_bytes / 4);
    shadow_find_line(shadow, &(PtxSource){0}); /* the first is for code with no line */
    return shadow;
}

void ptx_shadow_free(PtxShadow *shadow)
{
    g_hash_table_unref(shadow->plans);
    g_ptr_array_unref(shadow->lines);
    g_hash_table_unref(shadow->line_by_place);
    g_array_unref(shadow->terms);
    ptx_store_clear(&shadow->global);
    ptx_store_clear(&shadow->on_chip);
    g_free(shadow->scratch.parts);
    g_free(shadow);
}

PtxObserver *ptx_shadow_get_observer(PtxShadow *shadow)
{
    return &shadow->observer;
}

void ptx_shadow_forget_code(PtxShadow *shadow)
{
    g_hash_table_remove_all(shadow->plans);
}

double ptx_shadow_take_stored_error(PtxShadow *shadow)
{
    double error =
        shadow->stored_values > 0 ? sqrt(shadow->stored_errors / shadow->stored_values) : NAN;
    shadow->stored_errors = shadow->stored_values = 0;
    return error;
}

void ptx_shadow_copy(PtxShadow *shadow, guint64 to, guint64 from, guint64 bytes)
{
    ptx_store_copy(&shadow->global, to, from, bytes);
}

void ptx_shadow_forget(PtxShadow *shadow, guint64 address, guint64 bytes)
{
    ptx_store_forget(&shadow->global, address, bytes);
}

double ptx_shadow_find_error(PtxShadow *shadow, guint64 address, guint bytes, double value,
                             PtxBlame *blame)
{
    const PtxStrip *strip = ptx_store_find(&shadow->global, bytes, address / bytes);
    guint entry = address / bytes % PTX_WARP_SIZE;
    double scale = ptx_strip_scale(strip, entry, value);
    double error = scale != 0 ? scale * strip->error[entry] : 0;
    if (blame && isfinite(value))
        blame->values += fabs(value);
    else if (blame)
        blame->not_finite++;
    if (!blame || error == 0)
        return error;
    blame->errors += fabs(error);
    blame->largest_error = MAX(blame->largest_error, fabs(error));
    for (guint i = 0; i < strip->count; i++)
        blame->caused[strip->accounts[i]] += fabs(scale * strip->parts[i][entry]);
    double gain = strip->gain[entry];
    if (gain > 0) {
        blame->amplified[ptx_gain_account(gain)] += fabs(error);
        blame->log_gain[ptx_gain_account(gain)] += fabs(error) * log2(gain);
    }
    return error;
}

const GPtrArray *ptx_shadow_list_lines(const PtxShadow *shadow)
{
    return shadow->lines;
}

PtxShadowGaps ptx_shadow_get_gaps(const PtxShadow *shadow)
{
    gboolean has_overflowed = shadow->global.has_overflowed || shadow->on_chip.has_overflowed;
    return shadow->gaps | (has_overflowed ? PTX_GAP_ROOM : 0);
}
