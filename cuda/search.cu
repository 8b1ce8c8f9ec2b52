// Database search: local scores of many queries against many targets. CUDASW++ gives a register's
// two halves two targets; here they hold two queries.
//
//              low halves   high halves
//   tile 0    | query a  |  | query c  |
//             |          |  |----------|
//             |..........|  |..........|
//   tile 1    |----------|  | query d  |
//             | query b  |  |          |
//
// The queries are piled into two stacks, each query starting at a lane of its own. Both halves of a
// register meet the same target letter, so one load from the profile serves both. One profile
// serves the whole block: each of its groups sweeps the tile across a different target.
//
// Targets and queries are padded at their ends with a letter that scores 0, which cannot raise a
// maximum. The planner sends only pairs whose scores fit a half.
#include "stage.cuh"

namespace
{

constexpr int R = SEARCH_ROWS;
constexpr int UNROLL = 2;

// [letter][four rows][lane of the group]: a quarter of a warp reads 128 bytes in a row.
class SharedProfile
{
    static constexpr int QUADS = R / 4;
    static constexpr int LETTER_BYTES = QUADS * SEARCH_GROUP * sizeof(uint4);
    unsigned char *own;

    __device__ uint4 &quad(int offset, int index) const
    {
        return reinterpret_cast<uint4 *>(own + offset)[index * SEARCH_GROUP];
    }

public:
    struct ColumnScores {
        uint4 quads[QUADS];

        __device__ word operator[](int row) const
        {
            const uint4 &four = quads[row / 4];
            return row % 4 == 0 ? four.x : row % 4 == 1 ? four.y : row % 4 == 2 ? four.z : four.w;
        }
    };

    __device__ SharedProfile(unsigned char *memory, int place) : own(memory + place * sizeof(uint4))
    {
    }

    static __device__ int offset_of(int letter) { return letter * LETTER_BYTES; }

    // The lanes in the same place of every group share the work.
    __device__ void build(const device_scheme &scheme, const search_lane &rows, int group) const
    {
        const int index = group % QUADS;
        int codes[4][2];
#pragma unroll
        for (int k = 0; k < 8; k++)
            codes[k / 2][k % 2] = rows.codes[4 * index + k / 2][k % 2];
        for (int letter = group / QUADS; letter <= scheme.padding;
             letter += SEARCH_TARGETS / QUADS) {
            const int32_t *scores = scheme.table + letter * SCHEME_CODES;
            const auto both = [&](int r) {
                return Packed::join(scores[codes[r][0]], scores[codes[r][1]]);
            };
            quad(offset_of(letter), index) = {both(0), both(1), both(2), both(3)};
        }
    }

    __device__ ColumnScores load(int offset) const
    {
        ColumnScores scores;
#pragma unroll
        for (int k = 0; k < QUADS; k++)
            scores.quads[k] = quad(offset, k);
        return scores;
    }
};

struct Sweep {
    const device_scheme &scheme;
    const SharedProfile &profile;
    Stage &stage;
    const int place;
    const uint8_t *target;
    const int length, columns; // of the group's target, and of the warp's longest
    uint2 *boundary;           // has room for the steps' own count, from SCAN_GROUP - 1 before it

    // Gives each half's maximum. A lane that starts a query takes zeros from above.
    __device__ word run(word continues, const Gaps<Packed> &gaps) const
    {
        Lane<Packed, R> lane = {};
        stage.start(place, profile.offset_of(scheme.padding));
        const int steps = columns + SEARCH_GROUP - 1;
        for (int chunk = 0; chunk < steps; chunk += CHUNK) {
            stage.refill(
                place, chunk,
                [&](int column) {
                    return profile.offset_of(column < length ? target[column] : scheme.padding);
                },
                [&](int column) { return column < columns ? boundary[column] : uint2{}; });
            const int end = min(static_cast<int>(CHUNK), steps - chunk);
            uint2 *leaving = boundary + chunk - place;
#pragma unroll 1
            for (int k = 0; k < end; k += UNROLL) {
#pragma unroll
                for (int step = k; step < k + UNROLL; step++) {
                    const auto scores = profile.load(stage.letter(place, step));
                    const uint2 arriving =
                        Stage::receive(lane.h[R - 1], lane.f, place, stage.in + step);
                    lane.f = arriving.y & continues;
                    lane.advance(arriving.x & continues, scores, gaps);
                    lane.peak = lane.highest();
                    if (place == SEARCH_GROUP - 1)
                        leaving[step] = {lane.h[R - 1], lane.f};
                }
            }
        }
        return lane.peak;
    }
};

__device__ void run_task(const search_arguments &arguments, uint32_t task, char *slot)
{
    const int place = static_cast<int>(threadIdx.x % SEARCH_GROUP);
    const int group = static_cast<int>(threadIdx.x / SEARCH_GROUP);
    const uint32_t stacks = task % arguments.stack_pairs;
    const uint32_t first = task / arguments.stack_pairs * SEARCH_TARGETS;
    const bool present = first + group < arguments.order_count;
    const uint32_t index = arguments.order[present ? first + group : first];
    const span target = arguments.targets[index];
    const size_t room = search_boundary_cells(arguments.targets[arguments.order[first]].length);

    const SharedProfile profile(shared_memory() + SEARCH_FIXED_BYTES, place);
    const Sweep sweep = {arguments.scheme,
                         profile,
                         reinterpret_cast<Stage *>(shared_memory())[group],
                         place,
                         arguments.codes + target.offset,
                         target.length,
                         group_max(target.length, WARP),
                         reinterpret_cast<uint2 *>(slot) + group * room + SEARCH_GROUP};
    for (uint32_t tile = arguments.first_tile[stacks]; tile < arguments.first_tile[stacks + 1];
         tile++) {
        const search_lane &rows = arguments.lanes[tile * SEARCH_GROUP + place];
        __syncthreads();
        profile.build(arguments.scheme, rows, group);
        __syncthreads();
        word peak = 0;
        Gaps<Packed>(arguments.scheme).specialise<true>([&](const Gaps<Packed> &gaps) {
            peak = sweep.run(rows.continues, gaps);
        });
#pragma unroll
        for (int half = 0; half < 2; half++)
            if (present && rows.query[half] >= 0)
                atomicMax(arguments.scores + rows.query[half] * arguments.target_count + index,
                          Packed::half(peak, half));
    }
}

__global__ void __launch_bounds__(SEARCH_THREADS, 3)
    search(const __grid_constant__ search_arguments arguments)
{
    const task_slots &slots = arguments.slots;
    auto &drawn = *reinterpret_cast<uint32_t *>(shared_memory() + SEARCH_TARGETS * STAGE_BYTES);
    for (uint32_t task = blockIdx.x; task < slots.tasks; task = gridDim.x + drawn) {
        run_task(arguments, slots.first + task, slots.memory + slots.offsets[blockIdx.x]);
        if (threadIdx.x == 0)
            drawn = atomicAdd(slots.queue, 1U);
        __syncthreads();
    }
}

} // namespace

const void *search_kernel(void)
{
    return KERNEL(search);
}
