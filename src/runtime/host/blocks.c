/* malloc, new and their kin, as the program's own code calls them. Each block is the C library's,
 * with a fence behind it, so a library that knows nothing of this can still free it. A freed one is
 * held back for a while, so that a late use finds it marked. */
#include "runtime/host/blocks.h"

#include "runtime/host/access.h"
#include "runtime/host/report.h"
#include "runtime/host/shadow.h"
#include "runtime/rounding/answers.h"
#include "runtime/site.h"

#include <dlfcn.h>
#include <malloc.h>

#define LEAST_FENCE 32
#define MOST_FENCE 4096
#define MOST_HELD_BYTES (32 << 20)
#define HELD_BLOCKS 1024

/* Walking the stack takes microseconds, so once there have been many blocks, small ones go without.
 */
#define MANY_BLOCKS 20000
#define SMALL_BYTES 4096
#define MOST_SITES 4096

/* The last bytes of a block's fence. Each is a site's number, scrambled so that what an overrun
 * leaves there is not taken for one. */
#define SCRAMBLE 0x9e3779b9
typedef struct {
    guint32 made, freed;
} Label;

static JournalSite sites[MOST_SITES];
static guint site_count = 1;

static guint32 number_site(gsize bytes)
{
    static GHashTable *numbers;
    static int walks;
    if (bytes < SMALL_BYTES &&
        (g_atomic_int_get(&walks) > MANY_BLOCKS || g_atomic_int_add(&walks, 1) > MANY_BLOCKS))
        return 0;
    JournalSite site = site_here();
    HOLD_HOST_LOCK();
    if (!numbers)
        numbers = g_hash_table_new(g_bytes_hash, g_bytes_equal);
    g_autoptr(GBytes) key = g_bytes_new(&site, sizeof site);
    guint32 number = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, key));
    if (number == 0 && site_count < MOST_SITES) {
        number = site_count++;
        sites[number] = site;
        g_hash_table_insert(numbers, g_steal_pointer(&key), GUINT_TO_POINTER(number));
    }
    return number;
}

static gboolean is_block(const void *pointer)
{
    guint64 address = address_of(pointer);
    return shadow_covers(address) && address % GRANULE == 0 &&
           *shadow_of(address - 1) == MARK_BEFORE_BLOCK;
}

static gsize measure_room(void *block)
{
    return granule_of(malloc_usable_size(block));
}

static Label *find_label(void *block)
{
    return (Label *)((char *)block + measure_room(block)) - 1;
}

static gsize add_fence(gsize bytes)
{
    return bytes > G_MAXSSIZE ? bytes
                              : granule_of(bytes + CLAMP(bytes / 8, LEAST_FENCE, MOST_FENCE));
}

/* The granule before a block is the C library's own. */
static void *mark(void *block, gsize bytes)
{
    if (!block || !shadow_is_on)
        return block;
    *shadow_of(address_of(block) - 1) = MARK_BEFORE_BLOCK;
    shadow_fence(address_of(block) + bytes, measure_room(block) - bytes, MARK_AFTER_BLOCK);
    *find_label(block) = (Label){.made = number_site(bytes) ^ SCRAMBLE};
    answers_note_block(block, bytes);
    return block;
}

static void unmark(const volatile void *pointer)
{
    void *block = (void *)pointer;
    if (!is_block(block))
        return;
    answers_forget_block(block);
    shadow_set(address_of(block) - GRANULE, GRANULE + measure_room(block), 0);
}

#ifdef __SANITIZE_ADDRESS__
/* Where Lockstep itself is sanitized, free() is not ours to replace. */
int __sanitizer_install_malloc_and_free_hooks(void (*on_malloc)(const volatile void *, size_t),
                                              void (*on_free)(const volatile void *));

static void pass_over(const volatile void *block, size_t bytes)
{
}

__attribute__((constructor)) static void hear_of_frees(void)
{
    __sanitizer_install_malloc_and_free_hooks(pass_over, unmark);
}
#else
/* These two are the whole process's: the C++ library frees strings that the program's code made. */
void free(void *ptr)
{
    static void (*next)(void *);
    static _Thread_local gboolean is_looking; /* dlsym may free */
    if (!next && !is_looking) {
        is_looking = TRUE;
        next = (void (*)(void *))dlsym(RTLD_NEXT, "free");
    }
    unmark(ptr);
    if (next)
        next(ptr);
}

void *realloc(void *ptr, size_t size)
{
    static void *(*next)(void *, size_t);
    if (!next)
        next = (void *(*)(void *, size_t))dlsym(RTLD_NEXT, "realloc");
    unmark(ptr);
    return next(ptr, size);
}
#endif

static JournalSite site_numbered(guint32 scrambled)
{
    guint32 number = scrambled ^ SCRAMBLE;
    return sites[number < MOST_SITES ? number : 0];
}

static guint64 count_freed(guint64 start)
{
    guint64 bytes = 0;
    while (*shadow_of(start + bytes) == MARK_FREED)
        bytes += GRANULE;
    return bytes;
}

guint64 blocks_describe(guint64 address, JournalOnHost *record)
{
    guint64 start = *shadow_of(address) == MARK_BEFORE_BLOCK
                        ? granule_of(address) + GRANULE
                        : shadow_find_start(address, MARK_BEFORE_BLOCK);
    if (!start)
        return 0;
    /* Not from the C library's own count, which the overrun may have damaged. */
    guint64 bytes = shadow_count_usable(start, G_MAXUINT64, NULL), end = start + count_freed(start);
    if (end == start)
        for (end = granule_of(start + bytes) + GRANULE; *shadow_of(end) == MARK_AFTER_BLOCK;)
            end += GRANULE;
    Label label = ((const Label *)pointer_to(end))[-1];
    record->array = (HostArray){.storage = HOST_IN_HEAP, .bytes = bytes};
    record->start = site_numbered(label.made);
    record->other.site = site_numbered(label.freed);
    return start;
}

static void hold_back(void *block, gsize room)
{
    static struct {
        void *block;
        gsize room;
    } held[HELD_BLOCKS];
    static gsize first, end, held_bytes;
    find_label(block)->freed = number_site(room) ^ SCRAMBLE;
    answers_forget_block(block);
    shadow_set(address_of(block), room, MARK_FREED);
    HOLD_HOST_LOCK();
    for (held_bytes += room; end - first == HELD_BLOCKS || held_bytes > MOST_HELD_BYTES; first++) {
        held_bytes -= held[first % HELD_BLOCKS].room;
        free(held[first % HELD_BLOCKS].block);
    }
    held[end % HELD_BLOCKS].block = block;
    held[end++ % HELD_BLOCKS].room = room;
}

/* A wrong one is reported and left undone, so that the program goes on. */
static void release(void *pointer, const char *call)
{
    if (is_block(pointer) && *shadow_of(address_of(pointer)) == MARK_FREED) {
        JournalOnHost record = {.kind = HOST_DOUBLE_FREE,
                                .act = {.name = call, .site = site_here()}};
        blocks_describe(address_of(pointer), &record);
        host_report(&record);
    } else if (is_block(pointer) && measure_room(pointer) <= MOST_HELD_BYTES) {
        hold_back(pointer, measure_room(pointer));
    } else if (!access_refuse_to_free(address_of(pointer), call)) {
        free(pointer);
    }
}

void *__wrap_malloc(gsize bytes)
{
    return mark(malloc(add_fence(bytes)), bytes);
}

void *__wrap_calloc(gsize count, gsize each)
{
    gsize bytes;
    if (!g_size_checked_mul(&bytes, count, each))
        bytes = G_MAXSIZE;
    return mark(calloc(1, add_fence(bytes)), bytes);
}

void *__wrap_realloc(void *pointer, gsize bytes)
{
    return mark(realloc(pointer, bytes || !pointer ? add_fence(bytes) : 0), bytes);
}

int __wrap_posix_memalign(void **block, gsize alignment, gsize bytes)
{
    int error = posix_memalign(block, alignment, add_fence(bytes));
    if (!error)
        mark(*block, bytes);
    return error;
}

void *__wrap_aligned_alloc(gsize alignment, gsize bytes)
{
    return mark(memalign(alignment, add_fence(bytes)), bytes);
}

void __wrap_free(void *pointer)
{
    release(pointer, "free");
}

/* The rest are C++'s: new, new[], and delete and delete[] with and without a size. */
void *_Znwm(gsize bytes);

void *__wrap__Znwm(gsize bytes)
{
    void *block = __wrap_malloc(bytes);
    return block ? block : _Znwm(bytes); /* which throws */
}

void __wrap__ZdlPv(void *pointer)
{
    release(pointer, "delete");
}

void *__wrap__Znam(gsize bytes) __attribute__((alias("__wrap__Znwm")));
void __wrap__ZdaPv(void *pointer) __attribute__((alias("__wrap__ZdlPv")));
void __wrap__ZdlPvm(void *pointer) __attribute__((alias("__wrap__ZdlPv")));
void __wrap__ZdaPvm(void *pointer) __attribute__((alias("__wrap__ZdlPv")));

/* A std::vector tells where its elements end, within the room that it has reserved. */
void __wrap___sanitizer_annotate_contiguous_container(const char *block, const char *limit,
                                                      const char *old_end, const char *new_end)
{
    if (!is_block(block))
        return;
    guint64 before = address_of(old_end), now = address_of(new_end);
    if (now < before) {
        shadow_fence(now, before - now, MARK_AFTER_BLOCK);
    } else if (now > before) {
        shadow_set(before, now - before, 0);
        shadow_fence(now, now % GRANULE ? 1 : 0, MARK_AFTER_BLOCK);
    }
}
