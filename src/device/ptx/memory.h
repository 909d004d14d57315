/* The emulated card's global memory: which addresses exist, and where their bytes are kept.
 *
 * An address is what the kernel sees, and need not be one of this process: it may be a real
 * card's, or lie in pages that the host cannot touch. Nothing may change while a kernel runs. */
#pragma once

#include "device/ptx/texture.h"

typedef struct PtxMemory PtxMemory;

typedef struct {
    guint64 address, size;
    guint8 *bytes;  /* the owner's; aligned as `address` is, up to 16 */
    gpointer owner; /* for the owner to tell its regions by */
} PtxRegion;

PtxMemory *ptx_memory_new(void);
void ptx_memory_free(PtxMemory *memory);

/* Regions must not overlap. Leave gaps, so that an overrun does not land in a neighbour. */
void ptx_memory_add(PtxMemory *memory, PtxRegion region);
void ptx_memory_remove(PtxMemory *memory, guint64 address);

/* The region that holds this address, or NULL. Valid until a region is added or removed. */
const PtxRegion *ptx_memory_find(const PtxMemory *memory, guint64 address);

/* The same, if it holds all these bytes too. */
const PtxRegion *ptx_memory_find_all(const PtxMemory *memory, guint64 address, guint64 bytes);

/* The region closest to an address, or NULL if none is within `reach` bytes. */
const PtxRegion *ptx_memory_find_nearest(const PtxMemory *memory, guint64 address, guint64 reach);

/* Texture and surface objects, by the handle that kernels are given. `texture` is copied. */
void ptx_memory_add_texture(PtxMemory *memory, guint64 handle, const PtxTexture *texture);
void ptx_memory_remove_texture(PtxMemory *memory, guint64 handle);
const PtxTexture *ptx_memory_find_texture(const PtxMemory *memory, guint64 handle);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(PtxMemory, ptx_memory_free)
