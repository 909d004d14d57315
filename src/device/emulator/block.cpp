// Runs a block's threads on one host thread, as fibres.
//
// A fibre runs one thread after another as plain calls. Only when a thread waits at a barrier does
// it keep that fibre, and the next thread starts on a new one: a kernel with no barrier never
// switches at all.
#include "device/emulator/emulator.h"

#include "emulator-runtime.h"

#include <algorithm>
#include <boost/context/detail/fcontext.hpp>
#include <sys/mman.h>
#include <vector>

__thread uint3 threadIdx, blockIdx, blockDim, gridDim;
__thread void *emulator_dynamic_shared;

namespace
{
namespace context = boost::context::detail;

constexpr unsigned WARP = 32;
constexpr size_t STACK_BYTES = size_t{128} * 1024;
constexpr size_t GUARD_BYTES = size_t{64} * 1024;

enum class State { Ready, AtWarpExchange, AtBlockBarrier, Finished };

struct Thread {
    context::fcontext_t fibre; // null until it first waits
    uint3 index;
    State state;
    unsigned mask;
    uint64_t offered;
};

// Stacks are kept from block to block, since making one takes a system call.
class Stacks
{
  public:
    ~Stacks()
    {
        for (char *stack : stacks)
            munmap(stack, GUARD_BYTES + STACK_BYTES);
    }

    // The top of the stack with this number, or null if memory ran out.
    char *top(size_t number)
    {
        if (number == stacks.size()) {
            void *stack = mmap(nullptr, GUARD_BYTES + STACK_BYTES, PROT_READ | PROT_WRITE,
                               MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
            if (stack == MAP_FAILED)
                return nullptr;
            mprotect(stack, GUARD_BYTES, PROT_NONE);
            stacks.push_back(static_cast<char *>(stack));
        }
        // Staggered, or every fibre's frame would compete for the same cache lines.
        return stacks[number] + GUARD_BYTES + STACK_BYTES - number % 64 * 320;
    }

  private:
    std::vector<char *> stacks;
};

struct Block {
    EmulatedKernel kernel;
    void **arguments;
    std::vector<Thread> threads;
    std::vector<uint64_t> dynamic_shared;
    Stacks stacks;
    size_t stacks_used;
    unsigned current, started, waiting;
    int votes_cast, votes_counted;
    WarpExchange exchange;
    context::fcontext_t scheduler;
};

thread_local Block storage;
__thread Block *block;
__thread const EmulatorWatcher *watcher;

void enter(unsigned thread)
{
    block->current = thread;
    threadIdx = block->threads[thread].index;
}

void wait_as(State state)
{
    block->threads[block->current].state = state;
    block->waiting++;
    context::fcontext_t scheduler = context::jump_fcontext(block->scheduler, nullptr).fctx;
    block->scheduler = scheduler;
}

void run_fibre(context::transfer_t from)
{
    block->scheduler = from.fctx;
    Thread *thread;
    do {
        enter(block->started++);
        thread = &block->threads[block->current];
        block->kernel(block->arguments);
        thread->state = State::Finished;
    } while (!thread->fibre && block->started < block->threads.size());
    context::jump_fcontext(block->scheduler, nullptr);
}

// Runs a thread until it waits or ends. A fresh fibre may get through several before it returns.
bool resume(unsigned thread)
{
    context::fcontext_t fibre = block->threads[thread].fibre;
    if (fibre) {
        enter(thread);
        block->waiting--;
    } else if (char *top = block->stacks.top(block->stacks_used++)) {
        fibre = context::make_fcontext(top, STACK_BYTES / 2, run_fibre);
    } else {
        return false;
    }
    context::fcontext_t suspended = context::jump_fcontext(fibre, nullptr).fctx;
    block->threads[block->current].fibre = suspended;
    return true;
}

// Frees the lanes whose partners have all arrived. If none has, they are waiting for lanes that
// will never come; hardware leaves that undefined, and here they go on without them.
bool release_warp(Thread *lanes, unsigned count)
{
    unsigned arrived = 0, elsewhere = 0, released = 0;
    for (unsigned lane = 0; lane < count; lane++) {
        arrived |= unsigned{lanes[lane].state == State::AtWarpExchange} << lane;
        elsewhere |= unsigned{lanes[lane].state == State::AtBlockBarrier} << lane;
    }
    if (!arrived)
        return false;
    for (unsigned left = arrived, alike; left; left &= ~alike) {
        unsigned mask = lanes[__builtin_ctz(left)].mask;
        alike = 0;
        for (unsigned lane = 0; lane < count; lane++)
            alike |= unsigned{lanes[lane].mask == mask} << lane & arrived;
        if (!(mask & elsewhere) && !(mask & arrived & ~alike))
            released |= alike;
    }
    block->exchange.present = released ? released : arrived;
    unsigned partners = 0;
    for (unsigned lane = 0; lane < count; lane++) {
        block->exchange.values[lane] = lanes[lane].offered;
        if (block->exchange.present >> lane & 1) {
            lanes[lane].state = State::Ready;
            partners |= lanes[lane].mask & ~(1u << lane);
        }
    }
    if (watcher && partners)
        watcher->warp_released((lanes - block->threads.data()) / WARP);
    return true;
}

// Takes a warp as far as the next block barrier.
bool run_warp(unsigned first)
{
    unsigned count = std::min<size_t>(WARP, block->threads.size() - first);
    do {
        for (unsigned thread = first; thread < first + count; thread++)
            if (block->threads[thread].state == State::Ready && !resume(thread))
                return false;
    } while (release_warp(&block->threads[first], count));
    return true;
}

void release_block()
{
    if (watcher)
        watcher->block_released();
    block->votes_counted = block->votes_cast;
    block->votes_cast = 0;
    for (Thread &thread : block->threads)
        if (thread.state == State::AtBlockBarrier)
            thread.state = State::Ready;
}

void set_up(const Launch *launch, Dim3 index)
{
    blockIdx = {index.x, index.y, index.z};
    blockDim = {launch->block.x, launch->block.y, launch->block.z};
    gridDim = {launch->grid.x, launch->grid.y, launch->grid.z};
    block->dynamic_shared.resize(launch->shared_bytes / sizeof(uint64_t) + 1);
    emulator_dynamic_shared = block->dynamic_shared.data();

    block->threads.resize(dim3_volume(launch->block));
    Thread *thread = block->threads.data();
    for (unsigned z = 0; z < blockDim.z; z++)
        for (unsigned y = 0; y < blockDim.y; y++)
            for (unsigned x = 0; x < blockDim.x; x++)
                *thread++ = {nullptr, {x, y, z}, State::Ready, 0, 0};
    block->stacks_used = block->started = block->waiting = 0;
    block->votes_cast = 0;
}
} // namespace

int emulator_block_barrier(int vote)
{
    if (watcher)
        watcher->barrier_reached(__builtin_return_address(0));
    block->votes_cast += vote != 0;
    wait_as(State::AtBlockBarrier);
    return block->votes_counted;
}

const WarpExchange *emulator_warp_exchange(unsigned mask, uint64_t value)
{
    block->threads[block->current].mask = mask;
    block->threads[block->current].offered = value;
    wait_as(State::AtWarpExchange);
    return &block->exchange;
}

gboolean emulator_run_block(EmulatedKernel kernel, const Launch *launch, Dim3 index,
                            void **arguments)
{
    block = &storage;
    block->kernel = kernel;
    block->arguments = arguments;
    set_up(launch, index);
    do {
        for (unsigned first = 0; first < block->threads.size(); first += WARP)
            if (!run_warp(first))
                return FALSE;
        release_block();
    } while (block->waiting > 0);
    return TRUE;
}

void emulator_set_watcher(const EmulatorWatcher *new_watcher)
{
    watcher = new_watcher;
}

Dim3 emulator_block_index(void)
{
    return {blockIdx.x, blockIdx.y, blockIdx.z};
}

guint emulator_thread_number(void)
{
    return block ? block->current : 0;
}

void emulator_yield_to_warp(void)
{
    emulator_warp_exchange(1u << block->current % WARP, 0);
}
