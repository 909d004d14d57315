/* The table of tiles, most of it made from the lists in launch-shapes.h. */
#include "matrix/matmul-plan.h"

#define DECLARE_TUNED(name, ...) extern const KernelCode matmul_tuned_##name##_f32;
#define DECLARE_DIRECT(name, ...) extern const KernelCode matmul_direct_##name##_f32;
#define DECLARE_TENSOR(rows, columns, ...)                                                         \
    extern const KernelCode matmul_tensor_##rows##x##columns##_f16,                                \
        matmul_tensor_##rows##x##columns##_bf16;
#define DECLARE_SPLIT(rows, columns, ...)                                                          \
    extern const KernelCode matmul_split_##rows##x##columns##_f32;

TUNED_SHAPES(DECLARE_TUNED)
DIRECT_SHAPES(DECLARE_DIRECT)
HOPPER_TENSOR_SHAPES(DECLARE_TENSOR)
HOPPER_SPLIT_SHAPES(DECLARE_SPLIT)
extern const KernelCode matmul_tuned_f32, matmul_tensor_f16, matmul_tensor_bf16, matmul_split_f32,
    matmul_few_rows_f32, matmul_few_columns_f32;

#define TUNED_ROW(name, row_groups, column_groups, down, across, depth, slice, share)              \
    {                                                                                              \
        .kind = TILE_TUNED,                                                                        \
        .code = &matmul_tuned_##name##_f32,                                                        \
        .rows = 16 * (row_groups) * (down),                                                        \
        .columns = 32 * (column_groups) * (across),                                                \
        .threads = 32 * (down) * (across),                                                         \
        .shared_bytes =                                                                            \
            TUNED_BYTES(16 * (row_groups) * (down), 32 * (column_groups) * (across), depth),       \
        .speed = (share),                                                                          \
    },
#define DIRECT_ROW(name, height, across, stages, share)                                            \
    {                                                                                              \
        .kind = TILE_SPLIT_DIRECT,                                                                 \
        .code = &matmul_direct_##name##_f32,                                                       \
        .rows = (height),                                                                          \
        .columns = 32 * (across),                                                                  \
        .depth = DIRECT_THREADS / 2 / (across),                                                    \
        .threads = DIRECT_THREADS,                                                                 \
        .shared_bytes =                                                                            \
            (stages)*DIRECT_STAGE_BYTES((height), 32 * (across), DIRECT_THREADS / 2 / (across)),   \
        .speed = (share),                                                                          \
    },
#define TENSOR_ROW(height, width, share)                                                           \
    {                                                                                              \
        .kind = TILE_TENSOR_HOPPER,                                                                \
        .code = &matmul_tensor_##height##x##width##_f16,                                           \
        .bf16_code = &matmul_tensor_##height##x##width##_bf16,                                     \
        .rows = (height),                                                                          \
        .columns = (width),                                                                        \
        .threads = 128 + 2 * (height),                                                             \
        .shared_bytes = sizeof(guint16) * HOPPER_BOX * ((height) + (width)),                       \
        .speed = (share),                                                                          \
    },
/* The scales take a stage to the next 1,024 bytes. */
#define SPLIT_ROW(height, width, share)                                                            \
    {                                                                                              \
        .kind = TILE_SPLIT_HOPPER,                                                                 \
        .code = &matmul_split_##height##x##width##_f32,                                            \
        .depth = SPLIT_SPAN,                                                                       \
        .rows = (height),                                                                          \
        .columns = (width),                                                                        \
        .threads = 128 + 2 * (height),                                                             \
        .shared_bytes = 2 * sizeof(guint16) * HOPPER_BOX * ((height) + (width)) + 1024,            \
        .speed = (share),                                                                          \
    },

const MatmulTile matmul_tiles[] = {
    {
        .kind = TILE_TUNED,
        .code = &matmul_tuned_f32,
        .rows = 128,
        .columns = 256,
        .threads = 256,
        .speed = 0.77,
    },
    {
        .kind = TILE_TENSOR_AMPERE,
        .code = &matmul_tensor_f16,
        .bf16_code = &matmul_tensor_bf16,
        .rows = AMPERE_TILE_ROWS,
        .columns = AMPERE_TILE_COLUMNS,
        .threads = AMPERE_THREADS,
        .shared_bytes = (gsize)AMPERE_TENSOR_STAGES * AMPERE_TILES_BYTES,
        .speed = 0.3,
    },
    {
        .kind = TILE_SPLIT_AMPERE,
        .code = &matmul_split_f32,
        .rows = AMPERE_TILE_ROWS,
        .columns = AMPERE_TILE_COLUMNS,
        .threads = AMPERE_THREADS,
        .shared_bytes = (gsize)2 * AMPERE_SPLIT_STAGES * AMPERE_TILES_BYTES,
        .speed = 0.27,
    },
    {
        .kind = TILE_SPLIT_THIN,
        .code = &matmul_few_rows_f32,
        .rows = FEW_ROWS,
        .columns = FEW_ROWS_COLUMNS,
        .threads = FEW_ROWS_THREADS,
        .speed = 0.3,
    },
    {
        .kind = TILE_SPLIT_THIN,
        .code = &matmul_few_columns_f32,
        .rows = FEW_COLUMNS_ROWS,
        .columns = FEW_COLUMNS,
        .threads = FEW_COLUMNS_THREADS,
        .speed = 0.4,
    },
    // clang-format off
    TUNED_SHAPES(TUNED_ROW)
    DIRECT_SHAPES(DIRECT_ROW)
    HOPPER_TENSOR_SHAPES(TENSOR_ROW)
    HOPPER_SPLIT_SHAPES(SPLIT_ROW)
    {0},
    // clang-format on
};
