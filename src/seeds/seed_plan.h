/* The seed-count bound, and the choice of a seed length for it. docs/algorithm.md has the proof.
 *
 * A query is cut into disjoint seeds. An alignment that passes can spoil only so many of them, and
 * its gaps keep the others within a band of diagonals. A band with fewer whole seeds holds none. */
#ifndef SEEDS_SEED_PLAN_H
#define SEEDS_SEED_PLAN_H

#include "runtime/call.h"

enum { SHORTEST_SEED = 5, NARROW_BIN_BITS = 5 };

/* What holds for all of a call's queries. */
typedef struct seed_rules {
    const call *owner;
    int32_t best[DNA_CODES]; /* the most that a query letter earns on either strand, at least 0 */
    int32_t match;           /* the highest of those */
    int32_t least_match;     /* and the lowest among the bases */
    int32_t credit;          /* what it costs at least to spoil a seed; 0 if scores give no bound */
    double drift_cost; /* that a gap letter costs at least, beyond the credits that it spoils */
    int32_t margin;    /* letters at each end, which cost a credit to leave out */
    double edits_per_letter; /* that the least identity allows; negative if that gives no bound */
    double text_letters;     /* over all strands */
    int word_length;
    bool few_queries; /* so that only their words are indexed */
    double cell_time; /* nanoseconds of one thread */
} seed_rules;

/* False if the call can have no bound at all. */
bool seed_rules_init(seed_rules *self, const call *owner);

typedef struct seed_plan {
    int32_t length; /* of a seed; 0 for no plan */
    /* Every alignment that scores this much is found. With ANY_SCORE, every one that has the
     * filter's identity and coverage. */
    int32_t least;
    int32_t shortest; /* then: the fewest query letters in one that passes */
    float time;       /* nanoseconds, with the chance regions */
} seed_plan;

/* What a query really has. */
typedef struct seed_census {
    int32_t letters;
    int32_t seeds;   /* without an ambiguous letter */
    int64_t perfect; /* no alignment scores more */
    bool ambiguous;
    int32_t weak_margins; /* that hold an ambiguous letter, which may be free to leave out */
} seed_census;

/* Seeds have a value of `credit` each. A shift of k diagonals between two of them costs
 * open + k * extend, less the credits of the seeds between them, and at least k * drift_cost. */
typedef struct seed_demand {
    int32_t seeds;    /* that a passing alignment leaves whole; below 1 there is no bound */
    int32_t width;    /* the most diagonals that it strays */
    int64_t value;    /* that the chain of its whole seeds has */
    int64_t unseeded; /* with a least score: an alignment scores at most this plus that value */
    int32_t credit, open, extend;
    double drift_cost;
} seed_demand;

/* The row at which a plan's first seed starts. As many letters are left at the other end. */
static inline int32_t margin_of(const seed_rules *rules, seed_plan plan)
{
    return plan.least == ANY_SCORE ? 0 : rules->margin;
}

/* The most diagonals that an alignment may stray, whatever the query's letters. */
int32_t widest_band(const seed_rules *rules, seed_plan plan, int32_t letters);

seed_demand demand_of(const seed_rules *rules, seed_plan plan, seed_census query);

/* Whether a plan costs about what it was meant to, with the letters that a query really has. */
bool plan_holds(const seed_rules *rules, seed_plan plan, seed_census query);

/* The cheapest plans for a least score, and for the filter's identity with such a score. */
seed_plan plan_seeds(const seed_rules *rules, int32_t letters, int32_t least);
seed_plan plan_by_identity(const seed_rules *rules, int32_t letters, int32_t least);

/* A plan for a guess at the score, lower than the last one's, that costs little beside a fill. */
seed_plan plan_trial(const seed_rules *rules, int32_t letters, int32_t last);

static inline double fill_time_of(const seed_rules *rules, int32_t letters)
{
    return rules->cell_time * rules->text_letters * letters;
}

#endif
