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

#include "base/numbers.h"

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
static prices detour_prices(const uniform_scores *scores, int32_t length, int64_t moved)
{
    prices each = {.mismatch = SCALE * (scores->match + scores->mismatch),
                   .open = SCALE * scores->open,
                   .insertion = SCALE * (scores->match + scores->extend) + moved,
                   .deletion = SCALE * scores->extend - moved};
    each.skip = each.ambiguous = MIN(each.mismatch, each.insertion);
    each.credit = MIN(MIN(each.mismatch, each.open + each.deletion),
                      MIN(each.open / 2 + each.insertion, length * each.insertion));
    return each;
}

/* Makes inserting an N as dear as mismatching it, if it can, so that a run of N leaves no debt. */
static prices usual_prices(const uniform_scores *scores, int32_t length)
{
    return detour_prices(scores, length,
                         SCALE * MIN(MAX(scores->mismatch - scores->extend, 0), scores->extend));
}

/* For any paths, which may skip the query's ends if those are free. */
static prices whole_prices(const uniform_scores *scores, const mask_pair *whole, int32_t length)
{
    prices each = detour_prices(scores, length, 0);
    if (whole->free_ends & QUERY_ENDS) {
        each.skip = each.ambiguous = SCALE * scores->match;
        each.credit = MIN(each.credit, length * each.skip);
    }
    return each;
}

/* A free end may cut one seed short, which then earns nothing. */
static int64_t clipping(const prices *each, const mask_pair *whole, uint32_t query_end)
{
    return whole->free_ends & query_end ? each->credit : 0;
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

int64_t score_ceiling(const uniform_scores *scores, const mask_pair *whole, const seed_list *seeds)
{
    const prices each = whole_prices(scores, whole, seeds->length);
    int64_t cost = -clipping(&each, whole, ADIAG_FREE_QUERY_START) -
                   clipping(&each, whole, ADIAG_FREE_QUERY_END);
    for (const seed_tally *seed = seeds->at; seed < seeds->at + seeds->count; seed++)
        cost += (seed->place == SEED_ABSENT) * each.credit + seed->ambiguous * each.ambiguous;
    return (int64_t)scores->match * whole->m - MAX(cost, 0) / SCALE;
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
static void look_past_long_gaps(const uniform_scores *scores, const mask_pair *whole,
                                const seed_list *seeds)
{
    const int64_t insertion = SCALE * (scores->match + scores->extend);
    const int64_t cheap_insertion =
        MIN(DIVIDE_UP(SCALE * scores->open / 2, seeds->length), insertion);
    const prices tried[] = {detour_prices(scores, seeds->length, SCALE * scores->extend),
                            detour_prices(scores, seeds->length, cheap_insertion - insertion),
                            usual_prices(scores, seeds->length)};
    bool found = true;
    for (int round = 0; found && round < 3; round++) {
        found = false;
        for (const prices *each = tried; each < tried + COUNT_OF(tried); each++)
            found |= mark_anchors(each, whole, seeds);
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

void prove_anchors(const uniform_scores *scores, const mask_pair *whole, const quick_path *quick,
                   const seed_list *seeds)
{
    const uint32_t longest_gap = tally_path(whole, quick, seeds);
    const prices any = whole_prices(scores, whole, seeds->length),
                 usual = usual_prices(scores, seeds->length);
    if (whole->free_ends)
        mark_meetings(&any, whole, seeds);
    (void)mark_anchors(&usual, whole, seeds);
    if (longest_gap >= LONG_GAP)
        look_past_long_gaps(scores, whole, seeds);
    if (whole->local)
        drop_outer_anchors(seeds);
}

typedef struct rectangle_counts {
    int64_t mismatches, opens, inserted, deleted, skipped, ambiguous;
} rectangle_counts;

/* No optimal path deletes more letters than P's whole cost pays for, so a free end of the target
 * need not be searched further from the anchor than that. */
static void crop(const uniform_scores *scores, int64_t cost, bool start, anchored_rectangle *found)
{
    mask_pair *part = &found->part;
    if (scores->extend == 0 || part->m + cost / scores->extend + 1 >= part->n)
        return;
    const int32_t dropped = part->n - (int32_t)(part->m + cost / scores->extend + 1);
    part->n -= dropped;
    found->j += start ? dropped : 0;
    part->target += start ? dropped : 0;
}

anchored_rectangle previous_rectangle(const uniform_scores *scores, const mask_pair *whole,
                                      const seed_list *seeds, int32_t *boundary)
{
    const bool last = *boundary == seeds->count;
    const int32_t end_i = last ? whole->m : *boundary * seeds->length;
    const int32_t end_j = last ? whole->n : seeds->at[*boundary].column;
    rectangle_counts sum = {0};
    const seed_tally *seed = seeds->at + *boundary;
    bool differs = false;
    do { /* a run of anchors with no difference between them is one rectangle */
        seed--;
        if (seed->flags & DIFFERS) {
            differs = true;
            sum = (rectangle_counts){
                sum.mismatches + seed->mismatches, sum.opens + seed->opens,
                sum.inserted + seed->inserted,     sum.deleted + seed->deleted,
                sum.skipped + seed->skipped,       sum.ambiguous + seed->ambiguous};
        }
    } while (seed > seeds->at &&
             (!(seed->flags & ANCHOR) ||
              (!differs && !last && seed[-1].flags & ANCHOR && !(seed[-1].flags & DIFFERS))));
    *boundary = (int32_t)(seed - seeds->at);

    const bool first = *boundary == 0;
    anchored_rectangle found = {.i = *boundary * seeds->length, .j = first ? 0 : seed->column};
    found.part = mask_rectangle(whole, found.i, found.j, end_i - found.i, end_j - found.j);
    found.part.free_ends =
        whole->free_ends & ((first ? FREE_STARTS : 0U) | (last ? FREE_ENDS : 0U));
    const int64_t cost = sum.mismatches * (scores->match + scores->mismatch) +
                         sum.opens * scores->open + (sum.inserted + sum.deleted) * scores->extend +
                         (sum.inserted + sum.skipped) * scores->match;
    found.least_score = (int64_t)scores->match * found.part.m - cost;
    if (first != last && found.part.free_ends & TARGET_ENDS)
        crop(scores, cost - sum.ambiguous * scores->match, first, &found);
    if (whole->local && found.part.free_ends) {
        found.part.local = true;
        found.part.free_ends = whole->free_ends;
    }
    if (!found.part.free_ends && sum.opens == 0) {
        /* Any other path has an insertion, perhaps of an N, and a deletion. */
        const prices each = usual_prices(scores, seeds->length);
        found.diagonal = sum.mismatches * each.mismatch - sum.ambiguous * each.ambiguous <=
                         2 * each.open + each.deletion + (sum.ambiguous ? 0 : each.insertion);
    }
    return found;
}

/* If P costs less than all the credits, every optimal path meets it. From there a path strays no
 * more diagonals than P's cost pays deletions for. */
bool find_columns_near(const uniform_scores *scores, const mask_pair *whole,
                       const quick_path *quick, const seed_list *seeds, int64_t *start,
                       int64_t *end)
{
    const prices each = whole_prices(scores, whole, seeds->length);
    int64_t debt = clipping(&each, whole, ADIAG_FREE_QUERY_START) +
                   clipping(&each, whole, ADIAG_FREE_QUERY_END);
    int64_t inserted = 0, deleted = 0;
    for (const seed_tally *seed = seeds->at; seed < seeds->at + seeds->count; seed++) {
        debt += cost_in(&each, seed) - credit_of(&each, seed);
        inserted += seed->inserted;
        deleted += seed->deleted;
    }
    if (debt >= 0 || scores->extend == 0)
        return false;
    const int64_t stray = ((int64_t)scores->match * whole->m - quick->score) / scores->extend + 1;
    const int64_t diagonal = quick->j - quick->i;
    *start = diagonal - inserted - stray;
    *end = diagonal + deleted + whole->m + stray;
    return true;
}

void crop_to_path(const uniform_scores *scores, const quick_path *quick, const seed_list *seeds,
                  anchored_rectangle *whole)
{
    mask_pair *part = &whole->part;
    int64_t start = 0, end = 0;
    if (!find_columns_near(scores, part, quick, seeds, &start, &end))
        return;
    if (part->free_ends & ADIAG_FREE_TARGET_END)
        part->n = (int32_t)MIN(part->n, end);
    if (part->free_ends & ADIAG_FREE_TARGET_START) {
        whole->j = (int32_t)MAX(start, 0);
        part->target += whole->j;
        part->n -= whole->j;
    }
}

bool holds_on_circle(const uniform_scores *scores, const mask_pair *whole, const quick_path *quick,
                     const seed_list *seeds)
{
    const int64_t match = scores->match, cost = match * whole->m - quick->score;
    int32_t boundary = seeds->count;
    anchored_rectangle last = previous_rectangle(scores, whole, seeds, &boundary);
    if (boundary == 0)
        crop_to_path(scores, quick, seeds, &last);
    anchored_rectangle first = last;
    while (boundary > 0)
        first = previous_rectangle(scores, whole, seeds, &boundary);
    if (!(whole->local || whole->free_ends == TARGET_ENDS) ||
        2 * cost >= (int64_t)scores->extend * seeds->lap)
        return false;
    int64_t start = 0, end = 0;
    if (find_columns_near(scores, whole, quick, seeds, &start, &end) &&
        match * MAX(MAX(whole->n - (start + seeds->lap), end - seeds->lap), 0) < quick->score)
        return true; /* the target has too little of any other lap */
    return first.j + first.part.n < seeds->lap &&
           (first.j > 0 || first.least_score == match * first.part.m) &&
           (last.j + last.part.n < whole->n || last.least_score == match * last.part.m);
}
