/* Writes down the launches that the host code asks for, and keeps each within the limits. */
#include "runtime/harness/harness-private.h"

#include "runtime/budget.h"
#include "runtime/checking/check.h"
#include "runtime/checking/hazards.h"

/* A `main` that has made this many is only repeating itself. */
#define MOST_LAUNCHES_OF_MAIN 200
/* After its first launch, what a `main` computes is mostly its check of the result. */
#define HOST_SECONDS_AFTER_LAUNCH 0.5
/* Past the first few, a launch is written down only if it is of a new kind. */
#define LAUNCHES_ALWAYS_NOTED 8

static ExchangeLaunch *requested; /* until it is made */

static void note_pointer(ExchangeLaunch *seen, guint argument, guint offset)
{
    guint64 address;
    memcpy(&address, seen->arguments[argument] + offset, sizeof address);
    Allocation *allocation = allocation_find(address);
    if (!allocation || seen->pointer_count == EXCHANGE_MOST_BUFFERS)
        return;
    ExchangePointer *pointer = &seen->pointers[seen->pointer_count++];
    pointer->argument = argument;
    pointer->offset = offset;
    pointer->allocation = allocation_mention(allocation);
    pointer->start = address - allocation->about.address;
    pointer->allocation_bytes = allocation->about.bytes;
    guint bytes = (guint)MIN(pointer->allocation_bytes - pointer->start, sizeof pointer->sample);
    if (harness_get_exchange()->runs_main && hazards_peek(address, pointer->sample, bytes))
        pointer->sample_bytes = bytes;
}

static gboolean is_worth_noting(const Exchange *exchange, const Kernel *kernel,
                                const Launch *launch)
{
    if (exchange->launch_count < LAUNCHES_ALWAYS_NOTED)
        return TRUE;
    for (guint i = 0; i < exchange->launch_count; i++) {
        const ExchangeLaunch *seen = &exchange->launches[i];
        if (g_str_equal(seen->symbol, kernel->mangled) &&
            dim3_is_equal(seen->launch.grid, launch->grid) &&
            dim3_is_equal(seen->launch.block, launch->block))
            return FALSE;
    }
    return exchange->launch_count < EXCHANGE_MOST_LAUNCHES;
}

void harness_note_request(const Kernel *kernel, const Launch *launch, void **arguments)
{
    Exchange *exchange = harness_get_exchange();
    requested = NULL;
    if (!exchange || harness_is_launching() || !arguments ||
        !is_worth_noting(exchange, kernel, launch))
        return;
    ExchangeLaunch *seen = requested = &exchange->launches[exchange->launch_count];
    g_strlcpy(seen->symbol, kernel->mangled, sizeof seen->symbol);
    seen->launch = *launch;
    seen->site = *call_site();
    for (guint i = 0; i < MIN(kernel->code->parameter_count, EXCHANGE_MOST_VALUES); i++) {
        guint bytes = MIN(kernel->code->parameters[i].size, EXCHANGE_ARGUMENT_BYTES);
        memcpy(seen->arguments[i], arguments[i], bytes);
        for (guint offset = 0; offset + sizeof(guint64) <= bytes; offset += sizeof(guint64))
            note_pointer(seen, i, offset);
    }
    exchange->launch_count++;
}

void harness_begin_launch(const Running *running)
{
    if (!harness_get_exchange())
        return;
    harness_limit_host(0);
    if (requested)
        g_steal_pointer(&requested)->number = running->record.number;
}

/* Whether there is a kernel that has yet to be launched. */
static gboolean has_more_to_show(const Exchange *exchange)
{
    g_autoptr(GPtrArray) symbols = module_list_kernel_names();
    for (guint i = 0; i < symbols->len; i++) {
        gboolean is_seen = strstr(symbols->pdata[i], "lockstep_signature") != NULL;
        for (guint j = 0; j < exchange->launch_count && !is_seen; j++)
            is_seen = g_str_equal(exchange->launches[j].symbol, symbols->pdata[i]);
        if (!is_seen)
            return TRUE;
    }
    return FALSE;
}

void harness_end_launch(const Running *running)
{
    const Exchange *exchange = harness_get_exchange();
    if (!exchange)
        return;
    if (!exchange->runs_main) {
        harness_get_step()->seconds += running->record.seconds;
        harness_limit_host(harness_is_launching() ? 0 : exchange->host_seconds);
        return;
    }
    gboolean is_partial = running->record.blocks_checked < dim3_volume(running->record.grid);
    if (running->record.number >= MOST_LAUNCHES_OF_MAIN ||
        (is_partial && exchange->launch_count >= LAUNCHES_ALWAYS_NOTED &&
         !has_more_to_show(exchange)))
        call_end_program(EXCHANGE_EXIT_SEEN_ENOUGH, "harness");
    harness_limit_host(is_partial && !has_more_to_show(exchange) ? HOST_SECONDS_AFTER_LAUNCH / 10
                                                                 : HOST_SECONDS_AFTER_LAUNCH);
}

PtxOutcome harness_emulate(Running *running, Emulation real)
{
    const Exchange *exchange = harness_get_exchange();
    guint64 checked = running->record.blocks_checked;
    const CheckedLaunch *latest = check_get_latest();
    /* A launch that its check has stopped is stopped in the same block, and costs no more. */
    gboolean is_cut = exchange->makes_only_checked && !running->has_stop &&
                      checked < dim3_volume(running->record.grid) && !latest->is_stopped;
    g_autoptr(GArray) blocks = is_cut ? budget_choose_blocks(running->record.grid, checked) : NULL;
    real.blocks = blocks;
    real.most_instructions = exchange->most_instructions;

    PtxOutcome outcome = {.ending = PTX_FINISHED};
    if (is_cut && latest->given_up_at.source)
        outcome = (PtxOutcome){.ending = PTX_CANCELLED, .place = latest->given_up_at};
    else if (!is_cut || checked > 0)
        outcome = emulation_run(running, real);
    ExchangeStep *step = harness_get_step();
    if (step) {
        step->has_strayed |= outcome.strays && outcome.strays->len > 0;
        step->has_given_up |=
            outcome.ending == PTX_CANCELLED || outcome.ending == PTX_NEEDS_OTHER_BLOCKS;
    }
    return outcome;
}
