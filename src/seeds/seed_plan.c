#include "seeds/seed_plan.h"

#include "core/recurrence.h"

enum { LONGEST_QUERY = 1 << 28, TRIAL_SEED_DIVISOR = 8 };

/* Nanoseconds on one thread. They only need to be right within a factor of two. */
static const double lookup_time = 30, hit_time = 3, region_time = 1500, region_cell_time = 0.1;
static const double skew =
    1.08; /* for each letter of a seed: hits in real DNA, over uniform letters */
static const double chained_share = 0.2; /* of chance regions, that their chain does not rule out */
static const double trial_share = 0.02;  /* of a fill */
static const double ruling_out_speed = 3; /* a fill that finds nothing, over the usual one */

/* A spoiled seed holds a mismatch, a deletion or an inserted letter, and one insertion can spoil
 * two seeds. */
static void find_credit(seed_rules *self, const scoring_scheme *scheme)
{
    for (int32_t code = 0; code < DNA_CODES; code++)
        for (int32_t other = 0; other < DNA_CODES; other++) {
            const uint8_t complement =
                self->owner->scoring->alphabet.complement[(uint8_t)DNA_LETTERS[code]];
            const int32_t score =
                MAX(scheme->table[code][other], scheme->table[complement % SCHEME_CODES][other]);
            self->best[code] = MAX(self->best[code], score);
            self->match = MAX(self->match, score);
        }
    int32_t mismatch = INT32_MAX;
    self->least_match = INT32_MAX;
    for (int32_t base = 0; base < DNA_N; base++) {
        self->least_match = MIN(self->least_match, self->best[base]);
        for (int32_t other = 0; other < MIN(scheme->codes, DNA_CODES); other++)
            if (other != base)
                mismatch = MIN(mismatch, self->best[base] - scheme->table[base][other]);
    }
    const int32_t match = self->least_match;
    self->credit = MIN(mismatch, MIN(scheme->open, scheme->open / 2 + match) + scheme->extend);
    if (scheme->free_ends & QUERY_ENDS) {
        self->credit = MIN(self->credit, SHORTEST_SEED * match);
        self->margin = self->credit > 0 ? DIVIDE_UP(self->credit, match) - 1 : 0;
    }
    self->credit = MIN(self->credit, SHORTEST_SEED * (match + scheme->extend));
    if (scheme->extend == 0 || self->credit < 0)
        self->credit = 0;
    /* The least is that of a deletion, or of an insertion of one letter, of two or of very many. */
    const double open = scheme->open, credit = self->credit;
    const double inserted = fmin(fmin(open - credit, open / 2 - credit), -credit / SHORTEST_SEED);
    self->drift_cost = fmax(scheme->extend + fmin(fmin(open - credit, 0), match + inserted), 0);
}

bool seed_rules_init(seed_rules *self, const call *owner)
{
    const double strands = (double)strand_count(owner), cells = fmax(owner->cells * strands, 1);
    const double seconds =
        context_fill_seconds(owner->context, cells, (double)owner->pair_count, false);
    *self = (seed_rules){.owner = owner,
                         .edits_per_letter = edits_per_letter(owner->scoring, &owner->filter),
                         .text_letters = owner->target_letters * strands,
                         .cell_time = 1e9 * seconds * owner->context->options.threads / cells /
                                      ruling_out_speed};
    find_credit(self, &owner->scoring->scheme);
    return self->credit > 0 || self->edits_per_letter >= 0;
}

static int32_t band_for_loss(const scoring_scheme *scheme, int64_t loss)
{
    return (int32_t)MIN(MAX(loss - scheme->open, 0) / scheme->extend, LONGEST_QUERY);
}

int32_t widest_band(const seed_rules *rules, seed_plan plan, int32_t letters)
{
    if (plan.least == ANY_SCORE)
        return (int32_t)fmin(letters * rules->edits_per_letter, letters);
    return band_for_loss(&rules->owner->scoring->scheme,
                         (int64_t)letters * rules->match - plan.least);
}

/* A span of l letters holds at least (l + 1) / q - 1 seeds, and each edit spoils one. */
static seed_demand demand_by_identity(const seed_rules *rules, seed_plan plan, seed_census query)
{
    const double rate = rules->edits_per_letter;
    const int32_t m = query.letters, q = plan.length, shortest = plan.shortest;
    int32_t whole = rate * q < 1 && shortest <= m ? INT32_MAX : 0;
    for (int32_t rows = shortest; rows <= m && (rows + 2.0) / q - 2 - rows * rate < whole; rows++)
        whole = MIN(whole, (rows + 1) / q - 1 - (int32_t)(rows * rate));
    whole -= m / q - query.seeds;
    return (seed_demand){.seeds = whole,
                         .width = widest_band(rules, plan, m),
                         .value = whole,
                         .credit = 1,
                         .extend = 1};
}

seed_demand demand_of(const seed_rules *rules, seed_plan plan, seed_census query)
{
    if (plan.least == ANY_SCORE)
        return demand_by_identity(rules, plan, query);
    const scoring_scheme *scheme = &rules->owner->scoring->scheme;
    const int64_t credit = rules->credit, loss = MAX(query.perfect - plan.least, 0);
    const int64_t unseeded = query.perfect - credit * (query.seeds - query.weak_margins);
    const int64_t value = query.perfect - loss - unseeded;
    return (seed_demand){.seeds = value > 0 ? (int32_t)DIVIDE_UP(value, credit) : 0,
                         .width = band_for_loss(scheme, loss),
                         .value = value,
                         .unseeded = unseeded,
                         .credit = rules->credit,
                         .open = scheme->open,
                         .extend = scheme->extend,
                         .drift_cost = rules->drift_cost};
}

/* Chernoff's bound on the chance that a Poisson count reaches `least`, with Stirling's factor. */
static double poisson_tail(double mean, double least)
{
    return mean >= least ? 1
                         : exp(least - mean + least * log(mean / least)) / sqrt(2 * M_PI * least);
}

static double time_of(const seed_rules *rules, seed_census query, int32_t length,
                      seed_demand demand)
{
    const double hits_per_letter = pow(skew, length) * query.seeds / (double)(1U << 2 * length);
    const double band = demand.width + 1;
    /* Where drift has a cost, chance does best in a band that needs twice the seeds. */
    const double drift = demand.drift_cost / demand.credit;
    const double narrow = drift > 0 ? fmin(demand.seeds / drift, band) : band;
    const double chance = fmin(poisson_tail(hits_per_letter * band, demand.seeds),
                               poisson_tail(hits_per_letter * (narrow + (2 << NARROW_BIN_BITS)),
                                            demand.seeds + drift * narrow));
    const double regions = rules->text_letters / narrow * chance;
    return lookup_time * query.seeds + hit_time * hits_per_letter * rules->text_letters +
           regions * (demand.seeds > 2 ? chained_share : 1) *
               (region_time + region_cell_time * query.letters * (query.letters + 2 * band));
}

bool plan_holds(const seed_rules *rules, seed_plan plan, seed_census query)
{
    const seed_demand demand = demand_of(rules, plan, query);
    return demand.seeds >= 1 &&
           (plan.time == 0 ||
            time_of(rules, query, plan.length, demand) <=
                fmax(4 * plan.time, trial_share * fill_time_of(rules, query.letters)));
}

static seed_plan choose_length(const seed_rules *rules, int32_t letters, seed_plan next)
{
    const forced_shortcuts *forced = &rules->owner->context->shortcuts.forced;
    seed_plan best = {.time = forced->seed_count ? INFINITY
                                                 : (float)(fill_time_of(rules, letters) / 2)};
    for (next.length = rules->word_length; next.length >= SHORTEST_SEED && letters <= LONGEST_QUERY;
         next.length--) {
        const seed_census query = {letters, (letters - 2 * margin_of(rules, next)) / next.length,
                                   (int64_t)letters * rules->match, false, 0};
        const seed_demand demand = demand_of(rules, next, query);
        if (demand.seeds < 1)
            continue;
        next.time = forced->seed_count ? 0 : (float)time_of(rules, query, next.length, demand);
        if (next.time < best.time)
            best = next;
        else if (best.length)
            break;
    }
    return best;
}

seed_plan plan_seeds(const seed_rules *rules, int32_t letters, int32_t least)
{
    if (!rules->credit || least == ANY_SCORE)
        return (seed_plan){0};
    return choose_length(rules, letters, (seed_plan){.least = least});
}

seed_plan plan_by_identity(const seed_rules *rules, int32_t letters, int32_t least)
{
    if (rules->edits_per_letter < 0)
        return (seed_plan){0};
    const size_t covered =
        fewest_query_letters(rules->owner->scoring, &rules->owner->filter, (size_t)letters);
    return choose_length(
        rules, letters,
        (seed_plan){.least = ANY_SCORE,
                    .shortest = MAX((int32_t)covered, least / MAX(rules->match, 1))});
}

/* The first trial goes as deep as the longest seeds allow, and each further one twice as deep. */
seed_plan plan_trial(const seed_rules *rules, int32_t letters, int32_t last)
{
    const int64_t perfect = (int64_t)letters * rules->match,
                  seeds = (letters - 2 * rules->margin) / rules->word_length;
    const int64_t tried = last == INT32_MAX ? 0 : MAX(perfect - last, 0);
    int64_t loss = last == INT32_MAX
                       ? MAX(seeds - 1 - seeds / TRIAL_SEED_DIVISOR, 1) * rules->credit - 1
                       : 2 * tried + rules->credit;
    for (; loss > tried + tried / 8 && perfect - loss > ANY_SCORE; loss = (loss + tried) / 2) {
        const seed_plan plan = plan_seeds(rules, letters, (int32_t)(perfect - loss));
        if (plan.length && plan.time <= trial_share * fill_time_of(rules, letters))
            return plan;
    }
    return (seed_plan){0};
}
