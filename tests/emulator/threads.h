// CUDA's threads as fibers on one host thread.
#ifndef EMULATOR_THREADS_H
#define EMULATOR_THREADS_H

#include <cstdint>

struct launch;

namespace emulator
{

struct extent {
    unsigned x;
};

struct identity {
    extent thread, block, block_size, grid_size;
    unsigned char *shared;
};

// The running thread.
extern __thread const identity *current;

// Waits for the lanes of the mask, each with a value, and gives all their values by lane.
const uint64_t *exchange(unsigned mask, uint64_t value);
void sync_block();
void sync_grid();
void yield_to_other_warps();

// False if there is no memory for the stacks.
bool run(const launch *what);

} // namespace emulator

#endif
