// A thread runs until it must wait. At a shuffle it passes to the next lane of its warp, and at any
// wider wait to another warp, so lanes and warps interleave far from lockstep: code that leans on
// an order CUDA does not promise fails here too.
#undef _FORTIFY_SOURCE // its longjmp refuses to change stacks
#include "threads.h"

#include "device/runtime.h"

#include <csetjmp>
#include <cstdlib>
#include <cstring>
#include <sys/mman.h>
#include <ucontext.h>
#include <vector>

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define EMULATOR_SANITIZED
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define EMULATOR_SANITIZED
#endif
#endif

namespace emulator
{

__thread const identity *current;

namespace
{

constexpr unsigned LANES = 32;
constexpr size_t STACK_BYTES = size_t{96} << 10;

struct barrier {
    unsigned arrived = 0, round = 0;
};

struct fiber {
    identity id{};
    ucontext_t context{};
    jmp_buf resume{};
    bool started = false, finished = false;
};

struct warp {
    barrier gates[LANES];      // one for each mask, by its lowest lane
    uint64_t values[2][LANES]; // rounds alternate, as a fast lane may be one round ahead
    unsigned next = 0;
};

struct block {
    barrier gate;
    unsigned alive = 0;
    std::vector<unsigned char> shared;
};

struct grid {
    const launch *what = nullptr;
    std::vector<fiber> fibers;
    std::vector<warp> warps;
    std::vector<block> blocks;
    barrier gate;
    unsigned alive = 0, running = 0;
    fiber host;
};

__thread grid *self;

// swapcontext makes a system call, which would be most of the emulator's time, but the sanitizers
// follow nothing else.
void transfer(fiber &from, fiber &to)
{
    current = &to.id;
#ifdef EMULATOR_SANITIZED
    swapcontext(&from.context, &to.context);
#else
    from.started = true;
    if (_setjmp(from.resume) != 0) // NOLINT(cert-err52-cpp)
        return;
    if (to.started)
        _longjmp(to.resume, 1); // NOLINT(cert-err52-cpp)
    setcontext(&to.context);
#endif
}

// Runs the warp's next lane that has not finished; false if there is none.
bool enter_warp(unsigned index)
{
    warp &chosen = self->warps[index];
    for (unsigned tries = 0; tries < LANES; tries++) {
        const unsigned from = self->running;
        const unsigned to = index * LANES + chosen.next++ % LANES;
        if (self->fibers[to].finished)
            continue;
        self->running = to;
        if (to != from)
            transfer(self->fibers[from], self->fibers[to]);
        return true;
    }
    return false;
}

// `expected` shrinks as threads finish.
template <class Yield>
void await(barrier &gate, const unsigned &expected, Yield yield)
{
    const unsigned round = gate.round;
    gate.arrived++;
    while (gate.round == round) {
        if (gate.arrived >= expected)
            gate = {0, round + 1};
        else
            yield();
    }
}

block &own_block()
{
    return self->blocks[self->running / current->block_size.x];
}

void thread_main()
{
    using entry = void (*)(const void *);
    reinterpret_cast<entry>(const_cast<void *>(self->what->kernel))(self->what->arguments);
    fiber &own = self->fibers[self->running];
    own.finished = true;
    own_block().alive--;
    if (--self->alive == 0)
        transfer(own, self->host);
    yield_to_other_warps();
}

void prepare(fiber &thread, char *stack)
{
    getcontext(&thread.context);
    thread.context.uc_stack.ss_sp = stack;
    thread.context.uc_stack.ss_size = STACK_BYTES;
    makecontext(&thread.context, thread_main, 0);
}

void run_blocks(const launch *what, unsigned first, unsigned count, char *stacks)
{
    const auto threads = static_cast<unsigned>(what->threads);
    grid state;
    state.what = what;
    state.alive = count * threads;
    state.fibers.resize(state.alive);
    state.warps.resize(state.alive / LANES);
    // Shared memory starts as rubbish.
    state.blocks.assign(count, {{}, threads, std::vector<unsigned char>(what->shared_bytes, 0xa5)});
    for (unsigned k = 0; k < state.alive; k++) {
        state.fibers[k].id = {{k % threads},
                              {first + k / threads},
                              {threads},
                              {static_cast<unsigned>(what->blocks)},
                              state.blocks[k / threads].shared.data()};
        prepare(state.fibers[k], stacks + k * STACK_BYTES);
    }
    self = &state;
    transfer(state.host, state.fibers[0]);
    self = nullptr;
    current = nullptr;
}

} // namespace

void yield_to_other_warps()
{
    const auto count = static_cast<unsigned>(self->warps.size());
    unsigned index = self->running / LANES;
    do
        index = (index + 1) % count;
    while (!enter_warp(index));
}

const uint64_t *exchange(unsigned mask, uint64_t value)
{
    const unsigned index = self->running / LANES;
    warp &own = self->warps[index];
    barrier &gate = own.gates[__builtin_ctz(mask)];
    uint64_t *values = own.values[gate.round % 2];
    values[self->running % LANES] = value;
    await(gate, static_cast<unsigned>(__builtin_popcount(mask)), [index] { enter_warp(index); });
    return values;
}

void sync_block()
{
    block &own = own_block();
    await(own.gate, own.alive, yield_to_other_warps);
}

void sync_grid()
{
    if (!self->what->cooperative)
        abort();
    await(self->gate, self->alive, yield_to_other_warps);
}

bool run(const launch *what)
{
    const auto blocks = static_cast<unsigned>(what->blocks);
    const unsigned together = what->cooperative ? blocks : 1;
    const size_t bytes = together * static_cast<size_t>(what->threads) * STACK_BYTES;
    void *stacks = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (stacks == MAP_FAILED)
        return false;
    for (unsigned first = 0; first < blocks; first += together)
        run_blocks(what, first, together, static_cast<char *>(stacks));
    munmap(stacks, bytes);
    return true;
}

} // namespace emulator
