/* The rules that can be checked at a glance: who is at a barrier, who is in a mask, what is
 * divided by, and which fixed places beside a local array are used. */
#include "device/ptx/checks/hazards.h"
#include "device/ptx/machine/locals.h"

#define ELEMENTS_BESIDE 4

typedef struct {
    PtxObserver observer;
    PtxHazards *hazards;
} RuleCheck;

static void check_division(PtxObserver *self, PtxWarp *warp, const PtxInstruction *instruction,
                           PtxLanes lanes)
{
    if (instruction->opcode->role != PTX_DIVIDES)
        return;
    PtxHazards *hazards = ((RuleCheck *)self)->hazards;
    guint64 divisors[PTX_WARP_SIZE];
    ptx_read(warp->registers, &instruction->operands[2], divisors);
    FOR_LANES_IN (lane, lanes)
        if (divisors[lane] == 0 &&
            ptx_hazards_is_new(hazards, PTX_DIVISION_BY_ZERO,
                               ptx_call_path(warp->frame, instruction), NULL))
            ptx_hazards_add(hazards, (PtxHazard){.kind = PTX_DIVISION_BY_ZERO,
                                                 .place = ptx_place_now(warp, lane)});
}

static gboolean is_beside(const PtxStray *access)
{
    gint64 reach = ELEMENTS_BESIDE * (gint64)access->shape->element->size;
    gint64 past = access->offset - (gint64)access->array_bytes;
    return access->offset < 0 ? access->offset >= -reach : past >= 0 && past < reach;
}

/* The compiler folds p[4] of a p[4] into the place of whatever follows, and only the line's text
 * can tell the two apart. These leave half the list to true hazards. */
static void check_fixed_place(PtxObserver *self, PtxWarp *warp, const PtxAccess *access)
{
    PtxHazards *hazards = ((RuleCheck *)self)->hazards;
    const GArray *locals = warp->frame->function->locals;
    guint lane = ptx_first_lane(access->lanes);
    if (access->addresses[lane] < PTX_LOCAL_WINDOW || !warp->frame->function->has_local_arrays ||
        !ptx_locals_get_fixed_address(warp) || hazards->found->len >= PTX_MOST_HAZARDS / 2 ||
        !ptx_hazards_is_new(hazards, PTX_BESIDE_LOCAL, warp->next - 1, NULL))
        return;
    for (guint i = 0; i < locals->len; i++) {
        const PtxLocal *local = &g_array_index(locals, PtxLocal, i);
        if (!local->is_on_stack || !local->shape->element)
            continue;
        PtxHazard hazard = {.kind = PTX_BESIDE_LOCAL,
                            .access = ptx_access_describe(warp, access, lane)};
        hazard.place = hazard.access.place;
        ptx_locals_describe(
            &hazard.access,
            (PtxLocalPlace){.local = local, .start = warp->frame->stack_base + local->offset});
        if (is_beside(&hazard.access) &&
            ptx_hazards_is_new(hazards, PTX_BESIDE_LOCAL, hazard.place.source, local))
            ptx_hazards_add(hazards, hazard);
    }
}

static void check_mask(PtxObserver *self, PtxWarp *warp, PtxFrame *frame,
                       const PtxInstruction *instruction, PtxLanes lanes)
{
    PtxHazards *hazards = ((RuleCheck *)self)->hazards;
    FOR_LANES_IN (lane, lanes)
        if (!ptx_has_lane(warp->members[lane], lane) &&
            ptx_hazards_is_new(hazards, PTX_OUTSIDE_OWN_MASK, ptx_call_path(frame, instruction),
                               NULL))
            ptx_hazards_add(hazards,
                            (PtxHazard){.kind = PTX_OUTSIDE_OWN_MASK,
                                        .place = ptx_warp_place(warp, frame, instruction, lane)});
}

typedef struct {
    const PtxWarp *warp;
    const PtxPath *path;
} Waiter;

static gconstpointer where(Waiter waiter)
{
    return ptx_call_path(waiter.path->frame, waiter.path->next - 1);
}

static PtxPlace place_of(Waiter waiter)
{
    return ptx_warp_place(waiter.warp, waiter.path->frame, waiter.path->next - 1,
                          ptx_first_lane(waiter.path->lanes));
}

/* __syncthreads() is "bar", which all must reach at one instruction. "barrier" allows several. */
static gboolean wants_one_place(Waiter waiter)
{
    return g_str_has_prefix(waiter.path->next[-1].opcode->spelling, "bar.");
}

static void check_ended(PtxHazards *hazards, const PtxBlock *block, Waiter waiter)
{
    for (guint thread = 0; thread < block->grid->thread_count; thread++) {
        if (ptx_has_lane(block->workspace->warps[thread / PTX_WARP_SIZE].live,
                         thread % PTX_WARP_SIZE))
            continue;
        if (ptx_hazards_is_new(hazards, PTX_BARRIER_LEFT, where(waiter), NULL)) {
            PtxHazard hazard = {.kind = PTX_BARRIER_LEFT, .place = place_of(waiter)};
            hazard.other = ptx_grid_place(block->grid, block->number, thread, hazard.place.source);
            ptx_hazards_add(hazards, hazard);
        }
        return;
    }
}

static void check_barrier(PtxObserver *self, PtxBlock *block, guint number)
{
    PtxHazards *hazards = ((RuleCheck *)self)->hazards;
    const PtxBarrier *barrier = &block->barriers[number];
    Waiter first = {0};
    if (barrier->expected || number != 0)
        return;
    FOR_LANES_IN (index, barrier->warps) {
        const PtxWarp *warp = &block->workspace->warps[index];
        for (const PtxPath *path = warp->paths; path < warp->paths + warp->path_count; path++) {
            Waiter waiter = {.warp = warp, .path = path};
            if (path->state != PTX_AT_BARRIER || !wants_one_place(waiter))
                continue;
            if (!first.path)
                first = waiter;
            else if (where(waiter) != where(first) &&
                     ptx_hazards_is_new(hazards, PTX_BARRIER_SPLIT, where(first), where(waiter)))
                ptx_hazards_add(hazards, (PtxHazard){.kind = PTX_BARRIER_SPLIT,
                                                     .place = place_of(first),
                                                     .other = place_of(waiter)});
        }
    }
    if (first.path && barrier->threads < block->grid->thread_count)
        check_ended(hazards, block, first);
}

PtxObserver *ptx_rule_check_new(PtxHazards *hazards)
{
    RuleCheck check = {
        .observer = {.instruction = check_division,
                     .access = check_fixed_place,
                     .barrier = check_barrier,
                     .collective = check_mask},
        .hazards = hazards,
    };
    return g_memdup2(&check, sizeof check);
}
