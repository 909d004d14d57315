/* An observer that knows, of every float, how far it is from what exact arithmetic would give.
 *
 * A shadow is a number's error, kept as a double, and split into what each line's rounding added.
 * Shadows follow the path that the kernel takes: a comparison, or a rounding to a whole number,
 * keeps its outcome, and is only counted if exact numbers would change it. That is also what makes
 * CUDA's maths library come out right, whose functions are good for any nearby choice of range. */
#pragma once

#include "device/ptx/run.h"
#include "device/ptx/shadow/facts.h"

typedef struct PtxShadow PtxShadow;

/* It keeps at most `most_bytes` of shadows of memory. */
PtxShadow *ptx_shadow_new(guint64 most_bytes);
void ptx_shadow_free(PtxShadow *shadow);

/* For every launch that is no trial, in order. */
PtxObserver *ptx_shadow_get_observer(PtxShadow *shadow);

/* Before the program whose kernels it has watched is freed. */
void ptx_shadow_forget_code(PtxShadow *shadow);

/* The error of all that was stored in global memory since the last call, relative to its size, as
 * a root of mean squares. NaN if no float was stored. */
double ptx_shadow_take_stored_error(PtxShadow *shadow);

/* Between launches. An address may be the host's, so that shadows survive a trip there and back. */
void ptx_shadow_copy(PtxShadow *shadow, guint64 to, guint64 from, guint64 bytes);
void ptx_shadow_forget(PtxShadow *shadow, guint64 address, guint64 bytes);

/* What must be added to the number of this size at this address to make it exact. `value` is what
 * is there now. The error is also entered in `blame`, which may be NULL. */
double ptx_shadow_find_error(PtxShadow *shadow, guint64 address, guint bytes, double value,
                             PtxBlame *blame);

typedef struct {
    const char *file; /* NULL for a kernel that has no line of the user's */
    guint number;
    PtxLineFacts facts;
} PtxShadowLine;

/* Of PtxShadowLine: each line with arithmetic, in the order that they were met. */
const GPtrArray *ptx_shadow_list_lines(const PtxShadow *shadow);

/* Where errors were dropped, so that those which remain may be too small. */
typedef enum {
    PTX_GAP_PAIRS = 1 << 0, /* of 16-bit floats, and 8-bit floats */
    PTX_GAP_TENSOR_CORES = 1 << 1,
    PTX_GAP_TEXTURES = 1 << 2,
    PTX_GAP_COPIES = 1 << 3, /* asynchronous, or of two floats as one word */
    PTX_GAP_ROOM = 1 << 4,
} PtxShadowGaps;

PtxShadowGaps ptx_shadow_get_gaps(const PtxShadow *shadow);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(PtxShadow, ptx_shadow_free)
