/* A function marks its own frame. The rest is left to the functions here, which GCC calls. */
#include "runtime/host/variables.h"

#include "runtime/host/report.h"
#include "runtime/host/shadow.h"
#include "runtime/site.h"

#include <dlfcn.h>
#include <pthread.h>
#include <unwind.h>

#define FRAME_MAGIC 0x41b58ab3
#define SIZED_LOCAL_FENCE 32 /* which is also its alignment */

/* These two are laid out by GCC. */
typedef struct {
    guint64 magic;
    const char *variables; /* their number, then "OFFSET BYTES LENGTH NAME:LINE" for each */
    guint64 function;
} Frame;

typedef struct {
    guint64 start, bytes, bytes_with_fence;
    const char *name, *unit;
    guint64 has_constructor;
    const struct {
        const char *file;
        int line, column;
    } * place;
    guint64 unused;
} Global;

static GSList *globals;

static const Frame *find_frame(guint64 address)
{
    if (*shadow_of(address) != MARK_BEFORE_FRAME)
        address = shadow_find_start(address, MARK_BEFORE_FRAME) - GRANULE;
    if (!shadow_covers(address))
        return NULL;
    while (*shadow_of(address - GRANULE) == MARK_BEFORE_FRAME)
        address -= GRANULE;
    const Frame *frame = pointer_to(granule_of(address));
    /* An earlier overrun may have written over it. */
    return frame->magic == FRAME_MAGIC && site_at(frame->function).frames[0] ? frame : NULL;
}

guint64 variables_describe_local(guint64 address, JournalOnHost *record)
{
    const Frame *frame = find_frame(address);
    if (!frame)
        return 0;
    guint64 nearest = 0, least_gap = G_MAXUINT64;
    char *at;
    for (guint64 left = g_ascii_strtoull(frame->variables, &at, 10); left > 0; left--) {
        guint64 start = address_of(frame) + g_ascii_strtoull(at, &at, 10);
        guint64 bytes = g_ascii_strtoull(at, &at, 10), length = g_ascii_strtoull(at, &at, 10);
        g_autofree char *name = g_strndup(at + 1, length);
        at += 1 + length;
        guint64 gap = address < start ? start - address : address - (start + bytes);
        if (gap >= least_gap)
            continue;
        least_gap = gap;
        nearest = start;
        char *colon = strrchr(name, ':');
        if (colon)
            *colon = '\0';
        record->array = (HostArray){.storage = HOST_IN_VARIABLE,
                                    .name = *name == '<' ? "" : g_intern_string(name),
                                    .line.line = colon ? g_ascii_strtoull(colon + 1, NULL, 10) : 0,
                                    .bytes = bytes};
    }
    record->start = site_at(frame->function);
    return nearest;
}

guint64 variables_describe_sized_local(guint64 address, JournalOnHost *record)
{
    while (*shadow_of(address) == MARK_BEFORE_SIZED_LOCAL)
        address += GRANULE;
    guint64 start = shadow_find_start(address, MARK_BEFORE_SIZED_LOCAL);
    record->array = (HostArray){.storage = HOST_IN_VARIABLE,
                                .bytes = shadow_count_usable(start, G_MAXUINT64, NULL)};
    return start;
}

guint64 variables_describe_global(guint64 address, JournalOnHost *record)
{
    HOLD_HOST_LOCK();
    for (const GSList *link = globals; link; link = link->next) {
        const Global *global = link->data;
        if (address - global->start >= global->bytes_with_fence)
            continue;
        gboolean is_literal = *global->name == '*';
        record->array = (HostArray){.storage = HOST_IN_VARIABLE,
                                    .name = is_literal ? "" : global->name,
                                    .bytes = global->bytes};
        if (global->place)
            record->array.line =
                (JournalLine){.file = global->place->file, .line = global->place->line};
        return global->start;
    }
    return 0;
}

void __wrap___asan_register_globals(Global *list, gsize count)
{
    HOLD_HOST_LOCK();
    for (Global *global = list; shadow_is_on && global < list + count; global++) {
        shadow_fence(global->start + global->bytes, global->bytes_with_fence - global->bytes,
                     MARK_AFTER_GLOBAL);
        globals = g_slist_prepend(globals, global);
    }
}

/* Globals last as long as the process, and the order of their constructors is not checked. */
void __wrap___asan_unregister_globals(void)
{
}

void __wrap___asan_before_dynamic_init(void)
    __attribute__((alias("__wrap___asan_unregister_globals")));
void __wrap___asan_after_dynamic_init(void)
    __attribute__((alias("__wrap___asan_unregister_globals")));

void __wrap___asan_alloca_poison(guint64 start, guint64 bytes)
{
    guint64 room = (divide_up(bytes, SIZED_LOCAL_FENCE) + 1) * SIZED_LOCAL_FENCE;
    shadow_set(start - SIZED_LOCAL_FENCE, SIZED_LOCAL_FENCE, MARK_BEFORE_SIZED_LOCAL);
    shadow_fence(start + bytes, room - bytes, MARK_AFTER_SIZED_LOCAL);
}

void __wrap___asan_allocas_unpoison(guint64 start, guint64 end)
{
    if (start && start < end)
        shadow_set(start, granule_of(end - start), 0);
}

/* How much of this thread's stack is in use, from `here` up. */
static guint64 measure_stack(guint64 here)
{
    static _Thread_local void *stack;
    static _Thread_local gsize stack_bytes;
    pthread_attr_t attributes;
    if (shadow_is_on && !stack && pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &stack, &stack_bytes);
        pthread_attr_destroy(&attributes);
    }
    guint64 depth = here - address_of(stack);
    return depth < stack_bytes ? stack_bytes - depth : 0;
}

/* Frames are about to be left without clearing their marks, and nobody knows how many. */
void __wrap___asan_handle_no_return(void)
{
    guint64 here = address_of(__builtin_frame_address(0));
    shadow_set(here, measure_stack(here), 0);
}

static void visit_frame(const Frame *frame, VariableVisit visit, gpointer data)
{
    char *at;
    for (guint64 left = g_ascii_strtoull(frame->variables, &at, 10); left > 0; left--) {
        guint64 start = address_of(frame) + g_ascii_strtoull(at, &at, 10);
        guint64 bytes = g_ascii_strtoull(at, &at, 10), length = g_ascii_strtoull(at, &at, 10);
        g_autofree char *name = g_strndup(at + 1, MIN(length, strcspn(at + 1, ":")));
        at += 1 + length;
        visit(start, bytes, *name == '<' ? "" : name, data);
    }
}

void variables_visit(VariableVisit visit, gpointer data)
{
    HOLD_HOST_LOCK();
    for (const GSList *link = globals; link; link = link->next) {
        const Global *global = link->data;
        if (*global->name != '*')
            visit(global->start, global->bytes, global->name, data);
    }
    guint64 here = granule_of(address_of(__builtin_frame_address(0)));
    for (guint64 at = here, end = here + measure_stack(here); at < end; at += GRANULE) {
        gboolean begins_frame =
            *shadow_of(at) == MARK_BEFORE_FRAME && *shadow_of(at - GRANULE) != MARK_BEFORE_FRAME;
        const Frame *frame = begins_frame ? find_frame(at) : NULL;
        if (frame)
            visit_frame(frame, visit, data);
    }
}

/* The whole process's, since a library throws through the program's frames too. */
_Unwind_Reason_Code _Unwind_RaiseException(struct _Unwind_Exception *exception)
{
    static _Thread_local __typeof__(_Unwind_RaiseException) *next;
    if (!next)
        next = (__typeof__(next))dlsym(RTLD_NEXT, "_Unwind_RaiseException");
    __wrap___asan_handle_no_return();
    return next(exception);
}
