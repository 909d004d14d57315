/* Runs a traced build's blocks one after another and judges each access as it comes. Whether two
 * accesses race follows from the barriers between them, never from the order that they ran in. */
#pragma once

#include "device/emulator/emulator.h"
#include "device/sandbox/trace.h"

typedef enum {
    ACCESS_WRITE = 1,
    ACCESS_ATOMIC = 2,
    ACCESS_VOLATILE = 4,
    ACCESS_ALIGNED = 8, /* the compiler relies on the address being a multiple of the size */
} TracedAccessFlags;

typedef struct {
    guint64 thread; /* numbered as in TraceWriters */
    guint32 time;   /* counts synchronisations */
    guint32 code : 28, flags : 4;
} TracedAccess;

typedef struct {
    KernelTrace *trace; /* NULL between runs */
    Launch launch;
    guint64 first_thread; /* of the running block */
    guint32 now, block_started, block_synchronised, warp_synchronised[1024 / TRACE_WARP];
    guint32 last_code;
    gboolean fenced; /* the kernel orders its blocks by hand, which is beyond us to judge */
} Tracer;

extern Tracer tracer;

/* FALSE if memory ran out. */
gboolean tracer_run(EmulatedKernel kernel, void **arguments);

void tracer_access(const void *address, gsize size, TracedAccessFlags flags, const void *code);
void *tracer_shared_array(int key, gsize bytes, gsize element_bytes, gsize row_bytes,
                          const char *name);

/* Counts an event, and keeps it if it is the first of its kind there. `other` may be NULL. */
void tracer_report(TraceEventKind kind, guint array, gint64 offset, const TracedAccess *access,
                   const TracedAccess *other);

/* races.c: who last touched each place of an array. */
void races_watch(guint array, TraceWriters *writers);
void races_check(guint array, gsize offset, gsize size, const TracedAccess *access);
void races_settle(void); /* the last write has now happened */
void races_forget(void);

/* patterns.c: how the lanes of a warp spread over memory. */
void patterns_note(guint array, gsize offset, gsize size, const TracedAccess *access);
void patterns_settle(void); /* the warp has run as far as it can */
