/* Every piece of memory that kernels can reach, by address. Within a call.
 *
 * With no card, addresses come from a range that nothing else in the process uses, and are the same
 * on every run. Device memory is not mapped there, so the host crashes on it as it would with a
 * card. With a card, addresses are the card's, and `bytes` is a copy for the emulator. */
#pragma once

#include "runtime/call.h"

/* A card packs allocations together. This much lies unused on both sides of each, so that the
 * emulator can tell an overrun from a use of the next. */
#define ALLOCATION_CARD_GAP 4096

typedef struct {
    JournalAllocation about; /* `number` is 0 until it is counted */
    guint8 *bytes;
    guint flags;           /* as it was asked for */
    gboolean is_on_card;   /* which then has the true bytes */
    gboolean is_listed;    /* in the journal */
    gboolean is_freed;     /* kept for a while, to explain a late use */
    gboolean is_reachable; /* has a region in the emulator's memory */
    gboolean is_written;   /* by a copy, since whoever cares last cleared this */
    gboolean is_borrowed;  /* from the card's module, and not ours to free there */
    gboolean is_dormant;   /* a graph's, outside the time from its node to its freeing */
    guint graph_uses;
    Pool *pool;
    GBytes *snapshot; /* the last that was recorded */
} Allocation;

PtxMemory *allocation_memory(void);

/* `about` needs its kind and size, and the address too if the memory is the program's own or the
 * card's already. It is named after the call unless it has a name, which must outlive it. */
CudaError allocation_new(JournalAllocation about, guint flags, Allocation **made);

/* Memory that only the emulator has, and the journal only if it is mentioned. NULL if there is no
 * room. */
Allocation *allocation_new_private(JournalMemoryKind kind, const char *name, guint64 size);

void allocation_free(Allocation *allocation);

/* After the card's own reset, if there is a card. */
void allocation_free_all(void);

/* Forgets the oldest of those freed. Not while a kernel's outcome may point at them. */
void allocation_forget_old(void);

void allocation_set_dormant(Allocation *allocation, gboolean is_dormant);

/* The live one that holds this address, or NULL. */
Allocation *allocation_find(guint64 address);

/* One that held it and is freed or dormant, or NULL. */
Allocation *allocation_find_freed(guint64 address);

/* Whether any lies within these bytes. */
gboolean allocation_overlaps(guint64 address, guint64 size);

/* Whether an address is in the emulator's range, whatever is there now. */
gboolean allocation_is_emulated_address(guint64 address);

/* In order of address. Free the array alone. */
GPtrArray *allocation_list(void);

/* Of device memory, and of all kinds. */
guint64 allocation_device_bytes(void);
guint64 allocation_all_bytes(void);

/* Its number, for a record that is about to be written; 0 for NULL. Lists it if need be. */
guint64 allocation_mention(Allocation *allocation);

/* Refuses a pointer that is in no allocation, or the wrong one, with the reason. */
CudaError allocation_refuse_pointer(guint64 address, CudaError error);

/* Gives the emulator a copy of all that is on the card. FALSE if that fails. */
gboolean allocation_mirror_card(void);

/* Each side is within an allocation or the host's ordinary memory. They do not record an error. */
CudaError allocation_copy(guint64 to, guint64 from, gsize size);
CudaError allocation_fill(guint64 to, guint value, guint element_bytes, gsize count);

static inline guint64 address_of(const void *pointer)
{
    return (guintptr)pointer;
}

static inline void *pointer_to(guint64 address)
{
    return (void *)(guintptr)address;
}

static inline gboolean allocation_is_on_host(const Allocation *allocation)
{
    return allocation->about.kind == JOURNAL_MEMORY_PINNED ||
           allocation->about.kind == JOURNAL_MEMORY_REGISTERED;
}

/* On a card: whether Lockstep allocated it, and so could leave ALLOCATION_CARD_GAP around it. */
static inline gboolean allocation_has_gaps(const Allocation *allocation)
{
    return allocation->about.kind != JOURNAL_MEMORY_VARIABLE &&
           allocation->about.kind != JOURNAL_MEMORY_REGISTERED;
}

static inline gboolean allocation_is_managed(const Allocation *allocation)
{
    return allocation->about.kind == JOURNAL_MEMORY_MANAGED ||
           (allocation->about.kind == JOURNAL_MEMORY_VARIABLE && allocation->flags);
}

/* Whether the host's own code can reach it. */
static inline gboolean allocation_is_shared_with_host(const Allocation *allocation)
{
    return allocation_is_on_host(allocation) || allocation_is_managed(allocation);
}
