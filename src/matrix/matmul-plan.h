/* Which of an upper rung's kernels takes a product, and how the work is divided. */
#pragma once

#include "device/launch.h"
#include "matmul/launch-shapes.h"

typedef enum {
    TILE_TUNED,
    TILE_TENSOR_AMPERE,
    TILE_TENSOR_HOPPER,
    TILE_SPLIT_THIN,
    TILE_SPLIT_DIRECT,
    TILE_SPLIT_AMPERE,
    TILE_SPLIT_HOPPER,
} MatmulTileKind;

/* No tile is lower, unless it takes all the rows. A grid has only so many blocks down. */
#define MATMUL_LOWEST_TILE 32

/* One compiled kernel. */
typedef struct {
    MatmulTileKind kind;
    const KernelCode *code, *bf16_code;
    int rows, columns; /* of C, for one block */
    int depth;         /* for split, the terms of a stage, which costs as much if it is not full */
    guint threads;
    gsize shared_bytes; /* on Hopper, of one stage */
    double speed;       /* the share of a multiprocessor's peak that it reaches */
} MatmulTile;

static inline gboolean matmul_tile_is_for_hopper(const MatmulTile *tile)
{
    return tile->kind == TILE_TENSOR_HOPPER || tile->kind == TILE_SPLIT_HOPPER;
}

/* Hopper's widest tile for split has the tensor cores add up a whole span, and so truncate more. */
static inline gboolean matmul_tile_truncates_more(const MatmulTile *tile)
{
    return tile->kind == TILE_SPLIT_HOPPER && tile->columns > HOPPER_BOX;
}

/* With fewer terms other than 0, a sum of floats rounds too little to hide split's error. */
enum { LEAST_SPLIT_TERMS = 64, LEAST_TRUNCATED_TERMS = 256 };

/* A row with no code ends the table. */
extern const MatmulTile matmul_tiles[];

typedef struct {
    const MatmulTile *tile;
    int parts;          /* that K is cut into, at most */
    gboolean is_paired; /* on Hopper, two blocks share each tile of B */
    gboolean copies_a;  /* into rows that each begin a sector, which Hopper fetches faster */
} MatmulPlan;

/* `kinds` has a bit for each MatmulTileKind that may be used. The plan has no tile if none of them
 * fits the device. It depends on nothing but these arguments, and so neither do a result's bits. */
MatmulPlan matmul_plan(guint kinds, const Device *device, int m, int n, int k);

/* The terms in each part of K but the last. */
int matmul_plan_part_terms(const MatmulPlan *plan, int k);

/* Of a kernel for Hopper. */
HopperSchedule matmul_plan_schedule(const MatmulPlan *plan, const Device *device, int m, int n,
                                    int k);

Launch matmul_plan_launch(const MatmulPlan *plan, const Device *device, int m, int n, int k);
