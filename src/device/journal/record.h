/* What a user's program did, as its CUDA runtime tells the parent.
 *
 * Records hold facts and no sentences: the parent words and translates them. A reader gets every
 * string as valid UTF-8, never NULL, and every enumeration within its range; numbers may be
 * anything. Allocations, launches and failures are numbered from 1, so that 0 means none.
 *
 * Only the first JOURNAL_LISTED allocations, copies and launches are listed, and after those each
 * kernel's first launch and whatever another record names. JournalStatus counts them all. A listed
 * allocation comes before all that names it, and its release is listed too. What is found in a
 * launch is written at once, before the launch's own record, which a kill may prevent. */
#pragma once

#include "device/journal/host-record.h"
#include "device/journal/rounding-record.h"
#include "device/journal/traffic-record.h"
#include "device/ptx/checks.h"

#define JOURNAL_LISTED 1000

/* What the program runs on. Written when it first uses CUDA. */
typedef struct {
    const char *name;
    gboolean is_card;
    guint major, minor;
} JournalDevice;

typedef enum {
    JOURNAL_MEMORY_DEVICE,
    JOURNAL_MEMORY_MANAGED,
    JOURNAL_MEMORY_PINNED,
    JOURNAL_MEMORY_REGISTERED,
    JOURNAL_MEMORY_ARRAY,    /* for textures and surfaces */
    JOURNAL_MEMORY_VARIABLE, /* __device__, __constant__ or __managed__ */
    JOURNAL_MEMORY_HEAP,     /* from malloc in a kernel */
    JOURNAL_MEMORY_KINDS,
} JournalMemoryKind;

typedef struct {
    guint64 number;
    JournalMemoryKind kind;
    const char *name; /* a variable's, demangled; else the call that made it */
    guint64 address, bytes;
    guint64 pitch, row_bytes; /* 0 unless it has rows */
    guint stream;             /* 0 is the default stream; others count up as they are made */
    JournalSite site;
} JournalAllocation;

typedef struct {
    guint64 allocation;
    JournalSite site;
} JournalRelease;

/* Where an address lies. */
typedef struct {
    guint64 allocation; /* 0 for the host's ordinary memory */
    gint64 offset;
    gboolean is_on_device;
} JournalEnd;

typedef struct {
    const char *call;
    gboolean is_fill; /* a cudaMemset, which has no `from` */
    JournalEnd from, to;
    guint64 bytes;
    double seconds;
    guint stream;
    JournalSite site;
} JournalCopy;

/* Written when the launch has ended. One that was refused is a JournalFailure instead. */
typedef struct {
    guint64 number;
    const char *kernel; /* demangled, without its parameters: "reduce<float, 256>" */
    Dim3 grid, block;
    guint64 shared_bytes; /* dynamic */
    guint64 blocks_checked;
    guint64 blocks_compared; /* between the card and the emulator */
    gboolean is_on_card;
    double seconds; /* without the checks; the card's own time if it ran there */
    int error;      /* CUDA's code for how it ended */
    guint stream;
    JournalSite site;
} JournalLaunch;

/* PtxStray, with the allocation in place of its owner. */
typedef struct {
    PtxMemoryKind kind;
    gboolean is_write;
    guint64 address;
    guint bytes;
    gboolean has_array;
    gint64 offset;
    guint64 array_bytes;
    guint64 allocation; /* in global memory; with `is_freed`, one that used to be there */
    gboolean is_freed;
    gboolean is_host_memory; /* the address is the host's own, which a kernel cannot reach */
    const char *name;        /* of a shared or local variable, demangled */
    /* From -G code; else 0 and empty. */
    guint element_bytes;     /* of what the array is made of */
    const char *part;        /* what follows the array's name: "[3][0].x" */
    const char *parameter;   /* of the kernel, that points at the array */
    const char *length_name; /* the parameter that holds its length */
} JournalAccess;

/* An access outside its array that was let pass: the first for each line, kind and direction. */
typedef struct {
    guint64 launch;
    JournalPlace place;
    JournalAccess access;
    guint64 count; /* in that launch */
} JournalStray;

/* The emulator stopped a kernel. What it lacks is a JournalLack instead. */
typedef struct {
    guint64 launch;
    PtxEnding ending;
    gboolean is_from_check; /* seen in the -G code, whether or not the optimised code stopped too */
    JournalPlace place;
    JournalAccess access; /* for an illegal or misaligned address */
    const char *detail;   /* a failed assertion's text */
} JournalStop;

/* PtxHazard. An unset result is found when it is copied back, and then `launch` is 0. */
typedef struct {
    guint64 launch;
    PtxHazardKind kind;
    JournalPlace place, other;
    JournalPlace third; /* where a NaN's infinity was made */
    PtxUse use, other_use;
    PtxUnsetOrigin origin;
    JournalAccess access;
    guint64 count; /* of shared values that are never read */
    struct {
        gboolean is_nan, is_from_infinity;
        const char *operation, *first_operation;
    } not_finite;
} JournalHazard;

typedef enum {
    JOURNAL_COMES_BACK_UNSET, /* a copy to the host has entries that nothing gave a value */
    JOURNAL_NEVER_WRITTEN,    /* a result has entries that no kernel wrote */
    JOURNAL_NEVER_READ,       /* an input has entries that no kernel read */
    JOURNAL_SAME_INPUT,       /* `launch` reads just what the one before it read; no counts */
    JOURNAL_NOT_RESET,        /* `launch` goes on from a total that was finished; no counts */
    JOURNAL_USAGE_KINDS,
} JournalUsageKind;

/* What kernels left undone with a buffer. By itself, none of it is a fault. */
typedef struct {
    JournalUsageKind kind;
    guint64 allocation;
    guint64 ordinal;    /* which of the program's allocations of device memory it is, from 1 */
    guint64 launch;     /* the last that wrote it, or that read it; or 0 */
    JournalPlace place; /* where that first did */
    JournalSite site;   /* of the copy to the host, if there is one */
    guint element_bytes;
    guint64 entries, missing;  /* in the copy or the buffer, and how many of those were left out */
    guint64 first;             /* the index of the first that was */
    gboolean is_tail;          /* they are the last ones */
    guint64 written_by_launch; /* entries, by the last launch that wrote it alone */
} JournalUsage;

/* Why a call failed, where more can be said than its error code does. */
typedef enum {
    JOURNAL_REASON_NONE,
    JOURNAL_REASON_EARLIER_FAULT, /* the first call to return the error of `launch` */
    /* With `asked` and `allowed`. The first two have `axis` too, and `asked` may be 0. */
    JOURNAL_REASON_GRID_SIZE,
    JOURNAL_REASON_BLOCK_SIZE,
    JOURNAL_REASON_BLOCK_THREADS,
    JOURNAL_REASON_LAUNCH_BOUNDS,
    JOURNAL_REASON_SHARED_MEMORY, /* static and dynamic together */
    JOURNAL_REASON_COOPERATIVE_BLOCKS,
    JOURNAL_REASON_OUT_OF_MEMORY,
    JOURNAL_REASON_PAST_ALLOCATION, /* bytes, of `allocation` */
    JOURNAL_REASON_PITCH,           /* a row's bytes, and the pitch */
    /* With neither. */
    JOURNAL_REASON_DIRECTION,     /* the copy's kind does not fit its pointers */
    JOURNAL_REASON_NOT_ALLOCATED, /* a pointer that CUDA never gave out; `asked` has it */
    JOURNAL_REASON_FREED,         /* a pointer into `allocation`, which is gone */
    JOURNAL_REASONS,
} JournalReason;

/* A call that returned an error: the first for each site and code. */
typedef struct {
    guint64 number;
    const char *call;
    const char *kernel; /* of a refused launch */
    int error;
    const char *error_name, *error_text;
    gboolean has_no_result; /* a <<<>>> launch, whose error only cudaGetLastError() can give */
    JournalReason reason;
    guint axis; /* 0 for x */
    guint64 asked, allowed;
    guint64 allocation, launch;
    JournalSite site;
} JournalFailure;

/* The program asked about that failure: it fetched it as the last error, or had its code put into
 * words. Whether it looked at a call's result in any other way cannot be known. */
typedef struct {
    guint64 failure;
} JournalErrorAsked;

/* Something that Lockstep cannot do, once for each. Unless `is_passed_over`, the program was ended
 * there, with JOURNAL_EXIT_LACK. */
typedef struct {
    const char *what;        /* a name: of a function, an instruction or a flag */
    gboolean is_passed_over; /* the card ran it, or only the check lacked it */
    guint64 launch;          /* 0 on the host; else it has a `place` */
    JournalPlace place;
    JournalSite site;
} JournalLack;

/* Exit statuses of a program that the runtime ended. */
#define JOURNAL_EXIT_LACK 121
#define JOURNAL_EXIT_DEADLOCK 122 /* after a JournalStop; a card would hang */

typedef enum {
    JOURNAL_ELEMENT_UNKNOWN,
    JOURNAL_ELEMENT_SIGNED,
    JOURNAL_ELEMENT_UNSIGNED,
    JOURNAL_ELEMENT_FLOAT, /* of 2, 4 or 8 bytes */
    JOURNAL_ELEMENT_BFLOAT,
    JOURNAL_ELEMENT_KINDS,
} JournalElementKind;

/* What a kernel's signature says that a buffer holds. A float4 is four floats. */
typedef struct {
    JournalElementKind kind;
    guint bytes; /* 1 if unknown */
} JournalElement;

/* The card and the emulator left different bytes in a buffer: the first time for each kernel and
 * allocation. Compared launches that agree have no record. */
typedef struct {
    guint64 launch, allocation;
    PtxTraits traits; /* those of the kernel that could account for it on this card */
    JournalElement element;
    guint64 compared, differing, first; /* in elements */
    guint64 both_nan;                   /* of those that differ */
    double on_card, on_emulator;        /* the first that differ */
    double largest_gap, largest_value;  /* in magnitude, over all that were compared */
} JournalDifference;

/* The emulator had to guess what ptxas made of a line: once for each kernel that it runs. */
typedef struct {
    guint64 launch;
    JournalPlace place;
} JournalGuess;

/* A cuBLAS function was computed by OpenBLAS on the CPU: once for each function. */
typedef struct {
    const char *call;
    JournalSite site;
} JournalStandIn;

/* The start of a buffer that a launch was given, as the launch left it. A buffer that is the same
 * as in its last snapshot has `is_unchanged` and no bytes. */
typedef struct {
    guint64 launch, allocation;
    guint parameter; /* the first that points into it, from 0 */
    JournalElement element;
    gboolean is_unchanged;
    const guint8 *bytes; /* aligned for any number */
    guint64 size;        /* at most JOURNAL_SNAPSHOT_BYTES */
} JournalSnapshot;

#define JOURNAL_SNAPSHOT_BYTES (4 << 20) /* 1024 × 1024 floats */

/* A journal that keeps snapshots has this much more room, for what diagrams are drawn from. */
#define JOURNAL_DIAGRAM_BYTES (48 << 20)

/* A signal ended the host's code. The site's first frame may be the faulting instruction. */
typedef struct {
    int signal;
    guint64 address;
    guint64 allocation; /* if the address is in device memory */
    const char *call;   /* the CUDA call in progress, if any */
    JournalSite site;
} JournalCrash;

typedef enum {
    JOURNAL_DEVICE,
    JOURNAL_ALLOCATION,
    JOURNAL_RELEASE,
    JOURNAL_COPY,
    JOURNAL_LAUNCH,
    JOURNAL_STRAY,
    JOURNAL_STOP,
    JOURNAL_HAZARD,
    JOURNAL_USAGE,
    JOURNAL_FAILURE,
    JOURNAL_ERROR_ASKED,
    JOURNAL_LACK,
    JOURNAL_DIFFERENCE,
    JOURNAL_GUESS,
    JOURNAL_STAND_IN,
    JOURNAL_SNAPSHOT,
    JOURNAL_CRASH,
    JOURNAL_ON_HOST,
    JOURNAL_TRAFFIC,
    JOURNAL_ROUNDING,
    JOURNAL_KINDS,
} JournalKind;

typedef struct {
    JournalKind kind;
    union {
        JournalDevice device;
        JournalAllocation allocation;
        JournalRelease release;
        JournalCopy copy;
        JournalLaunch launch;
        JournalStray stray;
        JournalStop stop;
        JournalHazard hazard;
        JournalUsage usage;
        JournalFailure failure;
        JournalErrorAsked error_asked;
        JournalLack lack;
        JournalDifference difference;
        JournalGuess guess;
        JournalStandIn stand_in;
        JournalSnapshot snapshot;
        JournalCrash crash;
        JournalOnHost on_host;
        JournalTraffic traffic;
        JournalRounding rounding;
    };
} JournalRecord;

/* Kept up to date in place, so that it is exact however the program ends. */
typedef struct {
    guint64 allocations, copies, launches, failures;
    guint64 blocks, blocks_checked, blocks_compared;
    guint64 with_global_bounds, with_shared_bounds; /* unchecked blocks that had those checked */
    guint64 launches_differing;                     /* between the card and the emulator */
    guint64 unprinted_bytes; /* of kernels' printf, never waited for, which a card may lose */
    guint64 records_dropped; /* for want of room */
    guint64 snapshots_dropped;
    gboolean has_misread_result; /* in a study: the host read floats as doubles, or the reverse */
    gboolean has_forgotten_accesses; /* a launch was too large for the checks to remember it all */

    /* The latest launch, whose number is `launches`. */
    gboolean is_running;
    char kernel[256];
    Dim3 grid, block;
    JournalSite site;
    /* Where the emulator last was in it; line 0 until it has run for a moment. */
    guint64 blocks_done;
    char file[512];
    guint line;
} JournalStatus;
