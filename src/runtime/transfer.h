/* Copies and fills of every shape, as one kind of work. */
#pragma once

#include "runtime/work.h"

/* Each makes work from CUDA's description of it. */
CudaError transfer_prepare_copy(const CudaCopy3D *copy, Work *work);
CudaError transfer_prepare_fill(const CudaFill *fill, Work *work);

/* The description of a copy of one row. */
CudaCopy3D transfer_describe_row(void *to, const void *from, gsize bytes, CudaCopyKind kind);

/* The address of `bytes` at `offset` in a variable, for a copy of `kind` in `direction`. */
CudaError transfer_find_symbol(const void *symbol, gsize bytes, gsize offset, CudaCopyKind kind,
                               CudaCopyKind direction, void **pointer);

/* Refuses bytes that start in the allocation and end past it. */
CudaError transfer_check_within(Allocation *allocation, guint64 address, guint64 bytes);

/* Refuses one for a graph whose pointers do not fit its size or direction. */
CudaError transfer_check_for_graph(const Work *work);

/* Whether the host waits for it, which depends on its memory as much as on the call's form. */
gboolean transfer_makes_host_wait(const Work *work, gboolean is_blocking);

CudaError transfer_perform(const Work *work, guint stream);
