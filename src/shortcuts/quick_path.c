/* A real alignment along a chain of seeds, found in linear time and usually close to the best. Its
 * score bounds the optimum, and the anchors are proven on it. */
#include "shortcuts/anchors.h"

#include <stdlib.h>

/* What diagonal transition may spend between two links, in nanoseconds. */
static const double bridge_time = 5000, bridge_letter_time = 150, unrelated_letter_time = 5000;
enum { UNRELATED_PIECE = 256 }; /* the most letters that this pays for */

/* The best path across a rectangle with at most one gap. */
typedef struct one_gap_path {
    int32_t after; /* columns after the gap */
    int32_t mismatches, ambiguous;
} one_gap_path;

static one_gap_path find_one_gap_path(const mask_pair *part)
{
    const int32_t length = MIN(part->m, part->n);
    const uint8_t *late_query = part->query + (part->m - length);
    const uint8_t *late_target = part->target + (part->n - length);
    one_gap_path best = {length, 0, 0};
    int32_t gained = 0, most_gained = 0; /* by moving the gap to the right */
    for (int32_t at = 0; at < length; at++) {
        const bool late_match = late_query[at] & late_target[at];
        best.mismatches += !late_match;
        best.ambiguous += !(late_query[at] & MASK_BASES);
        gained += ((part->query[at] & part->target[at]) != 0) - late_match;
        best.after = gained > most_gained ? length - 1 - at : best.after;
        most_gained = MAX(most_gained, gained);
    }
    best.mismatches -= most_gained;
    return best;
}

/* Takes the CIGAR back to cell (i, j): with one gap if that leaves next to no mismatches, or if
 * diagonal transition takes too long. */
static adiag_status bridge(shortcut_space *space, const mask_pair *whole, int32_t i, int32_t j,
                           cigar_builder *cigar, adiag_error *error)
{
    const mask_pair part = mask_rectangle(whole, i, j, cigar->i - i, cigar->j - j);
    const wave_costs *costs = &space->setting->scheme.costs;
    const int32_t length = MIN(part.m, part.n), gap = abs(part.m - part.n);
    const one_gap_path simple = find_one_gap_path(&part);
    /* Each point that the path gains narrows a fill's band along the whole pair. */
    const double saving = space->setting->cell_time * MIN(whole->m, whole->n) / 8;
    const bool thorough = simple.mismatches - simple.ambiguous > length / 2 &&
                          (saving > unrelated_letter_time || space->setting->forced.method);
    if (thorough && length > UNRELATED_PIECE) {
        TRY(bridge(space, whole, i + part.m / 2, j + part.n / 2, cigar, error));
        return bridge(space, whole, i, j, cigar, error);
    }
    if (simple.mismatches - simple.ambiguous > (gap ? 1 : 2)) {
        const int64_t cost = (int64_t)simple.mismatches * costs->mismatch +
                             (gap ? costs->open + (int64_t)gap * costs->extend : 0);
        const double each = thorough ? unrelated_letter_time : bridge_letter_time;
        const int32_t most = affordable_cost(costs, &part, bridge_time + each * length);
        wave_search search;
        TRY(transition_search(space, &part, (int32_t)MIN(cost - 1, most), most < cost, &search,
                              error));
        if (search.found)
            return transition_trace(space, &search, cigar, &space->quick_runs, error);
    }
    TRY(prepend_diagonal(space, whole, simple.after, cigar, &space->quick_runs, error));
    if (gap) {
        TRY(cigar_reserve(cigar, &space->quick_runs, 1, error));
        cigar_prepend(cigar, part.m > part.n ? 'I' : 'D', gap);
    }
    return prepend_diagonal(space, whole, length - simple.after, cigar, &space->quick_runs, error);
}

static int64_t run_score(const shortcut_setting *setting, const slice *irregular, adiag_run run,
                         int32_t i, int32_t j)
{
    const scoring_scheme *scheme = &setting->scoring->scheme;
    const uniform_scores *scores = &setting->scheme.scores;
    if (run.op == 'I' || run.op == 'D')
        return -scheme->open - (int64_t)run.length * scheme->extend;
    if (!irregular)
        return (int64_t)run.length * (run.op == '=' ? scores->match : -scores->mismatch);
    /* A bad letter is scored as some code. The engines refuse it afterwards. */
    const alphabet *letters = &setting->scoring->alphabet;
    const uint8_t *query_codes = irregular->reverse ? letters->complement : letters->code;
    int64_t score = 0;
    for (const int32_t end = i + (int32_t)run.length; i < end; i++, j++) {
        const uint8_t query = query_codes[slice_letter(irregular[0], (size_t)i)];
        const uint8_t target = letters->code[slice_letter(irregular[1], (size_t)j)];
        score += scheme->table[query % SCHEME_CODES][target % SCHEME_CODES];
    }
    return score;
}

/* Keeps the stretch with the best score that the mode lets start and end where it does. */
static quick_path best_stretch(const shortcut_setting *setting, const mask_pair *whole,
                               const slice *irregular, const cigar_builder *cigar)
{
    int32_t i = cigar->i, j = cigar->j;
    quick_path open = {i, j, cigar->first, cigar->first, 0}, best = {.score = INT64_MIN};
    while (open.end < cigar->end) {
        const adiag_run run = *open.end++;
        open.score += run_score(setting, irregular, run, i, j);
        i += run.op == 'D' ? 0 : (int32_t)run.length;
        j += run.op == 'I' ? 0 : (int32_t)run.length;
        const bool may_start = whole->local ||
                               (i == 0 && whole->free_ends & ADIAG_FREE_TARGET_START) ||
                               (j == 0 && whole->free_ends & ADIAG_FREE_QUERY_START);
        if (open.score <= 0 && may_start)
            open = (quick_path){i, j, open.end, open.end, 0};
        if (open.score > best.score && cost_of_ending(whole, 0, i, j) == 0)
            best = open;
    }
    return best;
}

adiag_status find_quick_path(shortcut_space *space, seeded_pair *self, const chain_link *last,
                             const slice *irregular, adiag_error *error)
{
    const mask_pair *whole = &self->whole;
    /* At a free end, the path follows its diagonal to the border. */
    const uint32_t ends = whole->free_ends;
    const int32_t diagonal = last->j - last->i;
    cigar_builder cigar = {
        .i = ends & ADIAG_FREE_QUERY_END ? MIN(whole->m, whole->n - diagonal) : whole->m,
        .j = ends & ADIAG_FREE_TARGET_END ? MIN(whole->n, whole->m + diagonal) : whole->n};
    for (const chain_link *link = last; link;) {
        const chain_link *before = link->previous < 0 ? NULL : &space->links.at[link->previous];
        const int32_t overlap = before ? MAX(before->j + before->length - link->j, 0) : 0;
        TRY(bridge(space, whole, link->i + link->length, link->j + link->length, &cigar, error));
        TRY(prepend_diagonal(space, whole, link->length - overlap, &cigar, &space->quick_runs,
                             error));
        link = before;
    }
    TRY(bridge(space, whole, ends & ADIAG_FREE_QUERY_START ? MAX(cigar.i - cigar.j, 0) : 0,
               ends & ADIAG_FREE_TARGET_START ? MAX(cigar.j - cigar.i, 0) : 0, &cigar, error));
    self->quick = best_stretch(space->setting, whole, irregular, &cigar);
    return ADIAG_OK;
}
