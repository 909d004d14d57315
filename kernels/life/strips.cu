// The tuned step for large boards, where all that counts is gates for each useful cell.
//
// A thread walks down a band of rows, 128 cells wide, and carries eight generations at once, each
// one row behind the last. Only each generation's last two row sums stay in registers, so a board
// is read and written once in eight generations, and bands overlap by a mere 16 rows.
//
// The 128 cells are interleaved (interleave.cu): cell 4i + j is bit i of word j. A word's left and
// right neighbours are then whole words, and two shuffles and two shifts serve all four.
//
// A band takes a lane for each group of 128 cells and a halo lane at each end. The bands are laid
// end to end and dealt out 30 lanes to a warp, so no width leaves part of a warp idle.
#include "bitwise.cuh"
#include "tuned.h"

constexpr int GENERATIONS = LIFE_STRIP_GENERATIONS;

struct __align__(16) Group
{
    uint32_t words[4];
};

struct GroupSum {
    RowSum words[4];
};

// What one generation remembers of the rows that have passed through it.
struct Stage {
    GroupSum above, upper;
    Group upper_cells;
};

static __device__ __forceinline__ GroupSum sum_group(Group cells)
{
    const uint32_t *word = cells.words;
    uint32_t west = __funnelshift_l(__shfl_up_sync(WHOLE_WARP, word[3], 1), word[3], 1);
    uint32_t east = __funnelshift_r(word[0], __shfl_down_sync(WHOLE_WARP, word[0], 1), 1);
    return {{add_three(west, word[0], word[1]), add_three(word[0], word[1], word[2]),
             add_three(word[1], word[2], word[3]), add_three(word[2], word[3], east)}};
}

// Takes rows y and y + 1, and leaves in their place rows y - 1 and y of the next generation.
template <bool Conway>
static __device__ __forceinline__ void pass_through(Stage &stage, LifeRule rule, Group (&rows)[2])
{
    GroupSum lower = sum_group(rows[0]), below = sum_group(rows[1]);
    Group upper_cells = stage.upper_cells, lower_cells = rows[0];
#pragma unroll
    for (int w = 0; w < 4; w++)
        step_two_rows(Conway, rule, stage.above.words[w], stage.upper.words[w], lower.words[w],
                      below.words[w], &upper_cells.words[w], &lower_cells.words[w]);
    stage = {lower, below, rows[1]};
    rows[0] = upper_cells;
    rows[1] = lower_cells;
}

// One thread's part of the board.
struct Strip {
    int group;     // from -1 to one past the last, with the halo lanes
    int top, rows; // no rows for a lane that stores nothing
};

// Beyond a dead edge, cells have to be killed again in every generation.
struct DeadEdges {
    Group columns;
    unsigned height;

    __device__ __forceinline__ DeadEdges(LifeGrid grid, int group) : height(grid.height)
    {
#pragma unroll
        for (int w = 0; w < 4; w++)
            columns.words[w] =
                group < 0 ? 0 : life_mask(0, 0, (grid.width - group * 128 - w + 3) / 4);
    }

    __device__ __forceinline__ void trim(Group (&rows)[2], int y) const
    {
#pragma unroll
        for (int r = 0; r < 2; r++) {
            uint32_t on_board = (unsigned)(y + r) < height ? ~0u : 0;
#pragma unroll
            for (int w = 0; w < 4; w++)
                rows[r].words[w] = lop3<0x80>(rows[r].words[w], columns.words[w], on_board);
        }
    }
};

template <bool Conway, bool NearDeadEdge>
static __device__ __forceinline__ void walk(const LifeStripJob &job, Strip strip)
{
    LifeGrid grid = job.grid;
    DeadEdges edges(grid, strip.group);
    unsigned row_bytes = life_stride(grid.width) * sizeof(uint32_t);
    int group = life_wrap(strip.group, life_strip_groups(grid));
    const char *from = reinterpret_cast<const char *>(job.from + 4 * group);
    char *to = reinterpret_cast<char *>(job.to + life_row_start(grid.width, strip.top) + 4 * group);

    // Rows are always read round the torus; with dead edges, trim() then discards the extra ones.
    unsigned next_y = life_wrap(strip.top - GENERATIONS, grid.height);
    auto read_row = [&] {
        Group row = *reinterpret_cast<const Group *>(from + (size_t)next_y * row_bytes);
        next_y = next_y + 1 == (unsigned)grid.height ? 0 : next_y + 1;
        return row;
    };

    Stage stages[GENERATIONS] = {};
    Group ahead[2] = {read_row(), read_row()};
#pragma unroll 1
    for (int out = -2 * GENERATIONS; out < job.band_rows; out += 2) {
        Group rows[2] = {ahead[0], ahead[1]};
        ahead[0] = read_row();
        ahead[1] = read_row();
        int y = strip.top + out + GENERATIONS;
        if (NearDeadEdge)
            edges.trim(rows, y);
#pragma unroll
        for (int generation = 0; generation < GENERATIONS; generation++) {
            pass_through<Conway>(stages[generation], grid.rule, rows);
            if (NearDeadEdge)
                edges.trim(rows, y - generation - 1);
        }
        // The first rows only fill the stages. Without this branch, ptxas spills registers.
        if (out < 0)
            continue;
#pragma unroll
        for (int r = 0; r < 2; r++)
            if (out + r < strip.rows)
                *reinterpret_cast<Group *>(to + (size_t)(unsigned)(out + r) * row_bytes) = rows[r];
    }
}

template <bool Conway>
__global__ void __launch_bounds__(LIFE_TUNED_BLOCK, LIFE_STRIP_BLOCKS) step_strips(LifeStripJob job)
{
    LifeGrid grid = job.grid;
    int lane = threadIdx.x % 32, warp = blockIdx.x * (LIFE_TUNED_BLOCK / 32) + threadIdx.x / 32;
    int groups = life_strip_groups(grid), place = warp * LIFE_STRIP_LANES + lane;
    int bands = (grid.height + job.band_rows - 1) / job.band_rows, band = place / (groups + 2);
    if (__all_sync(WHOLE_WARP, band >= bands))
        return;

    Strip strip = {place % (groups + 2) - 1, min(band, bands - 1) * job.band_rows, 0};
    if (lane >= 1 && lane <= LIFE_STRIP_LANES && band < bands && strip.group >= 0 &&
        strip.group < groups)
        strip.rows = min(job.band_rows, grid.height - strip.top);

    bool near_edge = strip.group < 0 || (strip.group + 1) * 128 > grid.width ||
                     strip.top < GENERATIONS ||
                     job.band_rows + GENERATIONS > grid.height - strip.top;
    if (__any_sync(WHOLE_WARP, !grid.wraps && near_edge))
        walk<Conway, true>(job, strip);
    else
        walk<Conway, false>(job, strip);
}

EXPORT_KERNEL(life_strips_conway_code, step_strips<true>);
EXPORT_KERNEL(life_strips_code, step_strips<false>);
