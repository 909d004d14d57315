/* A matrix spread over a warp's registers, as tensor cores take it.
 *
 * It is cut into tiles of 8 lines. Four lanes in a row share a line, and each holds `run` elements
 * of it. A line is a row, except in B, where it is a column. This is mma's documented layout, and
 * serves for wmma's opaque one too. */
#pragma once

#include "device/ptx/code.h"

#define PTX_TILE_LINES 8
#define PTX_LANES_PER_LINE 4
#define PTX_MOST_FRAGMENT_ELEMENTS 1024 /* A of m16n8k64 */

typedef enum { PTX_MATRIX_A, PTX_MATRIX_B, PTX_MATRIX_C } PtxMatrix;

typedef struct {
    PtxMatrix matrix;
    PtxType type;
    guint lines, length; /* of the whole, and of each line */
    guint bits, run;
    guint tile_count, registers_per_tile;
    const PtxOperand *operands;
    guint operand_count; /* wmma has more than halves need, and repeats them */
} PtxFragment;

/* The matrix in one group of an instruction's operands. */
PtxFragment ptx_fragment_of(const PtxInstruction *instruction, guint group, PtxMatrix matrix,
                            PtxType type);

/* Whether the registers are the right ones for the shape and the type. */
gboolean ptx_fragment_is_sound(const PtxFragment *fragment);

/* The first line of a tile, and how far along those lines it starts. */
static inline void ptx_fragment_tile_start(const PtxFragment *fragment, guint tile, guint *line,
                                           guint *along)
{
    guint width = PTX_LANES_PER_LINE * fragment->run;
    guint down = fragment->lines / PTX_TILE_LINES, across = fragment->length / width;
    gboolean goes_along_first = fragment->matrix == PTX_MATRIX_B;
    *line = PTX_TILE_LINES * (goes_along_first ? tile / across : tile % down);
    *along = width * (goes_along_first ? tile % across : tile / down);
}

/* Between the registers and plain values, line after line. Only C is ever written. */
void ptx_fragment_read(const PtxFragment *fragment, const guint8 *registers, double *values);
void ptx_fragment_write(const PtxFragment *fragment, guint8 *registers, const double *values,
                        gboolean saturates);
