/* Listens to the journal, and replays the blocks that it names from the same -G code. */
#include "runtime/traffic/witnesses.h"

#include "runtime/emulation.h"
#include "runtime/traffic/records.h"

#define MOST_WANTED 16 /* of one launch */
#define MOST_INSTRUCTIONS 3000000

static guint64 instructions_left = 10000000; /* in the whole run */
static GArray *wanted;                       /* PtxWanted, all of one launch */
static guint64 wanted_launch;

static void want(guint64 launch, const JournalPlace *place, const JournalAccess *access,
                 gboolean is_write)
{
    if (launch != wanted_launch)
        g_array_set_size(wanted, 0);
    wanted_launch = launch;
    PtxWanted added = {.block = place->block,
                       .thread = place->thread,
                       .line = place->lines[0].line,
                       .address = access->address,
                       .bytes = access->bytes,
                       .is_write = is_write};
    if (wanted->len < MOST_WANTED && access->has_array)
        g_array_append_val(wanted, added);
}

static void note_access(const JournalRecord *record)
{
    const JournalStray *stray = &record->stray;
    const JournalHazard *race = &record->hazard;
    if (record->kind == JOURNAL_STRAY) {
        want(stray->launch, &stray->place, &stray->access, stray->access.is_write);
    } else if (race->kind <= PTX_WARP_IN_STEP) {
        want(race->launch, &race->place, &race->access, race->use != PTX_READS);
        want(race->launch, &race->other, &race->access, race->other_use != PTX_READS);
    }
}

__attribute__((constructor)) static void start_listening(void)
{
    wanted = g_array_new(FALSE, FALSE, sizeof(PtxWanted));
    recorder_tell_of_access = note_access;
}

/* In rising order. */
static GArray *list_blocks(Dim3 grid)
{
    GArray *blocks = g_array_new(FALSE, FALSE, sizeof(guint64));
    for (guint i = 0; i < wanted->len; i++) {
        Dim3 index = g_array_index(wanted, PtxWanted, i).block;
        guint64 block = ((guint64)index.z * grid.y + index.y) * grid.x + index.x;
        guint at = 0;
        while (at < blocks->len && g_array_index(blocks, guint64, at) < block)
            at++;
        if (block < dim3_volume(grid) &&
            (at == blocks->len || g_array_index(blocks, guint64, at) != block))
            g_array_insert_val(blocks, at, block);
    }
    return blocks;
}

void witnesses_record(Running *running)
{
    if (wanted_launch != running->record.number || instructions_left == 0)
        return;
    g_autoptr(GArray) blocks = list_blocks(running->record.grid);
    if (blocks->len == 0)
        return;
    g_autofree PtxObserver *witness = ptx_witness_new(wanted);
    Emulation replay = {
        .code = running->work->kernel->debug,
        .kind = EMULATION_TRIAL,
        .blocks = running->work->launch.cooperative ? NULL : blocks,
        .most_instructions = MIN(instructions_left, MOST_INSTRUCTIONS),
        .observers = (PtxObserver *[]){witness, NULL},
    };
    g_auto(PtxOutcome) outcome = emulation_run(running, replay);
    instructions_left -= MIN(instructions_left, outcome.warp_instructions);
    for (guint i = 0; i < wanted->len; i++)
        if (g_array_index(wanted, PtxWanted, i).is_found)
            traffic_record_witness(running, &g_array_index(wanted, PtxWanted, i).found);
}
