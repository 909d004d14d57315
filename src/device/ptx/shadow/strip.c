/* Moves shadows between strips, whose rows may be in any order. */
#include "device/ptx/shadow/strip.h"

#include "device/ptx/instructions/real.h"

#include <math.h>

#define FRACTION_BITS ((G_GUINT64_CONSTANT(1) << 52) - 1)

void ptx_strip_free(PtxStrip *strip)
{
    if (strip)
        g_free(strip->parts);
    g_free(strip);
}

static void reserve(PtxStrip *strip, guint count)
{
    if (count <= strip->capacity)
        return;
    strip->parts = g_renew(PtxRow, strip->parts, count);
    strip->capacity = count;
}

double *ptx_strip_part(PtxStrip *strip, guint account)
{
    for (guint i = 0; i < strip->count; i++)
        if (strip->accounts[i] == account)
            return strip->parts[i];
    reserve(strip, strip->count + 1);
    strip->accounts[strip->count] = (guint8)account;
    return memset(strip->parts[strip->count++], 0, sizeof(PtxRow));
}

static void replace(PtxStrip *to, const PtxStrip *from)
{
    reserve(to, from->count);
    to->count = from->count;
    memcpy(to->accounts, from->accounts, sizeof to->accounts);
    if (from->count > 0)
        memcpy(to->parts, from->parts, from->count * sizeof(PtxRow));
    memcpy(to->value, from->value, sizeof(PtxRow));
    memcpy(to->error, from->error, sizeof(PtxRow));
    memcpy(to->gain, from->gain, sizeof(PtxRow));
}

PTX_VECTORIZED static void blend(PtxStrip *to, const PtxStrip *from, PtxLanes lanes)
{
    static const PtxRow zeros;
    for (guint i = 0; i < to->count; i++)
        ptx_put_64(to->parts[i], zeros, lanes);
    for (guint i = 0; i < from->count; i++)
        ptx_put_64(ptx_strip_part(to, from->accounts[i]), from->parts[i], lanes);
    ptx_put_64(to->value, from->value, lanes);
    ptx_put_64(to->error, from->error, lanes);
    ptx_put_64(to->gain, from->gain, lanes);
}

void ptx_strip_put(PtxStrip *to, const PtxStrip *from, PtxLanes lanes)
{
    if (to == from)
        return;
    PtxLanes kept = to->live & ~lanes, added = from ? from->live & lanes : 0;
    if (added && kept)
        blend(to, from, added);
    else if (added)
        replace(to, from);
    to->live = kept | added;
}

void ptx_strip_put_entries(PtxStrip *to, guint first, const PtxStrip *from, guint from_first,
                           guint count)
{
    PtxLanes span = PTX_ALL_LANES >> (PTX_WARP_SIZE - count);
    PtxLanes added = from ? (from->live >> from_first & span) << first : 0;
    to->live &= ~(span << first);
    if (!added)
        return;
    if (!to->live)
        to->count = 0;
    to->live |= added;
    gsize bytes = count * sizeof(double);
    for (guint i = 0; i < to->count; i++)
        memset(to->parts[i] + first, 0, bytes);
    for (guint i = 0; i < from->count; i++)
        memcpy(ptx_strip_part(to, from->accounts[i]) + first, from->parts[i] + from_first, bytes);
    memcpy(to->value + first, from->value + from_first, bytes);
    memcpy(to->error + first, from->error + from_first, bytes);
    memcpy(to->gain + first, from->gain + from_first, bytes);
}

double ptx_strip_scale(const PtxStrip *strip, guint entry, double value)
{
    if (!strip || !ptx_has_lane(strip->live, entry))
        return 0;
    double own = strip->value[entry];
    if (own == value)
        return 1;
    gboolean is_scaled = isnormal(own) && isnormal(value) &&
                         !((ptx_f64_bits(own) ^ ptx_f64_bits(value)) & FRACTION_BITS);
    return is_scaled && isfinite(value / own) ? value / own : 0;
}

void ptx_strip_gather(PtxStrip *to, const PtxStrip *from, const gint32 *origins)
{
    replace(to, from);
    to->live = 0;
    FOR_EACH_LANE (lane) {
        to->live |= (PtxLanes)ptx_has_lane(from->live, origins[lane]) << lane;
        to->value[lane] = from->value[origins[lane]];
        to->error[lane] = from->error[origins[lane]];
        to->gain[lane] = from->gain[origins[lane]];
    }
    for (guint i = 0; i < from->count; i++)
        FOR_EACH_LANE (lane)
            to->parts[i][lane] = from->parts[i][origins[lane]];
}
