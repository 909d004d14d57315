/* Reads a texture at a place, as the CUDA Programming Guide's appendix on fetching defines it. */
#pragma once

#include "device/ptx/code.h"
#include "device/ptx/texture.h"

#define PTX_CHANNELS 4

/* One lane's reading. */
typedef struct {
    PtxWarp *warp;
    guint lane;
    const PtxTexture *texture;
    guint axes;  /* how many of `place` count */
    guint plane; /* the layer, or a cube's face */
    double place[3];
    gboolean is_normalized; /* the place runs from 0 to 1 */
} PtxSample;

/* A channel comes as its value, whether that is a whole number or not. */
void ptx_sample_at_level(const PtxSample *sample, double level, double *channels);

/* At a place in whole texels, with no filter. Outside it gives zeros. */
void ptx_sample_texel(const PtxSample *sample, double *channels);

/* One channel of each of the four texels that a 2-D filter would blend. */
void ptx_sample_corners(const PtxSample *sample, guint channel, double *corners);

/* Turns a direction into a face of a cube, and a place on it. */
void ptx_sample_aim_at_cube(PtxSample *sample);
