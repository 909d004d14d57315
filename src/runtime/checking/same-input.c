/* Compares digests of what each launch read and where it wrote. */
#include "runtime/checking/same-input.h"

/* A loop shows it at once or never, and a digest takes a pass over all the input. */
#define LAUNCHES_COMPARED 3
#define MOST_DIGESTED_BYTES (32 << 20)

typedef struct {
    const Kernel *kernel;
    guint64 number;
    guint in_a_row;
    guint digest; /* 0 if there is none */
} Previous;

static guint mix(guint digest, guint64 value)
{
    return digest * 31 + g_int64_hash(&value);
}

static guint digest_use(guint digest, const PtxTouched *touched, PtxUse use)
{
    digest = mix(digest, touched->address + use);
    digest = mix(digest, byte_set_find(touched->bytes[use], 0, touched->size));
    return mix(digest, byte_set_count(touched->bytes[use], 0, touched->size));
}

/* Gives `input` the largest buffer that is read. */
static guint digest_launch(const GPtrArray *list, Allocation **input)
{
    guint digest = 1;
    guint64 bytes = 0;
    gboolean writes = FALSE;
    for (guint i = 0; i < list->len; i++) {
        const PtxTouched *touched = list->pdata[i];
        Allocation *allocation = touched->owner;
        bytes += touched->size;
        if (touched->bytes[PTX_UPDATES_ATOMICALLY] || allocation->is_freed ||
            bytes > MOST_DIGESTED_BYTES)
            return 0;
        writes |= touched->bytes[PTX_WRITES] != NULL;
        digest = digest_use(digest_use(digest, touched, PTX_READS), touched, PTX_WRITES);
        if (!touched->bytes[PTX_READS])
            continue;
        g_autoptr(GBytes) contents = g_bytes_new_static(allocation->bytes, touched->size);
        digest = mix(digest, g_bytes_hash(contents));
        if (!*input || touched->size > (*input)->about.bytes)
            *input = allocation;
    }
    return *input && writes ? digest : 0;
}

gboolean same_input_note_launch(const Running *running, const CheckedLaunch *checked)
{
    static Previous previous;
    Previous now = {.kernel = running->work->kernel, .number = checked->number, .in_a_row = 1};
    gboolean follows = previous.kernel == now.kernel && previous.number + 1 == now.number;
    if (follows)
        now.in_a_row += previous.in_a_row;
    Allocation *input = NULL;
    if (checked->is_whole && now.in_a_row <= LAUNCHES_COMPARED && now.number <= JOURNAL_LISTED)
        now.digest = digest_launch(ptx_footprint_list(checked->footprint), &input);
    gboolean is_same = follows && now.digest && now.digest == previous.digest;
    previous = now;
    if (!is_same || !recorder_is_new(JOURNAL_USAGE, "same %s", running->record.kernel))
        return FALSE;
    JournalUsage record = {.kind = JOURNAL_SAME_INPUT,
                           .allocation = allocation_mention(input),
                           .launch = now.number,
                           .site = running->record.site};
    recorder_add((JournalRecord){.kind = JOURNAL_USAGE, .usage = record});
    return TRUE;
}
