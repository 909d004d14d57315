/* What the host's code did wrong around its CUDA calls. */
#pragma once

#include "device/journal/place.h"
#include "device/ptx/checks.h"

typedef enum {
    /* `act` touched `array`. */
    HOST_OVERRUN,
    HOST_USE_AFTER_FREE, /* `other` freed it */
    HOST_DOUBLE_FREE,    /* likewise */
    HOST_WRONG_FREE,     /* free() or delete, of CUDA's memory */
    /* `act` and the earlier `other` touched `array`, in no fixed order. */
    HOST_NOT_WAITED_FOR,
    HOST_STREAM_RACE,
    /* `act` is a copy. */
    HOST_WRONG_KIND,         /* it says that `array` is the host's */
    HOST_SHORT_COPY_BACK,    /* `other` read the first element that it left out */
    HOST_RESULT_OVERWRITTEN, /* what the kernel `other` wrote is lost */
    HOST_RESULT_MISSED,      /* it may be such a copy, and `other` then read its source */
    /* The rest. */
    HOST_RESULT_UNUSED, /* the kernel `act` wrote `array` */
    HOST_EARLY_TIMER,   /* `act` stops a clock, started at `start`, while `other` runs */
    HOST_EARLY_EVENT,   /* `act` asks for the time of an event that `other` recorded */
    HOST_LEAK,          /* `count` allocations of `bytes` in all, of which `array` is the first */
    HOST_KINDS,
} HostKind;

/* Something that the host's code, a call or a kernel did. */
typedef struct {
    const char *name; /* of the kernel or the call; empty for the host's own code */
    gboolean is_kernel;
    PtxUse use;
    guint stream;
    JournalSite site;
    JournalPlace place; /* within a kernel */
} HostAct;

typedef enum { HOST_IN_CUDA, HOST_IN_HEAP, HOST_IN_VARIABLE, HOST_STORAGES } HostStorage;

typedef struct {
    HostStorage storage;
    guint64 allocation; /* of CUDA's */
    const char *name;   /* of a variable; empty if its size was chosen at run time */
    JournalLine line;   /* that declares a variable; a local's has no file, but is in `start`'s */
    guint64 bytes;
} HostArray;

typedef struct {
    HostKind kind;
    HostAct act, other;
    HostArray array;
    JournalSite start; /* where a heap block was allocated, or a clock first read */
    gint64 offset;     /* of the access, in the array */
    guint64 bytes;     /* of the access or the copy */
    guint64 count;
    guint element_bytes; /* as a kernel sees the array; 0 if that is not known */

    gboolean has_atomics;    /* which may order the two */
    gboolean is_same_work;   /* both do the same, and so may store the same */
    gboolean is_read;        /* by a kernel, at some time */
    gboolean is_only_result; /* nothing else came back from the GPU either */
} JournalOnHost;

/* Gives the address of each string member, and returns how many there are. */
guint journal_on_host_find_strings(JournalOnHost *record, const char **strings[]);
gboolean journal_on_host_is_valid(const JournalOnHost *record);
