// Cooperative groups for the emulator: the block, and tiles of a warp.
#pragma once

// clang-format off
namespace cooperative_groups
{
struct thread_block {
    inline static void sync() { __syncthreads(); }
    inline static unsigned size() { return blockDim.x * blockDim.y * blockDim.z; }
    inline static unsigned num_threads() { return size(); }
    inline static unsigned thread_rank()
    { return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z); }
    inline static dim3 thread_index() { return threadIdx; }
    inline static dim3 group_index() { return blockIdx; }
    inline static dim3 group_dim() { return blockDim; }
};

template <unsigned Size, typename Parent = void> struct thread_block_tile {
    inline static unsigned mask() { return ~0u >> (32 - Size) << emulated::lane() / Size * Size; }
    inline static void sync() { __syncwarp(mask()); }
    inline static unsigned size() { return Size; }
    inline static unsigned num_threads() { return Size; }
    inline static unsigned thread_rank() { return thread_block::thread_rank() % Size; }
    inline static unsigned meta_group_rank() { return thread_block::thread_rank() / Size; }
    inline static unsigned meta_group_size() { return thread_block::size() / Size; }
    template <typename T> inline static T shfl(T value, int lane)
    { return __shfl_sync(mask(), value, lane, Size); }
    template <typename T> inline static T shfl_up(T value, int by)
    { return __shfl_up_sync(mask(), value, by, Size); }
    template <typename T> inline static T shfl_down(T value, int by)
    { return __shfl_down_sync(mask(), value, by, Size); }
    template <typename T> inline static T shfl_xor(T value, int flip)
    { return __shfl_xor_sync(mask(), value, flip, Size); }
};

template <typename T> struct plus { T operator()(T a, T b) const { return a + b; } };

inline thread_block this_thread_block() { return {}; }
template <unsigned Size, typename Group>
inline thread_block_tile<Size> tiled_partition(const Group &) { return {}; }
template <typename Group> inline void sync(const Group &group) { group.sync(); }
template <typename Tile, typename T, typename Combine>
inline T reduce(const Tile &tile, T value, Combine combine)
{
    for (unsigned flip = tile.size() / 2; flip > 0; flip /= 2)
        value = combine(value, tile.shfl_xor(value, flip));
    return value;
}
} // namespace cooperative_groups
// clang-format on
