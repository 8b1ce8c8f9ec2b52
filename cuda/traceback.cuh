// The traceback through one stored region, by a group of lanes. No directions are stored, only H.
//
// The group looks along a line from the cursor, one cell to a lane, and rebuilds each H from the
// cursor's by a running sum. Along the diagonal the path goes on while H falls by the substitution
// score. Where that stops, the group looks left, and failing that up, for the longest gap that
// gives the cursor's H: the longest is the one that the tie rule's "extend rather than close"
// takes. No gap can pass a cell whose H is below the gap's own score there, which ends the search.
//
// Where two letters are the same and score `highest`, the diagonal always gives H, so a long run of
// them is followed by the letters alone, without reading any cell.
//
// The groups of a warp each trace a path of their own, but stay in step so that every shuffle has
// all lanes.
#ifndef CUDA_TRACEBACK_CUH
#define CUDA_TRACEBACK_CUH

#include "boundary.cuh"
#include "cells.cuh"

// A CIGAR, from its end.
struct RunList {
    adiag_run *runs;
    bool writes;      // one lane of the group does
    char counted = 0; // if only totals are kept, the op that this lane counts
    uint32_t count = 0, total = 0;
    adiag_run open = {0, 0};

    // The constant's bytes are =, X, I and D, from the lowest.
    static __device__ char op_of_lane(int lane)
    {
        return static_cast<char>(0x4449583d >> lane % 4 * 8);
    }

    __device__ void close()
    {
        if (open.length > 0 && writes)
            runs[count] = open;
        count += open.length > 0 ? 1 : 0;
        open.length = 0;
    }

    __device__ void add(char op, int length)
    {
        total += op == counted ? length : 0;
        if (counted != 0)
            return;
        if (op != open.op)
            close();
        open.op = op;
        open.length += length;
    }

    // Moves the runs to the pool in forward order, as far as they fit, and gives their place.
    __device__ unsigned long long publish(const run_pool &pool, int group)
    {
        if (pool.totals_only) {
            const uint32_t own = total;
            counted = 0;
            for (int lane = 3; lane >= 0; lane--)
                add(op_of_lane(lane), static_cast<int>(__shfl_sync(ALL_LANES, own, lane, group)));
        }
        close();
        unsigned long long first = 0;
        if (writes && count > 0)
            first = atomicAdd(pool.used, static_cast<unsigned long long>(count));
        first = __shfl_sync(ALL_LANES, first, 0, group);
        __syncwarp();
        for (uint32_t k = lane_index() & (group - 1); k < count && first + k < pool.capacity;
             k += group)
            pool.runs[first + k] = runs[count - 1 - k];
        __syncwarp();
        return first;
    }
};

template <class Math, int R>
class Traceback
{
    using Store = Cells<Math, R>;

    const Boundary &outside;
    const Store &cells;
    const uint8_t *query, *target;
    const int group, place;
    path_cursor &at;
    RunList &list;

    const unsigned best_letters; // a bit for each code that scores `highest` with itself
    bool matching = false;       // the last step found only identical letters

    // The search for a gap.
    bool resumed;    // it began in another region, and may close at the cursor
    int looked = 0;  // cells so far
    int last_h = 0;  // at the furthest of them
    int longest = 0; // that closes among them
    int longest_h = 0;

    __device__ unsigned vote(bool yes) const
    {
        return __ballot_sync(ALL_LANES, yes) >> (lane_index() - place) &
               ALL_LANES >> (WARP - group);
    }

    __device__ int from_lane(int value, int lane) const
    {
        return __shfl_sync(ALL_LANES, value, lane, group);
    }

    __device__ int lanes_before_first(unsigned votes) const
    {
        return votes != 0 ? __ffs(static_cast<int>(votes)) - 1 : group;
    }

    __device__ word running_sum(word value) const
    {
        for (int distance = 1; distance < group; distance *= 2) {
            const word earlier = __shfl_up_sync(ALL_LANES, value, distance, group);
            value += place >= distance ? earlier : 0;
        }
        return value;
    }

    // Inside the region only the H is good, and only as far as it is stored.
    __device__ BoundaryCell cell(int row, int column) const
    {
        const bool on_top = row == outside.top();
        const bool on_left = column == outside.left();
        if (!on_top && !on_left)
            return {cells.at(row - outside.area.top - 1, column - outside.area.left - 1), 0};
        const BoundaryCell given = !on_left  ? outside.above(column)
                                   : !on_top ? outside.beside(row)
                                             : BoundaryCell{outside.corner(), 0};
        return raise_if_dead(given, outside.scheme, outside.bound, row, column);
    }

    __device__ void start_search(cursor_state state)
    {
        at.state = state;
        looked = longest = 0;
        last_h = longest_h = at.h;
    }

    __device__ void follow_diagonal(int length, int h, unsigned identical)
    {
        for (int done = 0; done < length;) {
            const unsigned rest = identical >> done;
            const int run = min(length - done, lanes_before_first((rest & 1) != 0 ? ~rest : rest));
            list.add((rest & 1) != 0 ? '=' : 'X', run);
            done += run;
        }
        at.row -= length;
        at.column -= length;
        at.h = length > 0 ? h : at.h;
        if (length < group && going()) {
            at.gap = at.h;
            resumed = false;
            start_search(CURSOR_IN_DELETION);
        }
    }

    __device__ void take_gap(int length, int h)
    {
        const bool deletion = at.state == CURSOR_IN_DELETION;
        list.add(deletion ? 'D' : 'I', length);
        at.column -= deletion ? length : 0;
        at.row -= deletion ? 0 : length;
        at.h = h;
        at.gap += length * outside.scheme.extend;
    }

    __device__ void end_search()
    {
        if (longest > 0 || resumed) {
            take_gap(longest, longest_h);
            at.state = CURSOR_IN_H;
        } else {
            start_search(at.state == CURSOR_IN_DELETION ? CURSOR_IN_INSERTION : CURSOR_LOST);
        }
    }

    static __device__ unsigned find_best_letters(const device_scheme &scheme)
    {
        const int code = lane_index();
        return __ballot_sync(ALL_LANES,
                             code < min(scheme.identities, scheme.padding) &&
                                 scheme.table[code * (SCHEME_CODES + 1)] == scheme.highest);
    }

    __device__ void follow_matches()
    {
        constexpr int EACH = 4; // letters of a lane
        const device_scheme &scheme = outside.scheme;
        int reach = matching ? min(at.row - outside.top(), at.column - outside.left()) : 0;
        if (scheme.local && scheme.highest > 0)
            reach = min(reach, at.h / scheme.highest);
        int length = EACH * group;
#pragma unroll
        for (int k = EACH - 1; k >= 0; k--) {
            const int distance = k * group + place + 1;
            const int own = distance <= reach ? query[at.row - distance - outside.padded_rows] : -1;
            const int other =
                distance <= reach ? target[at.column - distance - outside.padded_columns] : 0;
            const unsigned stops = vote(own != other || (best_letters >> other & 1) == 0);
            length = stops != 0 ? k * group + lanes_before_first(stops) : length;
        }
        matching = length == EACH * group;
        if (length == 0)
            return;
        list.add('=', length);
        at.row -= length;
        at.column -= length;
        at.h -= length * scheme.highest;
    }

    // One step: reads `group` more cells along the diagonal, or along the gap that is being sought.
    __device__ void look()
    {
        const device_scheme &scheme = outside.scheme;
        const bool active = going();
        const bool diagonal = at.state == CURSOR_IN_H;
        const int up = at.state != CURSOR_IN_DELETION ? 1 : 0;
        const int back = at.state != CURSOR_IN_INSERTION ? 1 : 0;
        const int reach = min(up != 0 ? at.row - outside.top() : INT32_MAX,
                              back != 0 ? at.column - outside.left() : INT32_MAX);
        const int distance = (diagonal ? 0 : looked) + place + 1;
        const bool inside = active && distance <= reach;
        const int row = at.row - up * distance;
        const int column = at.column - back * distance;

        const bool lettered = inside && diagonal;
        const int query_code = lettered ? query[row - outside.padded_rows] : 0;
        const int target_code = lettered ? target[column - outside.padded_columns] : 0;
        const BoundaryCell seen = inside ? cell(row, column) : BoundaryCell{0, 0};
        const int score = lettered ? scheme.table[target_code * SCHEME_CODES + query_code] : 0;
        const bool identical =
            lettered && query_code == target_code && query_code < scheme.identities;
        const int from_h = diagonal ? at.h : last_h;
        const int nearer = __shfl_up_sync(ALL_LANES, seen.h, 1, group);
        const int fall = Store::difference(place == 0 ? from_h : nearer, seen.h);
        const int h = static_cast<int>(from_h - running_sum(fall));

        const int64_t gap = at.gap + static_cast<int64_t>(distance) * scheme.extend;
        const bool stops = diagonal ? fall != score || (scheme.local && h + fall == 0) : h < gap;
        const int passed = lanes_before_first(vote(!inside || stops));
        const bool closes = place < passed && h - scheme.open == gap;
        const unsigned marked = vote(diagonal ? identical : closes);
        const bool leaves = vote(place < passed && distance == reach &&
                                 seen.gap + static_cast<int64_t>(scheme.extend) == gap) != 0;
        const int furthest = WARP - __clz(static_cast<int>(marked));
        const int furthest_h = from_lane(h, furthest - 1);
        last_h = from_lane(h, passed - 1);

        matching =
            active && diagonal && passed == group && __popc(marked) == group && best_letters != 0;
        if (!active)
            return;
        if (diagonal)
            return follow_diagonal(passed, last_h, marked);
        if (leaves)
            return take_gap(reach, last_h);
        if (marked != 0) {
            longest = looked + furthest;
            longest_h = furthest_h;
        }
        looked += group;
        if (passed < group)
            end_search();
    }

    __device__ bool going() const
    {
        return at.state < CURSOR_DONE && at.row > outside.top() && at.column > outside.left() &&
               !(outside.scheme.local && at.state == CURSOR_IN_H && at.h == 0);
    }

    // The matrix's border ends the path, after one last gap if that start is not free.
    __device__ void finish()
    {
        const int rows = at.row - outside.padded_rows;
        const int columns = at.column - outside.padded_columns;
        const bool at_floor = outside.scheme.local && at.state == CURSOR_IN_H && at.h == 0;
        if (at.state >= CURSOR_DONE || (rows > 0 && columns > 0 && !at_floor))
            return;
        if (rows > 0 && (outside.scheme.free_ends & ADIAG_FREE_QUERY_START) == 0) {
            list.add('I', rows);
            at.row -= rows;
        }
        if (columns > 0 && (outside.scheme.free_ends & ADIAG_FREE_TARGET_START) == 0) {
            list.add('D', columns);
            at.column -= columns;
        }
        at.state = CURSOR_DONE;
    }

public:
    __device__ Traceback(const Boundary &outside, const Store &cells, const uint8_t *query,
                         const uint8_t *target, int group, path_cursor &at, RunList &list)
        : outside(outside), cells(cells), query(query), target(target), group(group),
          place(lane_index() & (group - 1)), at(at), list(list),
          best_letters(find_best_letters(outside.scheme)), resumed(at.state != CURSOR_IN_H)
    {
        start_search(at.state);
    }

    // Until the path starts, or leaves the region.
    __device__ void run()
    {
        while (__any_sync(ALL_LANES, going())) {
            // The groups take turns at the two kinds of step, so that none waits for another's run.
            if (__any_sync(ALL_LANES, matching))
                follow_matches();
            if (__any_sync(ALL_LANES, going() && !matching))
                look();
        }
        finish();
    }
};

#endif
