#include "gpu/search.h"

#include <string.h>

/* Lower stacks make more tasks, which even out better, but each pair ends in a part-filled tile. */
enum { LOWEST_STACK = 8 * SEARCH_GROUP };

typedef struct lane_slot {
    uint32_t stack, lane;
} lane_slot;

/* Gives each query, longest first, to the stack that is lowest so far. */
static void pile_up(const sort_item *sizes, size_t count, uint32_t *heights, size_t stacks,
                    lane_slot *slots)
{
    memset(heights, 0, stacks * sizeof *heights);
    for (size_t at = 0; at < count; at++) {
        uint32_t lowest = 0;
        for (uint32_t stack = 1; stack < stacks; stack++)
            lowest = heights[stack] < heights[lowest] ? stack : lowest;
        slots[sizes[at].index] = (lane_slot){lowest, heights[lowest]};
        heights[lowest] += (uint32_t)sizes[at].key;
    }
}

static void place_query(const job *work, span query, int32_t index, lane_slot place,
                        search_plan *plan)
{
    const size_t half = place.stack % 2;
    search_lane *first =
        plan->lanes + (size_t)plan->first_tile[place.stack / 2] * SEARCH_GROUP + place.lane;
    int32_t best[SCHEME_CODES] = {0};
    for (int32_t code = 0; code < work->codes_used; code++)
        for (int32_t other = 0; other < work->codes_used; other++)
            best[code] = MAX(best[code], work->scheme->table[code][other]);
    int64_t highest = 0;
    const int32_t rows = ROUND_UP(query.length, SEARCH_ROWS), padding = rows - query.length;
    for (int32_t row = padding; row < rows; row++) {
        const uint8_t code = work->codes[query.offset + (size_t)(row - padding)];
        search_lane *lane = first + row / SEARCH_ROWS;
        lane->codes[row % SEARCH_ROWS][half] = code;
        lane->query[half] = index;
        lane->continues |= lane == first ? 0 : 0xffffU << 16 * half;
        highest += best[code];
    }
    first[rows / SEARCH_ROWS - 1].length[half] = query.length;
    plan->longest = MAX(plan->longest, query.length);
    plan->letters += (uint64_t)query.length;
    plan->highest_score = MAX(plan->highest_score, highest);
}

adiag_status plan_search(const gpu_call *self, const span *queries, size_t count, search_plan *plan)
{
    sort_item *sizes = NULL;
    TRY(TAKE_ON_HOST(self, sizes, count));
    lane_slot *slots = NULL;
    TRY(TAKE_ON_HOST(self, slots, count));
    uint32_t *heights = NULL;
    TRY(TAKE_ON_HOST(self, heights, count + 1));
    *plan = (search_plan){0};
    TRY(TAKE_ON_HOST(self, plan->first_tile, count + 1));
    uint64_t lanes = 0;
    for (size_t at = 0; at < count; at++) {
        sizes[at] = (sort_item){(uint32_t)DIVIDE_UP(queries[at].length, SEARCH_ROWS), (uint32_t)at};
        lanes += sizes[at].key;
    }
    TRY(radix_sort(NULL, sizes, count, self->error));
    const uint64_t height = MAX(sizes[0].key, LOWEST_STACK);
    plan->stack_pairs = (uint32_t)MAX((lanes + height) / (2 * height), 1);
    pile_up(sizes, count, heights, 2 * (size_t)plan->stack_pairs, slots);

    plan->first_tile[0] = 0;
    for (size_t at = 0; at < plan->stack_pairs; at++) {
        const uint32_t tiles = DIVIDE_UP(MAX(heights[2 * at], heights[2 * at + 1]), SEARCH_GROUP);
        plan->tallest = MAX(plan->tallest, tiles);
        plan->first_tile[at + 1] = plan->tiles += tiles;
    }
    TRY(TAKE_ON_HOST(self, plan->lanes, (size_t)plan->tiles * SEARCH_GROUP));
    search_lane empty = {.query = {-1, -1}};
    memset(empty.codes, self->scheme.padding, sizeof empty.codes);
    for (size_t at = 0; at < (size_t)plan->tiles * SEARCH_GROUP; at++)
        plan->lanes[at] = empty;
    for (size_t at = 0; at < count; at++)
        place_query(self->work, queries[at], (int32_t)at, slots[at], plan);
    return ADIAG_OK;
}
