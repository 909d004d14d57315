/* Unset values on their way between registers and shared, local and global memory. */
#include "device/ptx/checks/unset-private.h"

#include "device/ptx/machine/locals.h"

#include <string.h>

static void block_marks_free(gpointer data)
{
    PtxBlockMarks *marks = data;
    g_free(marks->shared);
    for (guint warp = 0; warp < PTX_WARP_SIZE; warp++)
        g_free(marks->stacks[warp].marks);
    g_free(marks);
}

void ptx_unset_start_block(PtxObserver *self, PtxBlock *block)
{
    PtxBlockMarks *marks = g_new0(PtxBlockMarks, 1);
    marks->shared = g_malloc0(block->grid->shared_bytes);
    memset(marks->shared, PTX_SET, PTX_RESERVED_SHARED_BYTES);
    ptx_note_set(&block->notes[self->slot], marks, block_marks_free);
}

static PtxBlockMarks *marks_of(const PtxUnsetCheck *check, const PtxWarp *warp)
{
    return warp->block->notes[check->observer.slot].data;
}

static PtxMark *stack_of(const PtxUnsetCheck *check, const PtxWarp *warp, guint lane)
{
    return marks_of(check, warp)->stacks[warp->index].marks + (gsize)lane * warp->stack_stride;
}

static void grow_with_stack(PtxStackMarks *stack, const PtxWarp *warp)
{
    PtxMark *larger = g_malloc0_n(PTX_WARP_SIZE, warp->stack_stride);
    for (gsize lane = 0; lane < PTX_WARP_SIZE && stack->marks; lane++)
        memcpy(larger + lane * warp->stack_stride, stack->marks + lane * stack->stride,
               stack->stride);
    g_free(stack->marks);
    *stack = (PtxStackMarks){.marks = larger, .stride = warp->stack_stride};
}

static void copy_slots(PtxMark *stack, const GArray *to, guint32 to_base, const GArray *from,
                       guint32 from_base)
{
    for (guint i = 0; i < MIN(to->len, from->len); i++) {
        PtxSlot target = g_array_index(to, PtxSlot, i), source = g_array_index(from, PtxSlot, i);
        memcpy(stack + to_base + target.offset, stack + from_base + source.offset,
               MIN(target.size, source.size));
    }
}

void ptx_unset_enter_stack(PtxUnsetCheck *check, PtxWarp *warp, const PtxFrame *frame)
{
    PtxStackMarks *stacks = &marks_of(check, warp)->stacks[warp->index];
    if (stacks->stride != warp->stack_stride)
        grow_with_stack(stacks, warp);
    if (frame->function->stack_bytes == 0)
        return;
    FOR_LANES_IN (lane, frame->lanes) {
        PtxMark *stack = stack_of(check, warp, lane);
        memset(stack + frame->stack_base, PTX_NEVER_SET, frame->function->stack_bytes);
        if (frame->caller)
            copy_slots(stack, frame->function->parameters, frame->stack_base,
                       frame->call->call->arguments, frame->caller->stack_base);
    }
}

void ptx_unset_leave_stack(PtxObserver *self, PtxWarp *warp, PtxLanes lanes)
{
    const PtxFrame *frame = warp->frame;
    FOR_LANES_IN (lane, frame->function->results->len > 0 ? lanes : 0)
        copy_slots(stack_of((PtxUnsetCheck *)self, warp, lane), frame->call->call->results,
                   frame->caller->stack_base, frame->function->results, frame->stack_base);
}

void ptx_unset_follow_library_call(PtxUnsetCheck *check, PtxWarp *warp, const PtxCall *call,
                                   PtxLanes lanes)
{
    for (guint i = 0; i < call->results->len; i++) {
        PtxSlot slot = g_array_index(call->results, PtxSlot, i);
        FOR_LANES_IN (lane, slot.size > 0 ? lanes : 0)
            memset(stack_of(check, warp, lane) + warp->frame->stack_base + slot.offset, PTX_SET,
                   slot.size);
    }
}

/* Each lane's marks, or NULL where its bytes are set and will stay so. */
static void find_marks(PtxUnsetCheck *check, PtxWarp *warp, const PtxAccess *access,
                       gboolean will_unset, PtxMark **marks)
{
    PtxLanes lanes = access->lanes & ~access->strays;
    PtxBlockMarks *block = marks_of(check, warp);
    guint64 lead = access->addresses[ptx_first_lane(access->lanes)];
    gboolean is_one_buffer = access->is_in_one_array && lead < PTX_SHARED_WINDOW;
    PtxMark *leads = is_one_buffer
                         ? ptx_unset_memory_find(check->memory, lead, access->bytes, will_unset)
                         : NULL;
    FOR_EACH_LANE (lane) {
        guint64 address = access->addresses[lane];
        if (!ptx_has_lane(lanes, lane) || address >= PTX_ARGUMENT_WINDOW)
            marks[lane] = NULL;
        else if (address >= PTX_LOCAL_WINDOW)
            marks[lane] = block->stacks[warp->index].marks + (access->at[lane] - warp->stack);
        else if (address >= PTX_SHARED_WINDOW)
            marks[lane] = block->shared + (access->at[lane] - warp->block->workspace->shared);
        else if (access->is_in_one_array)
            marks[lane] = leads ? leads + (gint64)(address - lead) : NULL;
        else
            marks[lane] = ptx_unset_memory_find(check->memory, address, access->bytes, will_unset);
    }
}

PTX_INLINE gboolean is_all_set(const PtxMark *marks, guint bytes)
{
    if (!marks || bytes == 4)
        return !marks || *(const guint32 *)marks == G_MAXUINT32;
    for (guint i = 0; i < bytes; i++)
        if (marks[i] != PTX_SET)
            return FALSE;
    return TRUE;
}

/* A trial need not write just where the real run does, since it rounds otherwise. Fresh memory is
 * zeros, so anything else there has been set after all. */
static void believe_memory(const PtxAccess *access, PtxMark *const *marks)
{
    static const guint8 zeros[PTX_MOST_ACCESS_BYTES];
    FOR_LANES_IN (lane, access->is_global ? access->lanes : 0)
        if (marks[lane] && marks[lane][0] == PTX_NEVER_SET &&
            access->addresses[lane] < PTX_SHARED_WINDOW &&
            memcmp(access->at[lane], zeros, access->bytes) != 0)
            memset(marks[lane], PTX_SET, access->bytes);
}

/* Not padding or a structure, which are copied about whole. */
static gboolean reads_plain_local(const PtxWarp *warp, guint64 address)
{
    const PtxLocal *local = ptx_locals_find(warp, address).local;
    return local && !ptx_shape_get_innermost(local->shape)->members;
}

/* Bytes that were never set get their story where they are first read, unless they are a variable
 * on its way through the stack. */
static PtxMark story_of_reading(PtxUnsetCheck *check, PtxWarp *warp, const PtxAccess *access,
                                guint lane, PtxMark mark)
{
    gboolean is_local = access->addresses[lane] >= PTX_LOCAL_WINDOW;
    if (mark != PTX_NEVER_SET || (is_local && !reads_plain_local(warp, access->addresses[lane])))
        return mark;
    gconstpointer key = (const char *)ptx_call_path(warp->frame, warp->next - 1) + 1;
    PtxMark known = ptx_story_find(check->memory, key);
    if (known)
        return known;
    PtxHazard hazard = {.origin = is_local ? PTX_FROM_VARIABLE : PTX_FROM_MEMORY,
                        .other = ptx_place_now(warp, lane),
                        .access = ptx_access_describe(warp, access, lane)};
    return ptx_story_add(check->memory, key, (PtxStory){.hazard = hazard});
}

static void follow_load(PtxUnsetCheck *check, PtxWarp *warp, const PtxAccess *access,
                        PtxMark *const *marks)
{
    const PtxInstruction *instruction = warp->next - 1;
    PtxLanes unset = 0;
    FOR_EACH_LANE (lane)
        unset |= is_all_set(marks[lane], access->bytes) ? 0 : ptx_lane_bits[lane];
    guint bytes = access->bytes / MAX(instruction->result_count, 1);
    for (guint i = 0; unset && i < instruction->result_count; i++) {
        guint64 bits[PTX_WARP_SIZE] = {0};
        PtxMark mark = PTX_SET;
        FOR_LANES_IN (lane, unset) {
            for (guint byte = 0; byte < bytes; byte++) {
                PtxMark found = marks[lane][i * bytes + byte];
                bits[lane] |= found == PTX_SET ? 0 : (guint64)0xff << 8 * byte;
                if (found != PTX_SET && mark == PTX_SET)
                    mark = story_of_reading(check, warp, access, lane, found);
            }
        }
        ptx_unset_bits_write(ptx_frame_marks(check, warp->frame), &instruction->operands[i], bits,
                             unset, mark);
    }
}

/* A result on its way to the host is remembered with the line that stored it. */
static PtxMark story_of_storing(PtxUnsetCheck *check, PtxWarp *warp, const PtxAccess *access,
                                guint lane, PtxMark mark)
{
    PtxUnsetMemory *memory = check->memory;
    if (mark == PTX_SET || access->addresses[lane] >= PTX_SHARED_WINDOW ||
        !ptx_story(memory, mark)->is_computed)
        return mark;
    gconstpointer key = (const char *)ptx_call_path(warp->frame, warp->next - 1) + 2 +
                        (gsize)ptx_story(memory, mark)->root * G_MAXUINT32;
    PtxMark stored = ptx_story_find(memory, key);
    if (!stored) {
        PtxStory story = *ptx_story(memory, mark);
        story.is_stored = TRUE;
        story.hazard.place = ptx_place_now(warp, lane);
        stored = ptx_story_add(memory, key, story);
    }
    if (stored != PTX_SET)
        ptx_story(memory, stored)->launch = memory->launch;
    return stored;
}

static void mark_as_set(const PtxAccess *access, PtxMark *const *marks)
{
    FOR_EACH_LANE (lane) {
        if (marks[lane] && access->bytes == 4)
            *(guint32 *)marks[lane] = G_MAXUINT32;
        else if (marks[lane])
            memset(marks[lane], PTX_SET, access->bytes);
    }
}

/* A byte with any bit set counts as set, since bit fields are filled in one at a time. */
static void follow_store(PtxUnsetCheck *check, PtxWarp *warp, const PtxAccess *access,
                         PtxMark *const *marks)
{
    const PtxInstruction *instruction = warp->next - 1;
    const PtxFrameMarks *frame = ptx_frame_marks(check, warp->frame);
    guint count = instruction->group_sizes[1], bytes = access->bytes / count;
    mark_as_set(access, marks);
    for (guint i = 0; i < count; i++) {
        PtxTaint taint = ptx_taint_of(frame, &instruction->operands[1 + i]);
        guint64 bits[PTX_WARP_SIZE];
        if (taint.lanes & access->lanes)
            ptx_unset_bits_read(frame, &instruction->operands[1 + i], bits);
        FOR_LANES_IN (lane, taint.lanes & access->lanes & ~access->strays) {
            PtxMark mark = story_of_storing(check, warp, access, lane, taint.mark);
            /* Where there are no marks the host may look at any time, as in managed memory. */
            if (!marks[lane] && mark != PTX_SET && ptx_story(check->memory, mark)->is_stored)
                ptx_story_report(check->memory, mark, PTX_UNSET_RESULT,
                                 ptx_story(check->memory, mark)->hazard.place);
            for (guint byte = 0; marks[lane] && byte < bytes; byte++)
                if ((guint8)(bits[lane] >> 8 * byte) == 0xff)
                    marks[lane][i * bytes + byte] = mark;
        }
    }
}

/* Adding to an unset total, or adding an unset value, leaves it unset. */
static void follow_atomic(PtxUnsetCheck *check, PtxWarp *warp, const PtxAccess *access,
                          PtxMark *const *marks, PtxTaint added)
{
    FOR_LANES_IN (lane, access->lanes) {
        PtxMark mark = ptx_has_lane(added.lanes, lane) ? added.mark : PTX_SET;
        if (marks[lane] && marks[lane][0] != PTX_SET)
            mark = story_of_reading(check, warp, access, lane, marks[lane][0]);
        if (marks[lane] && mark != PTX_SET)
            memset(marks[lane],
                   story_of_storing(check, warp, access, lane,
                                    ptx_story_compute(check, warp, lane, mark)),
                   access->bytes);
    }
}

/* Spares most loads the rest. */
static gboolean reads_set_words(PtxUnsetCheck *check, const PtxWarp *warp, const PtxAccess *access)
{
    guint64 lead = access->addresses[ptx_first_lane(access->lanes)];
    if (access->is_write || !access->is_in_one_array)
        return FALSE;
    if (access->is_global)
        return !ptx_unset_memory_find(check->memory, lead, access->bytes, FALSE);
    if (lead >= PTX_LOCAL_WINDOW || access->bytes != 4)
        return FALSE;
    const PtxMark *shared = marks_of(check, warp)->shared;
    guint32 all = G_MAXUINT32;
    FOR_LANES_IN (lane, access->lanes)
        all &= *(const guint32 *)(shared + (access->at[lane] - warp->block->workspace->shared));
    return all == G_MAXUINT32;
}

void ptx_unset_follow_access(PtxObserver *self, PtxWarp *warp, const PtxAccess *access)
{
    PtxUnsetCheck *check = (PtxUnsetCheck *)self;
    const PtxInstruction *instruction = warp->next - 1;
    PtxRole role = instruction->opcode->role;
    PtxTaint written = {0};
    if (reads_set_words(check, warp, access))
        return;
    for (guint i = instruction->result_count + 1U; i < instruction->operand_count; i++) {
        PtxTaint taint =
            ptx_taint_of(ptx_frame_marks(check, warp->frame), &instruction->operands[i]);
        written = taint.lanes & access->lanes ? taint : written;
    }
    PtxMark *marks[PTX_WARP_SIZE];
    find_marks(check, warp, access, written.lanes != 0, marks);
    believe_memory(access, marks);
    if (role == PTX_LOADS)
        follow_load(check, warp, access, marks);
    else if (role == PTX_STORES)
        follow_store(check, warp, access, marks);
    else if (role == PTX_IS_ATOMIC && !(instruction->opcode->traits & PTX_TRAIT_ORDER_MATTERS))
        follow_atomic(check, warp, access, marks, written);
    else if (access->is_write)
        mark_as_set(access, marks);
}
