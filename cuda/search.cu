// Database search: local or global scores of many queries against many targets. CUDASW++ gives a
// register's two halves two targets; here they hold two queries.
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
// Queries are padded at their starts, and targets on both sides. In local mode padding scores 0,
// which cannot raise a maximum. Global scores are kept as LOWEST + H + extend * (i + j), for
// Lane::advance_skewed. The borders are then 0 in the corner and -open elsewhere, and padding
// reproduces them. The planner sends only pairs whose scores fit a half.
#include "stage.cuh"

namespace
{

constexpr int R = SEARCH_ROWS;
constexpr int LOWEST = 4 * INT8_MAX - MAX_PACKED;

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
    template <bool LOCAL>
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
            const auto one = [&](int code) {
                const int pads =
                    (code == scheme.padding ? 1 : 0) + (letter == scheme.padding ? 1 : 0);
                return LOCAL       ? scores[code]
                       : pads == 0 ? scores[code] + 2 * scheme.extend
                       : pads == 1 ? -scheme.open
                                   : 0;
            };
            const auto both = [&](int r) {
                return Packed::join(one(codes[r][0]), one(codes[r][1]));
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
    uint2 *boundary;           // has room for the steps' own count, from SEARCH_GROUP - 1 before it

    // The matrix's left border.
    __device__ Lane<Packed, R> first_column(const search_lane &rows) const
    {
        const auto at = [&](int code) {
            return LOWEST - (code == scheme.padding ? 0 : scheme.open);
        };
        Lane<Packed, R> lane = {};
#pragma unroll
        for (int r = 0; r < R; r++) {
            lane.h[r] = Packed::join(at(rows.codes[r][0]), at(rows.codes[r][1]));
            lane.e[r] = Packed::add(lane.h[r], splat<Packed>(-scheme.open));
        }
        lane.f = splat<Packed>(LOWEST - scheme.open);
        lane.diagonal = choose(rows.continues, lane.f, splat<Packed>(LOWEST));
        return lane;
    }

    // Gives each half's maximum, or in global mode its last cell. A lane that starts a query takes
    // the top border in place of the lane above.
    template <bool LOCAL, bool COARSE>
    __device__ word run(const search_lane &rows, const Gaps<Packed> &gaps, bool first_tile) const
    {
        constexpr int UNROLL = COARSE ? 4 : 2;
        Lane<Packed, R> lane = LOCAL ? Lane<Packed, R>{} : first_column(rows);
        const word continues = rows.continues;
        const word corner = splat<Packed>(LOWEST), border = Packed::add(corner, gaps.open);
        stage.start(place, profile.offset_of(scheme.padding));
        const int steps = columns + SEARCH_GROUP - 1, handed_down = first_tile ? 0 : columns;
        for (int chunk = 0; chunk < steps; chunk += CHUNK) {
            stage.refill(
                place, chunk,
                [&](int column) {
                    return profile.offset_of(column < length ? target[column] : scheme.padding);
                },
                [&](int column) { return column < handed_down ? boundary[column] : uint2{}; });
            const int end = min(static_cast<int>(CHUNK), steps - chunk);
            uint2 *leaving = boundary + chunk - place;
#pragma unroll 1
            for (int k = 0; k < end; k += UNROLL) {
#pragma unroll
                for (int step = k; step < k + UNROLL; step++) {
                    const auto scores = profile.load(stage.letters[CHUNK - place + step][0]);
                    const uint2 arriving =
                        Stage::receive(lane.h[R - 1], lane.f, place, stage.in + step);
                    const int column = chunk + step - place;
                    const word top = LOCAL ? 0 : column < 0 ? corner : border;
                    lane.f = choose(continues, arriving.y, LOCAL ? 0 : Packed::add(top, gaps.open));
                    if constexpr (COARSE) {
                        lane.advance_coarsely(arriving.x & continues, scores, gaps);
                    } else if constexpr (LOCAL) {
                        lane.advance(arriving.x & continues, scores, gaps);
                        lane.peak = lane.highest();
                    } else {
                        lane.advance_skewed(choose(continues, arriving.x, top), scores, gaps.open);
                        lane.peak = column == length - 1 ? lane.h[R - 1] : lane.peak;
                    }
                    if (place == SEARCH_GROUP - 1)
                        leaving[step] = {lane.h[R - 1], lane.f};
                }
            }
        }
        return lane.peak;
    }
};

template <bool LOCAL, bool COARSE>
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
        profile.build<LOCAL>(arguments.scheme, rows, group);
        __syncthreads();
        word peak = 0;
        Gaps<Packed>(arguments.scheme).specialise<LOCAL>([&](const Gaps<Packed> &gaps) {
            peak = sweep.run<LOCAL, COARSE>(rows, gaps, tile == arguments.first_tile[stacks]);
        });
#pragma unroll
        for (int half = 0; half < 2; half++) {
            const int skew = LOWEST + arguments.scheme.extend * (rows.length[half] + target.length);
            if (present && (LOCAL ? rows.query[half] >= 0 : rows.length[half] > 0))
                atomicMax(arguments.scores + rows.query[half] * arguments.target_count + index,
                          Packed::half(peak, half) - (LOCAL ? 0 : skew));
        }
    }
}

template <bool LOCAL, bool COARSE = false>
__global__ void __launch_bounds__(SEARCH_THREADS, COARSE ? 4 : 3)
    search(const __grid_constant__ search_arguments arguments)
{
    const task_slots &slots = arguments.slots;
    auto &drawn = *reinterpret_cast<uint32_t *>(shared_memory() + SEARCH_TARGETS * STAGE_BYTES);
    for (uint32_t task = blockIdx.x; task < slots.tasks; task = gridDim.x + drawn) {
        run_task<LOCAL, COARSE>(arguments, slots.first + task,
                                slots.memory + slots.offsets[blockIdx.x]);
        if (threadIdx.x == 0)
            drawn = atomicAdd(slots.queue, 1U);
        __syncthreads();
    }
}

} // namespace

const void *search_kernel(bool local, bool coarse)
{
    return coarse  ? KERNEL(search<true, true>)
           : local ? KERNEL(search<true>)
                   : KERNEL(search<false>);
}
