// The tuned step for small boards, where launching a kernel takes longer than a generation.
//
// A warp keeps a tile in registers: Words × 32 cells across, and Rows rows to each lane, so that
// rows above and below are a shuffle away. With a halo of 16 cells it runs a round of 16
// generations alone, as wrong cells creep in from the rim no faster than one a generation.
//
// Between rounds, tiles pass their cells through a mailbox in global memory. Each word travels
// with the stamp of its round in a single 64-bit store, so a tile need only wait until the words
// that it reads bear the right stamp: no fence, no barrier across the grid, and no new launch. Two
// mailboxes take turns. That is enough, since a tile cannot get two rounds ahead of a neighbour.
#include "bitwise.cuh"
#include "tuned.h"

// How to gather 32 cells of any row that start at a given x, without a branch.
struct Gather {
    int first, second; // words of the row
    int shift;
    uint32_t mask;    // the cells that those two words supply
    uint32_t repeats; // times the row's first word, the cells that come round the torus
};

// Cells from `end` on are not wanted, and the words that hold only those are not touched.
static __device__ __forceinline__ Gather plan_gather(LifeGrid grid, int x, int end)
{
    int wanted = min(end - x, 32);
    if (wanted <= 0)
        return {0, 0, 0, 0, 0};
    if (grid.wraps)
        x = life_wrap(x, grid.width);
    int last = grid.width - 1;
    Gather gather = {min(max(x, 0), last) / 32, min(x + wanted - 1, last) / 32, x & 31,
                     life_mask(x, 0, grid.width), 0};
    for (int filled = grid.width - x; grid.wraps && filled < wanted; filled += grid.width)
        gather.repeats |= 1u << filled;
    return gather;
}

template <int Words, int Rows> struct Tile {
    uint32_t cells[Rows][Words];
    Gather gathers[Words];
    int source_rows[Rows]; // -1 for a row that is dead or not wanted
    int first_word, top;   // of this lane's cells within the halo
    bool inner;            // this lane's rows are not in the halo

    __device__ __forceinline__ Tile(LifeGrid grid, int column, int row)
    {
        constexpr int HEIGHT = 32 * Rows - 2 * LIFE_TILE_HALO;
        int offset = threadIdx.x % 32 * Rows - LIFE_TILE_HALO;
        first_word = column * (Words - 1);
        top = row * HEIGHT + offset;
        inner = offset >= 0 && offset < HEIGHT;
        int end = min((first_word + Words - 1) * 32, grid.width) + LIFE_TILE_HALO;
#pragma unroll
        for (int w = 0; w < Words; w++)
            gathers[w] = plan_gather(grid, (first_word + w) * 32 - LIFE_TILE_HALO, end);
#pragma unroll
        for (int r = 0; r < Rows; r++) {
            int y = grid.wraps ? life_wrap(top + r, grid.height) : top + r;
            bool wanted = y >= 0 && y < grid.height && top + r < grid.height + LIFE_TILE_HALO;
            source_rows[r] = wanted ? y : -1;
        }
    }

    // `read(word, y)` gives a word of the board.
    template <typename Read> __device__ __forceinline__ void load(Read read)
    {
#pragma unroll
        for (int r = 0; r < Rows; r++) {
            int y = source_rows[r];
#pragma unroll
            for (int w = 0; w < Words; w++) {
                Gather gather = gathers[w];
                uint32_t low = read(y >= 0 && gather.mask, gather.first, y);
                uint32_t high = read(y >= 0 && gather.mask, gather.second, y);
                uint32_t around = read(y >= 0 && gather.repeats, 0, y);
                cells[r][w] = (__funnelshift_r(low, high, gather.shift) & gather.mask) |
                              around * gather.repeats;
            }
        }
    }

    template <typename Write> __device__ __forceinline__ void store(LifeGrid grid, Write write)
    {
#pragma unroll
        for (int w = 0; w < Words - 1; w++) {
            uint32_t on_board = life_mask((first_word + w) * 32, 0, grid.width);
#pragma unroll
            for (int r = 0; r < Rows; r++)
                if (inner && on_board && top + r < grid.height)
                    write(first_word + w, top + r,
                          __funnelshift_r(cells[r][w], cells[r][w + 1], LIFE_TILE_HALO) & on_board);
        }
    }

    template <bool Conway, bool Wraps> __device__ __forceinline__ void step(LifeRule rule)
    {
        RowSum sums[Rows + 2][Words];
#pragma unroll
        for (int w = 0; w < Words; w++) {
#pragma unroll
            for (int r = 0; r < Rows; r++)
                sums[r + 1][w] = sum_row(w > 0 ? cells[r][w - 1] : 0, cells[r][w],
                                         w + 1 < Words ? cells[r][w + 1] : 0);
            sums[0][w] = {__shfl_up_sync(WHOLE_WARP, sums[Rows][w].ones, 1),
                          __shfl_up_sync(WHOLE_WARP, sums[Rows][w].twos, 1)};
            sums[Rows + 1][w] = {__shfl_down_sync(WHOLE_WARP, sums[1][w].ones, 1),
                                 __shfl_down_sync(WHOLE_WARP, sums[1][w].twos, 1)};
        }
#pragma unroll
        for (int w = 0; w < Words; w++) {
#pragma unroll
            for (int r = 0; r < Rows; r += 2)
                step_two_rows(Conway, rule, sums[r][w], sums[r + 1][w], sums[r + 2][w],
                              sums[r + 3][w], &cells[r][w], &cells[r + 1][w]);
#pragma unroll
            for (int r = 0; r < Rows && !Wraps; r++)
                cells[r][w] &= gathers[w].mask & ~(source_rows[r] >> 31);
        }
    }
};

// Words lie column by column, with the rows shuffled so that a warp's lanes touch adjacent ones.
template <int Rows>
static __device__ __forceinline__ unsigned mail_slot(LifeGrid grid, unsigned word, unsigned y)
{
    unsigned rows = life_mailbox_rows(grid);
    return word * rows + y % Rows * (rows / Rows) + y / Rows;
}

template <int Words, int Rows>
static __device__ __forceinline__ void receive(Tile<Words, Rows> &tile, const LifeTileJob &job,
                                               int round)
{
    if (round == 0) {
        tile.load([&](bool wanted, int word, int y) {
            return wanted ? job.from[life_row_start(job.grid.width, y) + word] : 0;
        });
        return;
    }
    const volatile unsigned long long *mailbox = job.mail + round % 2 * life_mailbox_size(job.grid);
    uint32_t stamp = job.first_stamp + round, late;
    do {
        late = 0;
        tile.load([&](bool wanted, int word, int y) {
            unsigned long long letter = (unsigned long long)stamp << 32;
            if (wanted)
                letter = mailbox[mail_slot<Rows>(job.grid, word, y)];
            late |= (uint32_t)(letter >> 32) ^ stamp;
            return (uint32_t)letter;
        });
    } while (__any_sync(WHOLE_WARP, late != 0));
}

template <int Words, int Rows>
static __device__ __forceinline__ void send(Tile<Words, Rows> &tile, const LifeTileJob &job,
                                            int round)
{
    if (round * LIFE_TILE_HALO >= job.generations) {
        tile.store(job.grid, [&](int word, int y, uint32_t cells) {
            job.to[life_row_start(job.grid.width, y) + word] = cells;
        });
        return;
    }
    volatile unsigned long long *mailbox = job.mail + round % 2 * life_mailbox_size(job.grid);
    unsigned long long stamp = (unsigned long long)(job.first_stamp + round) << 32;
    tile.store(job.grid, [&](int word, int y, uint32_t cells) {
        mailbox[mail_slot<Rows>(job.grid, word, y)] = stamp | cells;
    });
}

// A launch that runs more than one round must be cooperative: all its blocks resident at once.
template <int Words, int Rows, bool Conway>
__global__ void __launch_bounds__(LIFE_TUNED_BLOCK, LIFE_TILE_BLOCKS) step_tiles(LifeTileJob job)
{
    LifeGrid grid = job.grid;
    int index = blockIdx.x * (LIFE_TUNED_BLOCK / 32) + threadIdx.x / 32;
    int across = life_tiles_across(grid, Words);
    if (index / across >= life_tiles_down(grid, Rows))
        return;

    Tile<Words, Rows> tile(grid, index % across, index / across);
    for (int round = job.first_round; round < job.end_round; round++) {
        receive(tile, job, round);
        int generations = min(job.generations - round * LIFE_TILE_HALO, (int)LIFE_TILE_HALO);
        if (grid.wraps) {
#pragma unroll 2
            for (int generation = 0; generation < generations; generation++)
                tile.template step<Conway, true>(grid.rule);
        } else {
#pragma unroll 2
            for (int generation = 0; generation < generations; generation++)
                tile.template step<Conway, false>(grid.rule);
        }
        send(tile, job, round + 1);
    }
}

#define SMALL LIFE_SMALL_TILE_WORDS, LIFE_SMALL_TILE_ROWS
#define LARGE LIFE_LARGE_TILE_WORDS, LIFE_LARGE_TILE_ROWS
EXPORT_KERNEL(life_small_tiles_conway_code, step_tiles<SMALL, true>);
EXPORT_KERNEL(life_small_tiles_code, step_tiles<SMALL, false>);
EXPORT_KERNEL(life_large_tiles_conway_code, step_tiles<LARGE, true>);
EXPORT_KERNEL(life_large_tiles_code, step_tiles<LARGE, false>);
