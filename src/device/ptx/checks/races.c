/* Finds races in shared and global memory, by holding each access against the last ones to the same
 * bytes. What counts is whether anything orders the two, and not how they happened to fall. */
#include "device/ptx/checks/hazards.h"
#include "device/ptx/checks/history.h"

#include <string.h>

/* An instruction, as reached through certain calls. */
typedef struct {
    const PtxSource *source;
    PtxUse use;
    PtxReach reach; /* among whom it is atomic */
    gboolean is_volatile;
    gboolean may_poll; /* a volatile read in a loop, which is how programs wait for a flag */
    gboolean swaps;    /* a compare-and-swap, before which a plain read is only a first guess */
} Site;

typedef struct {
    PtxObserver observer;
    PtxHazards *hazards;
    /* Of the grid that is running. */
    PtxOrdering ordering;
    PtxHistory *global;
    GArray *sites;
    GHashTable *site_numbers; /* by call path */
} RaceCheck;

typedef struct {
    PtxBlockOrder *order;
    PtxHistory *shared;
} BlockNote;

/* One lane's access. */
typedef struct {
    RaceCheck *check;
    PtxWarp *warp;
    const PtxAccess *access;
    PtxBlockOrder *order;
    const Site *site;
    guint lane;
    PtxStamp stamp;
} Visit;

static BlockNote *note_of(const PtxObserver *self, const PtxBlock *block)
{
    return block->notes[self->slot].data;
}

static void block_note_free(gpointer data)
{
    BlockNote *note = data;
    ptx_block_order_free(note->order);
    ptx_history_free(note->shared);
    g_free(note);
}

static void start_block(PtxObserver *self, PtxBlock *block)
{
    RaceCheck *check = (RaceCheck *)self;
    if (!check->global) {
        ptx_ordering_init(&check->ordering);
        check->global = ptx_history_new();
        check->sites = g_array_new(FALSE, TRUE, sizeof(Site));
        check->site_numbers = g_hash_table_new(NULL, NULL);
        g_array_set_size(check->sites, 1);
    }
    BlockNote note = {
        .order = ptx_block_order_new(&check->ordering, block->number, block->workspace->warp_count),
        .shared = ptx_history_new(),
    };
    ptx_note_set(&block->notes[self->slot], g_memdup2(&note, sizeof note), block_note_free);
}

static void end_grid(PtxObserver *self)
{
    RaceCheck *check = (RaceCheck *)self;
    if (!check->global)
        return;
    check->hazards->has_forgotten |= check->global->has_forgotten || check->ordering.is_overwhelmed;
    ptx_ordering_clear(&check->ordering);
    g_clear_pointer(&check->global, ptx_history_free);
    g_array_unref(check->sites);
    g_hash_table_unref(check->site_numbers);
}

static PtxReach reach_of(const PtxForm *form)
{
    return form->scope == PTX_SCOPE_BLOCK ? PTX_REACHES_BLOCK : PTX_REACHES_GRID;
}

static gboolean is_in_a_loop(const PtxFrame *frame, const PtxInstruction *instruction)
{
    for (; frame; instruction = frame->call, frame = frame->caller)
        if (instruction->is_in_loop)
            return TRUE;
    return FALSE;
}

/* 0 if there are too many. A copy's two sides are two sites. */
static guint16 find_site(RaceCheck *check, PtxWarp *warp, const PtxAccess *access)
{
    const PtxInstruction *instruction = warp->next - 1;
    gconstpointer key = (const char *)ptx_call_path(warp->frame, instruction) +
                        2 * (gsize)access->is_ordered + access->is_write;
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(check->site_numbers, key));
    if (number || check->sites->len > G_MAXUINT16)
        return (guint16)number;
    gboolean is_volatile = instruction->form.order == PTX_VOLATILE;
    gboolean is_atomic = access->is_ordered && !is_volatile;
    Site site = {
        .source = ptx_place_now(warp, 0).source,
        .use = !access->is_write ? PTX_READS
               : is_atomic       ? PTX_UPDATES_ATOMICALLY
                                 : PTX_WRITES,
        .reach = is_atomic ? reach_of(&instruction->form) : PTX_REACHES_NOBODY,
        .is_volatile = is_volatile,
        .may_poll = is_volatile && !access->is_write && is_in_a_loop(warp->frame, instruction),
        .swaps = g_str_equal(instruction->opcode->spelling, "atom.cas"),
    };
    g_hash_table_insert(check->site_numbers, (gpointer)key, GUINT_TO_POINTER(check->sites->len));
    g_array_append_val(check->sites, site);
    return (guint16)(check->sites->len - 1);
}

/* Whether the first may meet the second without any order. */
static gboolean tolerates(const Site *one, const Site *other)
{
    gboolean other_is_flag = other->reach || other->is_volatile;
    if (one->use != PTX_READS)
        return FALSE;
    return other->swaps || (other_is_flag && one->may_poll) || (other->is_volatile && one->reach);
}

static void report(const Visit *visit, PtxStamp earlier, PtxHazardKind kind)
{
    RaceCheck *check = visit->check;
    const Site *other = &g_array_index(check->sites, Site, earlier.site);
    if (!ptx_hazards_is_new(check->hazards, kind, visit->site->source, other->source))
        return;
    guint32 id = ptx_ordering_block_at(&check->ordering, earlier.time);
    guint64 block = g_array_index(check->ordering.block_numbers, guint64, id);
    ptx_hazards_add(
        check->hazards,
        (PtxHazard){
            .kind = kind,
            .place = ptx_place_now(visit->warp, visit->lane),
            .other = ptx_grid_place(visit->warp->block->grid, block, earlier.thread, other->source),
            .use = visit->site->use,
            .other_use = other->use,
            .access = ptx_access_describe(visit->warp, visit->access, visit->lane),
        });
}

/* Returns whether the two are unordered. `kind` is what that is, unless their sites say otherwise.
 */
static gboolean judge(const Visit *visit, PtxStamp earlier, PtxHazardKind kind)
{
    const Site *site = visit->site,
               *other = &g_array_index(visit->check->sites, Site, earlier.site);
    gboolean in_one_block =
        ptx_ordering_block_at(visit->order->ordering, earlier.time) == visit->order->id;
    if (MIN(site->reach, other->reach) >= (in_one_block ? PTX_REACHES_BLOCK : PTX_REACHES_GRID) ||
        (site->use == PTX_READS && other->use == PTX_READS) ||
        ptx_order_is_before(visit->order, visit->stamp.thread, earlier.thread, earlier.time))
        return FALSE;
    gboolean in_one_warp = in_one_block && earlier.thread / PTX_WARP_SIZE == visit->warp->index;
    if (in_one_warp && site->is_volatile && other->is_volatile)
        report(visit, earlier, PTX_WARP_IN_STEP);
    else if (!tolerates(site, other) && !tolerates(other, site))
        report(visit, earlier, kind);
    return TRUE;
}

PTX_INLINE gboolean is_stranger(const Visit *visit, PtxStamp earlier)
{
    return earlier.time &&
           !ptx_order_has_met(visit->order, visit->stamp.thread, earlier.thread, earlier.time);
}

/* What memory holds, or what an earlier lane of this same store is about to put there. */
static gboolean stores_the_same(const Visit *visit)
{
    const PtxInstruction *instruction = visit->warp->next - 1;
    const PtxAccess *access = visit->access;
    if (instruction->opcode->role != PTX_STORES)
        return FALSE;
    guint lane = visit->lane, rival = lane, count = instruction->group_sizes[1],
          bytes = access->bytes / count;
    FOR_LANES_IN (each, access->lanes & (ptx_lane_bits[lane] - 1))
        rival = access->at[each] == access->at[lane] ? each : rival;
    for (guint i = 0; i < count; i++) {
        guint64 own = ptx_read_lane(visit->warp->registers, &instruction->operands[1 + i], lane);
        guint64 rivals =
            ptx_read_lane(visit->warp->registers, &instruction->operands[1 + i], rival);
        if (memcmp(&own,
                   rival == lane ? access->at[lane] + (gsize)i * bytes : (const guint8 *)&rivals,
                   bytes) != 0)
            return FALSE;
    }
    return TRUE;
}

static void visit_to_write(const Visit *visit, PtxCell *cell)
{
    PtxStamp stamp = visit->stamp;
    gboolean has_rival = is_stranger(visit, cell->write);
    gboolean repeats = has_rival && stores_the_same(visit);
    /* Threads that all store one value may read it back, and it is only a warning. */
    for (gsize i = 0; i < G_N_ELEMENTS(cell->reads); i++)
        if (is_stranger(visit, cell->reads[i]))
            judge(visit, cell->reads[i], repeats ? PTX_SAME_VALUE_STORES : PTX_RACE);
    if (is_stranger(visit, cell->atomic))
        judge(visit, cell->atomic, PTX_RACE);
    if (has_rival)
        stamp.is_repeat =
            judge(visit, cell->write, repeats ? PTX_SAME_VALUE_STORES : PTX_RACE) && repeats;
    *cell = (PtxCell){.write = stamp};
}

/* The first of many unordered atomics stays, and the later ones are held against any read. */
static void visit_atomically(const Visit *visit, PtxCell *cell)
{
    const PtxStamp earlier[] = {cell->write, cell->reads[0], cell->reads[1], cell->atomic};
    for (gsize i = 0; i < G_N_ELEMENTS(earlier); i++)
        if (is_stranger(visit, earlier[i]))
            judge(visit, earlier[i], PTX_RACE);
    if (!cell->atomic.time || ptx_order_is_before(visit->order, visit->stamp.thread,
                                                  cell->atomic.thread, cell->atomic.time))
        cell->atomic = visit->stamp;
}

PTX_INLINE void visit_to_read(const Visit *visit, PtxCell *cell)
{
    if (is_stranger(visit, cell->write))
        judge(visit, cell->write, cell->write.is_repeat ? PTX_SAME_VALUE_STORES : PTX_RACE);
    if (is_stranger(visit, cell->atomic))
        judge(visit, cell->atomic, PTX_RACE);
    /* One of another warp is worth more than one of this, since less will come to order it. */
    PtxStamp last = cell->reads[0], kept = cell->reads[1];
    gboolean last_is_near =
        last.time == visit->stamp.time && last.thread / PTX_WARP_SIZE == visit->warp->index;
    if (is_stranger(visit, last) &&
        (!is_stranger(visit, kept) || (!last_is_near && kept.time == last.time)))
        cell->reads[1] = last;
    cell->reads[0] = visit->stamp;
}

/* Flags in shared memory are each block's own. */
static guint64 flag_address(const Visit *visit)
{
    guint64 address = visit->access->addresses[visit->lane];
    return address < PTX_SHARED_WINDOW ? address : address + ((guint64)visit->order->id << 32);
}

static void listen(const Visit *visit, const PtxForm *form)
{
    PtxReach reach = visit->site->is_volatile ? PTX_REACHES_GRID : visit->site->reach;
    gboolean acquires = form->order == PTX_ACQUIRE || form->order == PTX_ACQUIRE_RELEASE;
    if (visit->site->swaps && !acquires)
        ptx_order_take_lock(visit->order, visit->stamp.thread, flag_address(visit), reach);
    else if (visit->site->use == PTX_READS || (visit->warp->next[-1].result_count > 0))
        ptx_order_read_flag(visit->order, visit->stamp.thread, flag_address(visit), reach);
}

/* The commonest access by far: a plain read of shared words that were written before the last
 * barrier. It does what visit_to_read() would, and returns the lanes that need more. */
static PtxLanes read_settled_words(const Visit *visit, PtxHistory *shared, PtxLanes lanes,
                                   guint16 site)
{
    PtxTime settled = visit->order->all_heard, now = visit->order->now;
    guint warp = visit->warp->index;
    if (visit->order->warps_heard[warp][warp] > settled || visit->order->lanes_heard[warp])
        return lanes;
    PtxLanes left = 0;
    FOR_LANES_IN (lane, lanes) {
        guint count, thread = warp * PTX_WARP_SIZE + lane;
        PtxCell *cell = ptx_history_cells(shared, visit->access->addresses[lane], 4, &count);
        PtxStamp last = cell->reads[0];
        if (count != 1 || MAX(cell->write.time, cell->atomic.time) >= settled) {
            left |= ptx_lane_bits[lane];
            continue;
        }
        if (last.time >= settled && last.thread != thread &&
            (cell->reads[1].time < settled || cell->reads[1].thread == thread ||
             last.thread / PTX_WARP_SIZE != warp))
            cell->reads[1] = last;
        cell->reads[0] = (PtxStamp){.time = now, .thread = thread, .site = site};
    }
    return left;
}

static void check_access(PtxObserver *self, PtxWarp *warp, const PtxAccess *access)
{
    RaceCheck *check = (RaceCheck *)self;
    const PtxForm *form = &warp->next[-1].form;
    PtxLanes lanes = access->lanes & ~access->strays, shared_or_global = 0;
    FOR_EACH_LANE (lane)
        shared_or_global |= access->addresses[lane] < PTX_LOCAL_WINDOW ? ptx_lane_bits[lane] : 0;
    guint16 site = lanes & shared_or_global ? find_site(check, warp, access) : 0;
    if (!site)
        return;
    lanes &= shared_or_global;
    BlockNote *note = note_of(self, warp->block);
    Visit visit = {.check = check,
                   .warp = warp,
                   .access = access,
                   .order = note->order,
                   .site = &g_array_index(check->sites, Site, site)};
    if (!visit.site->reach)
        ptx_order_touch_data(visit.order, warp->index, lanes);
    if (access->is_ordered && access->is_write && form->order >= PTX_RELEASE)
        ptx_order_fence(visit.order, warp->index, lanes, reach_of(form));
    if (!access->is_ordered && !access->is_write && !access->is_global && access->bytes == 4)
        lanes = read_settled_words(&visit, note->shared, lanes, site);
    FOR_LANES_IN (lane, lanes) {
        guint64 address = access->addresses[lane];
        visit.lane = lane;
        visit.stamp = (PtxStamp){
            .time = visit.order->now, .thread = warp->index * PTX_WARP_SIZE + lane, .site = site};
        if (access->is_ordered)
            listen(&visit, form);
        guint count;
        PtxCell *cells =
            ptx_history_cells(address < PTX_SHARED_WINDOW ? check->global : note->shared, address,
                              access->bytes, &count);
        for (PtxCell *cell = cells; cell < cells + count; cell++) {
            if (visit.site->use == PTX_READS)
                visit_to_read(&visit, cell);
            else
                (visit.site->use == PTX_WRITES ? visit_to_write : visit_atomically)(&visit, cell);
        }
        if (access->is_ordered && access->is_write)
            ptx_order_write_flag(visit.order, visit.stamp.thread, flag_address(&visit),
                                 visit.site->is_volatile ? PTX_REACHES_GRID : visit.site->reach);
    }
}

/* Which lane moves which part of a matrix is the card's secret, so the warp counts as one. */
static void on_access(PtxObserver *self, PtxWarp *warp, const PtxAccess *access)
{
    PtxBlockOrder *order = note_of(self, warp->block)->order;
    gboolean acts_as_one = warp->next[-1].opcode->role == PTX_MOVES_MATRIX;
    if (acts_as_one)
        ptx_order_meet_in_warp(order, warp->index, PTX_ALL_LANES);
    check_access(self, warp, access);
    if (acts_as_one)
        ptx_order_meet_in_warp(order, warp->index, PTX_ALL_LANES);
}

/* The heap orders the last owner's accesses before the next one's. */
static void on_reuse(PtxObserver *self, guint64 address, guint64 bytes)
{
    for (guint64 offset = 0; offset < bytes; offset += 4) {
        guint count;
        PtxCell *cells =
            ptx_history_cells(((RaceCheck *)self)->global, address + offset, 4, &count);
        memset(cells, 0, count * sizeof *cells);
    }
}

static void on_instruction(PtxObserver *self, PtxWarp *warp, const PtxInstruction *instruction,
                           PtxLanes lanes)
{
    if (instruction->opcode->role == PTX_FENCES && lanes)
        ptx_order_fence(note_of(self, warp->block)->order, warp->index, lanes,
                        reach_of(&instruction->form));
}

static void on_barrier(PtxObserver *self, PtxBlock *block, guint number)
{
    const PtxBarrier *barrier = &block->barriers[number];
    ptx_order_meet_at_barrier(note_of(self, block)->order, barrier->expected ? barrier->warps : 0);
}

/* A shuffle or a vote orders no memory. Lanes that have ended count as having come. */
static void on_collective(PtxObserver *self, PtxWarp *warp, PtxFrame *frame,
                          const PtxInstruction *instruction, PtxLanes lanes)
{
    while (lanes && instruction->opcode->role == PTX_JOINS_LANES) {
        PtxLanes members =
            warp->members[ptx_first_lane(lanes)] | ptx_lane_bits[ptx_first_lane(lanes)];
        ptx_order_meet_in_warp(note_of(self, warp->block)->order, warp->index, members);
        lanes &= ~members;
    }
}

PtxObserver *ptx_race_check_new(PtxHazards *hazards)
{
    RaceCheck check = {
        .observer = {.start_block = start_block,
                     .end_grid = end_grid,
                     .instruction = on_instruction,
                     .access = on_access,
                     .reuse = on_reuse,
                     .barrier = on_barrier,
                     .collective = on_collective},
        .hazards = hazards,
    };
    return g_memdup2(&check, sizeof check);
}
