#include "seeds/seed_count.h"

#include "base/status.h"

#include <stdlib.h>
#include <string.h>

enum {
    BINS_PER_HIT = 8, /* at most: bins that share a counter only add to it */
    FEW_HITS = 32,
    LONGEST_CHAIN = 2048,
    REGIONS_IN_TEXT = 20, /* with fewer, a region that proves too noisy adds much to the fill */
    /* A hit that is kept is sorted by strand, segment and diagonal. */
    DIAGONAL_BITS = 32,
    STRAND_BIT = 63,
    CELLS_PER_HIT = 500, /* with fewer, a fill costs less than the hits */
    CELLS_PER_KEPT_HIT = 4000,
    BUDGET_PER_KEPT_HIT = 256 /* bytes, of which it and its sorting take about a sixth */
};

/* The reverse strand's seeds mirror the forward one's. A bad letter ends the plan, so that an
 * engine reports it. */
static adiag_status cut_query(seed_counter *self, const seed_rules *rules, seeded_query *task,
                              seed_census *census, adiag_error *error)
{
    const call *owner = rules->owner;
    slice query = query_slice(owner, task->query);
    const int32_t m = (int32_t)query.length, q = task->plan.length,
                  margin = margin_of(rules, task->plan);
    const int32_t count = (m - 2 * margin) / q;
    TRY(RESERVE(self->codes, query.length, error));
    TRY(RESERVE(self->seeds, 2 * (size_t)count + 1, error));
    const uint8_t *codes = self->codes.at;
    self->seeds.count = 0;
    for (size_t strand = 0; strand < strand_count(owner); strand++, query = other_strand(query)) {
        const uint8_t highest =
            write_codes(owner->context->kernels, &owner->scoring->alphabet, query, self->codes.at);
        if (highest == NOT_A_LETTER) {
            task->plan.length = 0;
            return ADIAG_OK;
        }
        *census = (seed_census){m, 0, (int64_t)m * rules->match, highest >= DNA_N, 0};
        bool weak[2] = {false, false};
        for (int32_t at = 0; at < margin; at++) {
            weak[0] |= codes[at] >= DNA_N;
            weak[1] |= codes[m - 1 - at] >= DNA_N;
        }
        census->weak_margins = weak[0] + weak[1];
        for (int32_t at = 0; (census->ambiguous || rules->least_match < rules->match) && at < m;
             at++)
            census->perfect -= rules->match - rules->best[codes[at]];
        const int32_t first = strand ? m - margin - count * q : margin;
        for (int32_t number = 0; number < count; number++) {
            query_seed seed = {
                .number = number, .row = first + number * q, .reverse = query.reverse};
            bool plain = true;
            for (int32_t at = seed.row; at < seed.row + q; at++) {
                seed.word = seed.word << 2 | codes[at];
                plain &= codes[at] < DNA_N;
            }
            if (plain)
                TRY(APPEND(self->seeds, seed, error));
            census->seeds += plain;
        }
    }
    return ADIAG_OK;
}

/* Ambiguous letters take seeds away, which shorter ones may make up for. */
static adiag_status list_seeds(seed_counter *self, const seed_rules *rules, seeded_query *task,
                               seed_census *census, adiag_error *error)
{
    for (; task->plan.length >= SHORTEST_SEED; task->plan.length--) {
        TRY(cut_query(self, rules, task, census, error));
        if (!task->plan.length || !census->ambiguous || plan_holds(rules, task->plan, *census))
            return ADIAG_OK;
    }
    task->plan.length = 0;
    return ADIAG_OK;
}

adiag_status mark_seeds(seed_counter *self, const seed_rules *rules, seeded_query *task,
                        uint64_t *wanted, adiag_error *error)
{
    TRY(list_seeds(self, rules, task, &(seed_census){0}, error));
    if (!task->plan.length)
        return ADIAG_OK;
    const int rest_bits = 2 * (rules->word_length - task->plan.length);
    for (const query_seed *seed = self->seeds.at; seed < self->seeds.at + self->seeds.count; seed++)
        for (uint32_t word = seed->word << rest_bits; word < (seed->word + 1) << rest_bits; word++)
            wanted[word / 64] |= UINT64_C(1) << word % 64;
    return ADIAG_OK;
}

/* Returns the number of hits. Nearly every read here misses the cache, so all are asked for first.
 */
static size_t look_up(seed_counter *self, const adiag_index *index, int32_t length)
{
    const int rest_bits = 2 * (index->word_length - length);
    query_seed *const end = self->seeds.at + self->seeds.count;
    for (const query_seed *seed = self->seeds.at; seed < end; seed++)
        __builtin_prefetch(&index->first[seed->word << rest_bits]);
    size_t hits = 0;
    for (query_seed *seed = self->seeds.at; seed < end; seed++) {
        seed->first = index->places + index->first[seed->word << rest_bits];
        seed->end = index->places + index->first[(seed->word + 1) << rest_bits];
        __builtin_prefetch(seed->first);
        hits += (size_t)(seed->end - seed->first);
    }
    return hits;
}

/* Lists a seed once more for each blurred word whose bases it has, up to `most` times in all. Most
 * words have a head or a tail of bases alone, which no seed shares. */
static adiag_status look_up_blurred(seed_counter *self, const adiag_index *index, int32_t length,
                                    size_t most, adiag_error *error)
{
    enum { PART = (1 << 2 * SHORTEST_SEED) - 1 };
    const int rest_bits = 2 * (index->word_length - length), head = 2 * (length - SHORTEST_SEED);
    const size_t count = self->seeds.count;
    bool heads[PART + 1] = {false}, tails[PART + 1] = {false};
    for (const query_seed *seed = self->seeds.at; seed < self->seeds.at + count; seed++)
        heads[seed->word >> head] = tails[seed->word & PART] = true;
    for (const blurred_word *next = index->blurred;
         next < index->blurred + index->blurred_count && self->seeds.count < count + most; next++) {
        const uint32_t word = next->word >> rest_bits, unknown = next->unknown >> rest_bits;
        const bool may_fit = ((unknown >> head != 0) | heads[word >> head]) &
                             (((unknown & PART) != 0) | tails[word & PART]);
        if (!may_fit)
            continue;
        for (size_t at = 0; at < count; at++) {
            query_seed seed = self->seeds.at[at];
            seed.first = &next->place;
            seed.end = seed.first + 1;
            if (!((seed.word ^ word) & ~unknown))
                TRY(APPEND(self->seeds, seed, error));
        }
    }
    return ADIAG_OK;
}

/* ---- The first test: bins at least as wide as the band, of which two neighbours hold it ---- */

typedef struct bin_table {
    uint32_t *counts;
    uint32_t mask, letters;
    int shift;
} bin_table;

static uint32_t bin_of(const bin_table *bins, const query_seed *seed, uint32_t place)
{
    return ((place + bins->letters - (uint32_t)seed->row) >> bins->shift) +
           seed->reverse * (bins->mask / 2);
}

static uint32_t count_around(const bin_table *bins, uint32_t bin)
{
    return bins->counts[bin & bins->mask] +
           MAX(bins->counts[(bin - 1) & bins->mask], bins->counts[(bin + 1) & bins->mask]);
}

/* Returns the highest count of one bin. */
static uint32_t count_hits(const seed_counter *self, bin_table bins)
{
    uint32_t highest = 0;
    memset(bins.counts, 0, ((size_t)bins.mask + 1) * sizeof *bins.counts);
    for (size_t number = 0; number < self->seeds.count; number++) {
        const query_seed seed = self->seeds.at[number];
        for (const uint32_t *at = seed.first; at < seed.end; at++) {
            const uint32_t count = ++bins.counts[bin_of(&bins, &seed, *at) & bins.mask];
            highest = MAX(highest, count);
        }
    }
    return highest;
}

static uint32_t best_count(const seed_counter *self, bin_table bins)
{
    uint32_t best = 0;
    for (const query_seed *seed = self->seeds.at; seed < self->seeds.at + self->seeds.count; seed++)
        for (const uint32_t *at = seed->first; at < seed->end; at++)
            best = MAX(best, count_around(&bins, bin_of(&bins, seed, *at)));
    return best;
}

/* In a tandem repeat the bins rule nothing out, and the hits grow as the cells do. */
static size_t most_kept_hits(const seed_rules *rules, seed_plan plan, int32_t letters)
{
    adiag_context *context = rules->owner->context;
    const double threads = context->options.threads;
    const double repaid =
        plan.time > 0 ? letters * rules->text_letters / CELLS_PER_KEPT_HIT : INFINITY;
    return (size_t)fmin(repaid, (double)context->budget / threads / BUDGET_PER_KEPT_HIT);
}

/* For hits so dense that a whole band has enough by chance. A run of narrow bins must then earn the
 * demand's value and pay for its width too. Leaves the seeds demanded in each bin of such a run,
 * and 0 in the others. */
static void keep_rich_runs(bin_table bins, uint32_t *before, const seed_demand *demand)
{
    const int64_t toll = (int64_t)(demand->drift_cost * (1 << bins.shift)), credit = demand->credit;
    int64_t run = 0;
    for (size_t bin = 0; bin <= bins.mask; bin++) {
        before[bin] = (uint32_t)MIN(run, UINT32_MAX);
        run = MAX(run + credit * bins.counts[bin] - toll, 0);
    }
    run = 0;
    for (size_t bin = (size_t)bins.mask + 1; bin-- > 0;) {
        run += credit * bins.counts[bin] - toll;
        /* The run's first and last bins add next to nothing to its width. */
        bins.counts[bin] =
            before[bin] + run + 2 * toll >= demand->value ? (uint32_t)demand->seeds : 0;
        run = MAX(run, 0);
    }
}

/* Sizes the table for so many hits. If they are dense, its bins are narrow and each has its own
 * counter. */
static bin_table plan_bins(const adiag_index *index, int32_t letters, size_t hits,
                           const seed_demand *demand, bool *dense)
{
    bin_table bins = {.mask = 7, .letters = (uint32_t)letters};
    while (1 << bins.shift < demand->width)
        bins.shift++;
    const size_t diagonals = 2 * ((size_t)index->text_length + bins.letters);
    *dense = demand->drift_cost > 0 && bins.shift > NARROW_BIN_BITS &&
             (double)hits * (4 << bins.shift) > (double)diagonals * demand->seeds &&
             hits > diagonals >> (NARROW_BIN_BITS + 3);
    bins.shift = *dense ? NARROW_BIN_BITS : bins.shift;
    const size_t most_bins = (diagonals >> bins.shift) + 8;
    while (bins.mask < (*dense ? most_bins : MIN(BINS_PER_HIT * hits, most_bins)) &&
           bins.mask < INT32_MAX)
        bins.mask = 2 * bins.mask + 1;
    return bins;
}

static adiag_status keep_hits(seed_counter *self, const adiag_index *index, bin_table bins,
                              uint32_t needed, size_t most, adiag_error *error)
{
    for (size_t number = 0; number < self->seeds.count; number++) {
        const query_seed seed = self->seeds.at[number];
        for (const uint32_t *at = seed.first; at < seed.end; at++) {
            if (count_around(&bins, bin_of(&bins, &seed, *at)) < needed)
                continue;
            if (self->hits.count == most)
                return ADIAG_OK;
            const text_segment *segment = segment_at(index, *at);
            const uint64_t key = (uint64_t)seed.reverse << STRAND_BIT |
                                 (uint64_t)(segment - index->segments.at) << DIAGONAL_BITS |
                                 (*at - segment->place + bins.letters - (uint32_t)seed.row);
            TRY(APPEND(self->hits, ((sort_item){key, (uint32_t)seed.number}), error));
        }
    }
    if (self->hits.count > FEW_HITS)
        return radix_sort(NULL, self->hits.at, self->hits.count, error);
    for (size_t sorted = 1; sorted < self->hits.count; sorted++) {
        const sort_item next = self->hits.at[sorted];
        size_t at = sorted;
        for (; at > 0 && self->hits.at[at - 1].key < next.key; at--)
            self->hits.at[at] = self->hits.at[at - 1];
        self->hits.at[at] = next;
    }
    return ADIAG_OK;
}

/* ---- The second test: the best chain of a cluster's hits ---- */

static int by_number(const void *left, const void *right)
{
    return ((const chained_hit *)left)->number - ((const chained_hit *)right)->number;
}

static int64_t chain_value(chained_hit *hits, size_t count, const seed_demand *demand)
{
    qsort(hits, count, sizeof *hits, by_number);
    int64_t best = 0;
    for (chained_hit *next = hits; next < hits + count; next++) {
        int64_t before = 0;
        for (const chained_hit *last = hits; last->number < next->number; last++) {
            const int64_t shift = llabs(next->diagonal - last->diagonal);
            const int64_t spoiled = (int64_t)demand->credit * (next->number - last->number - 1);
            const int64_t excess = shift ? demand->open + shift * demand->extend - spoiled : 0;
            before = MAX(before,
                         last->value - MAX(excess, (int64_t)(demand->drift_cost * (double)shift)));
        }
        next->value = before + demand->credit;
        best = MAX(best, next->value);
    }
    return best;
}

/* No less than the best chain's. Chaining is spared where the count is far above chance. */
static int64_t value_of(seed_counter *self, const sort_item *hits, size_t count,
                        const seed_demand *demand)
{
    const uint32_t stamp = (uint32_t)(hits - self->hits.at) + 1;
    int32_t seeds = 0;
    for (size_t at = 0; at < count; at++) {
        seeds += self->stamps.at[hits[at].index] != stamp;
        self->stamps.at[hits[at].index] = stamp;
    }
    self->counted += seeds >= demand->seeds;
    const bool is_plain_match = seeds > 2 * demand->seeds + 4 ||
                                (seeds > FEW_HITS && 4 * (size_t)seeds > self->seeds.count);
    if (seeds < demand->seeds || is_plain_match || count > LONGEST_CHAIN ||
        hits->key == hits[count - 1].key)
        return (int64_t)seeds * demand->credit;
    for (size_t at = 0; at < count; at++)
        self->chain.at[at] = (chained_hit){(int32_t)hits[at].index, (uint32_t)hits[at].key, 0};
    return chain_value(self->chain.at, count, demand);
}

/* A cluster is a run of hits, from the highest diagonal down, with no step wider than the band. */
static adiag_status list_regions(seed_counter *self, const adiag_index *index, seeded_query *task,
                                 int32_t m, const seed_demand *demand, adiag_error *error)
{
    const size_t seeds = (size_t)(m / task->plan.length) + 1;
    TRY(RESERVE(self->chain, MIN(self->hits.count, LONGEST_CHAIN) + 1, error));
    TRY(RESERVE(self->stamps, seeds, error));
    memset(self->stamps.at, 0, seeds * sizeof *self->stamps.at);
    const sort_item *const all_end = self->hits.at + self->hits.count;
    for (const sort_item *first = self->hits.at, *end; first < all_end; first = end) {
        for (end = first + 1; end < all_end && end[-1].key - end->key <= (uint64_t)demand->width;)
            end++;
        const int64_t value = value_of(self, first, (size_t)(end - first), demand);
        if (value < demand->value)
            continue;
        const text_segment *segment = &index->segments.at[first->key << 1 >> (DIAGONAL_BITS + 1)];
        const int64_t lowest = (int64_t)(uint32_t)end[-1].key - m + segment->start;
        const int64_t highest = (int64_t)(uint32_t)first->key - m + segment->start;
        const target_region region = {(uint32_t)MAX(lowest - demand->width, 0),
                                      (uint32_t)(highest + m + demand->width), (int32_t)lowest,
                                      (int32_t)highest, first->key >> STRAND_BIT};
        const int64_t bound =
            task->plan.least == ANY_SCORE ? NO_BOUND : MIN(demand->unseeded + value, NO_BOUND - 1);
        TRY(APPEND(task->regions, ((seeded_region){segment->target, region, (int32_t)bound}),
                   error));
        self->chained++;
    }
    return ADIAG_OK;
}

/* Guesses the best place's loss from its share of whole seeds. A close match then keeps only its
 * rivals, and a noisy one that seeds are unlikely to prove goes straight to a small fill. */
static void follow_best_bin(const seed_rules *rules, seeded_query *task, seed_census census,
                            int32_t whole, int32_t needed)
{
    if (whole < needed)
        return;
    const double edits = -census.seeds * log((double)MIN(whole, census.seeds) / census.seeds);
    const double ideal = (double)census.perfect - task->lead;
    const double safe = ideal - rules->credit * (2 * edits + 2);
    if (safe > task->plan.least)
        task->plan.least = (int32_t)safe;
    /* Real errors cluster, and a gap costs more than a credit. */
    const double likely = fmax(ideal - 1.6 * rules->credit * edits, ANY_SCORE + 1);
    if (likely >= task->plan.least || edits <= FEW_HITS)
        return;
    const seed_plan proof = plan_seeds(rules, census.letters, (int32_t)likely);
    const double region_letters =
        census.letters + 2.0 * widest_band(rules, task->plan, census.letters);
    if (!proof.length && rules->text_letters < REGIONS_IN_TEXT * region_letters)
        task->plan.length = 0;
}

adiag_status count_seeds(seed_counter *self, const seed_rules *rules, const adiag_index *index,
                         seeded_query *task, adiag_error *error)
{
    seed_census census = {0};
    TRY(list_seeds(self, rules, task, &census, error));
    if (!task->plan.length)
        return ADIAG_OK;
    seed_demand demand = demand_of(rules, task->plan, census);
    size_t hits = look_up(self, index, task->plan.length);
    const size_t seeds = self->seeds.count;
    const size_t most = most_kept_hits(rules, task->plan, census.letters) + 2 * seeds;
    const bool blurs = task->plan.least == ANY_SCORE &&
                       forgives_codes(rules->owner->scoring, &rules->owner->filter) &&
                       index->blurred_count;
    if (blurs && index->blurred)
        TRY(look_up_blurred(self, index, task->plan.length, most, error));
    hits += self->seeds.count - seeds;
    if (demand.seeds < 1 || (blurs && (!index->blurred || self->seeds.count >= seeds + most)) ||
        (task->plan.time > 0 &&
         (double)hits * CELLS_PER_HIT > census.letters * rules->text_letters)) {
        task->plan.length = 0;
        return ADIAG_OK;
    }
    bool dense = false;
    bin_table bins = plan_bins(index, census.letters, hits, &demand, &dense);
    TRY(RESERVE(self->bins, ((size_t)bins.mask + 1) << dense, error));
    bins.counts = self->bins.at;
    self->looked_up += (double)hits;
    if (2 * (int64_t)count_hits(self, bins) < demand.seeds && !dense)
        return ADIAG_OK;
    if (dense)
        keep_rich_runs(bins, bins.counts + bins.mask + 1, &demand);
    if (task->lead >= 0 && !dense) {
        follow_best_bin(rules, task, census, (int32_t)best_count(self, bins), demand.seeds);
        if (!task->plan.length)
            return ADIAG_OK;
        demand = demand_of(rules, task->plan, census);
    }
    self->hits.count = 0;
    TRY(keep_hits(self, index, bins, (uint32_t)demand.seeds, most, error));
    if (self->hits.count == most) {
        task->plan.length = 0;
        return ADIAG_OK;
    }
    return list_regions(self, index, task, census.letters, &demand, error);
}

void seed_counter_free(seed_counter *self)
{
    free(self->codes.at);
    free(self->seeds.at);
    free(self->bins.at);
    free(self->stamps.at);
    free(self->hits.at);
    free(self->chain.at);
}
