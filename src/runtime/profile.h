/* What the device is: the card's own answers, or the emulator's table of them. Within a call. */
#pragma once

#include "runtime/abi.h"

/* The emulator accepts a cooperative launch that the card of its table could hold, though it says
 * that it has fewer multiprocessors. */
#define PROFILE_MODEL_MULTIPROCESSORS 132

/* 0 for one that the device does not know. */
int profile_get(CudaAttribute attribute);

const char *profile_name(void);

/* All the device's memory. */
gsize profile_memory(void);

/* Fills a cudaDeviceProp as that major version of CUDA lays it out. */
void profile_fill_properties(guint8 *filled, int major_version);

/* Writes the journal's record of the device, the first time. */
void profile_announce(void);
