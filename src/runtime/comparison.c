/* A launch is compared whole or not at all, since what some of its blocks leave in memory may be
 * only part of a sum. */
#include "runtime/comparison.h"

#include "runtime/budget.h"
#include "runtime/buffers.h"
#include "runtime/checking/hazards.h"
#include "runtime/emulation.h"
#include "runtime/profile.h"

#include <math.h>

#define HOPPER_MAJOR 9

/* Optimised code, and nothing observing it: it can afford more than the checks can. */
static Budget budget = {.for_new = 600000000, .for_repeats = 150000000};

static gboolean is_affordable(Running *running, Allowance *allowance)
{
    if (recorder_settings()->check == JOURNAL_CHECK_ALL)
        return TRUE;
    guint64 blocks = dim3_volume(running->record.grid);
    if (allowance->per_block == 0 && blocks > 1 &&
        budget_count_blocks(allowance, emulation_overhead(running)) >= blocks) {
        guint64 overhead = emulation_overhead(running);
        g_autoptr(GArray) first = budget_choose_blocks(running->record.grid, 1);
        Emulation first_block = {.code = running->work->kernel->code,
                                 .kind = EMULATION_TRIAL,
                                 .blocks = first,
                                 .most_instructions = budget_get_cutoff(allowance)};
        g_auto(PtxOutcome) trial = emulation_run(running, first_block);
        budget_spend(allowance, overhead, &trial);
    }
    return budget_count_blocks(allowance, emulation_overhead(running)) >= blocks;
}

PtxOutcome comparison_emulate(Running *running)
{
    Allowance allowance = budget_allow(&budget, running);
    if (recorder_settings()->check == JOURNAL_CHECK_NONE || !is_affordable(running, &allowance))
        return (PtxOutcome){.ending = PTX_CANCELLED};
    guint64 overhead = emulation_overhead(running);
    Emulation beside = {.code = running->work->kernel->code, .kind = EMULATION_BESIDE};
    if (recorder_settings()->check != JOURNAL_CHECK_ALL)
        beside.most_instructions = budget_get_cutoff(&allowance);
    PtxOutcome outcome = emulation_run(running, beside);
    budget_spend(&allowance, overhead, &outcome);
    emulation_record_strays(running, &outcome);
    return outcome;
}

static void measure(const guint8 *on_card, const guint8 *emulated, JournalDifference *difference)
{
    guint bytes = difference->element.bytes;
    for (guint64 i = 0; i < difference->compared; i++) {
        double real = buffers_read_number(on_card + i * bytes, difference->element);
        difference->largest_value = fmax(difference->largest_value, fabs(real));
        if (memcmp(on_card + i * bytes, emulated + i * bytes, bytes) == 0)
            continue;
        double other = buffers_read_number(emulated + i * bytes, difference->element);
        if (difference->differing++ == 0) {
            difference->first = i;
            difference->on_card = real;
            difference->on_emulator = other;
        }
        difference->both_nan += isnan(real) && isnan(other);
        gboolean is_one_nan = !isnan(real) != !isnan(other);
        difference->largest_gap =
            fmax(difference->largest_gap, is_one_nan ? INFINITY : fabs(real - other));
    }
}

/* The emulator has Hopper's arithmetic, and fuses as the program's own compiler does. The driver's
 * compiler may be of another version. */
static PtxTraits find_excusing_traits(const Kernel *kernel)
{
    if (profile_get(ATTRIBUTE_MAJOR) != HOPPER_MAJOR)
        return kernel->code->traits;
    return kernel->code->traits & ~PTX_TRAIT_TENSOR_CORES &
           ~(module_is_assembled_by_driver(kernel->module) ? 0 : PTX_TRAITS_OF_MACHINE_CODE);
}

static void record_difference(Running *running, Allocation *allocation, const guint8 *on_card)
{
    if (!recorder_is_new(JOURNAL_DIFFERENCE, "%s %" G_GUINT64_FORMAT, running->record.kernel,
                         allocation->about.number))
        return;
    JournalElement element = buffers_find_element(running, allocation);
    JournalDifference difference = {
        .launch = running->record.number,
        .allocation = allocation_mention(allocation),
        .traits = find_excusing_traits(running->work->kernel),
        .element = element,
        .compared = allocation->about.bytes / element.bytes,
    };
    measure(on_card, allocation->bytes, &difference);
    recorder_add((JournalRecord){.kind = JOURNAL_DIFFERENCE, .difference = difference});
    emulation_record_guess(running);
    running->is_mentioned = TRUE;
}

static void compare_memory(Running *running)
{
    g_autoptr(GPtrArray) all = allocation_list();
    gboolean differs = FALSE;
    for (guint i = 0; i < all->len; i++) {
        Allocation *allocation = all->pdata[i];
        if (!allocation->is_on_card)
            continue;
        gsize size = allocation->about.bytes;
        g_autofree guint8 *on_card = g_try_malloc(size);
        if (!on_card || !hazards_peek(allocation->about.address, on_card, size))
            return;
        if (memcmp(on_card, allocation->bytes, size) != 0) {
            record_difference(running, allocation, on_card);
            differs = TRUE;
        }
    }
    running->record.blocks_compared = dim3_volume(running->record.grid);
    recorder_status()->launches_differing += differs;
}

void comparison_finish(Running *running, const PtxOutcome *emulated)
{
    gboolean is_stop = emulated->ending > PTX_CANCELLED && emulated->ending < PTX_UNSUPPORTED;
    if (emulated->ending == PTX_UNSUPPORTED)
        emulation_record_lack(running, emulated, TRUE);
    else if (running->record.error && is_stop)
        emulation_record_stop(running, emulated, FALSE);
    else if (!running->record.error && emulated->ending == PTX_FINISHED)
        compare_memory(running);
}
