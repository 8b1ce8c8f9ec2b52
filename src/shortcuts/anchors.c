/* Here a path's cost is `match` for each query letter, less its score. A seed that occurs nowhere
 * but on the quick path P earns a credit: the least that a path pays to cross its rows away from P.
 * A scan down the seeds keeps P's debt, the most by which a stretch that ends at the boundary and
 * holds one of P's differences costs more than its credits:
 *
 *     seeds       | = | X | = | = | = | = | D | = |       A mismatch and a credit are 5,
 *     from above      .   5   0  -5 -10 -15   7           and the deletion 7.
 *     from below      5 -13  -8  -3   2   7   .
 *     anchors                     *
 *
 * A boundary is an anchor if its debts from both sides are below 0. */
#include "shortcuts/anchors.h"

enum {
    SCALE = 16,   /* costs are in sixteenths, so that a credit can be shared among letters */
    LONG_GAP = 32 /* in the quick path, from which it is worth trying other prices for gaps */
};

/* A seed's flags. All but DIFFERS are about the boundary above it. */
enum {
    DIFFERS = 1,     /* P has more than matches in its rows */
    MEETS_P = 2,     /* every optimal path touches P at or before it, and at or after it */
    CLEAR_ABOVE = 4, /* its debt from above is below 0, in the latest scan */
    ANCHOR = 8,
    MAY_BE_FIRST = 16, /* of a local pair's anchors; see drop_outer_anchors */
    MAY_BE_LAST = 32
};

static const int64_t no_debt = INT64_MIN / 4;

typedef struct prices {
    int64_t mismatch, open, insertion, deletion, skip;
    int64_t ambiguous; /* the least that any path pays for a query letter that matches nothing */
    int64_t credit;
} prices;

/* For paths between the same two cells. They have the same insertions less deletions, so any part
 * of a deleted letter's price may be moved to an inserted one's. An insertion can touch two seeds
 * with a letter each, so each is sure of only half of its opening. */
static prices detour_prices(const seeded_pair *self, int64_t moved)
{
    const uniform_scores *scores = &self->scores;
    prices each = {.mismatch = SCALE * (scores->match + scores->mismatch),
                   .open = SCALE * scores->open,
                   .insertion = SCALE * (scores->match + scores->extend) + moved,
                   .deletion = SCALE * scores->extend - moved};
    each.skip = each.ambiguous = MIN(each.mismatch, each.insertion);
    each.credit = MIN(MIN(each.mismatch, each.open + each.deletion),
                      MIN(each.open / 2 + each.insertion, self->seeds.length * each.insertion));
    return each;
}

/* Makes inserting an N as dear as mismatching it, if it can, so that a run of N leaves no debt. */
static prices usual_prices(const seeded_pair *self)
{
    const int32_t extend = self->scores.extend;
    return detour_prices(self, SCALE * MIN(MAX(self->scores.mismatch - extend, 0), extend));
}

/* For any paths, which may skip the query's ends if those are free. */
static prices whole_prices(const seeded_pair *self)
{
    prices each = detour_prices(self, 0);
    if (self->whole.free_ends & QUERY_ENDS) {
        each.skip = each.ambiguous = SCALE * self->scores.match;
        each.credit = MIN(each.credit, self->seeds.length * each.skip);
    }
    return each;
}

/* Each of these ends of the query that is free may cut one seed short, which then earns nothing. */
static int64_t clipping(const prices *each, const mask_pair *whole, uint32_t query_ends)
{
    return each->credit * __builtin_popcount(whole->free_ends & query_ends);
}

static int64_t cost_in(const prices *each, const seed_tally *seed)
{
    return seed->mismatches * each->mismatch + seed->opens * each->open +
           seed->inserted * each->insertion + seed->deleted * each->deletion +
           seed->skipped * each->skip - seed->ambiguous * each->ambiguous;
}

/* Where P has no difference, it runs through the seed's one occurrence. */
static int64_t credit_of(const prices *each, const seed_tally *seed)
{
    return seed->place == SEED_ABSENT || (seed->place >= 0 && !(seed->flags & DIFFERS))
               ? each->credit
               : 0;
}

/* A stretch that starts at a difference in this seed does not hold the whole seed. */
static int64_t debt_across(const prices *each, const seed_tally *seed, int64_t debt)
{
    debt -= credit_of(each, seed);
    return seed->flags & DIFFERS ? MAX(debt, 0) + cost_in(each, seed) : debt;
}

int64_t score_ceiling(const seeded_pair *self)
{
    const prices each = whole_prices(self);
    int64_t cost = -clipping(&each, &self->whole, QUERY_ENDS);
    for (const seed_tally *seed = self->seeds.at; seed < self->seeds.at + self->seeds.count; seed++)
        cost += (seed->place == SEED_ABSENT) * each.credit + seed->ambiguous * each.ambiguous;
    return (int64_t)self->scores.match * self->whole.m - MAX(cost, 0) / SCALE;
}

/* Counts `rows` letters after row i as mismatched, inserted or, for an op of 0, skipped. A stretch
 * may end anywhere in an insertion, so its first and its last seed both pay for the opening. */
static void tally_rows(const seed_list *seeds, char op, int32_t i, int32_t rows)
{
    seed_tally *const first = &seeds->at[i / seeds->length];
    int32_t room = seeds->length - i % seeds->length;
    for (seed_tally *seed = first; rows > 0; seed++, rows -= room, room = seeds->length) {
        uint8_t *count = op == 'X'   ? &seed->mismatches
                         : op == 'I' ? &seed->inserted
                                     : &seed->skipped;
        *count = (uint8_t)(*count + MIN(rows, room));
        if (op == 'I' && (seed == first || rows <= room))
            seed->opens++;
        seed->flags |= DIFFERS;
    }
}

/* Returns the longest gap. */
static uint32_t tally_path(const mask_pair *whole, const quick_path *quick, const seed_list *seeds)
{
    int32_t i = quick->i, j = quick->j, boundary = 0;
    uint32_t longest = 0;
    tally_rows(seeds, 0, 0, i);
    for (const adiag_run *run = quick->first; run < quick->end; run++) {
        const int32_t length = (int32_t)run->length;
        if (run->op == 'D') {
            seed_tally *seed = &seeds->at[i / seeds->length];
            seed->deleted += length;
            seed->opens++;
            seed->flags |= DIFFERS;
        } else if (run->op != '=') {
            tally_rows(seeds, run->op, i, length);
        }
        longest = run->op == 'I' || run->op == 'D' ? MAX(longest, run->length) : longest;
        i += run->op == 'D' ? 0 : length;
        j += run->op == 'I' ? 0 : length;
        /* Right for a boundary in a run of matches, and no other can be an anchor. */
        for (; boundary * seeds->length < i; boundary++)
            seeds->at[boundary].column = j - (i - boundary * seeds->length);
    }
    tally_rows(seeds, 0, i, whole->m - i);
    return longest;
}

/* With a free end, a path need not meet P at all on that side of a boundary. It then pays the
 * credits of that whole side, which must outweigh P's cost there and the other side's debt. */
static void mark_meetings(const prices *each, const mask_pair *whole, const seed_list *seeds)
{
    const int64_t start =
        whole->free_ends & FREE_STARTS ? clipping(each, whole, ADIAG_FREE_QUERY_START) : no_debt;
    const int64_t end =
        whole->free_ends & FREE_ENDS ? clipping(each, whole, ADIAG_FREE_QUERY_END) : no_debt;
    int64_t debt = start, above = start, below = end;
    for (seed_tally *seed = seeds->at; seed < seeds->at + seeds->count; seed++) {
        seed->debt = (int32_t)MIN(MAX(debt, 0), INT32_MAX);
        seed->flags |= debt < -each->credit ? MAY_BE_FIRST : 0;
        debt = debt_across(each, seed, debt);
        above += cost_in(each, seed) - credit_of(each, seed);
    }
    debt = end;
    for (seed_tally *seed = seeds->at + seeds->count - 1; seed > seeds->at; seed--) {
        const int64_t net = cost_in(each, seed) - credit_of(each, seed);
        above -= net;
        below += net;
        debt = debt_across(each, seed, debt);
        seed->flags |= debt < -each->credit ? MAY_BE_LAST : 0;
        if (above + MAX(debt, 0) < 0 && below + seed->debt < 0 && seed->debt < INT32_MAX)
            seed->flags |= MEETS_P;
    }
}

/* No detour passes an anchor, so those already proven clear the debt. Returns whether it found
 * more. */
static bool mark_anchors(const prices *each, const mask_pair *whole, const seed_list *seeds)
{
    const int32_t last = (whole->m - 1) / seeds->length;
    const int needed = CLEAR_ABOVE | (whole->free_ends ? MEETS_P : 0);
    int64_t debt = no_debt;
    for (seed_tally *seed = seeds->at; seed <= seeds->at + last; seed++) {
        debt = seed->flags & ANCHOR ? no_debt : debt;
        seed->flags = (uint8_t)((seed->flags & ~CLEAR_ABOVE) | (debt < 0 ? CLEAR_ABOVE : 0));
        debt = debt_across(each, seed, debt);
    }
    bool found = false;
    debt = no_debt;
    for (seed_tally *seed = seeds->at + seeds->count - 1; seed > seeds->at; seed--) {
        debt = seed->flags & ANCHOR ? no_debt : debt_across(each, seed, debt);
        if (debt < 0 && (seed->flags & (needed | ANCHOR)) == needed && seed <= seeds->at + last) {
            seed->flags |= ANCHOR;
            found = true;
        }
    }
    return found;
}

/* A long gap in P leaves a debt that takes many seeds to pay off. So the scans are repeated with
 * deleted letters free, and with inserted ones cheap, at the other kind's cost. */
static void look_past_long_gaps(const seeded_pair *self)
{
    const int64_t insertion = SCALE * (self->scores.match + self->scores.extend);
    const int64_t cheap =
        MIN(DIVIDE_UP(SCALE * self->scores.open / 2, self->seeds.length), insertion);
    const prices tried[] = {detour_prices(self, SCALE * self->scores.extend),
                            detour_prices(self, cheap - insertion), usual_prices(self)};
    bool found = true;
    for (int round = 0; found && round < 3; round++) {
        found = false;
        for (const prices *each = tried; each < tried + COUNT_OF(tried); each++)
            found |= mark_anchors(each, &self->whole, &self->seeds);
    }
}

/* The rectangles at the two ends of a local pair are aligned as local pairs themselves. Their best
 * alignments surely reach the anchor only if it has one more credit to spare. */
static void drop_outer_anchors(const seed_list *seeds)
{
    const int first = ANCHOR | MAY_BE_FIRST, last = ANCHOR | MAY_BE_LAST;
    seed_tally *low = seeds->at, *high = seeds->at + seeds->count - 1;
    for (; low <= high && (low->flags & first) != first; low++)
        low->flags &= (uint8_t)~ANCHOR;
    for (; high >= low && (high->flags & last) != last; high--)
        high->flags &= (uint8_t)~ANCHOR;
}

void prove_anchors(const seeded_pair *self)
{
    const mask_pair whole = self->whole;
    const seed_list seeds = self->seeds;
    const uint32_t longest_gap = tally_path(&whole, &self->quick, &seeds);
    const prices any = whole_prices(self), usual = usual_prices(self);
    if (whole.free_ends)
        mark_meetings(&any, &whole, &seeds);
    (void)mark_anchors(&usual, &whole, &seeds);
    if (longest_gap >= LONG_GAP)
        look_past_long_gaps(self);
    if (whole.local)
        drop_outer_anchors(&seeds);
}

/* If P costs less than all the credits, every optimal path meets it. From there a path strays no
 * more diagonals than P's cost pays deletions for. */
bool find_columns_near(const seeded_pair *self, int64_t *start, int64_t *end)
{
    const prices each = whole_prices(self);
    int64_t debt = clipping(&each, &self->whole, QUERY_ENDS), inserted = 0, deleted = 0;
    for (const seed_tally *seed = self->seeds.at; seed < self->seeds.at + self->seeds.count;
         seed++) {
        debt += cost_in(&each, seed) - credit_of(&each, seed);
        inserted += seed->inserted;
        deleted += seed->deleted;
    }
    if (debt >= 0 || self->scores.extend == 0)
        return false;
    const int64_t stray = quick_cost(self) / self->scores.extend + 1,
                  diagonal = self->quick.j - self->quick.i;
    *start = diagonal - inserted - stray;
    *end = diagonal + deleted + self->whole.m + stray;
    return true;
}

/* Drops the target's free ends as far as no optimal path reaches them. From an anchor, none deletes
 * more letters than P's `cost` in the rectangle pays for. */
static void crop(const seeded_pair *self, int64_t cost, anchored_rectangle *found)
{
    mask_pair *part = &found->part;
    int64_t start = 0, end = part->n;
    if (!(part->free_ends & TARGET_ENDS) || self->scores.extend == 0)
        return;
    if (found->i == 0 && found->last) {
        (void)find_columns_near(self, &start, &end);
    } else {
        end = part->m + cost / self->scores.extend + 1;
        start = part->n - end;
    }
    const int32_t dropped = part->free_ends & ADIAG_FREE_TARGET_START ? (int32_t)MAX(start, 0) : 0;
    part->n =
        (part->free_ends & ADIAG_FREE_TARGET_END ? (int32_t)MIN(part->n, end) : part->n) - dropped;
    part->target += dropped;
    found->j += dropped;
}

anchored_rectangle previous_rectangle(const seeded_pair *self, int32_t *boundary)
{
    const uniform_scores *scores = &self->scores;
    const mask_pair *whole = &self->whole;
    const seed_list *seeds = &self->seeds;
    const bool last = *boundary == seeds->count;
    const int32_t end_i = last ? whole->m : *boundary * seeds->length;
    const int32_t end_j = last ? whole->n : seeds->at[*boundary].column;
    const prices real = {scores->match + scores->mismatch, scores->open,
                         scores->match + scores->extend, scores->extend, .skip = scores->match};
    const seed_tally *seed = seeds->at + *boundary;
    int64_t cost = 0, ambiguous = 0;
    bool differs = false, gapped = false;
    do { /* a run of anchors with no difference between them is one rectangle */
        seed--;
        if (seed->flags & DIFFERS) {
            differs = true;
            gapped |= seed->opens;
            cost += cost_in(&real, seed);
            ambiguous += seed->ambiguous;
        }
    } while (seed > seeds->at &&
             (!(seed->flags & ANCHOR) ||
              (!differs && !last && seed[-1].flags & ANCHOR && !(seed[-1].flags & DIFFERS))));
    *boundary = (int32_t)(seed - seeds->at);

    const bool first = *boundary == 0;
    anchored_rectangle found = {
        .i = *boundary * seeds->length, .j = first ? 0 : seed->column, .last = last};
    found.part = mask_rectangle(whole, found.i, found.j, end_i - found.i, end_j - found.j);
    found.part.free_ends =
        whole->free_ends & ((first ? FREE_STARTS : 0U) | (last ? FREE_ENDS : 0U));
    found.least_score = (int64_t)scores->match * found.part.m - cost;
    crop(self, cost - ambiguous * scores->match, &found);
    if (whole->local && found.part.free_ends) {
        found.part.local = true;
        found.part.free_ends = whole->free_ends;
    }
    if (!found.part.free_ends && !gapped) {
        /* Any other path has an insertion, perhaps of an N, and a deletion. */
        const prices each = usual_prices(self);
        found.diagonal = SCALE * cost - ambiguous * each.ambiguous <=
                         2 * each.open + each.deletion + (ambiguous ? 0 : each.insertion);
    }
    return found;
}

bool holds_on_circle(const seeded_pair *self)
{
    const int64_t match = self->scores.match, n = self->whole.n, lap = self->seeds.lap;
    if (2 * quick_cost(self) >= self->scores.extend * lap)
        return false;
    int64_t start = 0, end = 0;
    if (find_columns_near(self, &start, &end) &&
        match * MAX(MAX(n - (start + lap), end - lap), 0) < self->quick.score)
        return true; /* the target has too little of any other lap */
    int32_t boundary = self->seeds.count;
    const anchored_rectangle last = previous_rectangle(self, &boundary);
    anchored_rectangle first = last;
    while (boundary > 0)
        first = previous_rectangle(self, &boundary);
    return first.j + first.part.n < lap &&
           (first.j > 0 || first.least_score == match * first.part.m) &&
           (last.j + last.part.n < n || last.least_score == match * last.part.m);
}
