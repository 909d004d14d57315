/* A real card, through the driver's library. The card holds the program's memory, and the emulator
 * works on a copy that it takes before a launch. */
#pragma once

#include "runtime/abi.h"

typedef struct {
    gsize width, height, depth;
    int format;
    guint channel_count, flags;
} CardArrayShape;

typedef enum { CARD_COPY_MEMORY = 2, CARD_COPY_ARRAY = 3 } CardCopyKind;

typedef struct {
    gsize x, y, z, level;
    CardCopyKind kind;
    const void *host;
    guint64 address;
    void *array, *reserved;
    gsize pitch, height;
} CardCopySide;

typedef struct {
    CardCopySide from, to;
    gsize row_bytes, height, depth;
} CardCopy;

typedef struct {
    CudaResourceKind kind;
    union {
        void *array; /* or its mipmaps */
        struct {
            guint64 address;
            int format;
            guint channel_count;
            gsize width, height, pitch;
        };
        int reserved[32];
    };
    guint flags;
} CardResource;

typedef enum {
    CARD_READS_INTEGERS = 1,
    CARD_NORMALIZED_COORDINATES = 2,
    CARD_FULLY_TRILINEAR = 0x20,
} CardSamplingFlags;

typedef struct {
    int edges[3];
    gboolean filters_linearly;
    CardSamplingFlags flags;
    guint anisotropy;
    gboolean filters_between_levels;
    float level_bias, least_level, greatest_level, border[4];
    int reserved[12];
} CardSampling;

/* Each function's name in the library, and its parameters. */
#define CARD_FUNCTIONS(X)                                                                          \
    X(cuInit, guint)                                                                               \
    X(cuDriverGetVersion, int *)                                                                   \
    X(cuDeviceGet, int *, int)                                                                     \
    X(cuDeviceGetName, char *, int, int)                                                           \
    X(cuDeviceGetAttribute, int *, int, int)                                                       \
    X(cuDevicePrimaryCtxRetain, void **, int)                                                      \
    X(cuDevicePrimaryCtxReset_v2, int)                                                             \
    X(cuCtxSetCurrent, void *)                                                                     \
    X(cuCtxSynchronize, void)                                                                      \
    X(cuCtxGetLimit, gsize *, int)                                                                 \
    X(cuCtxSetLimit, int, gsize)                                                                   \
    X(cuCtxGetStreamPriorityRange, int *, int *)                                                   \
    X(cuMemGetInfo_v2, gsize *, gsize *)                                                           \
    X(cuMemAlloc_v2, guint64 *, gsize)                                                             \
    X(cuMemAllocManaged, guint64 *, gsize, guint)                                                  \
    X(cuMemHostAlloc, guint64 *, gsize, guint)                                                     \
    X(cuMemHostRegister_v2, guint64, gsize, guint)                                                 \
    X(cuMemHostUnregister, guint64)                                                                \
    X(cuMemFree_v2, guint64)                                                                       \
    X(cuMemFreeHost, guint64)                                                                      \
    X(cuMemcpy, guint64, guint64, gsize)                                                           \
    X(cuMemcpy3D_v2, const CardCopy *)                                                             \
    X(cuMemsetD8_v2, guint64, guint8, gsize)                                                       \
    X(cuMemsetD16_v2, guint64, guint16, gsize)                                                     \
    X(cuMemsetD32_v2, guint64, guint32, gsize)                                                     \
    X(cuArray3DCreate_v2, void **, const CardArrayShape *)                                         \
    X(cuArrayDestroy, void *)                                                                      \
    X(cuMipmappedArrayCreate, void **, const CardArrayShape *, guint)                              \
    X(cuMipmappedArrayGetLevel, void **, void *, guint)                                            \
    X(cuMipmappedArrayDestroy, void *)                                                             \
    X(cuTexObjectCreate, guint64 *, const CardResource *, const CardSampling *, const void *)      \
    X(cuTexObjectDestroy, guint64)                                                                 \
    X(cuSurfObjectCreate, guint64 *, const CardResource *)                                         \
    X(cuSurfObjectDestroy, guint64)                                                                \
    X(cuLinkCreate_v2, guint, void *, void *, void **)                                             \
    X(cuLinkAddData_v2, void *, int, const void *, gsize, const char *, guint, void *, void *)     \
    X(cuLinkComplete, void *, void **, gsize *)                                                    \
    X(cuLinkDestroy, void *)                                                                       \
    X(cuModuleLoadData, void **, const void *)                                                     \
    X(cuModuleGetFunction, void **, void *, const char *)                                          \
    X(cuModuleGetGlobal_v2, guint64 *, gsize *, void *, const char *)                              \
    X(cuFuncGetAttribute, int *, int, void *)                                                      \
    X(cuFuncSetAttribute, void *, int, int)                                                        \
    X(cuOccupancyMaxActiveBlocksPerMultiprocessor, int *, void *, int, gsize)                      \
    X(cuLaunchKernel, void *, guint, guint, guint, guint, guint, guint, guint, void *, void **,    \
      void **)                                                                                     \
    X(cuLaunchCooperativeKernel, void *, guint, guint, guint, guint, guint, guint, guint, void *,  \
      void **)                                                                                     \
    X(cuEventCreate, void **, guint)                                                               \
    X(cuEventRecord, void *, void *)                                                               \
    X(cuEventElapsedTime, float *, void *, void *)

#define CARD_MEMBER(name, ...) CudaError (*name)(__VA_ARGS__);

typedef struct {
    CARD_FUNCTIONS(CARD_MEMBER)
    int device;
} Card;

/* The card that the settings name, ready for this thread to call, or NULL if they name none. If it
 * cannot be opened the program is ended. Within a call. */
const Card *card_get(void);

/* Drops all that the program had on the card. */
CudaError card_reset(void);

/* Compiles texts of PTX into one module. `most_registers` is a thread's, or 0 for no limit. */
CudaError card_link(const GPtrArray *texts, guint most_registers, void **module);

/* Launches and waits. Returns why the card would not start it; `ending` is how it ended. */
CudaError card_run(void *function, const Launch *launch, void **arguments, CudaError *ending,
                   double *seconds);
