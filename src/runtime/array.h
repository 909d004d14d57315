/* CUDA arrays: images for textures and surfaces. Within a call.
 *
 * An array's texels are ordinary memory with no gaps, which is what copies and the emulator use.
 * A card has a true array as well, and the two are brought level around each launch. */
#pragma once

#include "runtime/allocation.h"

#define ARRAY_LAYERED 1
#define ARRAY_CUBE 4

struct Array {
    CudaChannels channels;
    guint texel_bytes;
    CudaExtent extent; /* 0 along the axes that it lacks */
    guint flags;
    Allocation *texels;
    void *on_card;
    gboolean is_level;    /* of a mipmap, which owns it */
    gboolean has_surface; /* and so kernels may write to it */
};

struct Mipmap {
    GPtrArray *levels; /* Array */
    void *on_card;
};

/* Refuses channels that no texture can have. */
CudaError array_check_channels(const CudaChannels *channels);
guint array_count_channels(const CudaChannels *channels);

/* The driver's name for them: a CUarray_format. */
int array_card_format(const CudaChannels *channels);

CudaPitchedPointer array_get_memory(const Array *array);
PtxImage array_get_image(const Array *array);

/* Before and after a launch on a card. They do not record an error. */
CudaError array_send_to_card(void);
CudaError array_fetch_from_card(void);

/* After a reset has freed all memory. */
void array_forget_all(void);
