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
    int source_rows[Rows];    // -1 for a row that is dead or not wanted
    int first_word, top;      // of this lane's cells within the halo
    bool wraps_round = false; // some gather repeats
    bool inner;               // this lane's rows are not in the halo

    __device__ __forceinline__ Tile(LifeGrid grid, int column, int row)
    {
        constexpr int HEIGHT = 32 * Rows - 2 * LIFE_TILE_HALO;
        int offset = threadIdx.x % 32 * Rows - LIFE_TILE_HALO;
        first_word = column * (Words - 1);
        top = row * HEIGHT + offset;
        inner = offset >= 0 && offset < HEIGHT;
        int end = min((first_word + Words - 1) * 32, grid.width) + LIFE_TILE_HALO;
#pragma unroll
        for (int w = 0; w < Words; w++) {
            gathers[w] = plan_gather(grid, (first_word + w) * 32 - LIFE_TILE_HALO, end);
            wraps_round |= gathers[w].repeats != 0;
        }
#pragma unroll
        for (int r = 0; r < Rows; r++) {
            int y = grid.wraps ? life_wrap(top + r, grid.height) : top + r;
            bool wanted = y >= 0 && y < grid.height && top + r < grid.height + LIFE_TILE_HALO;
            source_rows[r] = wanted ? y : -1;
        }
    }

    // `row_at(y)` finds a row, and `read(wanted, row, word)` a word of it.
    template <typename RowAt, typename Read>
    __device__ __forceinline__ void load(RowAt row_at, Read read)
    {
#pragma unroll
        for (int r = 0; r < Rows; r++) {
            auto row = row_at(max(source_rows[r], 0));
            uint32_t first_of_row = read(source_rows[r] >= 0 && wraps_round, row, 0);
#pragma unroll
            for (int w = 0; w < Words; w++) {
                Gather gather = gathers[w];
                uint32_t low = read(source_rows[r] >= 0 && gather.mask, row, gather.first);
                uint32_t high = read(source_rows[r] >= 0 && gather.mask, row, gather.second);
                cells[r][w] = (__funnelshift_r(low, high, gather.shift) & gather.mask) |
                              first_of_row * gather.repeats;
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

// Words lie column by column, with the rows dealt out so that a warp's lanes touch adjacent ones.
template <int Rows> struct Mailbox {
    volatile unsigned long long *letters;
    unsigned rows;
    uint32_t stamp;

    // The cells that `round` starts from.
    __device__ __forceinline__ Mailbox(const LifeTileJob &job, int round)
        : letters(job.mail + round % 2 * life_mailbox_size(job.grid)),
          rows(life_mailbox_rows(job.grid)), stamp(job.first_stamp + round)
    {
    }

    __device__ __forceinline__ volatile unsigned long long *row_at(unsigned y) const
    {
        return letters + (y % Rows * (rows / Rows) + y / Rows);
    }

    template <int Words> __device__ __forceinline__ void receive(Tile<Words, Rows> &tile) const
    {
        uint32_t late;
        do {
            late = 0;
            tile.load([&](int y) { return row_at(y); },
                      [&](bool wanted, volatile unsigned long long *row, unsigned word) {
                          unsigned long long letter =
                              wanted ? row[word * rows] : (unsigned long long)stamp << 32;
                          late |= (uint32_t)(letter >> 32) ^ stamp;
                          return (uint32_t)letter;
                      });
        } while (__any_sync(WHOLE_WARP, late != 0));
    }

    template <int Words>
    __device__ __forceinline__ void send(Tile<Words, Rows> &tile, LifeGrid grid) const
    {
        tile.store(grid, [&](unsigned word, int y, uint32_t cells) {
            row_at(y)[word * rows] = (unsigned long long)stamp << 32 | cells;
        });
    }
};

template <bool Conway, bool Wraps, int Words, int Rows>
static __device__ __forceinline__ void run_round(Tile<Words, Rows> &tile, LifeRule rule,
                                                 int generations)
{
#pragma unroll 2
    for (int generation = 0; generation < generations; generation++)
        tile.template step<Conway, Wraps>(rule);
}

// A launch that runs more than one round must be cooperative: all its blocks resident at once.
template <int Words, int Rows, bool Conway>
__global__ void __launch_bounds__(LIFE_TUNED_BLOCK, LIFE_TILE_BLOCKS) step_tiles(LifeTileJob job)
{
    LifeGrid grid = job.grid;
    int index = blockIdx.x * (LIFE_TUNED_BLOCK / 32) + threadIdx.x / 32;
    // The shuffle tells the compiler that all lanes agree, so it need not work this out for each.
    index = __shfl_sync(WHOLE_WARP, index, 0);
    int across = life_tiles_across(grid, Words);
    if (index / across >= life_tiles_down(grid, Rows))
        return;

    Tile<Words, Rows> tile(grid, index % across, index / across);
    if (job.first_round == 0)
        tile.load(
            [&](int y) { return job.from + life_row_start(grid.width, y); },
            [](bool wanted, const uint32_t *row, int word) { return wanted ? row[word] : 0; });
    for (int round = job.first_round;;) {
        if (round > 0)
            Mailbox<Rows>(job, round).receive(tile);
        int left = job.generations - round * LIFE_TILE_HALO;
        if (grid.wraps)
            run_round<Conway, true>(tile, grid.rule, min(left, (int)LIFE_TILE_HALO));
        else
            run_round<Conway, false>(tile, grid.rule, min(left, (int)LIFE_TILE_HALO));
        if (left <= LIFE_TILE_HALO)
            break;
        Mailbox<Rows>(job, ++round).send(tile, grid);
        if (round == job.end_round)
            return;
    }
    tile.store(grid, [&](int word, int y, uint32_t cells) {
        job.to[life_row_start(grid.width, y) + word] = cells;
    });
}

#define SMALL LIFE_SMALL_TILE_WORDS, LIFE_SMALL_TILE_ROWS
#define LARGE LIFE_LARGE_TILE_WORDS, LIFE_LARGE_TILE_ROWS
EXPORT_KERNEL(life_small_tiles_conway_code, step_tiles<SMALL, true>);
EXPORT_KERNEL(life_small_tiles_code, step_tiles<SMALL, false>);
EXPORT_KERNEL(life_large_tiles_conway_code, step_tiles<LARGE, true>);
EXPORT_KERNEL(life_large_tiles_code, step_tiles<LARGE, false>);
