#include "runtime/window_set.h"

#include "base/numbers.h"
#include "base/status.h"
#include "cpu/cpu.h"

#include <stdlib.h>

enum {
    PAIRS_PER_TASK = 4096,
    SHORTEST_SIFTED = 1 << 16, /* target, which also has so many letters for each of the query */
    SIFTED_RATIO = 8,
    CELLS_WORTH_AN_END = 1 << 22 /* in a smaller pair, finding the end costs more than it saves */
};

static const scoring_scheme *scheme_for(const window_set *self, bool transposed)
{
    return transposed ? &self->scoring->mirror : &self->scoring->scheme;
}

static pair transpose_if(bool transposed, pair subject)
{
    return transposed ? (pair){subject.target, subject.query} : subject;
}

adiag_status window_set_begin(window_set *self, const adiag_scoring *scoring, size_t strands,
                              arena *runs, size_t most, adiag_error *error)
{
    self->scoring = scoring;
    self->strands = strands;
    self->runs = runs;
    self->bounded = false;
    self->pairs.count = self->winners.count = 0;
    self->windows[false].count = self->windows[true].count = 0;
    TRY(RESERVE(self->pairs, most, error));
    return RESERVE(*(runs ? &self->winners : self->windows), most, error);
}

static adiag_status add_windows(pair_array *list, pair whole, const window_plan *cut,
                                adiag_error *error)
{
    TRY(RESERVE(*list, list->count + cut->count, error));
    for (size_t window = 0; window < cut->count; window++) {
        const size_t start = window * cut->step;
        const size_t length = MIN(cut->length, (size_t)whole.target.length - start);
        list->at[list->count++] =
            (pair){whole.query, {whole.target.offset + start, (int32_t)length}};
    }
    return ADIAG_OK;
}

adiag_status window_set_add(window_set *self, const window_policy *policy, const pair *strands,
                            bool reverse, int32_t least_score, adiag_error *error)
{
    const size_t m = (size_t)strands->query.length, n = (size_t)strands->target.length;
    chunk_pair *added = &self->pairs.at[self->pairs.count++];
    *added = (chunk_pair){.winner = (uint32_t)self->winners.count,
                          .least_score = least_score,
                          .best.least_score = least_score,
                          .reverse = reverse,
                          .empty = m == 0 || n == 0};
    self->bounded |= least_score != ANY_SCORE;
    if (added->empty)
        return ADIAG_OK;
    if (self->runs)
        self->winners.at[self->winners.count++] = *strands;
    const bool transposed = m > n && is_lopsided(scheme_for(self, true), n, m);
    const window_plan cut =
        plan_windows(policy, scheme_for(self, transposed), transposed ? n : m, transposed ? m : n);
    if (self->runs && cut.count * self->strands == 1)
        return ADIAG_OK;
    pair_array *list = &self->windows[transposed];
    added->transposed = transposed;
    added->first = (uint32_t)list->count;
    added->count = (uint32_t)(cut.count * self->strands);
    for (size_t strand = 0; strand < self->strands; strand++)
        TRY(add_windows(list, transpose_if(transposed, strands[strand]), &cut, error));
    return ADIAG_OK;
}

adiag_status window_set_sift(window_set *self, size_t index, sifting wanted, adiag_error *error)
{
    chunk_pair *one = &self->pairs.at[index];
    if (!wanted.found || !one->count || one->transposed)
        return ADIAG_OK;
    const pair *windows = self->windows[false].at + one->first, last = windows[one->count - 1];
    const size_t start = windows->target.offset, before = wanted.found->count;
    const int32_t n = (int32_t)(last.target.offset - start) + last.target.length;
    one->empty = n >= SHORTEST_SIFTED && n / SIFTED_RATIO >= last.query.length;
    wanted.known_score = one->least_score;
    for (size_t strand = 0; one->empty && strand < self->strands; strand++) {
        wanted.whole = (pair){strand ? last.query : windows->query, {start, n}};
        wanted.label.reverse = one->reverse != strand;
        TRY(cpu_sift(self->engine, &self->work, &wanted, &one->empty, error));
    }
    one->least_score = one->empty ? INT32_MAX : one->least_score; /* so no window is filled */
    wanted.found->count = one->empty ? wanted.found->count : before;
    return ADIAG_OK;
}

typedef struct scored_windows {
    const window_set *set;
    bool transposed, has_ends;
} scored_windows;

static adiag_status choose_winners(void *shared, size_t task, int worker, adiag_error *error)
{
    (void)worker, (void)error;
    const scored_windows *all = shared;
    const window_set *self = all->set;
    const pair *windows = self->windows[all->transposed].at;
    const path *scored = self->paths.at;
    const size_t end = MIN((task + 1) * PAIRS_PER_TASK, self->pairs.count);
    for (size_t index = task * PAIRS_PER_TASK; index < end; index++) {
        chunk_pair *one = &self->pairs.at[index];
        if (one->count == 0 || one->transposed != all->transposed)
            continue;
        uint32_t best = one->first;
        for (uint32_t next = best + 1; next < one->first + one->count; next++)
            if (scored[next].score > scored[best].score)
                best = next;
        one->best = (pair_facts){scored[best].score, all->has_ends, scored[best].query_end,
                                 scored[best].target_end};
        if (self->strands == 2) {
            one->count /= 2;
            one->reverse = best - one->first >= one->count;
            one->first += one->reverse ? one->count : 0;
        }
        one->shift = (int32_t)(windows[best].target.offset - windows[one->first].target.offset);
        if (self->runs)
            self->winners.at[one->winner] = transpose_if(one->transposed, windows[best]);
    }
    return ADIAG_OK;
}

static adiag_status request(window_set *self, bool transposed, align_request wanted,
                            adiag_error *error)
{
    if (wanted.count == 0)
        return ADIAG_OK;
    TRY(RESERVE(self->paths, wanted.count, error));
    wanted.paths = self->paths.at;
    self->work.scheme = scheme_for(self, transposed);
    return self->engine->align(self->engine, &self->work, &wanted, error);
}

static adiag_status score_windows(window_set *self, bool transposed, adiag_error *error)
{
    const pair_array *list = &self->windows[transposed];
    if (list->count == 0)
        return ADIAG_OK;
    const bool has_ends =
        self->runs && !transposed && cells_in_pair(list->at) >= CELLS_WORTH_AN_END;
    align_request wanted = {
        .task = has_ends ? TASK_END_CELL : TASK_SCORE, .pairs = list->at, .count = list->count};
    if (self->bounded) {
        TRY(RESERVE(self->known, list->count, error));
        wanted.known = self->known.at;
        for (const chunk_pair *one = self->pairs.at; one < self->pairs.at + self->pairs.count;
             one++)
            for (uint32_t next = 0; one->transposed == transposed && next < one->count; next++)
                self->known.at[one->first + next] = (pair_facts){.least_score = one->least_score};
    }
    TRY(request(self, transposed, wanted, error));
    return workers_run(self->pool, DIVIDE_UP(self->pairs.count, PAIRS_PER_TASK), choose_winners,
                       &(scored_windows){self, transposed, has_ends}, error);
}

static bool falls_short(const chunk_pair *one)
{
    return one->best.least_score < one->least_score;
}

/* Puts the tied windows, swapped back, in place of the transposed windows. At a score of 0
 * nothing aligns, so any window will do. */
static pair_array gather_tied_windows(const window_set *self)
{
    pair_array tied = {.at = self->windows[true].at};
    for (chunk_pair *one = self->pairs.at; one < self->pairs.at + self->pairs.count; one++) {
        if (!one->transposed)
            continue;
        const size_t first = tied.count;
        const int32_t score = one->best.least_score;
        for (uint32_t next = one->first; next < one->first + one->count; next++)
            if (score > 0 && !falls_short(one) && self->paths.at[next].score == score)
                tied.at[tied.count++] = transpose_if(true, tied.at[next]);
        tied.count = tied.count - first > 1 ? tied.count : first;
        one->first = (uint32_t)first;
        one->count = (uint32_t)(tied.count - first);
    }
    return tied;
}

/* The first tied window is the winner so far. Of those that end in the leftmost column, the first
 * holds the top row's end and every path to it. */
static void choose_tied_window(const window_set *self, chunk_pair *one)
{
    const pair *tied = self->windows[true].at + one->first;
    const path *ends = self->paths.at + one->first;
    uint32_t best = 0;
    for (uint32_t next = 1; next < one->count; next++)
        if (ends[next].target_end < ends[best].target_end)
            best = next;
    one->shift += (int32_t)(tied[best].query.offset - tied->query.offset);
    self->winners.at[one->winner] = tied[best];
}

/* Outside local mode all ends lie in the last column. */
static adiag_status break_ties(window_set *self, adiag_error *error)
{
    if (self->windows[true].count == 0 || !self->scoring->scheme.local)
        return ADIAG_OK;
    const pair_array tied = gather_tied_windows(self);
    const align_request wanted = {.task = TASK_END_CELL, .pairs = tied.at, .count = tied.count};
    TRY(request(self, false, wanted, error));
    for (chunk_pair *one = self->pairs.at; one < self->pairs.at + self->pairs.count; one++)
        if (one->transposed && one->count)
            choose_tied_window(self, one);
    return ADIAG_OK;
}

/* Lists what is known of each winner, and leaves out those that fall short of their least score. */
static adiag_status list_facts(window_set *self, align_request *wanted, adiag_error *error)
{
    TRY(RESERVE(self->known, self->winners.count, error));
    uint32_t count = 0;
    for (chunk_pair *one = self->pairs.at; one < self->pairs.at + self->pairs.count; one++) {
        if (one->empty || falls_short(one))
            continue;
        self->winners.at[count] = self->winners.at[one->winner];
        self->known.at[count] = one->best;
        one->winner = count++;
    }
    wanted->known = self->known.at;
    wanted->count = count;
    return ADIAG_OK;
}

adiag_status window_set_settle(window_set *self, adiag_error *error)
{
    TRY(score_windows(self, false, error));
    TRY(score_windows(self, true, error));
    if (!self->runs)
        return ADIAG_OK;
    TRY(break_ties(self, error));
    align_request wanted = {.task = TASK_PATH,
                            .pairs = self->winners.at,
                            .count = self->winners.count,
                            .runs = self->runs};
    if (self->bounded || window_count(self))
        TRY(list_facts(self, &wanted, error));
    return request(self, false, wanted, error);
}

path window_set_path(const window_set *self, const chunk_pair *one)
{
    if (!self->runs || falls_short(one))
        return (path){.score = one->best.least_score};
    path found = self->paths.at[one->winner];
    if (found.score < one->least_score)
        return (path){.score = found.score};
    if (found.run_count) {
        *(one->transposed ? &found.query_start : &found.target_start) += one->shift;
        *(one->transposed ? &found.query_end : &found.target_end) += one->shift;
    }
    return found;
}

void window_set_free(window_set *self)
{
    free(self->pairs.at);
    free(self->windows[false].at);
    free(self->windows[true].at);
    free(self->winners.at);
    free(self->known.at);
    free(self->paths.at);
}
