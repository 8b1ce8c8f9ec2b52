// Many pairs at once (inter-sequence parallelism, as in GASAL2 and CUDASW++): a group of 8 to 32
// lanes aligns two pairs, one in each 16-bit half of its registers.
//
//             padding    target
//           +---------+-----------------+      A tile is R rows for each lane of the group, and
//   padding |         |                 |      is swept from left to right with each lane a column
//           +- - - - -+- - - - - - - - -+      behind the one above. Its last row goes to the next
//   query   |  tile 0 |  . . . . . #    |      tile through the group's boundary row.
//           +---------+-----------------+      All pairs of a warp are padded at their starts to
//           |  tile 1 |                 |      one size, so they all end in the last row and column
//           +---------+-----------------+      and no step needs to know a length.
//
// Local scores are checked for overflow afterwards. The other modes have no floor, so their scores
// can be skewed to save an addition (Lane::advance_skewed). A register then holds
//
//     H + extend * (row in the tile + column - first step of the chunk - MIDDLE)
//
// and the planner sends only pairs for which that fits 16 bits. A block is one warp.
#include "profile.cuh"
#include "stage.cuh"
#include "traceback.cuh"

namespace
{

// A possible end cell, as a number that orders them by the tie rule.
struct End {
    static constexpr int PLACE_BITS = 24;
    static constexpr long long PLACES = (1LL << PLACE_BITS) - 1;
    long long rank = INT64_MIN;

    __device__ void consider(int score, int row, int column)
    {
        rank = max(rank, score * (1LL << 2 * PLACE_BITS) + ((PLACES - column) << PLACE_BITS) +
                             PLACES - row);
    }
    __device__ int score() const { return static_cast<int>(rank >> 2 * PLACE_BITS); }
    __device__ int column() const { return static_cast<int>(~rank >> PLACE_BITS & PLACES); }
    __device__ int row() const { return static_cast<int>(~rank & PLACES); }
};

// One of a group's two pairs. A half with no pair repeats the task's first, to no effect.
struct Half {
    const uint8_t *query, *target;
    int padded_rows, padded_columns;
    End end;
};

template <int R, bool LOCAL, bool TRACE, bool COARSE>
class Group
{
    using Store = Cells<Packed, R>;
    static constexpr int UNROLL = R <= 20 || (!LOCAL && !TRACE) ? 4 : 2;
    static constexpr int MIDDLE = BATCH_TALLEST_TILE / 2; // leaves the stored low bytes alone

    const batch_arguments &arguments;
    const device_scheme &scheme;
    const batch_task task;
    char *const slot;
    const int place, number; // of the lane in its group, and of the group in its warp
    const Gaps<Packed> gaps;
    const Profile<Packed, R> profile;
    Stage &stage;
    uint2 *const boundary; // has room before it for the steps that precede the first column
    Half halves[2];
    Lane<Packed, R> lane;
    int peak_column[2];

    __device__ int rows() const { return task.tiles * task.group * R; }
    __device__ bool is_free(unsigned end) const { return LOCAL || (scheme.free_ends & end) != 0; }
    __device__ bool has_pair(int half) const { return 2U * number + half < task.count; }
    __device__ uint32_t place_in_order(int half) const { return task.first + 2 * number + half; }
    __device__ uint32_t result_index(int half) const
    {
        return arguments.pairs ? place_in_order(half) : arguments.order[place_in_order(half)];
    }

    __device__ Store cells(int half) const
    {
        return {reinterpret_cast<uint2 *>(slot + batch_boundary_bytes(&task)),
                task.columns + task.group - 1, task.group, half * WARP + lane_index() - place,
                LOCAL ? 0 : scheme.extend};
    }

    // What a register holds beyond H, by the formula above. The column is taken from the chunk's
    // first step, and both count from 1.
    __device__ int skew(int row, int column) const
    {
        return LOCAL ? 0 : scheme.extend * (row + column - MIDDLE);
    }

    // The skew of the boundary row's entry for a column, which counts from 0.
    __device__ int boundary_skew(int column) const
    {
        return skew(task.group * R, (column + task.group - 1) % CHUNK - task.group + 2);
    }

    __device__ word border_in_halves(unsigned start, int low_letters, int high_letters,
                                     int skewed) const
    {
        return LOCAL ? 0
                     : Packed::join(skewed + border(scheme, start, low_letters).h,
                                    skewed + border(scheme, start, high_letters).h);
    }

    __device__ word left_border(int row, int skewed, int fewest_letters = 0) const
    {
        return border_in_halves(ADIAG_FREE_QUERY_START,
                                max(row - halves[0].padded_rows, fewest_letters),
                                max(row - halves[1].padded_rows, fewest_letters), skewed);
    }

    // The E or F that opens a gap from a cell.
    __device__ word opened(word h) const
    {
        return Packed::add(h, LOCAL ? gaps.open_extend : gaps.open);
    }

    __device__ int letter_offset(int half, int column) const
    {
        const Half &own = halves[half];
        const bool real = column >= own.padded_columns && column < task.columns;
        // Loading in any case lets a lane's eight loads be under way together.
        const int code = own.target[real ? column - own.padded_columns : 0];
        return profile.offset_of(real ? code : scheme.padding, half);
    }

    __device__ void build_profile(int top) const
    {
        const int32_t *table = scheme.table + (LOCAL ? 0 : SCHEME_CODES * SCHEME_CODES);
        const bool shared = arguments.shared_query;
        __syncwarp();
#pragma unroll 1
        for (int half = 0; half < (shared ? 1 : 2); half++)
            profile.build(half, table, scheme.padding,
                          half == 0 ? halves[0].query : halves[1].query,
                          top - (half == 0 ? halves[0].padded_rows : halves[1].padded_rows),
                          shared ? number : 0, shared ? WARP / task.group : 1);
    }

    // The border's own column, with the F that runs down it, is what padding leaves unchanged. A
    // lane starts as many columns before it as there are lanes above.
    __device__ void start_tile(int top)
    {
        build_profile(top);
        stage.start(place, Packed::join(profile.offset_of(scheme.padding, 0),
                                        profile.offset_of(scheme.padding, 1)));
        lane.diagonal = left_border(top, skew(place * R, -place));
#pragma unroll
        for (int r = 0; r < R; r++) {
            lane.h[r] = left_border(top + r + 1, skew(place * R + r + 1, -place));
            lane.e[r] = opened(lane.h[r]);
        }
        lane.f = left_border(top + R + 1, skew(place * R + R + 1, -place), 1);
        lane.peak = 0;
        peak_column[0] = peak_column[1] = -place;
    }

    // H and F above the first tile.
    __device__ uint2 top_border(int chunk, int column) const
    {
        const int letters = min(column + 1, task.columns);
        const word h =
            border_in_halves(ADIAG_FREE_TARGET_START, letters - halves[0].padded_columns,
                             letters - halves[1].padded_columns, skew(0, column - chunk + 1));
        return {h, opened(h)};
    }

    // H and F above any other.
    __device__ uint2 handed_down(int chunk, int column) const
    {
        const uint2 given = boundary[min(column, task.columns - 1)];
        const word change = splat<Packed>(skew(0, column - chunk + 1) - boundary_skew(column));
        return LOCAL ? given : uint2{Packed::add(given.x, change), Packed::add(given.y, change)};
    }

    __device__ void start_chunk(int tile, int chunk)
    {
        const auto letters = [&](int column) {
            return Packed::join(letter_offset(0, column), letter_offset(1, column));
        };
        const auto above = [&](int column) {
            return tile == 0 ? top_border(chunk, column) : handed_down(chunk, column);
        };
        // Outside local mode that choice is a branch, after which each load would wait by itself.
        if (LOCAL || tile == 0)
            stage.refill(place, chunk, letters, above);
        else
            stage.refill(place, chunk, letters,
                         [&](int column) { return handed_down(chunk, column); });
        if (!LOCAL && chunk > 0)
            lane.shift(splat<Packed>(-CHUNK * scheme.extend));
    }

    // __vibmax_s16x2 would do this in one instruction, but in CUDA 13.0 its flags are wrong when
    // its result replaces its first argument.
    __device__ void track_peak(int column)
    {
        const word before = lane.peak;
        lane.peak = lane.highest();
        peak_column[0] = ((lane.peak ^ before) & 0x0000ffff) != 0 ? column : peak_column[0];
        peak_column[1] = ((lane.peak ^ before) & 0xffff0000) != 0 ? column : peak_column[1];
    }

    // Where a lane's step reads and writes.
    struct StepPlaces {
        const uint16_t (*letters)[2];
        const uint2 *in;
        uint2 *stored, *handed_down;
        int column;

        __device__ void advance(int steps)
        {
            letters += steps;
            in += steps;
            stored += steps * Store::STEP_UNITS;
            handed_down += steps;
            column += steps;
        }
    };

    // In the last steps the lanes ahead have reached the last column, and must keep it.
    template <bool AT_END>
    __device__ void step(const StepPlaces &at, int k, bool hands_down, const Gaps<Packed> &costs)
    {
        const auto scores = profile.load(at.letters[k][0], at.letters[k][1]);
        const uint2 arriving = Stage::receive(lane.h[R - 1], lane.f, place, at.in + k);
        if (AT_END && at.column + k >= task.columns)
            return;
        lane.f = arriving.y;
        if constexpr (COARSE)
            lane.advance_coarsely(arriving.x, scores, costs);
        else if constexpr (LOCAL)
            lane.advance(arriving.x, scores, costs);
        else
            lane.advance_skewed(arriving.x, scores, costs.open);
        if constexpr (LOCAL && TRACE)
            track_peak(at.column + k);
        else if constexpr (LOCAL && !COARSE)
            lane.peak = lane.highest();
        if constexpr (TRACE)
            Store::store(at.stored + k * Store::STEP_UNITS, lane.h);
        if (hands_down)
            at.handed_down[k] = {lane.h[R - 1], lane.f};
    }

    __device__ void sweep(int tile)
    {
        const bool needed = tile + 1 < task.tiles || (!LOCAL && is_free(ADIAG_FREE_TARGET_END));
        const bool hands_down = needed && place == task.group - 1;
        const int steps = task.columns + task.group - 1;
        for (int chunk = 0; chunk < steps; chunk += CHUNK) {
            start_chunk(tile, chunk);
            StepPlaces at = {stage.letters + CHUNK - place, stage.in,
                             cells(0).step_of(tile, chunk) + lane_index(), boundary + chunk - place,
                             chunk - place};
            const int end = min(static_cast<int>(CHUNK), steps - chunk);
            const int unchecked = min(end, task.columns - chunk);
            int k = 0;
            gaps.specialise<LOCAL && !TRACE && R >= 12>([&](const Gaps<Packed> &costs) {
#pragma unroll 1
                for (; k + UNROLL <= unchecked; k += UNROLL, at.advance(UNROLL))
#pragma unroll
                    for (int u = 0; u < UNROLL; u++)
                        step<false>(at, u, hands_down, costs);
            });
#pragma unroll 1
            for (; k < end; k++, at.advance(1))
                step<true>(at, 0, hands_down, gaps);
        }
    }

    // In local mode the row is only known to be among the lane's, and the last is given.
    __device__ void consider_lane(int half, int top)
    {
        End &end = halves[half].end;
        if constexpr (LOCAL)
            return end.consider(Packed::half(lane.peak, half), top + R,
                                max(peak_column[half] + 1, 0));
        const int first = is_free(ADIAG_FREE_QUERY_END) ? halves[half].padded_rows : rows();
        const int last_chunk = (task.columns + task.group - 2) & -CHUNK;
        int best = INT32_MIN, best_row = 0;
#pragma unroll
        for (int r = -1; r < R; r++) {
            const int h = Packed::half(r < 0 ? lane.diagonal : lane.h[max(r, 0)], half) -
                          skew(place * R + r + 1, task.columns - last_chunk);
            if (top + r + 1 >= first && h > best) {
                best = h;
                best_row = top + r + 1;
            }
        }
        if (best != INT32_MIN)
            end.consider(best, best_row, task.columns);
    }

    __device__ void consider_last_row(int half)
    {
        Half &own = halves[half];
        own.end.consider(Packed::half(left_border(rows(), 0), half), rows(), own.padded_columns);
        for (int column = own.padded_columns + place; column < task.columns; column += task.group)
            own.end.consider(Packed::half(boundary[column].x, half) - boundary_skew(column), rows(),
                             column + 1);
    }

    // The first of a lane's rows that holds their maximum in a column.
    static __device__ int highest_row(const Store &stored, int last_row, int column)
    {
        int row = last_row, below = stored.at(last_row - 1, column - 1);
        for (int above = last_row - 1, h = 0, highest = 0; above > last_row - R; above--) {
            const int cell = stored.at(above - 1, column - 1);
            h += Store::difference(cell, below);
            below = cell;
            row = h >= highest ? above : row;
            highest = max(highest, h);
        }
        return row;
    }

    // Gives the score, or the reason that there is none.
    __device__ int trace(int half, const Half &own, int score)
    {
        const Store stored = cells(half);
        const Boundary outside = {scheme, {}, own.padded_rows, own.padded_columns};
        path_cursor at = {own.end.row(), own.end.column(), score, 0, CURSOR_IN_H};
        if (!has_pair(half) || score == BATCH_OVERFLOWED || (LOCAL && score == 0))
            at.state = CURSOR_DONE;
        else if (LOCAL)
            at.row = highest_row(stored, at.row, at.column);
        const path_cursor end = at;
        auto *runs = reinterpret_cast<adiag_run *>(slot + batch_boundary_bytes(&task) +
                                                   batch_cell_bytes(&task, R));
        RunList list = {runs + number * batch_group_runs(&task, R), place == 0,
                        arguments.pool.totals_only ? RunList::op_of_lane(place) : '\0'};
        Traceback<Packed, R>(outside, stored, own.query, own.target, task.group, at, list).run();
        const unsigned long long first = list.publish(arguments.pool, task.group);
        if (has_pair(half) && place == 0)
            arguments.outcomes[result_index(half)] = {
                at.row - own.padded_rows,       end.row - own.padded_rows,
                at.column - own.padded_columns, end.column - own.padded_columns,
                static_cast<uint32_t>(first),   list.count};
        return at.state == CURSOR_LOST                        ? BATCH_LOST
               : first + list.count > arguments.pool.capacity ? BATCH_POOL_FULL
                                                              : score;
    }

    __device__ void conclude(int half, Half own)
    {
        own.end.rank = group_max(own.end.rank, task.group);
        int score = own.end.score();
        // A sum can wrap only after some H has come this close to the top, and the peak keeps that.
        if (LOCAL && !COARSE && score > MAX_PACKED - scheme.highest)
            score = BATCH_OVERFLOWED;
        if constexpr (TRACE)
            score = trace(half, own, score);
        if (has_pair(half) && place == 0)
            arguments.scores[result_index(half)] = score;
    }

public:
    __device__ Group(const batch_arguments &arguments, const batch_task &task, char *slot)
        : arguments(arguments), scheme(arguments.scheme), task(task), slot(slot),
          place(lane_index() & (task.group - 1)), number(lane_index() / task.group), gaps(scheme),
          profile(shared_memory() + WARP / BATCH_MIN_GROUP * STAGE_BYTES,
                  arguments.shared_query ? task.group : 0),
          stage(*kept_in_register(reinterpret_cast<Stage *>(shared_memory()) + number)),
          boundary(reinterpret_cast<uint2 *>(slot) +
                   static_cast<size_t>(number) * (task.columns + WARP) + WARP)
    {
#pragma unroll
        for (int half = 0; half < 2; half++) {
            const uint32_t index =
                arguments.order[has_pair(half) ? place_in_order(half) : task.first];
            const pair own = arguments.pairs ? arguments.pairs[index]
                                             : pair{arguments.query, arguments.targets[index]};
            halves[half] = {arguments.codes + own.query.offset,
                            arguments.codes + own.target.offset,
                            rows() - own.query.length,
                            task.columns - own.target.length,
                            {}};
        }
    }

    __device__ void run()
    {
        for (int tile = 0; tile < task.tiles; tile++) {
            const int top = (tile * task.group + place) * R;
            start_tile(top);
            sweep(tile);
            consider_lane(0, top);
            consider_lane(1, top);
        }
        __syncwarp();
        if (!LOCAL && is_free(ADIAG_FREE_TARGET_END)) {
            consider_last_row(0);
            consider_last_row(1);
        }
#pragma unroll 1
        for (int half = 0; half < 2; half++)
            conclude(half, half == 0 ? halves[0] : halves[1]);
    }
};

template <int R, bool LOCAL, bool TRACE, bool COARSE = false>
__global__ void __launch_bounds__(WARP, 12) batch(const __grid_constant__ batch_arguments arguments)
{
    const task_slots &slots = arguments.slots;
    char *slot = slots.memory + slots.offsets[blockIdx.x];
    for (uint32_t task = blockIdx.x; task < slots.tasks; task = gridDim.x + draw_task(slots.queue))
        Group<R, LOCAL, TRACE, COARSE>(arguments, arguments.tasks[slots.first + task], slot).run();
}

} // namespace

const void *batch_kernel(int rows, bool local, bool trace, bool coarse)
{
#define VARIANT(R)                                                                              \
    if (rows == (R))                                                                            \
        return coarse  ? KERNEL(batch<R, true, false, true>)                                    \
               : local ? (trace ? KERNEL(batch<R, true, true>) : KERNEL(batch<R, true, false>)) \
                       : (trace ? KERNEL(batch<R, false, true>) : KERNEL(batch<R, false, false>));
    BATCH_ROWS(VARIANT)
    return nullptr;
}
