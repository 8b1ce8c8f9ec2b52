#include "variants/placing.h"

#include "base/numbers.h"
#include "base/status.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { QUERIES_AT_ONCE = 4096, LETTERS_AT_ONCE = 1 << 22, END_QUALITY = 20, SURE_MATCH = 8 };

typedef struct placing_job {
    const call *owner;
    const char *const *qualities;
    reference shared;
    placing *queries;
    size_t first; /* the number of the first of those */
} placing_job;

/* The stretch whose qualities most exceed half their mean, so that a read that is poor throughout
 * is kept. */
static void trim_ends(placing *self)
{
    const int64_t length = self->length;
    int64_t total = 0, best = 0;
    for (int64_t at = 0; at < length; at++)
        total += self->qualities[at] - '!';
    const int64_t least = MIN(total / MAX(length, 1) / 2, END_QUALITY);
    for (int64_t at = 0, start = 0, sum = 0; at < length; at++) {
        sum += self->qualities[at] - '!' - least;
        if (sum < 0)
            sum = 0, start = at + 1;
        else if (sum >= best)
            best = sum, self->start = start, self->length = at + 1 - start;
    }
}

static adiag_status lay_out_query(const call *owner, const reference *on, placing *self,
                                  adiag_error *error)
{
    const char *letters = owner->batch.queries[self->query].letters + self->start;
    const size_t skipped = (size_t)self->rotation, rest = (size_t)self->length - skipped;
    if (!copy_bases(owner->scoring, (adiag_sequence){letters + skipped, rest}, false,
                    self->strands[0]) ||
        !copy_bases(owner->scoring, (adiag_sequence){letters, skipped}, false,
                    self->strands[0] + rest))
        return FAIL(error, ADIAG_ERROR_INPUT, "query %zu has a letter that is no base",
                    self->query + 1);
    adiag_reverse_complement(self->strands[0], (size_t)self->length, self->strands[1]);
    self->strands[0][self->length] = self->strands[1][self->length] = ' ';
    segment_list seeds = {0};
    layout_free(&self->plan);
    adiag_status status =
        list_seeds(on, self->strands, self->length, owner->options.strand, &seeds, error);
    if (status == ADIAG_OK)
        status = lay_out(on, &seeds, self->length, &self->plan, error);
    free(seeds.at);
    return status;
}

/* Whether the ends of a rotated query meet, or lie inside an event. Letters of the circle that are
 * missing just there were not sequenced, and a read's extra ones are its adapters. */
static bool ends_meet(placing *self)
{
    const int64_t seam = self->length - self->rotation;
    bool spanned = false;
    for (size_t part = 0; part < self->plan.part_count; part++) {
        const segment *first = &self->plan.seeds.at[self->plan.parts.at[part].first];
        const segment *last = &self->plan.seeds.at[self->plan.parts.at[part].end - 1];
        spanned |= first->query < seam && seam < last->query_end;
        for (const segment *a = first, *b = a + 1; a < last; a++, b++) {
            const int64_t gained = b->query - a->query_end, lost = b->target - a->target_end;
            const bool inside =
                a->query_end < seam && seam < b->query && gained >= MIN(STRUCTURAL, lost / 2);
            if (seam > a->query_end - SURE_MATCH && seam < b->query + SURE_MATCH &&
                (self->qualities ? lost != gained
                                 : lost > gained && (!inside || lost > LONGEST_SPELLED))) {
                self->uncovered = lost - gained;
                return false;
            }
        }
    }
    return spanned;
}

/* One turn of a circle is placed, from a cut that parts no event. The others must be the same. */
static adiag_status close_circle(const call *owner, const reference *on, placing *self,
                                 adiag_error *error)
{
    const circle_turn turn = self->plan.turn;
    const char *letters = self->strands[0];
    int64_t same = turn.end;
    while (same < self->length && letters[same] == letters[same - turn.end + turn.start])
        same++;
    self->unplaced = turn.start + self->length - same;
    self->start += turn.start;
    self->length = turn.end - turn.start;
    self->rotation = turn.cut - turn.start;
    TRY(lay_out_query(owner, on, self, error));
    if (ends_meet(self))
        return ADIAG_OK;
    self->rotation = 0;
    return lay_out_query(owner, on, self, error);
}

static adiag_status start_query(void *shared, size_t index, int worker, adiag_error *error)
{
    (void)worker;
    const placing_job *work = shared;
    const call *owner = work->owner;
    const adiag_pair *listed = owner->batch.pairs ? &owner->batch.pairs[work->first + index] : NULL;
    placing *self = &work->queries[index];
    self->query = listed ? listed->query : work->first + index;
    self->qualities = work->qualities ? work->qualities[self->query] : NULL;
    self->length = (int64_t)owner->batch.queries[self->query].length;
    if (self->qualities)
        trim_ends(self);
    const size_t room = (size_t)self->length + WORD_PADDING;
    char *letters = arena_take(&self->memory, 2 * room + 1, 1, error);
    if (!letters)
        return ADIAG_ERROR_MEMORY;
    self->strands[0] = (char *)memset(letters, ' ', 2 * room + 1) + 1;
    self->strands[1] = self->strands[0] + room;
    if (listed)
        TRY(reference_init(&self->own, owner, listed->target, 1, error));
    const reference *on = listed ? &self->own : &work->shared;
    TRY(lay_out_query(owner, on, self, error));
    if (self->plan.turn.cut > self->plan.turn.start && self->plan.turn.cut < self->plan.turn.end)
        TRY(close_circle(owner, on, self, error));
    TRY(monitor_advance(owner->monitor, 0, error));
    return list_stretches(owner, self, error);
}

static adiag_status finish_query(void *shared, size_t index, int worker, adiag_error *error)
{
    (void)worker;
    const placing_job *work = shared;
    return make_records(work->owner, &work->queries[index], error);
}

static adiag_status visit_query(const call *owner, const placing *self,
                                adiag_placement_visitor visit, void *user, adiag_error *error)
{
    const long long unplaced = self->unplaced;
    char line[200] = "";
    if (unplaced >= STRUCTURAL || 10 * unplaced > self->known)
        snprintf(line, sizeof line, "%lld of its %lld letters have no place", unplaced,
                 (long long)owner->batch.queries[self->query].length);
    else if (self->plan.breaks > 0)
        snprintf(line, sizeof line, "it lies in %lld parts that are not in order",
                 (long long)self->plan.breaks + 1);
    else if (self->uncovered >= STRUCTURAL)
        snprintf(line, sizeof line, "%lld letters of the circle lie between its ends",
                 (long long)self->uncovered);
    const adiag_placement placement = {self->query,
                                       self->variants.at,
                                       self->variant_count,
                                       &self->rows,
                                       {self->strands[0], (size_t)self->length},
                                       *line ? line : NULL};
    return visit(user, &placement, error);
}

static void placing_free(placing *self)
{
    arena_free(&self->own.memory);
    arena_free(&self->memory);
    layout_free(&self->plan);
    results_clear(&self->rows);
    free(self->stretches.at);
    free(self->variants.at);
}

static adiag_status place_some(placing_job *work, size_t count, adiag_placement_visitor visit,
                               void *user, adiag_error *error)
{
    workers *pool = work->owner->context->pool;
    adiag_results paths = {0};
    work->queries = allocate_zeroed(count, sizeof *work->queries, error);
    if (!work->queries)
        return ADIAG_ERROR_MEMORY;
    adiag_status status = workers_run(pool, count, start_query, work, error);
    if (status == ADIAG_OK)
        status = align_stretches(work->owner, work->queries, count, &paths, error);
    if (status == ADIAG_OK)
        status = workers_run(pool, count, finish_query, work, error);
    for (size_t index = 0; index < count; index++) {
        if (status == ADIAG_OK)
            status = visit_query(work->owner, &work->queries[index], visit, user, error);
        placing_free(&work->queries[index]);
    }
    results_clear(&paths);
    free(work->queries);
    return status;
}

adiag_status place_queries(const call *owner, const char *const *qualities,
                           adiag_placement_visitor visit, void *user, adiag_error *error)
{
    const adiag_batch *batch = &owner->batch;
    const size_t total = batch->pairs ? batch->pair_count : batch->query_count;
    const size_t most = LETTERS_AT_ONCE * (size_t)owner->context->options.threads;
    placing_job work = {.owner = owner, .qualities = qualities};
    adiag_status status = batch->pairs
                              ? ADIAG_OK
                              : reference_init(&work.shared, owner, 0, batch->target_count, error);
    for (size_t end = 0; status == ADIAG_OK && end < total; work.first = end) {
        for (size_t letters = 0; end < MIN(total, work.first + QUERIES_AT_ONCE) && letters < most;
             end++)
            letters += batch->pairs ? batch->targets[batch->pairs[end].target].length +
                                          batch->queries[batch->pairs[end].query].length
                                    : batch->queries[end].length;
        status = place_some(&work, end - work.first, visit, user, error);
    }
    arena_free(&work.shared.memory);
    return status;
}
