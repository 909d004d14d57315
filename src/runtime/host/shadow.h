/* A mark for every 8 bytes of the host's memory, which the program's own code looks at before each
 * access. GCC compiles that in, as for AddressSanitizer, and calls access.c on a mark that objects.
 *
 * 0 lets all 8 bytes be used, and 1 to 7 only so many. Any thread. */
#pragma once

#include "device/journal/linking.h"

#define GRANULE 8
#define PAGE 4096

typedef enum {
    /* GCC's own, around local variables. */
    MARK_BEFORE_FRAME = 0xf1,
    MARK_WITHIN_FRAME = 0xf2,
    MARK_AFTER_FRAME = 0xf3,

    MARK_BEFORE_SIZED_LOCAL = 0xca, /* an array whose size is chosen at run time */
    MARK_AFTER_SIZED_LOCAL = 0xcb,
    MARK_AFTER_GLOBAL = 0xf9,
    MARK_BEFORE_BLOCK = 0xfa, /* of the heap */
    MARK_AFTER_BLOCK = 0xfb,
    MARK_FREED = 0xfd,
    MARK_BEFORE_CUDA = 0xe1,
    MARK_AFTER_CUDA = 0xe2,

    /* These forbid nothing, but ask for a closer look. They may be out of date. */
    MARK_CUDA_END = 0xd0, /* plus how many bytes may be used, from 1 to 7 */
    MARK_GPU_READS = 0xd8,
    MARK_GPU_WRITES = 0xd9,
    MARK_TRIPWIRE = 0xda,
} ShadowMark;

/* FALSE if the program was compiled without the checks. There are then no marks to read. */
extern gboolean shadow_is_on;

static inline guint8 *shadow_of(guint64 address)
{
    return (guint8 *)(guintptr)(HOST_SHADOW_START + address / GRANULE);
}

static inline guint64 granule_of(guint64 address)
{
    return address / GRANULE * GRANULE;
}

static inline gboolean shadow_covers(guint64 address)
{
    return shadow_is_on && address >= GRANULE && address / GRANULE < HOST_SHADOW_BYTES;
}

/* Marks each granule that these bytes touch. */
void shadow_set(guint64 start, guint64 bytes, guint8 mark);

/* Forbids `bytes` from the end of an array on. They reach to the end of a granule. */
void shadow_fence(guint64 end, guint64 bytes, ShadowMark mark);

/* With MARK_GPU_READS or MARK_GPU_WRITES, or with 0 to take those away. Other marks are kept. */
void shadow_watch(guint64 start, guint64 bytes, guint8 mark);

/* How many of these bytes may be used, before the first that may not. */
guint64 shadow_count_usable(guint64 start, guint64 bytes, gboolean *is_watched);

/* Where the array starts that lies before this address and after a `mark`; 0 if none is found. */
guint64 shadow_find_start(guint64 address, ShadowMark mark);
