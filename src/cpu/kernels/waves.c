/* The forward pass of diagonal transition (Ukkonen; Myers; for affine gaps Marco-Sola et al.'s
 * WFA). A lane is a diagonal, and holds the furthest row that a path of cost s or less reaches on
 * it:
 *
 *     D[s][d] = max(R[s - open - extend][d - 1], D[s - extend][d - 1])
 *     I[s][d] = max(R[s - open - extend][d + 1], I[s - extend][d + 1]) + 1
 *     R[s][d] = max(R[s - 1][d], R[s - mismatch][d] + 1, D[s][d], I[s][d], a free start's row)
 *
 * R then slides over the matches that follow. A wave holds only the diagonals that can be reached
 * for s and left for the rest of the most cost, so the waves form a diamond:
 *
 *     s = 0          #
 *                  # # #        Each row of cells is followed by a guard of NO_ROW, wide enough
 *                # # # # #      that the next waves read their wider ranges without a test.
 *                    # # #
 *     most cost        #        the last cell's diagonal, n - m
 */
#include "cpu/kernels/simd.h"

enum {
    NO_ROW = -(1 << 29),
    LONGEST_RING = 16, /* waves */
    CELLS_BETWEEN_POLLS = 1 << 22,
    LUCKY_GAPS = 2 /* by which the pace so far may overstate the rest */
};

typedef struct wave_inputs {
    const int32_t *previous, *mismatched, *opened, *deletions, *insertions; /* at the wave's low */
    interval starts; /* the diagonals on which a path may start */
    int32_t skipped; /* the most letters that it may leave out */
} wave_inputs;

/* How far from a corner's diagonal a path gets for a cost, by a free end or else by a gap. */
INLINE int32_t spread(const wave_costs *costs, bool free, int32_t cost, int32_t open)
{
    if (free)
        return costs->skip ? cost / costs->skip : -NO_ROW;
    return MAX(cost - open, 0) / costs->extend;
}

/* Never empty. The way to the end is counted without an opening, as a path may be inside a gap. */
INLINE interval range_at(const mask_pair *part, const wave_costs *costs, int32_t cost,
                         int32_t most_cost)
{
    const uint32_t ends = part->free_ends;
    const int32_t low =
        -MIN(spread(costs, ends & ADIAG_FREE_QUERY_START, cost, costs->open), part->m);
    const int32_t high =
        MIN(spread(costs, ends & ADIAG_FREE_TARGET_START, cost, costs->open), part->n);
    const int32_t last = part->n - part->m, left = most_cost - cost;
    const int32_t below = last - spread(costs, ends & ADIAG_FREE_TARGET_END, left, 0);
    const int32_t above = last + spread(costs, ends & ADIAG_FREE_QUERY_END, left, 0);
    return (interval){MIN(MAX(low, below), high), MAX(MIN(high, above), low)};
}

/* A bit for each of the vector's worth of cells after (i, j), on its diagonal. */
INLINE uint64_t mismatches_after(const mask_pair *part, int32_t i, int32_t j)
{
    return zero_bytes(
        (vec)(*(const byte_lanes *)(part->query + i) & *(const byte_lanes *)(part->target + j)));
}

INLINE int32_t slide(const mask_pair *part, int32_t row, int32_t diagonal)
{
    const int32_t limit = MIN(part->m, part->n - diagonal);
    for (; row < limit; row += VECTOR) {
        const uint64_t mismatches = mismatches_after(part, row, row + diagonal);
        if (mismatches)
            return MIN(row + __builtin_ctzll(mismatches), limit);
    }
    return limit;
}

int32_t KERNEL(matches_before)(const mask_pair *part, int32_t i, int32_t j, int32_t most)
{
    for (int32_t count = VECTOR; count < most + VECTOR; count += VECTOR) {
        const uint64_t mismatches = mismatches_after(part, i - count, j - count);
        if (mismatches)
            return MIN(count - 64 + __builtin_clzll(mismatches), most);
    }
    return most;
}

INLINE int32_t whole_vectors(int32_t cells)
{
    return (cells + LANES - 1) & -LANES;
}

INLINE int_lanes lanes_at(const int32_t *cells)
{
    return *(const int_lanes *)cells;
}

INLINE int_lanes splat(int32_t value)
{
    return (int_lanes){0} + value;
}

INLINE int_lanes lanes_max(int_lanes a, int_lanes b)
{
    return (int_lanes)vec_max(4, (vec)a, (vec)b);
}

INLINE int_lanes lanes_min(int_lanes a, int_lanes b)
{
    return (int_lanes)vec_min(4, (vec)a, (vec)b);
}

/* `furthest` keeps the highest i + j that each lane has seen. */
INLINE void fill_wave(const mask_pair *part, wave_inputs from, interval range, int32_t *rows,
                      int32_t *gaps, int32_t stride, int_lanes *furthest, bool affine, bool starts)
{
    static const int32_t counting[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    int_lanes diagonal = lanes_at(counting) + range.first;
    for (int32_t at = 0; at <= range.last - range.first; at += LANES, diagonal += LANES) {
        int_lanes deletion = lanes_at(from.opened + at - 1);
        int_lanes insertion = lanes_at(from.opened + at + 1);
        if (affine) {
            deletion = lanes_max(deletion, lanes_at(from.deletions + at - 1));
            insertion = lanes_max(insertion, lanes_at(from.insertions + at + 1));
            *(int_lanes *)(gaps + at) = deletion;
            *(int_lanes *)(gaps + stride + at) = insertion + 1;
        }
        int_lanes row =
            lanes_max(lanes_max(insertion, lanes_at(from.mismatched + at)) + 1, deletion);
        if (starts) {
            int_lanes start = lanes_max(-diagonal, splat(0));
            if (part->local)
                start = (from.skipped - diagonal) >> 1;
            const int_lanes outside =
                (diagonal < from.starts.first) | (diagonal > from.starts.last);
            row = lanes_max(row, start + (outside & NO_ROW) * 2);
        }
        const int_lanes limit = lanes_min(splat(part->m), part->n - diagonal);
        row = lanes_min(row, limit);

        /* Most lanes stop within four letters. A lane with no row reads the first ones in vain. */
        const int_lanes live = row >= 0;
        const int_lanes shared = live & lanes_gather(part->query, row & live) &
                                 lanes_gather(part->target, (row + diagonal) & live);
        const int_lanes stops = (int_lanes)((byte_lanes)shared == 0);
        row += (int_lanes)vec_sum_bytes((vec)((stops - 1) & ~stops & 0x010101));

        /* The wave before comes in last, so that the gathers need not wait for it. */
        const int_lanes previous = lanes_at(from.previous + at);
        const int_lanes stopped = (stops != 0) | (row >= limit) | (row <= previous);
        row = lanes_max(lanes_min(row, limit), previous);
        for (uint64_t sliding = zero_bytes((vec)stopped) & 0x1111111111111111; sliding;
             sliding &= sliding - 1) {
            const int32_t lane = __builtin_ctzll(sliding) / 4;
            const int_lanes before = row;
            const int32_t slid = slide(part, before[lane], range.first + at + lane);
            row = lanes_max(row, slid + ((lanes_at(counting) != lane) & NO_ROW) * 2);
        }
        *(int_lanes *)(rows + at) = row;
        *furthest = lanes_max(*furthest, row + row + diagonal);
    }
}

/* The least cost of the letters after any of the wave's cells at which an alignment may end. */
INLINE int64_t cheapest_ending(const mask_pair *part, int32_t skip, interval range,
                               const int32_t *rows, int_lanes reached)
{
    const int32_t last = part->n - part->m;
    if (!(part->free_ends & FREE_ENDS))
        return last >= range.first && last <= range.last && rows[last - range.first] == part->m
                   ? 0
                   : INT32_MAX;
    const int32_t furthest = highest_lane(4, (vec)reached);
    if (part->local)
        return (int64_t)skip * (part->m + part->n - furthest);
    int64_t least = INT32_MAX;
    if (furthest < MIN(2 * part->m + range.first, 2 * part->n - range.last))
        return least;
    for (int32_t diagonal = range.first; diagonal <= range.last; diagonal++) {
        const int32_t row = *rows++;
        const int64_t cost = cost_of_ending(part, skip, row, row + diagonal);
        least = cost < 0 ? least : MIN(least, cost);
    }
    return least;
}

/* At least two vectors. */
INLINE void fill_guard(int32_t *cells, int32_t count)
{
    *(int_lanes *)cells = *(int_lanes *)(cells + LANES) = splat(NO_ROW);
    for (int32_t at = 2 * LANES; __builtin_expect(at < count, 0); at++)
        cells[at] = NO_ROW;
}

/* `before` is the number of empty waves before cost 0. Sets `gave_up` if the budget is too small
 * for a store that may be copied as it grows. */
static adiag_status make_room(wave_search *self, int32_t before, int32_t costs, int64_t cells,
                              adiag_error *error)
{
    const size_t waves = (size_t)before + (size_t)costs;
    self->gave_up = waves * sizeof(cost_wave) + (size_t)cells * sizeof(int32_t) >
                    MIN(self->budget / 5 * 2, (size_t)INT32_MAX);
    if (self->gave_up)
        return ADIAG_OK;
    self->store->before = before;
    TRY(RESERVE(self->store->waves, waves, error));
    return RESERVE(self->store->cells, (size_t)cells, error);
}

INLINE wave_inputs inputs_of(const cost_wave *wave, const int32_t *cells, const mask_pair *part,
                             const wave_costs *costs, int32_t cost, int32_t low)
{
    const int32_t skipped = part->free_ends & FREE_STARTS ? spread(costs, true, cost, 0) : 0;
    return (wave_inputs){cells + (wave[-1].rows + low),
                         cells + (wave[-costs->mismatch].rows + low),
                         cells + (wave[-costs->open - costs->extend].rows + low),
                         cells + (wave[-costs->extend].deletions + low),
                         cells + (wave[-costs->extend].insertions + low),
                         {part->free_ends & ADIAG_FREE_QUERY_START ? -skipped : 0,
                          part->free_ends & ADIAG_FREE_TARGET_START ? skipped : 0},
                         skipped};
}

/* Writes the waves before cost 0, which hold no row. Returns the cells that they take. */
INLINE int32_t begin_waves(const wave_store *store, interval starts, int32_t guard)
{
    const int32_t used = 2 * guard + whole_vectors(starts.last - starts.first + 1),
                  origin = guard - starts.first;
    for (int32_t at = 0; at < used; at += LANES)
        *(int_lanes *)(store->cells.at + at) = splat(NO_ROW);
    for (cost_wave *wave = store->waves.at; wave < store->waves.at + store->before; wave++)
        *wave = (cost_wave){origin, origin, origin, 1, 0, INT32_MAX, false, false};
    return used;
}

/* The traceback needs no D or I, and a wave reads those of `extend` waves back at most. So they go
 * round a ring among the cells, which is given up for a larger one as the waves widen. */
typedef struct gap_ring {
    int32_t start, next, end;
    int32_t widest; /* stride, so far */
} gap_ring;

/* Moves `next` to room for a wave's D and I. Returns the cells to add at `used` for a new ring. */
INLINE int64_t turn_ring(gap_ring *ring, int32_t used, int32_t stride, int32_t guard,
                         int32_t extend)
{
    ring->widest = MAX(ring->widest, stride);
    if (ring->next + 2 * (int64_t)stride <= ring->end)
        return 0;
    const int64_t wave = 2 * ((int64_t)ring->widest + 2 * guard);
    if (ring->end - ring->start >= (extend + 3) * wave) {
        ring->next = ring->start;
        return 0;
    }
    const int64_t size = 2 * MIN(extend + 3, LONGEST_RING) * wave;
    *ring = (gap_ring){used, used, (int32_t)MIN(used + size, INT32_MAX), ring->widest};
    return size + guard;
}

INLINE adiag_status fill_waves(wave_search *self, const mask_pair *part, bool affine,
                               adiag_error *error)
{
    const wave_costs costs = self->costs;
    const bool skips = part->free_ends & FREE_STARTS && costs.skip;
    const int32_t letters = part->m + part->n, first_gap = costs.open + costs.extend;
    const int32_t before = MAX(costs.mismatch, first_gap);
    const int32_t guard =
        LANES + whole_vectors(MIN(before / (skips ? costs.skip : costs.extend), letters) + 2);
    int32_t most_cost = self->most_cost,
            next_pace = self->by_pace ? LUCKY_GAPS * first_gap : INT32_MAX;
    int_lanes furthest = {0};

    const interval starts = range_at(part, &costs, 0, most_cost);
    TRY(make_room(self, before, 1, 3 * (int64_t)guard + starts.last - starts.first, error));
    if (self->gave_up)
        return ADIAG_OK;
    const wave_store *store = self->store;
    int32_t used = begin_waves(store, starts, guard), cost = 0, filled = 0;
    gap_ring ring = {0};
    for (int32_t next_poll = CELLS_BETWEEN_POLLS; cost <= most_cost; cost++) {
        const interval range = range_at(part, &costs, cost, most_cost);
        const int32_t width = whole_vectors(range.last - range.first + 1), stride = width + guard;
        const int64_t added = affine ? turn_ring(&ring, used, stride, guard, costs.extend) : 0;
        const int64_t needed = used + added + stride;
        const bool has_room =
            (size_t)before + (size_t)cost < store->waves.memory.bytes / sizeof(cost_wave) &&
            (size_t)needed <= store->cells.memory.bytes / sizeof(int32_t);
        if (__builtin_expect(!has_room || needed > next_poll, 0)) {
            next_poll = used + CELLS_BETWEEN_POLLS;
            TRY(monitor_advance(self->monitor, 0, error));
            TRY(make_room(self, before, cost + 1, needed, error));
            if (self->gave_up)
                break;
        }
        int32_t *cells = store->cells.at;
        if (added) {
            fill_guard(cells + ring.end, guard);
            used = ring.end + guard;
        }
        cost_wave *wave = &store->waves.at[before + cost];
        const bool in_gap = wave[-first_gap].moves | wave[-costs.extend].in_gap;
        const bool begins = cost == 0 || (skips && cost % costs.skip == 0);
        if (!(in_gap | begins | wave[-costs.mismatch].moves)) {
            *wave = wave[-1];
            wave->total = INT32_MAX;
            wave->moves = wave->in_gap = false;
            continue;
        }

        int32_t *rows = cells + used, *gaps = cells + ring.next;
        fill_guard(rows + width, guard);
        if (affine) {
            fill_guard(gaps + width, guard);
            fill_guard(gaps + stride + width, guard);
        }
        const wave_inputs from = inputs_of(wave, cells, part, &costs, cost, range.first);
        if (begins)
            fill_wave(part, from, range, rows, gaps, stride, &furthest, affine, true);
        else
            fill_wave(part, from, range, rows, gaps, stride, &furthest, affine, false);
        const int64_t total = cost + cheapest_ending(part, costs.skip, range, rows, furthest);
        const int32_t origin = used - range.first,
                      gap_origin = affine ? ring.next - range.first : origin;
        ring.next += affine ? 2 * stride : 0;
        *wave = (cost_wave){origin,      gap_origin, gap_origin + (affine ? stride : 0),
                            range.first, range.last, (int32_t)MIN(total, INT32_MAX),
                            true,        in_gap};
        used = (int32_t)needed;
        filled += width;
        if (total <= most_cost) {
            self->found = true;
            self->total = most_cost = (int32_t)total;
            next_pace = INT32_MAX;
        } else if (cost > next_pace) {
            next_pace = cost + first_gap / 2;
            self->gave_up = (int64_t)(cost - LUCKY_GAPS * first_gap) * letters >
                            (int64_t)most_cost * highest_lane(4, (vec)furthest);
            if (self->gave_up)
                break;
        }
    }
    self->wave_count = cost + before / 8; /* an empty one takes little time */
    self->cell_count = filled;
    return ADIAG_OK;
}

adiag_status KERNEL(fill_waves)(wave_search *self, adiag_error *error)
{
    /* Copies, which no store through a vector can alias. Fixed ends are the common case, and the
     * compiler drops much for them. */
    const mask_pair any = self->part, fixed = mask_rectangle(&any, 0, 0, any.m, any.n);
    if (any.free_ends)
        return fill_waves(self, &any, true, error);
    return self->costs.open ? fill_waves(self, &fixed, true, error)
                            : fill_waves(self, &fixed, false, error);
}
