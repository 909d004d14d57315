/* Counts in a trial of the optimised code, since that is what a card would run. */
#include "runtime/traffic/traffic.h"

#include "runtime/budget.h"
#include "runtime/emulation.h"
#include "runtime/traffic/records.h"
#include "runtime/traffic/witnesses.h"

/* Where not all can be counted, more than these would only cost time. */
#define MOST_CHOSEN_BLOCKS 64
/* A new kernel's first block is given this much even once the budget is spent. */
#define LEAST_CUTOFF 100000
#define MOST_MAPPED_REPEATS 7

/* For `auto`: under a second of one core, over the whole run. */
static Budget budget = {.for_new = 12000000, .for_repeats = 2000000};

typedef struct {
    GArray *blocks; /* NULL for all */
    PtxMeter *meter;
    PtxWriters *writers;
    PtxEnding ending;
} Measurement;

static void measurement_clear(Measurement *measured)
{
    g_clear_pointer(&measured->blocks, g_array_unref);
    g_clear_pointer(&measured->meter, ptx_meter_free);
    g_clear_pointer(&measured->writers, ptx_writers_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Measurement, measurement_clear)

static gboolean counts_all(void)
{
    return recorder_settings()->check == JOURNAL_CHECK_ALL;
}

/* A program that swaps its buffers writes the second only in a repeat. */
static gboolean is_among_first(const Running *running)
{
    static GHashTable *repeats;
    if (!repeats)
        repeats = g_hash_table_new(NULL, NULL);
    guint count = GPOINTER_TO_UINT(g_hash_table_lookup(repeats, running->work->kernel)) + 1;
    g_hash_table_insert(repeats, running->work->kernel, GUINT_TO_POINTER(count));
    return count <= MOST_MAPPED_REPEATS;
}

static Measurement measure(Running *running, guint64 count, Allowance *allowance)
{
    Dim3 grid = running->record.grid;
    gboolean is_drawn = allowance->is_new && traffic_wants_diagrams();
    gboolean has_writers = is_drawn || (traffic_wants_diagrams() && is_among_first(running));
    Measurement measured = {
        .blocks = count < dim3_volume(grid) ? budget_choose_blocks(grid, count) : NULL,
        .meter = ptx_meter_new(is_drawn),
        .writers = has_writers ? ptx_writers_new() : NULL,
    };
    guint64 overhead = emulation_overhead(running);
    Emulation trial = {
        .code = running->work->kernel->code,
        .kind = EMULATION_TRIAL,
        .blocks = measured.blocks,
        .most_instructions = counts_all() ? 0 : MAX(2 * allowance->instructions, LEAST_CUTOFF),
        .observers =
            (PtxObserver *[]){ptx_meter_get_observer(measured.meter),
                              has_writers ? ptx_writers_get_observer(measured.writers) : NULL,
                              NULL},
    };
    g_auto(PtxOutcome) outcome = emulation_run(running, trial);
    budget_spend(allowance, overhead, &outcome);
    measured.ending = outcome.ending;
    return measured;
}

/* Counts of a trial that was cut short would belong to no whole number of blocks. */
static void record_if_finished(const Running *running, const Measurement *measured)
{
    if (measured->ending == PTX_FINISHED)
        traffic_record_launch(running, measured->blocks, measured->meter, measured->writers);
}

static gboolean can_pay_for_all(const Running *running, const Allowance *allowance)
{
    return budget_count_blocks(allowance, emulation_overhead(running)) >=
           dim3_volume(running->record.grid);
}

/* The first block tells what the others cost, and is the answer if no more can be had. */
static void measure_new_shape(Running *running, Allowance *allowance)
{
    g_auto(Measurement) first = measure(running, 1, allowance);
    guint64 count =
        can_pay_for_all(running, allowance)
            ? dim3_volume(running->record.grid)
            : MIN(budget_count_blocks(allowance, emulation_overhead(running)), MOST_CHOSEN_BLOCKS);
    gboolean is_worth_more =
        count > 1 && (first.ending == PTX_FINISHED || first.ending == PTX_NEEDS_OTHER_BLOCKS);
    g_auto(Measurement) more =
        is_worth_more ? measure(running, count, allowance) : (Measurement){.ending = PTX_CANCELLED};
    record_if_finished(running, more.ending == PTX_FINISHED ? &more : &first);
}

void traffic_measure(Running *running)
{
    if (recorder_settings()->check == JOURNAL_CHECK_NONE)
        return;
    if (traffic_wants_diagrams() && running->work->kernel->debug)
        witnesses_record(running);
    if (!traffic_has_room_for_counts() || running->has_stop)
        return;
    Allowance allowance = budget_allow(&budget, running);
    if (allowance.is_new && !counts_all() && !running->work->launch.cooperative) {
        measure_new_shape(running, &allowance);
    } else if (allowance.is_new || counts_all() || can_pay_for_all(running, &allowance)) {
        g_auto(Measurement) whole = measure(running, G_MAXUINT64, &allowance);
        record_if_finished(running, &whole);
    }
}
