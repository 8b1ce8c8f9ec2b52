/* Ranks with no list of pairs and no plan, which would cost more than the cells of short sequences
 * or of the edit distance. The targets are put in lanes once, for many queries. */
#include "base/sort.h"
#include "core/ranking.h"
#include "cpu/group.h"

#include <string.h>

enum { QUERIES_EACH = 256 }; /* in a task */

typedef struct lane_ranking {
    const cpu_call *call;
    const ranking *wanted;
    group_shape shape; /* holds every pair */
    size_t lanes;
    sort_item *order;  /* of the targets, by their length */
    size_t first, end; /* the queries in hand, */
    hit *hits;         /* and a row for each */
} lane_ranking;

static hit *row_of(const lane_ranking *self, size_t query)
{
    return self->hits + (query - self->first) * self->wanted->target_count;
}

static size_t scan_bytes(group_shape shape)
{
    return (size_t)DIVIDE_UP(shape.rows, SCAN_ROWS) * sizeof(scan_word) +
           (size_t)ROUND_UP(shape.columns, SCAN_COLUMNS) * MOST_SCAN_LANES * sizeof(uint16_t);
}

static adiag_status score_by_scan(const lane_ranking *self, size_t query, size_t end,
                                  const sort_item *targets, int count, workspace *space,
                                  adiag_error *error)
{
    const cpu_call *call = self->call;
    const ranking *wanted = self->wanted;
    const int32_t unit = call->edits.unit;
    TRY(growable_renew(&space->scratch, scan_bytes(self->shape), error));
    edit_scan scan = {.costs = &call->edits,
                      .words = space->scratch.data,
                      .codes = call->work->codes_used,
                      .columns = (int32_t)targets->key};
    scan.text = (uint16_t *)(scan.words + DIVIDE_UP(self->shape.rows, SCAN_ROWS));
    memset(scan.text, 0,
           (size_t)ROUND_UP(scan.columns, SCAN_COLUMNS) * self->lanes * sizeof *scan.text);
    uint64_t letters = 0;
    for (int lane = 0; lane < count; letters += targets[lane++].key) {
        const uint8_t *codes = call->work->codes + wanted->targets[targets[lane].index].offset;
        for (size_t at = 0; at < targets[lane].key; at++)
            scan.text[at * self->lanes + (size_t)lane] = lane_letter(codes[at]);
        scan.lengths[lane] = (int16_t)targets[lane].key;
    }
    uint64_t cells = 0;
    for (; query < end; query++) {
        const int64_t least = wanted->least_scores ? wanted->least_scores[query] : ANY_SCORE;
        scan.most = (int32_t)MIN(MAX(-least / unit, 0), MOST_SCANNED);
        scan.query = call->work->codes + wanted->queries[query].offset;
        scan.rows = wanted->queries[query].length;
        call->simd->scan_edits(&scan);
        hit *row = row_of(self, query);
        for (int lane = 0; lane < count; lane++)
            row[targets[lane].index] = (hit){-unit * scan.edits[lane], targets[lane].index};
        cells += letters * (uint64_t)scan.rows;
    }
    return monitor_advance(call->work->monitor, cells, error);
}

static adiag_status score_by_groups(const lane_ranking *self, size_t query, size_t end,
                                    const sort_item *targets, int count, workspace *space,
                                    adiag_error *error)
{
    const ranking *wanted = self->wanted;
    group_member members[WIDEST_VECTOR];
    path paths[WIDEST_VECTOR];
    for (int lane = 0; lane < count; lane++)
        members[lane] = (group_member){blank_pair(self->call, space, 0), .result = &paths[lane]};
    for (; query < end; query++) {
        const span letters = wanted->queries[query];
        for (int lane = 0; lane < count; lane++)
            dp_pair_set(&members[lane].dp, &(pair){letters, wanted->targets[targets[lane].index]});
        const group_shape shape = {self->shape.bytes, .rows = letters.length,
                                   .columns = (int32_t)targets->key};
        TRY(inter_align(members, count, shape, error));
        for (int lane = 0; lane < count; lane++)
            row_of(self, query)[targets[lane].index] =
                (hit){paths[lane].score, targets[lane].index};
    }
    return ADIAG_OK;
}

/* A task is some queries against one set of lanes. */
static adiag_status score_lanes(void *shared, size_t task, int worker, adiag_error *error)
{
    const lane_ranking *self = shared;
    const size_t targets = self->wanted->target_count, sets = DIVIDE_UP(targets, self->lanes);
    const size_t query = self->first + task / sets * QUERIES_EACH,
                 first = task % sets * self->lanes;
    return (self->call->edits.unit ? score_by_scan : score_by_groups)(
        self, query, MIN(query + QUERIES_EACH, self->end), self->order + first,
        (int)MIN(self->lanes, targets - first), &self->call->spaces[worker], error);
}

static adiag_status select_row(void *shared, size_t row, int worker, adiag_error *error)
{
    (void)worker, (void)error;
    const lane_ranking *self = shared;
    const ranking *wanted = self->wanted;
    keep_best(row_of(self, self->first + row), wanted->target_count, wanted->keep,
              wanted->hits + (self->first + row) * wanted->keep);
    return ADIAG_OK;
}

static bool suits(lane_ranking *self)
{
    const cpu_call *call = self->call;
    group_shape *shape = &self->shape;
    for (size_t query = 0; query < self->wanted->query_count; query++)
        shape->rows = MAX(shape->rows, self->wanted->queries[query].length);
    for (size_t target = 0; target < self->wanted->target_count; target++)
        shape->columns = MAX(shape->columns, self->wanted->targets[target].length);
    shape->bytes += !group_is_safe(call, *shape);
    self->lanes = (size_t)(call->edits.unit ? call->simd->vector * call->simd->block / 4
                                            : call->simd->vector / shape->bytes);
    if (call->edits.unit)
        return MAX(shape->rows, shape->columns) <= MOST_SCANNED &&
               scan_bytes(*shape) <= call->scratch / 2;
    return (int64_t)shape->rows * shape->columns <= SHORT_PAIR && group_is_safe(call, *shape) &&
           group_is_possible(call, *shape);
}

adiag_status rank_in_lanes(const cpu_call *call, const ranking *wanted, bool *done,
                           adiag_error *error)
{
    lane_ranking self = {call, wanted, .shape.bytes = 1, .hits = wanted->hits};
    const size_t targets = wanted->target_count;
    const bool selects = wanted->keep < targets;
    const size_t rows = selects ? MIN(call->budget / 16 / sizeof(hit) / targets, QUERIES_EACH)
                                : wanted->query_count;
    *done = rows && wanted->keep && suits(&self);
    if (!*done)
        return ADIAG_OK;
    FREED_BY(arena_free) arena memory = {0};
    TRY(TAKE(&memory, self.order, targets, error));
    if (selects)
        TRY(TAKE(&memory, self.hits, rows * targets, error));
    for (uint32_t target = 0; target < targets; target++)
        self.order[target] = (sort_item){(uint64_t)wanted->targets[target].length, target};
    TRY(radix_sort(call->pool, self.order, targets, error));
    for (; self.first < wanted->query_count; self.first = self.end) {
        const size_t count = MIN(rows, wanted->query_count - self.first);
        self.end = self.first + count;
        TRY(workers_run(call->pool, DIVIDE_UP(count, QUERIES_EACH) * DIVIDE_UP(targets, self.lanes),
                        score_lanes, &self, error));
        TRY(workers_run(call->pool, selects ? count : 0, select_row, &self, error));
    }
    return ADIAG_OK;
}
