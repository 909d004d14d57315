/* What the upper rungs and the C code that launches them have to agree on. */
#pragma once

/* Each list of tiles ends in a speed: the share of a multiprocessor's peak that the tile reached on
 * an H100. src/matrix/matmul-plan.c chooses by it.
 *
 * tuned's: a name, a thread's groups of 4 rows and of 4 columns, a block's warps down and across,
 * the terms in a tile, and those that are fetched at once. */
#define TUNED_SHAPES(X)                                                                            \
    X(128x256, 4, 2, 2, 4, 16, 16, 0.79)                                                           \
    X(64x128, 2, 2, 2, 2, 16, 8, 0.69)                                                             \
    X(64x64, 2, 1, 2, 2, 16, 8, 0.6)                                                               \
    X(32x64, 1, 1, 2, 2, 32, 8, 0.54)                                                              \
    X(32x32, 1, 1, 2, 1, 32, 8, 0.37)
#define TUNED_BYTES(rows, columns, depth) (sizeof(float) * 3 * (depth) * ((rows) + 4 + (columns)))

/* split-direct's: a name, the rows, a block's warps side by side, and the stages. */
#define DIRECT_SHAPES(X)                                                                           \
    X(32x32, 32, 1, 2, 0.19)                                                                       \
    X(32x64, 32, 2, 3, 0.22)                                                                       \
    X(64x64, 64, 2, 3, 0.29)                                                                       \
    X(64x128, 64, 4, 3, 0.33)
#define DIRECT_STAGE_BYTES(rows, columns, depth)                                                   \
    (sizeof(float) * (depth) * ((rows) + 1 + (columns) + 8))

/* Hopper's: rows and columns. */
#define HOPPER_TENSOR_SHAPES(X)                                                                    \
    X(128, 256, 0.97)                                                                              \
    X(128, 192, 0.9)                                                                               \
    X(128, 128, 0.85)                                                                              \
    X(128, 64, 0.68)                                                                               \
    X(64, 128, 0.69)                                                                               \
    X(64, 64, 0.53)
#define HOPPER_SPLIT_SHAPES(X)                                                                     \
    X(128, 128, 0.88)                                                                              \
    X(128, 64, 0.74)                                                                               \
    X(64, 64, 0.58)

enum {
    /* Tensor kernels copy 16 bytes at a time, so rows must be a multiple of this many numbers. */
    TENSOR_ROW_MULTIPLE = 8,
    PREPARE_THREADS = 256,
    DIRECT_THREADS = 256,

    FEW_ROWS_THREADS = 512,
    FEW_ROWS = 4,
    FEW_ROWS_COLUMNS = 128,
    FEW_COLUMNS_THREADS = 256,
    FEW_COLUMNS = 4,
    FEW_COLUMNS_ROWS = 32,

    /* split has a scale for this many terms of each row of A and of each column of B. */
    SPLIT_SPAN = 64,
    SPLIT_LINE_MULTIPLE = 256, /* the scales' arrays reach as far as any tile does */
    MEND_SIDE = 64,
    MEND_THREADS = 128,

    AMPERE_THREADS = 256,
    AMPERE_TILE_ROWS = 128,
    AMPERE_TILE_COLUMNS = 128,
    AMPERE_DEPTH = 32,
    AMPERE_TILES_BYTES =
        2 * (AMPERE_TILE_ROWS * (AMPERE_DEPTH + 8) + AMPERE_DEPTH * (AMPERE_TILE_COLUMNS + 8)),
    AMPERE_TENSOR_STAGES = 4,
    AMPERE_SPLIT_STAGES = 2,

    HOPPER_BOX = 64, /* terms in a tile, and columns in one copy: 128 bytes */
    HOPPER_MOST_STAGES = 8,
    HOPPER_SPARE_BYTES = 1024 + 16 * HOPPER_MOST_STAGES, /* for alignment and barriers */
    /* A warp sends C out in chunks of this size, through two buffers. */
    HOPPER_CHUNK_ROWS = 16,
    HOPPER_CHUNK_COLUMNS = 32,
    HOPPER_OUTBOX_BYTES_PER_ROW = 2 * HOPPER_CHUNK_COLUMNS * 4,
};

/* Where a product goes. If K is cut into parts, each has an M×N matrix of its own there. */
typedef struct {
    float *C;
    int M, N, K;
    int parts, part_terms; /* a multiple of SPLIT_SPAN */
} MatmulTarget;

/* A kernel for Hopper has a block for each tile and part if all can run at once. Otherwise blocks
 * take one tile after another. */
typedef struct {
    int stages, is_paired, takes_turns;
    int missing_rows; /* of a tile of A, if A is lower than that */
} HopperSchedule;

/* What the launches of split leave for each other and for the host, in device memory. */
typedef struct {
    unsigned doubted;     /* the stamp of the last product whose halves may not do */
    unsigned handed_over; /* some of the work was done without tensor cores */
} SplitFlags;

/* An operand of split and its two f16 halves, whose rows are `pitch` numbers apart. A line is a row
 * of A or a column of B. For each span of terms there are `lines` scales, and as many losses
 * and gaps. */
typedef struct {
    const float *whole;
    unsigned short *high, *low;
    float *scales; /* a number is scale·(high + low/2048) */
    float *losses; /* what the span's halves fail to hold, summed, in units of the scale */
    float *gaps;   /* how many of the span's numbers are 0, or as good as 0 beside its largest */
    int rows, columns, pitch, lines;
} SplitOperand;

/* A 16-bit operand whose rows the tensor kernels cannot take as they are, and its padded copy. */
typedef struct {
    const unsigned short *from;
    unsigned short *to;
    int rows, columns, pitch;
} PaddedOperand;
