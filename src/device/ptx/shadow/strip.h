/* The shadows of 32 numbers: a warp's register, or a stretch of memory.
 *
 * Each keeps the value that it belongs to. So one that has gone stale, because something unseen
 * wrote over its number, is known when it is next used. */
#pragma once

#include "device/ptx/lanes.h"
#include "device/ptx/shadow/facts.h"

typedef double PtxRow[PTX_WARP_SIZE];

/* All zeros is an empty one. */
typedef struct {
    PtxLanes live; /* the other entries are exact, and hold anything */
    guint count, capacity;
    guint8 accounts[PTX_ACCOUNTS];
    PtxRow *parts; /* of the error: a row for each of `accounts` */
    PtxRow value, error;
    PtxRow gain; /* the most that its relative error grew in one step, or 0: see ptx_gain() */
} PtxStrip;

/* A gain carries the account of its line in its last bits. */
PTX_INLINE double ptx_gain(double factor, guint64 account)
{
    union {
        double real;
        guint64 bits;
    } gain = {factor};
    gain.bits = (gain.bits & ~(guint64)(PTX_ACCOUNTS - 1)) | account;
    return gain.real;
}

PTX_INLINE guint64 ptx_gain_account(double gain)
{
    union {
        double real;
        guint64 bits;
    } packed = {gain};
    return packed.bits & (PTX_ACCOUNTS - 1);
}

void ptx_strip_free(PtxStrip *strip);

static inline void ptx_strip_empty(PtxStrip *strip)
{
    strip->live = strip->count = 0;
}

/* An account's row, which starts as zeros. Valid until the next call. */
double *ptx_strip_part(PtxStrip *strip, guint account);

/* `from` may be NULL in these two, for exact numbers. */
void ptx_strip_put(PtxStrip *to, const PtxStrip *from, PtxLanes lanes);
void ptx_strip_put_entries(PtxStrip *to, guint first, const PtxStrip *from, guint from_first,
                           guint count);

/* What an entry's error must be multiplied by to be that of `value`: 1 if it is its own value, and
 * 0 if it is stale. Libraries change a sign or an exponent in the bits, and the error follows. */
double ptx_strip_scale(const PtxStrip *strip, guint entry, double value);

/* Each entry of `to` becomes the one of `from` that it has as its origin. */
void ptx_strip_gather(PtxStrip *to, const PtxStrip *from, const gint32 *origins);
