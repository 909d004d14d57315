/* Loads a rewritten twin of each module, and gives it the table of arrays and their copies. */
#include "runtime/checking/card-bounds.h"

#include "base/stopwatch.h"
#include "device/ptx/bounds/guarded.h"
#include "device/ptx/machine/naming.h"
#include "runtime/card.h"
#include "runtime/emulation.h"

#define MOST_REGISTERS 64 /* so that a block of 1,024 threads still fits */
#define SPARE_BYTES (G_GUINT64_CONSTANT(256) << 20)
#define COPY_ALIGNMENT 256

/* With --check auto: for the whole run, and the longest launch that is made again. */
#define BUDGET_SECONDS 10.0
#define LONGEST_SECONDS 2.0

typedef struct {
    PtxGuarded *code; /* NULL if the module cannot be rewritten or loaded */
    void *on_card;
} Twin;

typedef struct {
    PtxGuardRow row;
    Allocation *owner;
} KnownArray;

struct CardBounds {
    const Twin *twin;
    void *function;
    GArray *arrays; /* of KnownArray, by address */
    guint64 copies; /* one block of the card's, which holds the table too */
    PtxGuardTable table;
};

static GHashTable *twins; /* by Module */
static double seconds_spent;

static void twin_free(gpointer data)
{
    Twin *twin = data;
    g_clear_pointer(&twin->code, ptx_guarded_free);
    g_free(twin);
}

static const Twin *find_twin(Module *module)
{
    if (!twins)
        twins = g_hash_table_new_full(NULL, NULL, NULL, twin_free);
    Twin *twin = g_hash_table_lookup(twins, module);
    if (twin)
        return twin;
    g_hash_table_insert(twins, module, twin = g_new0(Twin, 1));
    twin->code = ptx_guarded_new(module_get_texts(module));
    if (twin->code && card_link(twin->code->texts, MOST_REGISTERS, &twin->on_card) != SUCCESS)
        g_clear_pointer(&twin->code, ptx_guarded_free);
    return twin;
}

void card_bounds_reset(void)
{
    g_clear_pointer(&twins, g_hash_table_unref);
}

static void add_array(CardBounds *bounds, Allocation *owner, guint64 start, guint64 copy,
                      guint gap_before, guint gap_after)
{
    guint64 end = start + owner->about.bytes;
    KnownArray array = {.row = {.gap_start = start - gap_before,
                                .start = start,
                                .end = end,
                                .gap_end = end + gap_after,
                                .copy = copy},
                        .owner = owner};
    g_array_append_val(bounds->arrays, array);
}

/* The twin has variables of its own, which serve as the copies of the module's. */
static CudaError copy_allocation(CardBounds *bounds, Module *module, Allocation *allocation,
                                 guint64 room)
{
    const JournalAllocation *about = &allocation->about;
    const char *symbol = module_find_symbol(module, allocation);
    guint64 copy = room + about->address % COPY_ALIGNMENT;
    if (symbol) {
        TRY(card_get()->cuModuleGetGlobal_v2(&copy, NULL, bounds->twin->on_card, symbol));
        gboolean has_gap = g_hash_table_contains(bounds->twin->code->lengthened, symbol);
        add_array(bounds, allocation, copy, copy, 0, has_gap ? PTX_GUARD_VARIABLE_GAP : 0);
    }
    guint gap = allocation_has_gaps(allocation) ? ALLOCATION_CARD_GAP : 0;
    add_array(bounds, allocation, about->address, copy, gap, gap);
    return card_get()->cuMemcpy(copy, about->address, about->bytes);
}

static guint64 measure_room(const Allocation *allocation)
{
    return (divide_up(allocation->about.bytes, COPY_ALIGNMENT) + 1) * COPY_ALIGNMENT;
}

static int compare_arrays(gconstpointer a, gconstpointer b)
{
    guint64 first = ((const KnownArray *)a)->row.start, second = ((const KnownArray *)b)->row.start;
    return (first > second) - (first < second);
}

static CudaError send_table(CardBounds *bounds)
{
    const Card *card = card_get();
    g_array_sort(bounds->arrays, compare_arrays);
    bounds->table.row_count = bounds->arrays->len + 1;
    g_autofree PtxGuardRow *rows = g_new0(PtxGuardRow, bounds->table.row_count);
    for (guint i = 0; i < bounds->arrays->len; i++)
        rows[i + 1] = g_array_index(bounds->arrays, KnownArray, i).row;
    guint64 variable;
    TRY(card->cuMemcpy(bounds->table.rows, address_of(rows),
                       bounds->table.row_count * sizeof *rows));
    TRY(card->cuModuleGetGlobal_v2(&variable, NULL, bounds->twin->on_card, PTX_GUARD_VARIABLE));
    TRY(card->cuMemcpy(variable, address_of(&bounds->table), sizeof bounds->table));
    return card->cuCtxSynchronize();
}

static CudaError copy_memory(CardBounds *bounds, Module *module)
{
    const Card *card = card_get();
    g_autoptr(GPtrArray) all = allocation_list();
    guint64 copy_bytes = 0, row_bytes = (2 * (gsize)all->len + 1) * sizeof(PtxGuardRow),
            miss_bytes = (bounds->twin->code->sites->len + 1) * sizeof(PtxGuardMiss);
    for (guint i = 0; i < all->len; i++)
        copy_bytes += measure_room(all->pdata[i]);
    gsize available, total;
    TRY(card->cuMemGetInfo_v2(&available, &total));
    if (copy_bytes + SPARE_BYTES > available)
        return ERROR_OUT_OF_MEMORY;
    TRY(card->cuMemAlloc_v2(&bounds->copies, copy_bytes + row_bytes + miss_bytes));
    bounds->table.rows = bounds->copies + copy_bytes;
    bounds->table.misses = bounds->table.rows + row_bytes;
    TRY(card->cuMemsetD8_v2(bounds->table.misses, 0, miss_bytes));

    guint64 room = bounds->copies;
    for (guint i = 0; i < all->len; room += measure_room(all->pdata[i++]))
        if (((Allocation *)all->pdata[i])->is_on_card)
            TRY(copy_allocation(bounds, module, all->pdata[i], room));
    return send_table(bounds);
}

static CudaError prepare(CardBounds *bounds, const KernelWork *work)
{
    const Card *card = card_get();
    TRY(card->cuModuleGetFunction(&bounds->function, bounds->twin->on_card, work->kernel->mangled));
    TRY(card->cuFuncSetAttribute(bounds->function, FUNCTION_MOST_DYNAMIC_SHARED,
                                 (int)work->launch.shared_bytes));
    return copy_memory(bounds, work->kernel->module);
}

static gboolean is_within_budget(double launch_seconds)
{
    return recorder_settings()->check == JOURNAL_CHECK_ALL ||
           (seconds_spent < BUDGET_SECONDS && launch_seconds < LONGEST_SECONDS);
}

CardBounds *card_bounds_new(const Running *running)
{
    if (recorder_settings()->check == JOURNAL_CHECK_NONE || !is_within_budget(0))
        return NULL;
    double start = stopwatch_now();
    g_autoptr(CardBounds) bounds = g_new0(CardBounds, 1);
    bounds->arrays = g_array_new(FALSE, FALSE, sizeof(KnownArray));
    bounds->twin = find_twin(running->work->kernel->module);
    gboolean is_ready = bounds->twin->code && prepare(bounds, running->work) == SUCCESS;
    seconds_spent += stopwatch_now() - start;
    return is_ready ? g_steal_pointer(&bounds) : NULL;
}

void card_bounds_free(CardBounds *bounds)
{
    if (bounds->copies)
        card_get()->cuMemFree_v2(bounds->copies);
    g_array_unref(bounds->arrays);
    g_free(bounds);
}

static PtxStray describe_miss(const CardBounds *bounds, const KernelWork *work,
                              const PtxGuardSite *site, const PtxGuardMiss *miss)
{
    const KnownArray *array = (const KnownArray *)bounds->arrays->data + bounds->arrays->len - 1;
    while (array->row.gap_start > miss->address)
        array--;
    PtxRegion region = {.address = array->owner->about.address, .size = array->owner->about.bytes};
    gint64 offset = (gint64)(miss->address - array->row.start);
    const guint8 *arguments = g_bytes_get_data(work->arguments, NULL);
    const PtxKernel *debug = work->kernel->debug;
    PtxArrayNaming naming =
        debug ? ptx_naming_find_array(debug, arguments, &region) : (PtxArrayNaming){0};
    return (PtxStray){
        .place = {.block = miss->block, .thread = miss->thread, .source = site->source},
        .kind = PTX_IN_GLOBAL,
        .is_write = site->is_write,
        .address = region.address + offset,
        .bytes = site->bytes,
        .has_array = TRUE,
        .offset = offset,
        .array_bytes = region.size,
        .owner = array->owner,
        .shape = naming.shape,
        .parameter = naming.parameter,
        .count = miss->count,
    };
}

static CudaError launch_twin(const CardBounds *bounds, const KernelWork *work, GArray *strays)
{
    g_autofree void **arguments = launch_point_at_arguments(work);
    CudaError ending;
    double seconds;
    TRY(card_run(bounds->function, &work->launch, arguments, &ending, &seconds));
    TRY(ending);
    const GArray *sites = bounds->twin->code->sites;
    g_autofree PtxGuardMiss *misses = g_new(PtxGuardMiss, sites->len + 1);
    TRY(card_get()->cuMemcpy(address_of(misses), bounds->table.misses,
                             (sites->len + 1) * sizeof *misses));
    for (guint i = 0; i < sites->len; i++) {
        if (misses[i].count == 0)
            continue;
        PtxStray stray =
            describe_miss(bounds, work, &g_array_index(sites, PtxGuardSite, i), &misses[i]);
        g_array_append_val(strays, stray);
    }
    return SUCCESS;
}

void card_bounds_check(CardBounds *bounds, Running *running)
{
    if (!is_within_budget(running->record.seconds))
        return;
    double start = stopwatch_now();
    g_auto(PtxOutcome) outcome = {.strays = g_array_new(FALSE, FALSE, sizeof(PtxStray))};
    if (launch_twin(bounds, running->work, outcome.strays) == SUCCESS) {
        emulation_record_strays(running, &outcome);
        running->bounds = BOUNDS_OF_GLOBAL_ARRAYS;
    }
    seconds_spent += stopwatch_now() - start;
}
