/* A texture or surface object: an image in memory, and how it is sampled. */
#pragma once

#include <glib.h>

#define PTX_TEXTURE_MAX_LEVELS 18 /* enough to halve a card's widest texture down to one texel */

/* Both have the values of CUDA's own enumerations. */
typedef enum { PTX_EDGE_WRAP, PTX_EDGE_CLAMP, PTX_EDGE_MIRROR, PTX_EDGE_BORDER } PtxTextureEdge;
typedef enum { PTX_CHANNEL_SIGNED, PTX_CHANNEL_UNSIGNED, PTX_CHANNEL_FLOAT } PtxChannelKind;

typedef struct {
    guint64 address;   /* within a region of the same memory */
    guint64 row_bytes; /* from one row to the next; planes follow one another without a gap */
    /* At least 1 each. `depth` also counts layers, and a cube's six faces. */
    guint width, height, depth;
} PtxImage;

typedef struct {
    PtxImage levels[PTX_TEXTURE_MAX_LEVELS];
    guint level_count; /* 1 unless it has mipmaps */
    PtxChannelKind channel_kind;
    guint channel_count, channel_bytes;

    /* A surface uses none of the rest. */
    PtxTextureEdge edges[3];
    float border[4];
    gboolean has_normalized_coordinates;
    gboolean reads_normalized; /* whole numbers come back as fractions of their range */
    gboolean filters_linearly, filters_between_levels;
    float level_bias, least_level, greatest_level;
} PtxTexture;
