/* What a kernel's own declarations say of a global array. Only -G code has them. */
#pragma once

#include "device/ptx/run.h"

/* Either may be NULL. */
typedef struct {
    const PtxShape *shape; /* the variable's, or an endless array of what the parameter points at */
    const char *parameter; /* the first that points into it */
} PtxArrayNaming;

PtxArrayNaming ptx_naming_find_array(const PtxKernel *kernel, const guint8 *arguments,
                                     const PtxRegion *region);

/* The name of the only whole-number parameter whose value is `length`, or NULL. */
const char *ptx_naming_find_length(const PtxKernel *kernel, const guint8 *arguments,
                                   guint64 length);
