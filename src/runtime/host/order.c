/* Keeps the unfinished tasks in a ring, so that a set of them is a few words. */
#include "runtime/host/order.h"

#include "runtime/host/races.h"
#include "runtime/host/report.h"
#include "runtime/host/shadow.h"
#include "runtime/host/timers.h"

#define MOST_KEPT_BYTES (128 << 20)

typedef struct {
    Task *task; /* NULL once it is finished or forgotten */
    Past past;  /* with itself */
} Slot;

static Slot ring[REMEMBERED_TASKS];
static guint64 unfinished[PAST_WORDS];
static guint64 latest, kept_bytes;

static guint64 bit_of(guint64 number)
{
    return G_GUINT64_CONSTANT(1) << number % 64;
}

static guint word_of(guint64 number)
{
    return number % REMEMBERED_TASKS / 64;
}

/* Drops the bits that have come to stand for newer tasks. */
static void refresh(Past *past)
{
    guint64 newer = MIN(latest - past->latest, REMEMBERED_TASKS);
    for (guint64 number = latest - newer + 1; number <= latest; number++)
        past->bits[word_of(number)] &= ~bit_of(number);
    past->latest = latest;
}

/* The first slot from `index` on whose task is unfinished and not in `past`, which may be NULL. */
static guint find_outside(const Past *past, guint index)
{
    for (; index < REMEMBERED_TASKS; index += 64 - index % 64) {
        guint64 rest =
            (unfinished[index / 64] & ~(past ? past->bits[index / 64] : 0)) >> index % 64;
        if (rest)
            return index + __builtin_ctzll(rest);
    }
    return REMEMBERED_TASKS;
}

static void finish(guint64 number)
{
    Slot *slot = &ring[number % REMEMBERED_TASKS];
    if (!slot->task)
        return;
    kept_bytes -= slot->task->kept_bytes;
    g_clear_pointer(&slot->task, task_free);
    unfinished[word_of(number)] &= ~bit_of(number);
}

void order_join(Past *past, Past *more)
{
    HOLD_HOST_LOCK();
    refresh(past);
    refresh(more);
    for (guint i = 0; i < PAST_WORDS; i++)
        past->bits[i] |= more->bits[i];
}

void order_wait(Past *past)
{
    HOLD_HOST_LOCK();
    if (past)
        refresh(past);
    for (guint i = find_outside(NULL, 0); i < REMEMBERED_TASKS; i = find_outside(NULL, i + 1))
        if (!past || past->bits[word_of(i)] & bit_of(i))
            finish(i);
}

/* Forgets the oldest. That loses little where the new task follows them, as in one long loop. */
static void make_room(const Task *task, Past *past)
{
    refresh(past);
    for (guint64 number = latest + 1; number <= latest + REMEMBERED_TASKS; number++) {
        const Task *old = ring[number % REMEMBERED_TASKS].task;
        if (old && old->uses->len > 0 && !(past->bits[word_of(number)] & bit_of(number)))
            recorder_status()->has_forgotten_accesses = TRUE;
        finish(number);
        if (kept_bytes + task->kept_bytes <= MOST_KEPT_BYTES)
            break;
    }
}

static void watch_from_host(const Task *task)
{
    for (guint i = 0; shadow_is_on && !task->is_awaited && i < task->uses->len; i++) {
        const Use *use = &g_array_index(task->uses, Use, i);
        if (allocation_is_shared_with_host(use->allocation))
            shadow_watch(use->allocation->about.address + use->start, use->end - use->start,
                         use->use == PTX_READS ? MARK_GPU_READS : MARK_GPU_WRITES);
    }
}

guint64 order_add(Task *task, Past *past)
{
    HOLD_HOST_LOCK();
    make_room(task, past);
    /* From a race on, the two count as ordered, so that one slip is found once. */
    for (guint i = find_outside(past, 0); i < REMEMBERED_TASKS; i = find_outside(past, i + 1))
        if (races_check_tasks(task, ring[i].task))
            order_join(past, &ring[i].past);

    guint64 number = ++latest;
    refresh(past);
    past->bits[word_of(number)] |= bit_of(number);
    unfinished[word_of(number)] |= bit_of(number);
    ring[number % REMEMBERED_TASKS] = (Slot){.task = task, .past = *past};
    kept_bytes += task->kept_bytes;
    watch_from_host(task);
    timers_note_task(task, number);
    return number;
}

gboolean order_is_finished(guint64 number)
{
    HOLD_HOST_LOCK();
    return number == 0 || latest - number >= REMEMBERED_TASKS ||
           !ring[number % REMEMBERED_TASKS].task;
}

static gboolean is_in_use(guint64 address, guint64 bytes)
{
    for (guint i = find_outside(NULL, 0); i < REMEMBERED_TASKS; i = find_outside(NULL, i + 1))
        if (task_spans(ring[i].task, address, bytes))
            return TRUE;
    return FALSE;
}

void order_check_host_access(guint64 address, guint64 bytes, PtxUse use, const char *call)
{
    HOLD_HOST_LOCK();
    for (guint i = find_outside(NULL, 0); i < REMEMBERED_TASKS; i = find_outside(NULL, i + 1)) {
        HostMeeting meeting = races_check_host(ring[i].task, address, bytes, use, call);
        if (meeting != MEETING_NONE)
            order_wait(meeting == MEETING_SIGNAL ? &ring[i].past : NULL);
    }
    /* Marks are taken away only when they get in the way, which makes waiting cheap. */
    guint64 page = address / PAGE * PAGE, span = divide_up(address + bytes - page, PAGE) * PAGE;
    guint8 mark = *shadow_of(address);
    if ((mark == MARK_GPU_READS || mark == MARK_GPU_WRITES) && !is_in_use(page, span))
        shadow_watch(page, span, 0);
}

void order_note_release(const Allocation *allocation)
{
    HOLD_HOST_LOCK();
    for (guint i = find_outside(NULL, 0); i < REMEMBERED_TASKS; i = find_outside(NULL, i + 1)) {
        GArray *uses = ring[i].task->uses;
        for (guint j = uses->len; j-- > 0;)
            if (g_array_index(uses, Use, j).allocation == allocation)
                g_array_remove_index(uses, j);
    }
}
