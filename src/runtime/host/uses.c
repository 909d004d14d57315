/* Gives launches and copies one form: a launch's uses are those that its trial saw. */
#include "runtime/host/uses.h"

#include "runtime/emulation.h"
#include "runtime/repeat.h"

Task *task_new(guint stream)
{
    Task *task = g_new(Task, 1);
    *task = (Task){
        .act = {.name = call_name(), .stream = stream, .site = *call_site()},
        .uses = g_array_new(FALSE, FALSE, sizeof(Use)),
        .is_whole = TRUE,
        .own_sets = g_ptr_array_new_with_free_func((GDestroyNotify)byte_set_free),
    };
    return task;
}

void task_free(Task *task)
{
    g_array_unref(task->uses);
    g_ptr_array_unref(task->own_sets);
    g_clear_pointer(&task->footprint, ptx_footprint_unref);
    g_free(task);
}

static void add(Task *task, Use use)
{
    g_array_append_val(task->uses, use);
    task->kept_bytes += use.bytes ? (use.end - use.start) / CHAR_BIT : 0;
}

void task_add_use(Task *task, guint64 address, guint64 bytes, PtxUse use)
{
    Allocation *allocation = allocation_find(address);
    guint64 start = allocation ? address - allocation->about.address : 0;
    if (allocation && bytes > 0)
        add(task,
            (Use){.allocation = allocation, .use = use, .start = start, .end = start + bytes});
}

static void add_side(Task *task, const TransferSide *side, CudaExtent extent, PtxUse how)
{
    Allocation *allocation = allocation_find(side->address);
    guint64 bytes = extent.x * extent.y * extent.z;
    if (!allocation || bytes == 0)
        return;
    Use use = {
        .allocation = allocation, .use = how, .start = side->address - allocation->about.address};
    use.end =
        use.start + (extent.z - 1) * side->plane_pitch + (extent.y - 1) * side->pitch + extent.x;
    if (use.end - use.start > bytes) {
        ByteSet *rows = byte_set_new(allocation->about.bytes);
        for (gsize z = 0; z < extent.z; z++)
            for (gsize y = 0; y < extent.y; y++)
                byte_set_add(rows, use.start + z * side->plane_pitch + y * side->pitch, extent.x);
        g_ptr_array_add(task->own_sets, rows);
        use.bytes = rows;
    }
    add(task, use);
}

static void add_transfer(Task *task, const Work *work)
{
    const Transfer *transfer = &work->transfer;
    guint64 source = transfer->value;
    if (work->kind == NODE_COPY) {
        add_side(task, &transfer->from, transfer->extent, PTX_READS);
        source = transfer->from.address - transfer->to.address;
    }
    add_side(task, &transfer->to, transfer->extent, PTX_WRITES);
    task->identity = g_int64_hash(&source);
}

static void add_touched(Task *task, const PtxTouched *touched)
{
    Allocation *allocation = allocation_find(touched->address);
    /* A kernel's own blocks come and go unseen, and their addresses with them. */
    if (!allocation || allocation->about.kind == JOURNAL_MEMORY_HEAP)
        return;
    for (PtxUse how = 0; how < PTX_USES; how++) {
        Use use = {.allocation = allocation,
                   .use = how,
                   .start = G_MAXUINT64,
                   .bytes = touched->bytes[how],
                   .touched = touched};
        for (guint i = 0; i < touched->touches->len; i++) {
            const PtxTouch *touch = &g_array_index(touched->touches, PtxTouch, i);
            if (touch->use == how) {
                use.start = MIN(use.start, touch->start);
                use.end = MAX(use.end, MIN(touch->end, allocation->about.bytes));
            }
        }
        if (use.bytes && use.start < use.end)
            add(task, use);
    }
}

static void add_launch(Task *task, const KernelWork *work)
{
    task->act.name = g_intern_string(work->kernel->name);
    task->act.is_kernel = TRUE;
    task->identity = g_bytes_hash(work->arguments) ^ g_direct_hash(work->kernel);
    const CheckedLaunch *checked = check_get_latest();
    if (checked->number != recorder_status()->launches)
        checked = repeat_get_recalled();
    /* What a texture reads is not in a footprint. */
    task->is_whole = checked->is_whole && !(work->kernel->code->traits & PTX_TRAIT_FILTERS);
    if (!checked->footprint)
        return;
    task->footprint = ptx_footprint_ref(checked->footprint);
    const GPtrArray *regions = ptx_footprint_list(task->footprint);
    for (guint i = 0; i < regions->len; i++)
        add_touched(task, regions->pdata[i]);
}

Task *task_new_for_work(const Work *work, guint stream)
{
    Task *task = task_new(stream);
    task->act.name = work->call;
    task->act.site = work->site;
    task->is_awaited = work->is_awaited;
    if (work->kind == NODE_KERNEL)
        add_launch(task, &work->kernel);
    else
        add_transfer(task, work);
    return task;
}

gboolean task_spans(const Task *task, guint64 address, guint64 bytes)
{
    for (guint i = 0; i < task->uses->len; i++) {
        const Use *use = &g_array_index(task->uses, Use, i);
        guint64 base = use->allocation->about.address;
        if (base + use->start < address + bytes && address < base + use->end)
            return TRUE;
    }
    return FALSE;
}

guint64 use_find(const Use *use, guint64 start, guint64 end)
{
    start = MAX(start, use->start);
    end = MIN(end, use->end);
    if (start >= end)
        return BYTE_SET_NONE;
    return use->bytes ? byte_set_find(use->bytes, start, end - start) : start;
}

guint64 use_find_common(const Use *first, const Use *second)
{
    if (first->allocation != second->allocation || first->end <= second->start ||
        second->end <= first->start)
        return BYTE_SET_NONE;
    if (first->bytes && second->bytes)
        return byte_set_find_common(first->bytes, second->bytes);
    return first->bytes ? use_find(first, second->start, second->end)
                        : use_find(second, first->start, first->end);
}

const PtxTouch *use_find_touch(const Use *use, guint64 offset)
{
    return use->touched ? ptx_touched_find(use->touched, use->use, offset) : NULL;
}

HostAct task_describe(const Task *task, const Use *use, guint64 offset)
{
    HostAct act = task->act;
    act.use = use->use;
    const PtxTouch *touch = use_find_touch(use, offset);
    if (touch)
        act.place = emulation_describe_place(&touch->first);
    /* A reset frees the kernel's own strings. */
    for (guint i = 0; i < JOURNAL_PLACE_LINES; i++)
        act.place.lines[i].file = g_intern_string(act.place.lines[i].file);
    return act;
}
