/* Finds the regions of an index's text in which one query's seeds meet a plan's demand. Two tests
 * follow each other: hits are counted in bins of diagonals, and what that leaves is chained. */
#ifndef SEEDS_SEED_COUNT_H
#define SEEDS_SEED_COUNT_H

#include "base/sort.h"
#include "core/candidate.h"
#include "seeds/seed_plan.h"
#include "seeds/word_index.h"

typedef struct seeded_region {
    size_t target;
    target_region region; /* its end may lie past the target's */
    int32_t bound;
} seeded_region;

/* One query's task, and what has come of it in the parts of the text so far. */
typedef struct seeded_query {
    size_t query;
    seed_plan plan; /* its length is 0 once the seeds have failed */
    /* With this at 0 or more, only the best places are wanted: the plan's least score may be raised
     * to what its best bin suggests, less this lead. */
    int32_t lead;
    LIST(seeded_region) regions;
} seeded_query;

typedef struct query_seed {
    uint32_t word;
    int32_t number, row; /* along its strand */
    bool reverse;
    const uint32_t *first, *end; /* its places */
} query_seed;

typedef struct chained_hit {
    int32_t number;
    int64_t diagonal, value;
} chained_hit;

/* One thread's. Starts as {0}, and keeps its memory from one query to the next. */
typedef struct seed_counter {
    _Alignas(64) GROWABLE(uint8_t) codes;
    LIST(query_seed) seeds;
    GROWABLE(uint32_t) bins, stamps;
    LIST(sort_item) hits;
    GROWABLE(chained_hit) chain;
    double looked_up, counted, chained; /* so far: hits, and the regions that each test left */
} seed_counter;

/* Sets the bit of each word of the index that begins with one of the query's seeds. */
adiag_status mark_seeds(seed_counter *self, const seed_rules *rules, seeded_query *task,
                        uint64_t *wanted, adiag_error *error);

adiag_status count_seeds(seed_counter *self, const seed_rules *rules, const adiag_index *index,
                         seeded_query *task, adiag_error *error);

void seed_counter_free(seed_counter *self);

#endif
