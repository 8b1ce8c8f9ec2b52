/* A pair that has two strands, or a sequence cut into windows, has several trials. They are scored,
 * and the first of the best becomes its final, the only one traced. Forward trials come first, so
 * that one rule settles ties between strands and between windows.
 *
 * Engines are fastest along a target, so a long query's trials are turned: scored with the two
 * sequences swapped. The tie rule is not symmetric, so tracing is always upright. It also puts the
 * end's column before its row, so a query's windows that tie are rivals, and their ends decide. */
#include "dispatch/pairs.h"

#include "base/numbers.h"
#include "base/status.h"
#include "core/recurrence.h"
#include "dispatch/windows.h"

enum {
    ITEMS_PER_TASK = 4096,
    /* Planning is serial, and several times slower in memory that it touches for the first time. */
    MOST_ITEMS = 1 << 18
};

/* One pair in a piece. */
typedef struct item {
    uint32_t first_trial, trials; /* narrowed to the better strand, and then to the rivals */
    uint32_t final;
    int32_t score;
    int32_t shift; /* where the winning window starts */
    bool reverse, empty, turned;
} item;

typedef struct planner {
    const call *owner;
    const pair_list *list;
    window_policy policy;
    size_t strands;
    size_t next;
} planner;

/* One piece. */
typedef struct chunk_plan {
    const planner *plan;
    engine_slot *slot;
    size_t first, items, finals;
    size_t trials[2]; /* upright and turned */
    bool turned;      /* which of them are being judged */
    double cells;     /* of one strand */
} chunk_plan;

static adiag_pair pair_at(const planner *self, size_t index)
{
    const adiag_batch *batch = &self->owner->batch;
    if (self->list->given)
        return (adiag_pair){self->list->alignments[index].query,
                            self->list->alignments[index].target};
    if (batch->pairs)
        return batch->pairs[index];
    return (adiag_pair){index / batch->target_count, index % batch->target_count};
}

static bool starts_reversed(const planner *self, size_t index)
{
    return self->list->strands_given ? self->list->alignments[index].reverse
                                     : self->owner->options.strand == ADIAG_STRAND_REVERSE;
}

static growable *trial_list(const chunk_plan *self, bool turned)
{
    return turned ? &self->slot->turned_trials : &self->slot->trials;
}

static size_t all_trials(const chunk_plan *self)
{
    return self->trials[false] + self->trials[true];
}

static const scoring_scheme *scheme_for(const planner *self, bool turned)
{
    return turned ? &self->owner->scoring->mirror : &self->owner->scoring->scheme;
}

static pair turn_if(bool turned, pair subject)
{
    return turned ? (pair){subject.target, subject.query} : subject;
}

static adiag_status add_trials(chunk_plan *self, bool turned, pair upright, const windows *cut,
                               adiag_error *error)
{
    const pair whole = turn_if(turned, upright);
    growable *list = trial_list(self, turned);
    TRY(growable_reserve(list, self->trials[turned] + cut->count, sizeof(pair), error));
    for (size_t window = 0; window < cut->count; window++) {
        const size_t start = window * cut->step;
        const size_t length = MIN(cut->length, (size_t)whole.target.length - start);
        ((pair *)list->data)[self->trials[turned]++] =
            (pair){whole.query, {whole.target.offset + start, (int32_t)length}};
    }
    return ADIAG_OK;
}

static adiag_status add_item(chunk_plan *self, adiag_pair which, bool reverse, adiag_error *error)
{
    const planner *plan = self->plan;
    engine_slot *slot = self->slot;
    pair whole;
    TRY(chunk_add(&slot->chunk, reverse ? ROLE_REVERSED_QUERY : ROLE_QUERY, which.query,
                  &whole.query, error));
    TRY(chunk_add(&slot->chunk, ROLE_TARGET, which.target, &whole.target, error));
    const size_t m = (size_t)whole.query.length;
    const size_t n = (size_t)whole.target.length;
    item *added = (item *)slot->items.data + self->items++;
    *added = (item){.final = (uint32_t)self->finals, .reverse = reverse, .empty = m == 0 || n == 0};
    if (added->empty)
        return ADIAG_OK;
    self->cells += (double)(int64_t)(m * n);

    if (plan->list->runs)
        ((pair *)slot->finals.data)[self->finals++] = whole;
    const bool turned = m > n && is_lopsided(scheme_for(plan, true), n, m);
    const windows cut =
        plan_windows(&plan->policy, scheme_for(plan, turned), turned ? n : m, turned ? m : n);
    if (plan->list->runs && cut.count * plan->strands == 1)
        return ADIAG_OK;
    added->turned = turned;
    added->first_trial = (uint32_t)self->trials[turned];
    added->trials = (uint32_t)(cut.count * plan->strands);
    TRY(add_trials(self, turned, whole, &cut, error));
    if (plan->strands == 1)
        return ADIAG_OK;
    TRY(chunk_add(&slot->chunk, ROLE_REVERSED_QUERY, which.query, &whole.query, error));
    return add_trials(self, turned, whole, &cut, error);
}

static bool has_room(const chunk_plan *self, adiag_pair which, bool reverse, size_t code_limit)
{
    const chunk *held = &self->slot->chunk;
    const adiag_batch *batch = &self->plan->owner->batch;
    const size_t strands = self->plan->strands;
    if (held->code_count + strands * batch->queries[which.query].length +
            batch->targets[which.target].length <=
        code_limit)
        return true;
    const size_t query =
        chunk_growth(held, reverse ? ROLE_REVERSED_QUERY : ROLE_QUERY, which.query);
    return held->code_count + strands * query + chunk_growth(held, ROLE_TARGET, which.target) <=
           code_limit;
}

static adiag_status plan_chunk(void *shared, engine_slot *slot, void *blank, bool *more,
                               adiag_error *error)
{
    planner *plan = shared;
    const pair_list *list = plan->list;
    const chunk_limits limit = plan->owner->engines->limits;
    const size_t most = MIN(list->count - plan->next, MIN(limit.entries, MOST_ITEMS));
    *more = most > 0;
    if (!*more)
        return ADIAG_OK;
    chunk_plan *self = blank;
    *self = (chunk_plan){.plan = plan, .slot = slot, .first = plan->next};
    TRY(chunk_begin(&slot->chunk, &plan->owner->batch, 2 * most, error));
    TRY(growable_reserve(&slot->items, most, sizeof(item), error));
    TRY(growable_reserve(&slot->finals, list->runs ? most : 0, sizeof(pair), error));
    TRY(growable_reserve(&slot->trials, list->runs ? 0 : most, sizeof(pair), error));

    const double cell_limit = chunk_share(plan->owner, list->cells);
    size_t code_limit = SIZE_MAX;
    while (self->items < most && all_trials(self) < limit.entries && self->cells <= cell_limit) {
        const adiag_pair which = pair_at(plan, plan->next);
        const bool reverse = starts_reversed(plan, plan->next);
        if (!has_room(self, which, reverse, code_limit))
            break;
        TRY(add_item(self, which, reverse, error));
        plan->next++;
        /* A genome that alone overfills a piece still takes many reads along. */
        if (self->items == 1)
            code_limit = MAX(limit.codes, slot->chunk.code_count + limit.codes / 8);
    }
    return ADIAG_OK;
}

static adiag_status choose_winners(void *shared, size_t task, int worker, adiag_error *error)
{
    (void)worker, (void)error;
    const chunk_plan *self = shared;
    const pair *trials = trial_list(self, self->turned)->data;
    const path *scored = self->slot->outcomes.data;
    const size_t end = MIN((task + 1) * ITEMS_PER_TASK, self->items);
    for (size_t index = task * ITEMS_PER_TASK; index < end; index++) {
        item *one = (item *)self->slot->items.data + index;
        if (one->trials == 0 || one->turned != self->turned)
            continue;
        uint32_t best = one->first_trial;
        for (uint32_t trial = best + 1; trial < one->first_trial + one->trials; trial++)
            if (scored[trial].score > scored[best].score)
                best = trial;
        one->score = scored[best].score;
        if (self->plan->strands == 2) {
            one->trials /= 2;
            one->reverse = best - one->first_trial >= one->trials;
            one->first_trial += one->reverse ? one->trials : 0;
        }
        one->shift = (int32_t)(trials[best].target.offset - trials[one->first_trial].target.offset);
        if (self->plan->list->runs)
            ((pair *)self->slot->finals.data)[one->final] = turn_if(one->turned, trials[best]);
    }
    return ADIAG_OK;
}

/* Puts the rivals, upright, in place of the turned trials, and returns how many there are. At a
 * score of 0 nothing aligns, so any window will do. */
static size_t gather_rivals(const chunk_plan *self)
{
    pair *trials = self->slot->turned_trials.data;
    const path *scored = self->slot->outcomes.data;
    item *items = self->slot->items.data;
    uint32_t count = 0;
    for (item *one = items; one < items + self->items; one++) {
        if (!one->turned)
            continue;
        const uint32_t first = count;
        for (uint32_t trial = one->first_trial; trial < one->first_trial + one->trials; trial++)
            if (one->score > 0 && scored[trial].score == one->score)
                trials[count++] = turn_if(true, trials[trial]);
        count = count - first > 1 ? count : first;
        one->first_trial = first;
        one->trials = count - first;
    }
    return count;
}

/* The first rival is the final so far. Of those that end in the leftmost column, the first holds
 * the top row's end and every path to it. */
static void choose_rival(const chunk_plan *self, item *one)
{
    const pair *rivals = (const pair *)self->slot->turned_trials.data + one->first_trial;
    const path *traced = (const path *)self->slot->outcomes.data + one->first_trial;
    uint32_t best = 0;
    for (uint32_t rival = 1; rival < one->trials; rival++)
        if (traced[rival].target_end < traced[best].target_end)
            best = rival;
    one->shift += (int32_t)(rivals[best].query.offset - rivals->query.offset);
    ((pair *)self->slot->finals.data)[one->final] = rivals[best];
}

static adiag_status path_of_empty(const planner *plan, adiag_pair which, path *found,
                                  adiag_error *error)
{
    const adiag_batch *batch = &plan->owner->batch;
    adiag_run gap;
    *found = border_path(&plan->owner->scoring->scheme, (int32_t)batch->queries[which.query].length,
                         (int32_t)batch->targets[which.target].length, &gap);
    if (!plan->list->runs || found->run_count == 0) {
        *found = (path){.score = found->score};
        return ADIAG_OK;
    }
    adiag_run *kept = arena_take(plan->list->runs, 1, sizeof *kept, error);
    found->runs = kept;
    if (!kept)
        return ADIAG_ERROR_MEMORY;
    *kept = gap;
    return ADIAG_OK;
}

static adiag_alignment as_alignment(const call *owner, adiag_pair which, const item *one,
                                    const path *found)
{
    adiag_alignment made = {.query = which.query,
                            .target = which.target,
                            .score = unscaled(owner->scoring, found->score),
                            .reverse = one->reverse};
    if (found->run_count == 0)
        return made;
    const size_t m = owner->batch.queries[which.query].length;
    const size_t rows_before = one->turned ? (size_t)one->shift : 0;
    const size_t columns_before = one->turned ? 0 : (size_t)one->shift;
    const size_t top = rows_before + (size_t)found->query_start;
    const size_t bottom = rows_before + (size_t)found->query_end;
    made.query_start = one->reverse ? m - bottom : top;
    made.query_end = one->reverse ? m - top : bottom;
    made.target_start = columns_before + (size_t)found->target_start;
    made.target_end = columns_before + (size_t)found->target_end;
    made.cigar = found->runs;
    made.cigar_length = found->run_count;
    return made;
}

static adiag_status deliver(void *shared, size_t task, int worker, adiag_error *error)
{
    (void)worker;
    const chunk_plan *self = shared;
    const planner *plan = self->plan;
    const size_t end = MIN((task + 1) * ITEMS_PER_TASK, self->items);
    for (size_t index = task * ITEMS_PER_TASK; index < end; index++) {
        const item *one = (const item *)self->slot->items.data + index;
        const adiag_pair which = pair_at(plan, self->first + index);
        path found = {.score = one->score};
        if (one->empty)
            TRY(path_of_empty(plan, which, &found, error));
        else if (plan->list->runs)
            found = ((const path *)self->slot->outcomes.data)[one->final];
        plan->list->alignments[self->first + index] = as_alignment(plan->owner, which, one, &found);
    }
    return ADIAG_OK;
}

/* Only progress needs the sum, so it is left out when nobody is told. */
static double cells_of(const call *owner, const pair *pairs, size_t count)
{
    double cells = 0;
    for (size_t index = 0; owner->monitor->callback && index < count; index++)
        cells += (double)((int64_t)pairs[index].query.length * pairs[index].target.length);
    return cells;
}

static adiag_status run_engine(const chunk_plan *self, const job *work, const pair *pairs,
                               size_t count, arena *runs, double share, adiag_error *error)
{
    if (count == 0)
        return ADIAG_OK;
    const call *owner = self->plan->owner;
    engine_slot *slot = self->slot;
    TRY(growable_reserve(&slot->outcomes, count, sizeof(path), error));
    progress_stage part;
    job staged = *work;
    staged.monitor = stage_begin(&part, owner, cells_of(owner, pairs, count), share);
    const align_request wanted = {runs ? TASK_PATH : TASK_SCORE, pairs, NULL, count,
                                  slot->outcomes.data,           runs};
    TRY(slot->engine->align(slot->engine, &staged, &wanted, error));
    return stage_end(&part, error);
}

static adiag_status judge_trials(chunk_plan *self, job work, bool turned, double share_each,
                                 adiag_error *error)
{
    const size_t count = self->trials[turned];
    self->turned = turned;
    work.scheme = scheme_for(self->plan, turned);
    TRY(run_engine(self, &work, trial_list(self, turned)->data, count, NULL,
                   share_each * (double)count, error));
    return workers_run(context_workers(self->plan->owner->context),
                       count ? DIVIDE_UP(self->items, ITEMS_PER_TASK) : 0, choose_winners, self,
                       error);
}

/* Only a trace tells where an alignment ends. The rivals' CIGARs are not kept, as there may be
 * thousands to one result. Outside local mode all ends lie in the last column. */
static adiag_status judge_rivals(const chunk_plan *self, const job *work, adiag_error *error)
{
    if (self->trials[true] == 0 || !self->plan->list->runs || !work->scheme->local)
        return ADIAG_OK;
    arena runs = {0};
    const adiag_status status = run_engine(self, work, self->slot->turned_trials.data,
                                           gather_rivals(self), &runs, 0, error);
    item *items = self->slot->items.data;
    for (item *one = items; status == ADIAG_OK && one < items + self->items; one++)
        if (one->turned && one->trials)
            choose_rival(self, one);
    arena_free(&runs);
    return status;
}

static adiag_status perform_chunk(void *shared, engine_slot *slot, void *planned,
                                  adiag_error *error)
{
    const planner *plan = shared;
    chunk_plan *self = planned;
    const double share = plan->list->share * self->cells / fmax(plan->list->cells, 1);
    const double share_each = share / fmax((double)(all_trials(self) + self->finals), 1);

    job work;
    TRY(call_encode(plan->owner, slot, &work, error));
    TRY(judge_trials(self, work, false, share_each, error));
    TRY(judge_trials(self, work, true, share_each, error));
    TRY(judge_rivals(self, &work, error));
    TRY(run_engine(self, &work, slot->finals.data, self->finals, plan->list->runs,
                   share_each * (double)self->finals, error));
    return workers_run(context_workers(plan->owner->context),
                       DIVIDE_UP(self->items, ITEMS_PER_TASK), deliver, self, error);
}

adiag_status align_pairs(const call *owner, const pair_list *list, adiag_error *error)
{
    const engine_set *engines = owner->engines;
    const size_t strands = list->strands_given ? 1 : strand_count(owner);
    /* One pair's windows all go to one station, so only its lanes count. */
    const double lanes = (double)(engines->slots->engine->lanes * MIN(engines->count, list->count));
    planner plan = {.owner = owner, .list = list, .strands = strands};
    plan.policy = (window_policy){.lane_cells = list->cells * (double)strands / fmax(lanes, 1),
                                  .traced = list->runs != NULL,
                                  /* An engine keeps a row of scores as long as a window. */
                                  .longest_step = engines->limits.codes / 4,
                                  .most = engines->limits.entries / strands};
    const chunk_operations work = {plan_chunk, perform_chunk, &plan, sizeof(chunk_plan)};
    return call_share_out(owner, &work, error);
}

double given_cells(const call *owner, const pair_list *list)
{
    double cells = 0;
    for (const adiag_alignment *at = list->alignments; at < list->alignments + list->count; at++)
        cells += (double)owner->batch.queries[at->query].length *
                 (double)owner->batch.targets[at->target].length;
    return cells;
}

adiag_status align_batch(const call *owner, adiag_results *results, adiag_error *error)
{
    TRY(results_reserve(results, owner->pair_count, error));
    const pair_list list = {.alignments = results->alignments,
                            .count = results->count,
                            .runs = owner->options.score_only ? NULL : &results->runs,
                            .cells = owner->cells,
                            .share = 1};
    return align_pairs(owner, &list, error);
}
