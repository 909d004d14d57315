/* What the upper rungs and the C code that launches them have to agree on. */
#pragma once

enum {
    TUNED_DEEP_BYTES = 3 * 16 * (132 + 256) * 4,

    /* Tensor kernels copy 16 bytes at a time, so rows must be a multiple of this many numbers. */
    TENSOR_ROW_MULTIPLE = 8,
    TENSOR_TILE_ROWS = 128,
    PREPARE_THREADS = 256,

    AMPERE_THREADS = 256,
    AMPERE_TILE_COLUMNS = 128,
    AMPERE_DEPTH = 32,
    AMPERE_TILES_BYTES =
        2 * (TENSOR_TILE_ROWS * (AMPERE_DEPTH + 8) + AMPERE_DEPTH * (AMPERE_TILE_COLUMNS + 8)),
    AMPERE_TENSOR_STAGES = 4,
    AMPERE_SPLIT_STAGES = 2,

    HOPPER_THREADS = 384,
    HOPPER_BOX = 64, /* terms in a tile, and columns in one copy: 128 bytes */
    HOPPER_TENSOR_COLUMNS = 256,
    HOPPER_SPLIT_COLUMNS = 128,
    HOPPER_SHARED_BYTES = 194 * 1024,

    /* split's product is redone on the FP32 cores once its doubts come to this. */
    SPLIT_TOO_DOUBTFUL = 16,
};

/* What split learns about its operands, in device memory. */
typedef struct {
    unsigned largest[2]; /* the bits of the greatest magnitude in A, and in B */
    unsigned doubts;
    unsigned handed_over; /* this alone is kept from one launch to the next */
} SplitSurvey;

/* An operand of split and its two f16 halves, whose rows are `pitch` numbers apart. */
typedef struct {
    const float *whole;
    unsigned short *high, *low;
    int rows, columns, pitch;
} SplitOperand;
