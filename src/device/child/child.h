/* Runs a command that cannot be trusted: confined, within limits, and with nothing left behind. */
#pragma once

#include "base/progress.h"
#include "device/child/confinement.h"

typedef struct {
    double seconds;
    guint64 memory_bytes; /* in use by all its processes together */
    guint64 output_bytes; /* of both streams together */
} ChildLimits;

typedef struct {
    const char *const *arguments;
    const char *name; /* what it is told that it is called; NULL for the first argument */
    const char *const *environment;
    const char *folder;
    const Confinement *confinement; /* NULL for none */
    ChildLimits limits;

    const char *input; /* its standard input; NULL for an empty one */
    gboolean inherits_input;
    int input_fd;   /* that it then inherits; 0 is Lockstep's own */
    int channel_fd; /* becomes its CHILD_CHANNEL_FD; 0 for none */
    /* Sent a moment before a limit ends it, so that it can record where it was; 0 for none. */
    int last_signal;

    /* Both are called on the caller's thread. `tick` comes many times a second, and may be NULL. */
    void (*receive)(gpointer data, const char *bytes, gsize length, gboolean is_error);
    void (*tick)(gpointer data);
    gpointer data;
} ChildRequest;

typedef enum {
    CHILD_EXITED,
    CHILD_SIGNALLED,
    /* A limit ended it. */
    CHILD_OUT_OF_TIME,
    CHILD_OUT_OF_MEMORY,
    CHILD_FLOODED,
    CHILD_TOO_MANY_PROCESSES,
} ChildEnding;

typedef struct {
    ChildEnding ending;
    int code; /* its exit status, or the signal's number */
    double seconds;
    ConfinementGaps gaps;
} ChildOutcome;

/* Returns once the command and all that it started have ended. Fails if it cannot be started, or
 * is cancelled. Any thread. */
gboolean child_run(const ChildRequest *request, Progress *progress, ChildOutcome *outcome,
                   GError **error);

/* The same, appending its output to `output`, and then its errors, which would otherwise land
 * anywhere in it. The request needs no `receive`. */
gboolean child_collect(const ChildRequest *request, Progress *progress, GString *output,
                       ChildOutcome *outcome, GError **error);

static inline gboolean child_succeeded(const ChildOutcome *outcome)
{
    return outcome->ending == CHILD_EXITED && outcome->code == 0;
}

/* Three quarters of what is free now, which leaves the desktop room to go on. */
guint64 child_memory_limit(void);
