/* The interpreter's inner loop, and the choice of which of a warp's paths runs next. */
#include "device/ptx/machine/grid.h"
#include "device/ptx/machine/operand.h"

/* A loop that has read the same values this often is waiting, and lets others run. */
#define POLLS_BEFORE_YIELDING 3
/* So does any that has kept the warp's other paths waiting for this many whole slices. */
#define SLICES_BEFORE_YIELDING 64

PtxPath *ptx_warp_set_aside(PtxWarp *warp, PtxLanes lanes, const PtxInstruction *next,
                            PtxPathState state)
{
    PtxPath *path = &warp->paths[warp->path_count++];
    *path = (PtxPath){.next = next, .frame = warp->frame, .lanes = lanes, .state = state};
    warp->active &= ~lanes;
    warp->limit = 0;
    return path;
}

void ptx_warp_remove_path(PtxWarp *warp, PtxPath *path)
{
    *path = warp->paths[--warp->path_count];
}

static gboolean is_behind(const PtxPath *path, const PtxPath *other)
{
    if (path->frame->depth != other->frame->depth)
        return path->frame->depth > other->frame->depth;
    return path->frame == other->frame && path->next < other->next;
}

/* Makes the path that is furthest behind the running one, joined by all that are level with it. */
static gboolean choose_path(PtxWarp *warp)
{
    const PtxPath *best = NULL;
    for (const PtxPath *path = warp->paths; path < warp->paths + warp->path_count; path++)
        if (path->state == PTX_READY && (!best || is_behind(path, best)))
            best = path;
    if (!best)
        return FALSE;
    warp->next = best->next;
    warp->frame = best->frame;
    warp->registers = best->frame->registers;
    warp->limit = G_MAXSIZE;
    for (guint i = warp->path_count; i-- > 0;) {
        PtxPath *path = &warp->paths[i];
        if (path->state != PTX_READY || path->frame != warp->frame)
            continue;
        if (path->next == warp->next) {
            warp->active |= path->lanes;
            ptx_warp_remove_path(warp, path);
        } else {
            warp->limit = MIN(warp->limit, (guintptr)path->next);
        }
    }
    return TRUE;
}

/* Inlined twice, so that observers cost nothing where there are none. */
PTX_INLINE guint run_path(PtxWarp *warp, guint most, PtxObserver *const *observers)
{
    guint count = 0;
    for (; count < most && (guintptr)warp->next < warp->limit; count++) {
        const PtxInstruction *instruction = warp->next++;
        PtxLanes lanes = warp->active;
        if (instruction->is_guarded)
            lanes &= ptx_read_predicate(warp->registers, &instruction->guard);
        PTX_TELL(observers, instruction, warp, instruction, lanes);
        if (lanes)
            instruction->execute(warp, instruction, lanes);
    }
    return count;
}

static gboolean has_run_too_long(PtxWarp *warp)
{
    if (warp->path_count == 0 || ++warp->unbroken_slices < SLICES_BEFORE_YIELDING)
        return FALSE;
    warp->unbroken_slices = 0;
    return TRUE;
}

guint ptx_warp_run(PtxWarp *warp, guint most)
{
    guint count = 0;
    PtxObserver *const *observers = warp->block->grid->observers;
    warp->has_spun = FALSE;
    while (count < most && warp->block->state == PTX_BLOCK_RUNNING && choose_path(warp)) {
        count += observers ? run_path(warp, most - count, observers)
                           : run_path(warp, most - count, NULL);
        if (!warp->active)
            continue;
        gboolean yields = count == most && has_run_too_long(warp);
        ptx_warp_set_aside(warp, warp->active, warp->next, yields ? PTX_SPINNING : PTX_READY);
        /* The others get a slice of their own, before it is woken. */
        if (yields)
            most *= 2;
    }
    if (count < most)
        warp->unbroken_slices = 0;
    for (PtxPath *path = warp->paths; path < warp->paths + warp->path_count; path++)
        if (path->state == PTX_SPINNING)
            path->state = PTX_READY;
    return count;
}

static gboolean is_waiting_in_a_loop(PtxWarp *warp)
{
    warp->same_polls = warp->polled == warp->polled_before ? warp->same_polls + 1 : 0;
    warp->polled_before = warp->polled;
    warp->polled = 0;
    if (warp->same_polls < POLLS_BEFORE_YIELDING)
        return FALSE;
    warp->same_polls = 0;
    return warp->has_spun = TRUE;
}

void ptx_warp_jump(PtxWarp *warp, PtxLanes lanes, const PtxInstruction *target)
{
    if (warp->polled && target < warp->next && is_waiting_in_a_loop(warp))
        ptx_warp_set_aside(warp, lanes, target, PTX_SPINNING);
    else if (lanes == warp->active)
        warp->next = target;
    else
        ptx_warp_set_aside(warp, lanes, target, PTX_READY);
}

void ptx_warp_exit(PtxWarp *warp, PtxLanes lanes)
{
    warp->active &= ~lanes;
    warp->live &= ~lanes;
    warp->limit = 0;
    if (!warp->live)
        warp->block->live_warps &= ~(1U << warp->index);
    ptx_collective_notice_exit(warp);
    ptx_barrier_notice_exit(warp);
}

PtxPlace ptx_warp_place(const PtxWarp *warp, const PtxFrame *frame,
                        const PtxInstruction *instruction, guint lane)
{
    const PtxGrid *grid = warp->block->grid;
    g_autoptr(GPtrArray) sources = g_ptr_array_new();
    for (; frame; instruction = frame->call, frame = frame->caller)
        g_ptr_array_add(sources, (gpointer)instruction->source);
    const PtxSource *source = NULL;
    for (guint i = sources->len; i-- > 0;)
        source = ptx_program_nest_source(grid->kernel->program, sources->pdata[i], source);
    return ptx_grid_place(grid, warp->block->number, warp->index * PTX_WARP_SIZE + lane, source);
}

void ptx_warp_stop(PtxWarp *warp, guint lane, PtxEnding ending, char *detail)
{
    PtxBlock *block = warp->block;
    block->state = PTX_BLOCK_STOPPED;
    block->outcome.ending = ending;
    block->outcome.place = ptx_warp_place(warp, warp->frame, warp->next - 1, lane);
    g_free(block->outcome.detail);
    block->outcome.detail = detail;
    warp->limit = 0;
}
