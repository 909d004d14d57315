#include "device/sandbox/child/arena.h"

#include "device/sandbox/child/child.h"

#include <sys/mman.h>

/* Room for any 32-bit index into an array of doubles, or as much as a limit on memory allows. */
#define MOST_SLOT_BITS 37
#define LEAST_SLOT_BITS 20
#define PAGES_MULTIPLE ((gsize)64 * 1024)

Arena arena;

static gboolean reserve(void)
{
    for (guint bits = MOST_SLOT_BITS; !arena.base && bits >= LEAST_SLOT_BITS; bits--) {
        char *base = mmap(NULL, (gsize)TRACE_MAX_ARRAYS << bits, PROT_NONE,
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (base != MAP_FAILED)
            arena = (Arena){base, bits};
    }
    return arena.base != NULL;
}

static gsize open_length(guint slot)
{
    return divide_up(arena.bytes[slot], PAGES_MULTIPLE) * PAGES_MULTIPLE + 2 * arena.margins[slot];
}

char *arena_open(guint slot, gsize bytes, guint8 filler)
{
    gsize margin = child_margin(bytes);
    if (!reserve() || bytes + 2 * margin > (gsize)1 << (arena.slot_bits - 1))
        return NULL;
    char *array = arena_array(slot);
    mprotect(array - arena.margins[slot], open_length(slot), PROT_NONE);
    arena.bytes[slot] = bytes;
    arena.margins[slot] = margin;
    if (mprotect(array - margin, open_length(slot), PROT_READ | PROT_WRITE) != 0)
        return NULL;
    memset(array - margin, filler, margin);
    memset(array + bytes, filler, open_length(slot) - margin - bytes);
    return array;
}
