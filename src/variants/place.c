#include "variants/placing.h"

#include <stdio.h>

enum { QUERIES_AT_ONCE = 4096, LETTERS_AT_ONCE = 1 << 22, END_QUALITY = 20 };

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

static adiag_status lay_out_query(placing *self, adiag_error *error)
{
    const char *letters = self->owner->batch.queries[self->pair.query].letters + self->start;
    const size_t skipped = (size_t)self->rotation, rest = (size_t)self->length - skipped;
    if (!copy_bases(self->owner, letters + skipped, rest, false, self->strands[0]) ||
        !copy_bases(self->owner, letters, skipped, false, self->strands[0] + rest))
        return FAIL(error, ADIAG_ERROR_INPUT, "query %zu has a letter that is no base",
                    self->pair.query + 1);
    adiag_reverse_complement(self->strands[0], (size_t)self->length, self->strands[1]);
    self->strands[0][self->length] = self->strands[1][self->length] = ' ';
    self->seeds.count = 0;
    TRY(list_seeds(self, error));
    return lay_out(self, error);
}

/* ---- Circles ---- */

/* Whether a strand of the circle has the query's last letters just before its first. */
static bool ends_meet(const placing *self, segment on)
{
    char bridge[SURE_SEED];
    const int64_t half = MIN(SURE_SEED / 2, self->length);
    memcpy(bridge, self->strands[on.reverse] + self->length - half, (size_t)half);
    memcpy(bridge + half, self->strands[on.reverse], (size_t)half);
    return memmem(on.on->letters, 2 * (size_t)on.on->length, bridge, 2 * (size_t)half);
}

/* Only the first turn is placed, and the others must be the same. Ends that overlap a little, and
 * yet meet, lie in a repeat instead. */
static bool cut_to_one_turn(placing *self)
{
    const segment turn = self->turn;
    const int64_t period = query_length(turn);
    if (period <= 0 || (2 * self->length < 3 * period && ends_meet(self, turn)))
        return false;
    const char *letters = self->strands[0];
    int64_t start = turn.query, end = turn.query_end;
    while (start > 0 && letters[start - 1] == letters[start - 1 + period])
        start--;
    while (end < self->length && letters[end] == letters[end - period])
        end++;
    self->unplaced = start + self->length - end;
    self->start += turn.query, self->length = period;
    return true;
}

/* From the start of the query's first part to the end of its last, on the best chain's strand. */
static segment find_ends(const placing *self)
{
    segment ends = self->best;
    for (size_t index = 0; index < self->parts.count; index++) {
        const segment area = self->parts.at[index].area;
        if (same_strand(area, ends) && area.query < ends.query)
            ends.query = area.query, ends.target = area.target;
        if (same_strand(area, ends) && area.query_end > ends.query_end)
            ends.query_end = area.query_end, ends.target_end = area.target_end;
    }
    return ends;
}

/* A circle is opened to a line between the query's ends. But if those meet or lie inside an event,
 * both are cut inside one seed, and run together from end to end. Letters of the circle that are
 * missing just at the ends were not sequenced, and a read's extra ones are its adapters. */
static void open_circle(placing *self, bool turns)
{
    const segment ends = find_ends(self);
    const int64_t size = ends.on->length, head = ends.query, tail = self->length - ends.query_end;
    const int64_t gained = head + tail, lost = modulo(-target_length(ends), size);
    const bool inside =
        head > 0 && tail > 0 && gained >= MIN(STRUCTURAL, lost / 2) && lost <= LONGEST_SPELLED;
    const bool explained = self->qualities ? lost == gained : lost <= gained || inside;
    int64_t cut = ends.target - MIN(MAX((lost + head - tail) / 2, 0), lost), longest = 0;
    const bool closes = turns || (2 * lost < size && (explained || ends_meet(self, ends)));
    for (size_t index = 0; closes && index < self->seeds.count; index++) {
        const segment seed = self->seeds.at[index];
        if (same_strand(seed, ends) && query_length(seed) > longest) {
            longest = query_length(seed);
            self->rotation = seed.query + longest / 2, cut = seed.target + longest / 2;
        }
    }
    self->circle = *ends.on;
    self->circle.start = modulo(ends.reverse ? -cut : cut, size);
}

/* ---- The stages ---- */

static adiag_status start_query(void *queries, size_t index, int worker, adiag_error *error)
{
    (void)worker;
    placing *self = (placing *)queries + index;
    if (self->qualities)
        trim_ends(self);
    const size_t room = (size_t)self->length + WORD_PADDING;
    char *letters;
    TRY(TAKE(&self->memory, letters, 2 * room + 1, error));
    self->strands[0] = (char *)memset(letters, ' ', 2 * room + 1) + 1;
    self->strands[1] = self->strands[0] + room;
    if (self->on == &self->own)
        TRY(reference_init(&self->own, self->owner, self->pair.target, 1, &self->memory, error));
    TRY(lay_out_query(self, error));
    const bool turns = cut_to_one_turn(self);
    if (turns)
        TRY(lay_out_query(self, error));
    /* One short part that is far from the origin lies as it would on a line. */
    const segment best = turned(self, self->best);
    const int64_t reach = self->length + target_length(best) + STRUCTURAL;
    if (best.on && best.on->circular &&
        (self->parts.count > 1 || MIN(best.target, best.on->length - best.target_end) < reach)) {
        open_circle(self, turns);
        TRY(lay_out_query(self, error));
    }
    for (size_t part = 0; part < self->parts.count; part++)
        TRY(list_stretches(self, &self->parts.at[part], error));
    return monitor_advance(self->owner->monitor, 0, error);
}

/* Ragged ends are no cause for a warning, except in what may be a whole circle. */
static adiag_status visit_query(const placing *self, adiag_placement_visitor visit, void *user,
                                adiag_error *error)
{
    const segment ends = find_ends(self);
    const long long size = ends.on ? ends.on->length : 0, uncovered = size - target_length(ends);
    const bool rounds = ends.on == &self->circle && 2 * uncovered < size;
    const bool wraps = 2 * (query_length(ends) - target_length(ends)) > size && self->disordered;
    const char *hint = wraps && ends.on && !ends.on->circular ? "; a circle needs --circular" : "";
    const long long least = rounds && !self->qualities ? 1 : STRUCTURAL, unplaced = self->unplaced;
    char line[200] = "";
    if (unplaced >= least || 10 * unplaced > self->known)
        snprintf(line, sizeof line, "%lld of its %zu letters have no place%s", unplaced,
                 self->owner->batch.queries[self->pair.query].length, hint);
    else if (self->disordered)
        snprintf(line, sizeof line, "its %zu parts are not in order%s", self->parts.count, hint);
    else if (rounds && uncovered >= least)
        snprintf(line, sizeof line, "%lld letters of the circle lie between its ends", uncovered);
    const adiag_sequence letters = {self->strands[0], (size_t)self->length};
    const adiag_placement placement = {self->pair.query,   self->variants.at, self->variants.count,
                                       &self->rows,        letters,           (size_t)unplaced,
                                       *line ? line : NULL};
    return visit(user, &placement, error);
}

static void placing_free(placing *self)
{
    for (size_t part = 0; part < self->parts.count; part++)
        free(self->parts.at[part].at);
    free(self->parts.at);
    free(self->seeds.at);
    free(self->symbols.at);
    free(self->edits.at);
    free(self->variants.at);
    free(self->scratch.data);
    results_clear(&self->rows);
    arena_free(&self->memory);
}

static adiag_status place_some(placing *queries, size_t count, adiag_placement_visitor visit,
                               void *user, adiag_error *error)
{
    workers *pool = queries->owner->context->pool;
    FREED_BY(results_clear) adiag_results paths = {0};
    adiag_status status = workers_run(pool, count, start_query, queries, error);
    if (status == ADIAG_OK)
        status = align_stretches(queries, count, &paths, error);
    if (status == ADIAG_OK)
        status = workers_run(pool, count, make_records, queries, error);
    for (placing *next = queries; next < queries + count; placing_free(next++))
        if (status == ADIAG_OK)
            status = visit_query(next, visit, user, error);
    return status;
}

adiag_status place_queries(const call *owner, const char *const *qualities,
                           adiag_placement_visitor visit, void *user, adiag_error *error)
{
    const adiag_batch *batch = &owner->batch;
    const size_t total = batch->pairs ? batch->pair_count : batch->query_count;
    const size_t most = LETTERS_AT_ONCE * (size_t)workers_count(owner->context->pool);
    FREED_BY(arena_free) arena memory = {0};
    reference shared = {0};
    placing *queries;
    TRY(TAKE(&memory, queries, MIN(total, QUERIES_AT_ONCE), error));
    if (!batch->pairs)
        TRY(reference_init(&shared, owner, 0, batch->target_count, &memory, error));
    for (size_t done = 0; done < total;) {
        size_t count = 0;
        for (size_t letters = 0; done < total && count < QUERIES_AT_ONCE && letters < most;
             done++) {
            const adiag_pair one = batch->pairs ? batch->pairs[done] : (adiag_pair){done, 0};
            const size_t length = batch->queries[one.query].length;
            placing *next = &queries[count++];
            *next = (placing){owner, one, qualities ? qualities[one.query] : NULL,
                              batch->pairs ? &next->own : &shared, .length = (int64_t)length};
            letters += length + (batch->pairs ? batch->targets[one.target].length : 0);
        }
        TRY(place_some(queries, count, visit, user, error));
    }
    return ADIAG_OK;
}
