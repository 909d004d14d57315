/* Edges, filters and mipmaps. */
#include "device/ptx/instructions/sampling.h"

#include "device/ptx/instructions/real.h"
#include "device/ptx/machine/access.h"

#include <math.h>

#define WEIGHT_STEPS 256 /* a card keeps a filter's weight to 8 bits */
#define OUTSIDE (-1)
#define FARTHEST 0x1p40 /* keeps any place within a whole number's range */
#define CUBE_FACES 6

PTX_INLINE double channel_value(const PtxTexture *texture, guint64 bits)
{
    guint width = 8 * texture->channel_bytes;
    if (texture->channel_kind == PTX_CHANNEL_FLOAT)
        return width == 16 ? ptx_f16((guint32)bits) : ptx_f32(bits);
    gboolean is_signed = texture->channel_kind == PTX_CHANNEL_SIGNED;
    double value =
        is_signed ? (double)((gint64)(bits << (64 - width)) >> (64 - width)) : (double)bits;
    double greatest = (double)(((guint64)1 << (width - is_signed)) - 1);
    return texture->reads_normalized ? MAX(value / greatest, -1) : value;
}

PTX_INLINE void read_texel(const PtxSample *sample, const PtxImage *image, const gint64 *index,
                           double *channels)
{
    const PtxTexture *texture = sample->texture;
    gboolean is_outside = index[0] == OUTSIDE || index[1] == OUTSIDE || index[2] == OUTSIDE;
    guint64 plane = sample->axes == 3 ? (guint64)index[2] : MIN(sample->plane, image->depth - 1);
    gsize bytes = texture->channel_bytes, count = texture->channel_count;
    guint64 offset =
        (plane * image->height + index[1]) * image->row_bytes + index[0] * count * bytes;
    const guint8 *texel = is_outside ? NULL
                                     : ptx_access_view(sample->warp, sample->lane,
                                                       image->address + offset, count * bytes);
    for (gsize i = 0; i < count; i++, texel += texel ? bytes : 0) {
        guint32 bits = !texel       ? 0
                       : bytes == 4 ? *(const guint32 *)texel
                       : bytes == 2 ? *(const guint16 *)texel
                                    : *texel;
        channels[i] = is_outside ? texture->border[i] : channel_value(texture, bits);
    }
}

static gint64 side_of(const PtxImage *image, guint axis)
{
    return axis == 0 ? image->width : axis == 1 ? image->height : image->depth;
}

/* Only places from 0 to 1 can wrap or mirror. */
PTX_INLINE gint64 bring_inside(const PtxSample *sample, guint axis, gint64 index, gint64 side)
{
    PtxTextureEdge edge = sample->texture->edges[axis];
    if (index >= 0 && index < side)
        return index;
    if (edge == PTX_EDGE_BORDER)
        return OUTSIDE;
    if (edge == PTX_EDGE_CLAMP || !sample->is_normalized)
        return CLAMP(index, 0, side - 1);
    gint64 period = edge == PTX_EDGE_MIRROR ? 2 * side : side;
    index = (index % period + period) % period;
    return index < side ? index : period - 1 - index;
}

/* The two texels along each axis that a place lies between, and the weight of the second. */
typedef struct {
    gint64 indices[3][2];
    double weights[3];
} Neighbours;

PTX_INLINE Neighbours find_neighbours(const PtxSample *sample, const PtxImage *image,
                                      gboolean filters)
{
    Neighbours found = {0};
    for (guint axis = 0; axis < sample->axes; axis++) {
        gint64 side = side_of(image, axis);
        double place = sample->place[axis] * (sample->is_normalized ? (double)side : 1);
        place = isnan(place) ? 0 : CLAMP(place, -FARTHEST, FARTHEST);
        if (filters)
            place = floor((place - 0.5) * WEIGHT_STEPS + 0.5) / WEIGHT_STEPS;
        gint64 index = (gint64)floor(place);
        found.weights[axis] = filters ? place - (double)index : 0;
        found.indices[axis][0] = bring_inside(sample, axis, index, side);
        found.indices[axis][1] = filters ? bring_inside(sample, axis, index + 1, side) : 0;
    }
    return found;
}

PTX_INLINE void add_level(const PtxSample *sample, guint level, double share, double *channels)
{
    const PtxImage *image = &sample->texture->levels[level];
    Neighbours near = find_neighbours(sample, image, sample->texture->filters_linearly);
    for (guint corner = 0; corner < (sample->texture->filters_linearly ? 1U << sample->axes : 1);
         corner++) {
        gint64 index[3];
        double weight = share, texel[PTX_CHANNELS] = {0};
        for (guint axis = 0; axis < 3; axis++) {
            guint is_second = corner >> axis & 1;
            index[axis] = near.indices[axis][is_second];
            weight *= is_second ? near.weights[axis] : 1 - near.weights[axis];
        }
        if (weight == 0)
            continue;
        read_texel(sample, image, index, texel);
        for (guint i = 0; i < PTX_CHANNELS; i++)
            channels[i] += weight * texel[i];
    }
}

static double choose_level(const PtxTexture *texture, double level)
{
    level = fmin(fmax(level + texture->level_bias, texture->least_level), texture->greatest_level);
    return fmin(fmax(level, 0), texture->level_count - 1);
}

PTX_VECTORIZED void ptx_sample_at_level(const PtxSample *sample, double level, double *channels)
{
    const PtxTexture *texture = sample->texture;
    level = texture->level_count > 1 ? choose_level(texture, level) : 0;
    guint lower = (guint)(texture->filters_between_levels ? level : level + 0.5);
    double upper_share = texture->filters_between_levels ? level - lower : 0;
    /* Adding to −0 keeps every value as it is, −0 too. */
    for (guint i = 0; i < PTX_CHANNELS; i++)
        channels[i] = -0.0;
    add_level(sample, lower, 1 - upper_share, channels);
    if (upper_share > 0)
        add_level(sample, lower + 1, upper_share, channels);
}

void ptx_sample_texel(const PtxSample *sample, double *channels)
{
    const PtxImage *image = &sample->texture->levels[0];
    gint64 index[3] = {0};
    memset(channels, 0, PTX_CHANNELS * sizeof *channels);
    for (guint axis = 0; axis < sample->axes; axis++) {
        index[axis] = (gint64)sample->place[axis];
        if (index[axis] < 0 || index[axis] >= side_of(image, axis))
            return;
    }
    read_texel(sample, image, index, channels);
}

void ptx_sample_corners(const PtxSample *sample, guint channel, double *corners)
{
    /* Anticlockwise, from the lower left. */
    static const guint8 order[PTX_CHANNELS][2] = {{0, 1}, {1, 1}, {1, 0}, {0, 0}};
    const PtxImage *image = &sample->texture->levels[0];
    Neighbours near = find_neighbours(sample, image, TRUE);
    for (guint i = 0; i < PTX_CHANNELS; i++) {
        double texel[PTX_CHANNELS] = {0};
        gint64 index[3] = {near.indices[0][order[i][0]], near.indices[1][order[i][1]]};
        read_texel(sample, image, index, texel);
        corners[i] = texel[channel];
    }
}

void ptx_sample_aim_at_cube(PtxSample *sample)
{
    double x = sample->place[0], y = sample->place[1], z = sample->place[2];
    guint axis = fabs(x) > fabs(y) && fabs(x) > fabs(z) ? 0 : fabs(y) > fabs(z) ? 1 : 2;
    guint face = 2 * axis + (sample->place[axis] < 0);
    const double across[CUBE_FACES] = {-z, z, x, x, x, -x},
                 down[CUBE_FACES] = {-y, -y, z, -z, -y, -y};
    double distance = fabs(sample->place[axis]);
    sample->plane = sample->plane * CUBE_FACES + face;
    sample->place[0] = (across[face] / distance + 1) / 2;
    sample->place[1] = (down[face] / distance + 1) / 2;
    sample->axes = 2;
    sample->is_normalized = TRUE;
}
