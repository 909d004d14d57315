/* Finds the site of each request and branch, and adds to its counts. */
#include "device/ptx/traffic/meter.h"

#include "device/ptx/instructions/instructions.h"
#include "device/ptx/traffic/sample-private.h"

#define RECENT_SITES 256
#define MOST_TOLD_CALLS 5
#define MOST_SAMPLED_ROUNDS 12 /* of the first warp: a reduction of 1,024 values has ten */
/* Past this, each further site keeps only its costliest. */
#define MOST_SAMPLES 6000
/* How far apart, in instructions and in bytes, two accesses that ptxas merges are looked for. */
#define MERGING_REACH 64
#define WIDEST_MERGED_BYTES 16

typedef struct {
    PtxSite site;
    gconstpointer path;
    gboolean is_unsettled;
    const PtxGrid *first_grid;
    guint64 first_block;
    guint first_warp, rounds;
    guint32 sampled_warps;
    guint worst_cost;
    guint late_sample; /* from 1: the one that was kept only for being the costliest */
} Site;

struct PtxMeter {
    PtxObserver observer;
    gboolean keeps_samples;
    guint sample_count;
    guint64 order;
    GPtrArray *sites;
    GHashTable *by_path;
    Site *recent[RECENT_SITES];
};

static void site_free(gpointer data)
{
    Site *site = data;
    g_clear_pointer(&site->site.samples, g_array_unref);
    g_free(site);
}

static const PtxOperand *address_in(const PtxInstruction *access)
{
    return &access->operands[access->result_count];
}

static gboolean are_neighbours(const PtxInstruction *one, const PtxInstruction *other)
{
    if (one == other || one->opcode != other->opcode || other->form.order != PTX_WEAK ||
        other->form.spaces[0] != PTX_SHARED)
        return FALSE;
    const PtxOperand *first = address_in(one), *second = address_in(other);
    gint64 distance = ABS(first->displacement - second->displacement);
    gboolean has_same_base =
        first->constant && second->constant
            ? *(const guint32 *)first->constant == *(const guint32 *)second->constant
            : !first->constant && !second->constant && first->offset == second->offset;
    return has_same_base && distance > 0 && distance < WIDEST_MERGED_BYTES;
}

/* ptxas merges a thread's neighbouring shared accesses where it can prove their alignment, and
 * turns many a shared atomic into a loop or into one for the whole warp. */
static gboolean may_be_rewritten(const PtxFunction *function, const PtxInstruction *instruction)
{
    if (instruction->opcode->role == PTX_IS_ATOMIC)
        return TRUE;
    gssize index = instruction - function->code;
    gssize end = MIN(index + MERGING_REACH, (gssize)function->instruction_count);
    for (gssize i = MAX(index - MERGING_REACH, 0); i < end; i++)
        if (are_neighbours(instruction, &function->code[i]))
            return TRUE;
    return FALSE;
}

static gboolean is_request(const PtxInstruction *instruction)
{
    PtxRole role = instruction->opcode->role;
    return role == PTX_LOADS || role == PTX_STORES || role == PTX_IS_ATOMIC;
}

static Site *add_site(PtxMeter *meter, PtxWarp *warp, gconstpointer path)
{
    const PtxInstruction *instruction = warp->next - 1;
    Site *site = g_new(Site, 1);
    *site = (Site){
        .site.source = ptx_place_now(warp, 0).source,
        .path = path,
        .is_unsettled =
            is_request(instruction) && may_be_rewritten(warp->frame->function, instruction),
    };
    g_ptr_array_add(meter->sites, site);
    g_hash_table_insert(meter->by_path, (gpointer)path, site);
    return site;
}

/* Stands for an instruction and the first few calls that led to it, which are enough to tell its
 * line. A recursion has longer chains without number. */
static gconstpointer path_to(const PtxFrame *frame, const PtxInstruction *instruction)
{
    guintptr path = (guintptr)instruction;
    for (; frame->caller; frame = frame->caller)
        if (frame->depth <= MOST_TOLD_CALLS)
            path = path * 0x9e3779b97f4a7c15U + (guintptr)frame->call;
    return (gconstpointer)path;
}

static Site *find_site(PtxMeter *meter, PtxWarp *warp)
{
    const PtxInstruction *instruction = warp->next - 1;
    gconstpointer path = path_to(warp->frame, instruction);
    Site **recent = &meter->recent[(guintptr)instruction / sizeof *instruction % RECENT_SITES];
    if (!*recent || (*recent)->path != path)
        *recent = g_hash_table_lookup(meter->by_path, path);
    return *recent ? *recent : (*recent = add_site(meter, warp, path));
}

static gboolean is_early(const PtxMeter *meter, Site *site, const PtxWarp *warp)
{
    if (!site->first_grid) {
        site->first_grid = warp->block->grid;
        site->first_block = warp->block->number;
        site->first_warp = warp->index;
    }
    if (meter->sample_count >= MOST_SAMPLES || warp->block->number != site->first_block ||
        warp->block->grid != site->first_grid)
        return FALSE;
    gboolean is_warps_first = !(site->sampled_warps & 1U << warp->index);
    site->sampled_warps |= 1U << warp->index;
    return warp->index == site->first_warp ? site->rounds++ < MOST_SAMPLED_ROUNDS : is_warps_first;
}

typedef enum { NOT_KEPT, KEPT_AS_EARLY, KEPT_AS_COSTLIEST } Keeping;

static Keeping choose_to_keep(const PtxMeter *meter, Site *site, const PtxWarp *warp, guint cost)
{
    if (!meter->keeps_samples)
        return NOT_KEPT;
    gboolean is_costliest = cost > site->worst_cost;
    site->worst_cost = MAX(site->worst_cost, cost);
    return is_early(meter, site, warp) ? KEPT_AS_EARLY
           : is_costliest              ? KEPT_AS_COSTLIEST
                                       : NOT_KEPT;
}

static void keep(PtxMeter *meter, Site *site, PtxRequestSample sample, Keeping keeping)
{
    sample.request.order = ++meter->order;
    if (!site->site.samples)
        site->site.samples = g_array_new(FALSE, FALSE, sizeof(PtxRequestSample));
    if (keeping == KEPT_AS_COSTLIEST && site->late_sample) {
        g_array_index(site->site.samples, PtxRequestSample, site->late_sample - 1) = sample;
        return;
    }
    g_array_append_val(site->site.samples, sample);
    meter->sample_count++;
    if (keeping == KEPT_AS_COSTLIEST)
        site->late_sample = site->site.samples->len;
}

static void sample_request(PtxMeter *meter, Site *site, PtxWarp *warp, const PtxAccess *access,
                           PtxCost cost)
{
    Keeping keeping = choose_to_keep(meter, site, warp, 1 + cost.spent - cost.least);
    if (keeping == NOT_KEPT)
        return;
    PtxRequestSample sample = ptx_sample_of(warp, access, ptx_first_lane(access->lanes));
    if (sample.request.lanes == access->lanes)
        keep(meter, site, sample, keeping);
}

static void count_global(PtxMeter *meter, PtxWarp *warp, const PtxAccess *access, PtxLanes lanes)
{
    Site *site = find_site(meter, warp);
    PtxCost cost = ptx_count_sectors(access->addresses, lanes, access->bytes);
    guint64 *counts = site->site.counts.of;
    counts[PTX_GLOBAL_REQUESTS]++;
    counts[PTX_SECTORS] += cost.spent;
    counts[PTX_LEAST_SECTORS] += cost.least;
    sample_request(meter, site, warp, access, cost);
}

static void count_shared(PtxMeter *meter, PtxWarp *warp, const PtxAccess *access, PtxLanes lanes)
{
    Site *site = find_site(meter, warp);
    guint64 places[PTX_WARP_SIZE], start = (guintptr)warp->block->workspace->shared;
    FOR_EACH_LANE (lane)
        places[lane] = (guintptr)access->at[lane] - start;
    PtxCost cost = ptx_count_passes(places, lanes, access->bytes, ptx_use_of(warp, access), NULL);
    guint64 *counts = site->site.counts.of;
    counts[PTX_SHARED_REQUESTS]++;
    counts[PTX_SHARED_PASSES] += cost.spent;
    counts[PTX_BANK_CONFLICTS] += cost.spent - cost.least;
    counts[PTX_UNSETTLED_REQUESTS] += site->is_unsettled != FALSE;
    sample_request(meter, site, warp, access, cost);
}

static PtxLanes lanes_in_window(const PtxAccess *access, guint64 window)
{
    PtxLanes within = 0;
    FOR_LANES_IN (lane, access->is_in_one_array ? access->lanes & -access->lanes : access->lanes)
        if (access->addresses[lane] >> PTX_WINDOW_SHIFT == window >> PTX_WINDOW_SHIFT)
            within |= ptx_lane_bits[lane];
    return within && access->is_in_one_array ? access->lanes : within;
}

static void on_access(PtxObserver *self, PtxWarp *warp, const PtxAccess *access)
{
    PtxMeter *meter = (PtxMeter *)self;
    const PtxInstruction *instruction = warp->next - 1;
    PtxLanes global = lanes_in_window(access, 0),
             shared = lanes_in_window(access, PTX_SHARED_WINDOW);
    if (!(global | shared) || instruction->form.spaces[0] == PTX_CONSTANT)
        return;
    if (!is_request(instruction)) {
        find_site(meter, warp)->site.counts.of[PTX_UNCOUNTED_ACCESSES]++;
        return;
    }
    if (global)
        count_global(meter, warp, access, global);
    if (shared)
        count_shared(meter, warp, access, shared);
}

/* A switch's jump is decoded as one branch for each case. The first stands for it, and gives the
 * lanes that go where the first lane does. */
static gboolean find_switching_lanes(const PtxWarp *warp, const PtxInstruction *instruction,
                                     PtxLanes *lanes)
{
    if (ptx_read_lane(warp->registers, &instruction->operands[1], 0) != 0)
        return FALSE;
    guint64 cases[PTX_WARP_SIZE];
    ptx_read(warp->registers, instruction->operands, cases);
    PtxLanes alike = 0;
    FOR_LANES_IN (lane, *lanes)
        alike |= cases[lane] == cases[ptx_first_lane(*lanes)] ? ptx_lane_bits[lane] : 0;
    *lanes = alike;
    return TRUE;
}

static void on_instruction(PtxObserver *self, PtxWarp *warp, const PtxInstruction *instruction,
                           PtxLanes lanes)
{
    PtxRole role = instruction->opcode->role;
    if (role != PTX_BRANCHES && role != PTX_LEAVES)
        return;
    if (instruction->opcode == &ptx_branch_if_equal
            ? !find_switching_lanes(warp, instruction, &lanes)
            : !instruction->is_guarded)
        return;
    PtxMeter *meter = (PtxMeter *)self;
    Site *site = find_site(meter, warp);
    site->site.counts.of[PTX_BRANCHES_MET]++;
    if (lanes == 0 || lanes == warp->active)
        return;
    site->site.counts.of[PTX_DIVERGENT_BRANCHES]++;
    Keeping keeping = choose_to_keep(meter, site, warp, 1);
    if (keeping == NOT_KEPT)
        return;
    PtxRequestSample sample = {.request = ptx_request_of(warp, warp->active)};
    sample.request.taken = lanes;
    keep(meter, site, sample, keeping);
}

PtxMeter *ptx_meter_new(gboolean keeps_samples)
{
    PtxMeter *meter = g_new0(PtxMeter, 1);
    meter->observer = (PtxObserver){.instruction = on_instruction, .access = on_access};
    meter->keeps_samples = keeps_samples;
    meter->sites = g_ptr_array_new_with_free_func(site_free);
    meter->by_path = g_hash_table_new(NULL, NULL);
    return meter;
}

void ptx_meter_free(PtxMeter *meter)
{
    g_hash_table_unref(meter->by_path);
    g_ptr_array_unref(meter->sites);
    g_free(meter);
}

PtxObserver *ptx_meter_get_observer(PtxMeter *meter)
{
    return &meter->observer;
}

const GPtrArray *ptx_meter_list(const PtxMeter *meter)
{
    return meter->sites;
}
