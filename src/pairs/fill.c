/* Aligns a list of pairs on the engines: picks the device, cuts the list into chunks that fit the
 * budget, and writes the results. */
#include "base/numbers.h"
#include "base/status.h"
#include "core/recurrence.h"
#include "gpu/gpu.h"
#include "pairs/stages.h"

enum {
    PAIRS_PER_TASK = 4096,
    /* Planning is serial, and several times slower in memory that it touches for the first time. */
    MOST_PAIRS = 1 << 18,
    FEWEST_OVERLAPPED = 1 << 16, /* pairs for each card */
    /* Of so many pairs, a slot takes at a time enough to fill its card a few times over. */
    FEWEST_IN_RANGE = 1 << 13,
    TURNS = 2,
    SMALL_PAIR = 150000,     /* cells that a card fills sooner than a few threads prepare them */
    GPU_WINDOW_CELLS = 25000 /* that a card could fill while the host lists and plans a window */
};

typedef struct pair_planner {
    const pair_list *list;
    const engine_set *engines;
    window_policy policy;
    size_t strands;
    const size_t *chosen;
    size_t next;
    size_t range; /* pairs that a slot takes at a time, or 0 to go by their cells */
    int other_streams;
    bool whole_targets; /* are encoded, for all the slices of them to share */
} pair_planner;

typedef struct chunk_plan {
    const pair_planner *plan;
    engine_slot *slot;
} chunk_plan;

static size_t index_at(const pair_planner *self, size_t place)
{
    return self->chosen ? self->chosen[place] : place;
}

static slice encoded_target(const pair_planner *self, slice part)
{
    const bool within = part.start + part.length <= part.whole->length;
    return self->whole_targets && within ? whole_slice(part.whole) : part;
}

static adiag_status add_pair(chunk_plan *self, slice_pair both, int32_t least_score,
                             adiag_error *error)
{
    chunk *held = &self->slot->chunk;
    pair strands[2];
    TRY(chunk_add(held, false, both.query, &strands->query, error));
    const slice encoded = encoded_target(self->plan, both.target);
    TRY(chunk_add(held, true, encoded, &strands->target, error));
    strands->target = (span){strands->target.offset + both.target.start - encoded.start,
                             (int32_t)both.target.length};
    if (self->plan->strands == 2) {
        strands[1].target = strands->target;
        TRY(chunk_add(held, false, other_strand(both.query), &strands[1].query, error));
    }
    return window_set_add(&self->slot->windows, &self->plan->policy, strands, both.query.reverse,
                          least_score, error);
}

static bool has_room(const chunk_plan *self, slice_pair both, size_t code_limit)
{
    const chunk *held = &self->slot->chunk;
    const size_t strands = self->plan->strands;
    both.target = encoded_target(self->plan, both.target);
    return held->code_count + strands * both.query.length + both.target.length <= code_limit ||
           held->code_count + strands * chunk_growth(held, false, both.query) +
                   chunk_growth(held, true, both.target) <=
               code_limit;
}

/* Slots take their ranges in turn, so this must be quick. */
static adiag_status take_range(void *shared, engine_slot *slot, bool *more, adiag_error *error)
{
    (void)error;
    pair_planner *plan = shared;
    const pair_list *list = plan->list;
    const size_t first = plan->next;
    const double most = chunk_share(plan->engines, list->cells);
    plan->next = isinf(most) ? list->count : MIN(first + plan->range, list->count);
    for (double cells = 0; !plan->range && plan->next < list->count && cells <= most; plan->next++)
        cells += cells_in_slices(slices_at(list, index_at(plan, plan->next)));
    slot->first = first;
    slot->end = plan->next;
    *more = plan->next > first;
    return ADIAG_OK;
}

/* Makes a chunk of the first pairs of the range. */
static adiag_status plan_chunk(chunk_plan *self, adiag_error *error)
{
    const pair_planner *plan = self->plan;
    const pair_list *list = plan->list;
    engine_slot *slot = self->slot;
    const chunk_limits limit = plan->engines->limits;
    const size_t most = MIN(slot->end - slot->first, MIN(limit.entries, MOST_PAIRS));
    TRY(chunk_begin(&slot->chunk, list->owner, 2 * most, error));
    window_set *set = &slot->windows;
    TRY(window_set_begin(set, list->scoring, plan->strands, runs_of(list), most, error));

    size_t code_limit = SIZE_MAX;
    while (set->pairs.count < most && window_count(set) < limit.entries) {
        const size_t next = slot->first + set->pairs.count;
        const slice_pair both = slices_at(list, index_at(plan, next));
        if (!has_room(self, both, code_limit))
            break;
        TRY(add_pair(self, both, least_score_at(list, next), error));
        /* A genome that alone overfills a chunk still takes many reads along. */
        if (set->pairs.count == 1)
            code_limit = MAX(limit.codes, slot->chunk.code_count + limit.codes / 8);
    }
    return ADIAG_OK;
}

static adiag_status complete_empty(const pair_list *list, size_t index, bool reverse,
                                   adiag_error *error)
{
    const slice_pair both = slices_at(list, index);
    adiag_run gap;
    path found = border_path(&list->scoring->scheme, (int32_t)both.query.length,
                             (int32_t)both.target.length, &gap);
    found.run_count = list->keeper ? found.run_count : 0;
    TRY(cigar_keep(&(cigar_pool){.store = runs_of(list)}, &found, error));
    complete_row(list, index, reverse, found);
    return ADIAG_OK;
}

static adiag_status deliver(void *shared, size_t task, int worker, adiag_error *error)
{
    (void)worker;
    const chunk_plan *self = shared;
    const pair_planner *plan = self->plan;
    const window_set *set = &self->slot->windows;
    const size_t end = MIN((task + 1) * PAIRS_PER_TASK, set->pairs.count);
    for (size_t index = task * PAIRS_PER_TASK; index < end; index++) {
        const chunk_pair *one = &set->pairs.at[index];
        const size_t place = index_at(plan, self->slot->first + index);
        if (one->empty)
            TRY(complete_empty(plan->list, place, one->reverse, error));
        else
            complete_row(plan->list, place, one->reverse, window_set_path(set, one));
    }
    return ADIAG_OK;
}

static adiag_status align_chunk(chunk_plan *self, workers *pool, adiag_error *error)
{
    const pair_list *list = self->plan->list;
    engine_slot *slot = self->slot;
    window_set *set = &slot->windows;
    set->engine = slot->engine;
    set->pool = pool;
    TRY(slot->gpu
            ? chunk_encode_to_gpu(&slot->chunk, list->scoring, slot->engine, &set->work, error)
            : chunk_encode(&slot->chunk, list->scoring, pool, &set->work, error));
    set->work.totals_only = list->totals_only;
    set->work.other_streams = self->plan->other_streams;
    for (size_t at = 0; list->siftings && !slot->gpu && at < set->pairs.count; at++)
        TRY(window_set_sift(set, at, list->siftings[index_at(self->plan, slot->first + at)],
                            error));
    TRY(window_set_settle(set, error));
    return workers_run(pool, DIVIDE_UP(set->pairs.count, PAIRS_PER_TASK), deliver, self, error);
}

/* The allocation that failed is seldom the last, so it cannot say what budget would do. */
static void name_gpu_budget(const pair_planner *plan, const device *gpu, adiag_error *error)
{
    size_t letters = 0;
    for (size_t place = 0; place < plan->list->count; place++) {
        const slice_pair both = slices_at(plan->list, index_at(plan, place));
        letters = MAX(letters, plan->strands * both.query.length + both.target.length);
    }
    const size_t enough = gpu_budget_for(letters, plan->list->keeper != NULL);
    if (device_available(gpu) < enough)
        explain(error, "too little GPU memory: this pair needs a budget of at least %zu bytes",
                enough);
}

/* Overlapping slots each use their own threads, rather than wait in turn for all of them. */
static adiag_status align_chunk_on_gpu(chunk_plan *self, workers *all, adiag_error *error)
{
    device *gpu = self->slot->gpu;
    workers *pool = self->plan->range ? self->slot->share : all;
    const size_t mark = device_mark(gpu);
    device_borrow_workers(gpu, pool);
    const adiag_status status = align_chunk(self, pool, error);
    device_borrow_workers(gpu, all);
    device_release(gpu, mark);
    if (status == ADIAG_ERROR_MEMORY)
        name_gpu_budget(self->plan, gpu, error);
    return status;
}

static adiag_status align_range(void *shared, engine_slot *slot, adiag_error *error)
{
    chunk_plan self = {shared, slot};
    workers *all = self.plan->list->owner->context->pool;
    for (; slot->first < slot->end; slot->first += slot->windows.pairs.count) {
        TRY(plan_chunk(&self, error));
        TRY((slot->gpu ? align_chunk_on_gpu : align_chunk)(&self, all, error));
    }
    return ADIAG_OK;
}

/* The card waits for the first ranges, so each slot takes several. A range of whole loads of the
 * engine's lanes leaves none of them idle at its end. */
static size_t range_size(const engine_set *overlapped, size_t pairs)
{
    const size_t lanes = overlapped->slots->engine->lanes;
    const size_t even = DIVIDE_UP(pairs, MIN(overlapped->count * TURNS, pairs / FEWEST_IN_RANGE));
    return MIN(even < 2 * lanes ? even : ROUND_UP(even, lanes), MOST_PAIRS);
}

/* Whether those of one chunk would take more codes than all targets, as many queries' windows do.
 */
static bool slices_outgrow_targets(const pair_planner *self, chunk_limits limit)
{
    double letters = 0;
    for (size_t at = 0; at < MIN(MIN(self->list->count, FEWEST_IN_RANGE), limit.entries); at++)
        letters += slices_at(self->list, index_at(self, at)).target.length;
    return self->list->owner->target_letters < fmin(letters, (double)limit.codes / 2);
}

adiag_status fill_pairs(const pair_list *list, const size_t *chosen, adiag_error *error)
{
    if (list->count == 0)
        return ADIAG_OK;
    adiag_context *context = list->owner->context;
    const size_t strands = strands_in(list);
    engine_set *engines = NULL;
    TRY(context_engines(context, list->cells * (double)strands * (1 - list->pruned_share),
                        cpu_gain(list->owner, list->scoring, list->count), list->keeper, &engines,
                        error));
    engine_set overlapped = *engines;
    /* One pair's windows all go to one engine, so only its lanes count. */
    const double lanes = (double)(engines->slots->engine->lanes * MIN(engines->count, list->count));
    pair_planner plan = {
        .list = list, .engines = &overlapped, .strands = strands, .chosen = chosen};
    plan.policy = (window_policy){.lane_cells = list->cells * (double)strands / fmax(lanes, 1),
                                  .traced = list->keeper != NULL,
                                  /* An engine keeps a row of scores as long as a window. */
                                  .longest_step = engines->limits.codes / 4,
                                  .most = engines->limits.entries / strands,
                                  .upkeep_cells = engines->slots->gpu ? GPU_WINDOW_CELLS : 0};
    plan.whole_targets = list->sliced && slices_outgrow_targets(&plan, engines->limits);
    const bool small = list->cells * (double)strands < SMALL_PAIR * (double)list->count;
    if (list->count >= FEWEST_OVERLAPPED * engines->count)
        TRY(engine_set_overlapped(engines, context->pool, small ? list->count : 0, &overlapped,
                                  error));
    plan.other_streams = (int)(overlapped.count / engines->count) - 1;
    plan.range = plan.other_streams ? range_size(&overlapped, list->count) : 0;
    return engine_set_share_out(&overlapped, (chunk_operations){take_range, align_range, &plan},
                                error);
}
