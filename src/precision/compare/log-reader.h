/* The numbers in what a program printed, each with the words that label it. */
#pragma once

#include "base/progress.h"
#include "check/compare/printing.h"

#define LOG_MAX_BYTES ((gsize)1000 * 1000 * 1000)
/* Labels of more kinds than this share the last one. */
#define LOG_MAX_KINDS 10000

typedef struct {
    double value;
    const char *label; /* "C[2][3]": what names it in its line, without "CPU" and the like */
    guint line;
    guint place;          /* among the numbers of its line */
    guint kind;           /* numbers whose labels differ only in their digits are of one kind */
    gboolean is_assigned; /* it follows "=" */
} LogEntry;

typedef struct {
    const char *name;
    Printing printing;
} LogKind;

typedef struct {
    GArray *entries, *kinds;
    GStringChunk *labels;
    gsize assignments;      /* numbers that follow a label and "=" or ":" */
    gsize timings;          /* times and speeds, which are left out */
    gboolean is_plain_list; /* nothing but numbers, which no decimal comma could join */
} Log;

/* `text` is UTF-8, and `name` is for the error. A text without numbers is refused. */
Log *log_read(const char *text, const char *name, Progress *progress, GError **error);
void log_free(Log *log);

static inline const LogEntry *log_entry(const Log *log, gsize index)
{
    return &g_array_index(log->entries, LogEntry, index);
}

static inline const LogKind *log_kind(const Log *log, gsize kind)
{
    return &g_array_index(log->kinds, LogKind, kind);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Log, log_free)
