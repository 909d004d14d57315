#include "device/sandbox/child/tracer.h"

#include "device/sandbox/child/arena.h"
#include "device/sandbox/child/child.h"

/* Blocks are chosen to fit the budget, so only a block longer than this many budgets is cut. */
#define BUDGETS_BEFORE_GIVING_UP 2

Tracer tracer;

static guint64 accesses;
static int shared_keys[TRACE_MAX_ARRAYS];
static guint32 barriers[1024]; /* where each thread waits; 0 if it does not */

void tracer_report(TraceEventKind kind, guint array, gint64 offset, const TracedAccess *access,
                   const TracedAccess *other)
{
    KernelTrace *trace = tracer.trace;
    guint alike = 0;
    for (TraceEvent *event = trace->events; event < trace->events + trace->event_count; event++) {
        if (event->kind != kind || event->array != array)
            continue;
        /* An unrolled loop must not crowd out the other kinds. */
        if (event->place.code == access->code || ++alike == 3) {
            event->count++;
            return;
        }
    }
    if (trace->event_count == TRACE_MAX_EVENTS)
        return;
    gint64 size = (gint64)trace->arrays[array].element_bytes;
    trace->events[trace->event_count++] = (TraceEvent){
        .kind = kind,
        .array = array,
        .index = (offset - (offset < 0 ? size - 1 : 0)) / size,
        .place = trace_place_of(&tracer.launch, access->thread, access->code),
        .other = other ? trace_place_of(&tracer.launch, other->thread, other->code)
                       : (TracePlace){.code = 0},
        .count = 1,
    };
}

void tracer_access(const void *address, gsize size, TracedAccessFlags flags, const void *code)
{
    gsize slot = arena_slot_of(address);
    if (!tracer.trace || slot >= tracer.trace->array_count)
        return;
    TraceArray *array = &tracer.trace->arrays[slot];
    /* Code that counts on a warp moving in step gets what it counts on. */
    if ((flags & ACCESS_VOLATILE) && array->is_shared)
        emulator_yield_to_warp();

    tracer.last_code = child_code_offset(code);
    TracedAccess access = {tracer.first_thread + emulator_thread_number(), tracer.now,
                           tracer.last_code, flags};
    gint64 offset = (const char *)address - arena_array(slot);
    if (++accesses > BUDGETS_BEFORE_GIVING_UP * exchange->request.access_budget)
        child_stop(STOP_GAVE_UP, code);
    if ((flags & ACCESS_ALIGNED) && offset % (gint64)size != 0)
        child_stop(STOP_MISALIGNED, code);
    if (flags & ACCESS_WRITE)
        races_settle();
    if (offset < 0 || offset + size > array->bytes) {
        tracer_report(flags & ACCESS_WRITE ? TRACE_WRITE_OUTSIDE : TRACE_READ_OUTSIDE, slot,
                      offset < 0 ? offset : MAX(offset, (gint64)array->bytes), &access, NULL);
        return;
    }
    array->bytes_reached = MAX(array->bytes_reached, offset + size);
    if (array->is_shared || exchange->request.buffers[slot].is_output)
        races_check(slot, offset, size, &access);
    else if (flags & ACCESS_WRITE)
        tracer_report(TRACE_WRITE_TO_INPUT, slot, offset, &access, NULL);
    if (tracer.first_thread == 1)
        patterns_note(slot, offset, size, &access);
}

void *tracer_shared_array(int key, gsize bytes, gsize element_bytes, gsize row_bytes,
                          const char *name)
{
    KernelTrace *trace = tracer.trace;
    guint slot = exchange->request.buffer_count;
    for (; slot < trace->array_count; slot++)
        if (shared_keys[slot] == key && trace->arrays[slot].bytes == bytes)
            return arena_array(slot);
    if (slot == TRACE_MAX_ARRAYS || !arena_open(slot, bytes, POISON_BYTE))
        child_stop(STOP_GAVE_UP, NULL);

    shared_keys[slot] = key;
    trace->arrays[slot] = (TraceArray){.is_shared = TRUE,
                                       .is_dynamic = key < 0,
                                       .bytes = bytes,
                                       .element_bytes = element_bytes,
                                       .row_length = row_bytes / element_bytes};
    g_strlcpy(trace->arrays[slot].name, name, sizeof trace->arrays[slot].name);
    trace->array_count++;
    races_watch(slot, NULL);
    return memset(arena_array(slot), POISON_BYTE, bytes);
}

static void on_barrier_reached(const void *return_address)
{
    barriers[emulator_thread_number()] = child_code_offset((const char *)return_address - 1);
}

static void check_barrier(void)
{
    guint threads = dim3_volume(tracer.launch.block), first = 0;
    while (first < threads && !barriers[first])
        first++;
    for (guint thread = 0; thread < threads && first < threads; thread++)
        if (barriers[thread] != barriers[first])
            tracer_report(
                barriers[thread] ? TRACE_BARRIER_SPLIT : TRACE_BARRIER_LEFT, 0, 0,
                &(TracedAccess){.thread = tracer.first_thread + first, .code = barriers[first]},
                &(TracedAccess){.thread = tracer.first_thread + thread, .code = barriers[thread]});
    memset(barriers, 0, threads * sizeof *barriers);
}

static void on_block_released(void)
{
    races_settle();
    patterns_settle();
    check_barrier();
    tracer.block_synchronised = ++tracer.now;
}

static void on_warp_released(guint warp)
{
    tracer.warp_synchronised[warp] = ++tracer.now;
}

static gboolean run_block(EmulatedKernel kernel, void **arguments, Dim3 index)
{
    KernelTrace *trace = tracer.trace;
    Dim3 grid = tracer.launch.grid;
    guint64 number = index.x + grid.x * (index.y + (guint64)grid.y * index.z);
    tracer.first_thread = number * dim3_volume(tracer.launch.block) + 1;
    tracer.block_started = tracer.block_synchronised = ++tracer.now;
    for (guint slot = exchange->request.buffer_count; slot < trace->array_count; slot++)
        memset(arena_array(slot), POISON_BYTE, trace->arrays[slot].bytes);
    accesses += dim3_volume(tracer.launch.block); /* idle threads cost time too */
    gboolean ran = emulator_run_block(kernel, &tracer.launch, index, arguments);
    trace->blocks_traced++;
    return ran;
}

/* The places along an axis where faults show, the likeliest first. FALSE for a repeat. */
static gboolean sample(guint size, guint rank, guint *index)
{
    const guint places[] = {0, size - 1, 1, size - 2, size / 2};
    *index = places[rank];
    for (guint earlier = 0; earlier < rank; earlier++)
        if (places[earlier] == *index)
            return FALSE;
    return *index < size;
}

static gboolean run_samples(EmulatedKernel kernel, void **arguments)
{
    const Dim3 grid = tracer.launch.grid, ranks = {5, 5, 5};
    for (guint worst = 1; worst < ranks.x; worst++)
        for (guint64 i = dim3_volume(ranks) - 1; i > 0; i--) {
            Dim3 rank = dim3_at(ranks, i), index;
            if (MAX(rank.x, MAX(rank.y, rank.z)) == worst && sample(grid.x, rank.x, &index.x) &&
                sample(grid.y, rank.y, &index.y) && sample(grid.z, rank.z, &index.z) &&
                accesses < exchange->request.access_budget && !run_block(kernel, arguments, index))
                return FALSE;
        }
    return TRUE;
}

static gboolean run_grid(EmulatedKernel kernel, void **arguments)
{
    guint64 blocks = dim3_volume(tracer.launch.grid);
    if (!run_block(kernel, arguments, (Dim3){0, 0, 0}))
        return FALSE;
    if (exchange->request.first_block_only)
        return TRUE;
    if (accesses > exchange->request.access_budget / blocks)
        return run_samples(kernel, arguments);
    for (guint64 number = 1; number < blocks; number++)
        if (!run_block(kernel, arguments, dim3_at(tracer.launch.grid, number)))
            return FALSE;
    return TRUE;
}

gboolean tracer_run(EmulatedKernel kernel, void **arguments)
{
    static const EmulatorWatcher watcher = {on_barrier_reached, on_block_released,
                                            on_warp_released};
    const ExchangeRequest *request = &exchange->request;
    KernelTrace *trace = &exchange->reply.trace;
    tracer = (Tracer){.trace = trace, .launch = request->launch};
    accesses = 0;
    for (; trace->array_count < request->buffer_count; trace->array_count++) {
        const ExchangeBuffer *buffer = &request->buffers[trace->array_count];
        TraceArray *array = &trace->arrays[trace->array_count];
        *array =
            (TraceArray){.bytes = buffer_bytes(buffer), .element_bytes = buffer->element_bytes};
        g_strlcpy(array->name, buffer->name, sizeof array->name);
        if (buffer->is_output)
            races_watch(trace->array_count,
                        buffer->writers ? (TraceWriters *)((char *)exchange + buffer->writers)
                                        : NULL);
    }
    emulator_set_watcher(&watcher);
    gboolean ran = run_grid(kernel, arguments);
    trace->complete = ran && trace->blocks_traced == dim3_volume(tracer.launch.grid);
    races_forget();
    tracer.trace = NULL;
    return ran;
}
