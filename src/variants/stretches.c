/* What lies between two seeds is aligned twice. A fixed scoring, with no regard for the call's,
 * shows which letters are related. The call's scoring then aligns those. */
#include "variants/placing.h"

#include "base/numbers.h"
#include "base/status.h"
#include "core/recurrence.h"
#include "pairs/pairs.h"

#include <stdlib.h>
#include <string.h>

enum {
    SURE_SEED = 20,       /* a shorter one only guides, where the gap can be aligned without it */
    MOST_CELLS = 1 << 27, /* a larger gap has had its chance of a seed, and is unrelated */
    LONGEST_END = 500
};

/* What a path is read by. An event has one price whatever its size, as has leaving out an end. */
enum { MATCH = 2, MISMATCH = 3, GAP = 7, EVENT = 14, CLIP = 4 };

static adiag_status add_stretch(stretch_list *list, segment area, stretch_kind kind, size_t part,
                                adiag_error *error)
{
    TRY(RESERVE(*list, list->count + 1, error));
    list->at[list->count] = (stretch){area, kind, part, NULL};
    list->count += area.query_end > area.query || area.target_end > area.target;
    return ADIAG_OK;
}

static int64_t cells_of(segment area)
{
    return query_length(area) * target_length(area);
}

bool is_inversion(const placing *self, segment area)
{
    const int64_t longest = MAX(query_length(area), target_length(area));
    area = turned(area, self->length);
    for (size_t index = 0; index < self->plan.inversions.count; index++) {
        const segment inner = self->plan.inversions.at[index];
        if (2 * (MIN(area.query_end, inner.query_end) - MAX(area.query, inner.query)) > longest)
            return true;
    }
    return false;
}

static stretch_kind kind_of_gap(const placing *self, segment gap)
{
    const int64_t length = query_length(gap);
    int64_t mismatches = length == target_length(gap) ? 0 : 2;
    for (int64_t at = 0; mismatches < 2 && at < length; at++) {
        const char ours = self->strands[gap.reverse][gap.query + at];
        const char theirs = gap.on->letters[gap.target + at];
        mismatches += ours != theirs && ours != 'N' && theirs != 'n';
    }
    if (mismatches < 2)
        return STRETCH_GAPLESS;
    const bool unrelated = cells_of(gap) == 0 || cells_of(gap) > MOST_CELLS;
    return unrelated || is_inversion(self, gap) ? STRETCH_REPLACED : STRETCH_INNER;
}

static segment seed_of(const placing *self, const query_part *part, size_t index, int64_t lap)
{
    const segment *seeds = self->plan.seeds.at;
    const bool reverse = seeds[part->first].reverse;
    return moved(turned(seeds[reverse ? part->end - 1 - index : part->first + index], self->length),
                 lap);
}

/* Moves a bare indel between two seeds, so that it has the same columns on either strand. */
static void slide_left(const placing *self, segment *a, segment *b)
{
    while (cells_of(between(*a, *b)) == 0 && query_length(*a) > 1 &&
           self->strands[b->reverse][b->query - 1] == b->on->letters[b->target - 1]) {
        a->query_end--, a->target_end--;
        b->query--, b->target--;
    }
}

/* The letters before a part's first seed and after its last, as far as they may be related. */
static void loose_ends(const query_part *part, segment first, segment last, segment ends[2])
{
    const contig *on = first.on;
    const int64_t before = MIN(first.reverse ? part->after : part->before, LONGEST_END);
    const int64_t after = MIN(first.reverse ? part->before : part->after, LONGEST_END);
    const int64_t spare = on->length - (last.target_end - first.target);
    const int64_t behind =
        MIN(on->circular ? spare : first.target, before + MIN(before, STRUCTURAL));
    const int64_t ahead = MIN(on->circular ? spare - behind : on->length - last.target_end,
                              after + MIN(after, STRUCTURAL));
    ends[0].query = first.query - before, ends[0].target = first.target - behind;
    ends[1].query_end = last.query_end + after, ends[1].target_end = last.target_end + ahead;
}

static adiag_status list_part(placing *self, size_t number, bool end_to_end, adiag_error *error)
{
    const query_part *part = &self->plan.parts.at[number];
    const size_t count = part->end - part->first;
    segment last = seed_of(self, part, 0, 0);
    const int64_t size = last.on->length;
    const int64_t lap = last.target < 0 ? size : last.target >= size ? -size : 0;
    last = seed_of(self, part, 0, lap);
    const segment final = seed_of(self, part, count - 1, lap);
    const int64_t turn_start = last.query > 0 ? final.target_end - size : last.target;
    const int64_t origin = last.on->circular ? turn_start : 0;
    segment ends[] = {
        {0, last.query, origin, last.target, last.on, last.reverse},
        {final.query_end, self->length, final.target_end, origin + size, last.on, last.reverse}};
    if (!end_to_end)
        loose_ends(part, last, final, ends);

    stretch_list *list = &self->stretches;
    if (end_to_end || cells_of(ends[0]) > 0)
        TRY(add_stretch(list, ends[0], end_to_end ? kind_of_gap(self, ends[0]) : STRETCH_HEAD,
                        number, error));
    for (size_t index = 1; index < count; index++) {
        segment seed = seed_of(self, part, index, lap);
        const segment next = seed_of(self, part, MIN(index + 1, count - 1), lap);
        const bool lone = next.query - seed.query > 250; /* and so perhaps by chance */
        if (index + 1 < count && query_length(seed) < SURE_SEED &&
            cells_of(between(last, next)) <= (lone ? 1 << 24 : 1 << 20))
            continue;
        slide_left(self, &last, &seed);
        const segment gap = between(last, seed);
        TRY(add_stretch(list, last, STRETCH_SAME, number, error));
        TRY(add_stretch(list, gap, kind_of_gap(self, gap), number, error));
        last = seed;
    }
    TRY(add_stretch(list, last, STRETCH_SAME, number, error));
    if (end_to_end || cells_of(ends[1]) > 0)
        TRY(add_stretch(list, ends[1], end_to_end ? kind_of_gap(self, ends[1]) : STRETCH_TAIL,
                        number, error));
    return ADIAG_OK;
}

/* A query in one part spans its whole contig if it closes a circle, or in a global mode. */
adiag_status list_stretches(const call *owner, placing *self, adiag_error *error)
{
    const layout *plan = &self->plan;
    const bool whole =
        plan->part_count == 1 + plan->inversions.count &&
        (plan->seeds.at->on->circular ? self->rotation > 0 : !owner->scoring->scheme.free_ends);
    for (size_t part = 0; part < plan->part_count; part++)
        TRY(list_part(self, part, whole && part == 0, error));
    return ADIAG_OK;
}

/* ---- On the engines ---- */

/* With these ends free, and with no score for an ambiguous letter. */
static void restyle(adiag_scoring *scoring, uint32_t free_ends)
{
    scoring_scheme *scheme = &scoring->scheme;
    for (int code = DNA_N; code < scheme->codes; code++)
        for (int other = 0; other < scheme->codes; other++)
            scheme->table[code][other] = scheme->table[other][code] = 0;
    scheme->local = false;
    scheme->free_ends = free_ends;
    scoring->values.wildcards = ADIAG_WILDCARDS_NONE;
    scoring->mirror = mirror_of(scheme);
    mask_scheme_init(&scoring->masks, scoring);
}

/* Gives every stretch of one kind its path. */
static adiag_status align_kind(const call *owner, adiag_scoring scoring, stretch_kind kind,
                               placing *queries, size_t count, adiag_results *paths,
                               adiag_error *error)
{
    size_t total = 0, next = 0;
    for (const placing *one = queries; one < queries + count; one++)
        for (size_t at = 0; at < one->stretches.count; at++)
            total += one->stretches.at[at].kind == kind;
    TRY(results_renew(paths, total, error));
    adiag_sequence *letters = arena_take(&paths->runs, 2 * total, sizeof *letters, error);
    if (!letters)
        return ADIAG_ERROR_MEMORY;
    for (const placing *one = queries; one < queries + count; one++)
        for (stretch *at = one->stretches.at; at < one->stretches.at + one->stretches.count; at++) {
            const segment area = at->area;
            if (at->kind != kind)
                continue;
            letters[next] = (adiag_sequence){one->strands[area.reverse] + area.query,
                                             (size_t)query_length(area)};
            letters[total + next] =
                (adiag_sequence){area.on->letters + area.target, (size_t)target_length(area)};
            paths->alignments[next] = (adiag_alignment){.query = next, .target = next};
            at->path = &paths->alignments[next++];
        }
    restyle(&scoring, kind == STRETCH_HEAD ? FREE_STARTS : kind == STRETCH_TAIL ? FREE_ENDS : 0);
    call inner = *owner;
    inner.options = (adiag_align_options)ADIAG_ALIGN_OPTIONS_INIT;
    inner.batch =
        (adiag_batch){sizeof inner.batch, letters, total, letters + total, total, NULL, 0};
    inner.lone_pairs = true;
    return align_rows((pair_list){&inner, KNOWN_STRAND, paths, .rows = paths->alignments, total,
                                  .scoring = &scoring},
                      error);
}

/* A place between two runs of a path. */
typedef struct joint {
    int64_t query, target;
    ptrdiff_t event; /* the joint where the event that ends here starts, or -1 */
    bool replaced;   /* the run that ends here */
} joint;

static int64_t run_score(const placing *self, segment area, joint at, adiag_run run)
{
    if (run.op != 'X')
        return run.op == '=' ? MATCH * (int64_t)run.length : -GAP - (int64_t)run.length;
    int64_t score = 0;
    for (uint32_t column = 0; column < run.length; column++)
        if (strchr("ACGT", self->strands[area.reverse][at.query + column]) &&
            strchr("ACGT", area.on->letters[at.target + column]))
            score -= MISMATCH;
    return score;
}

/* Finds the best reading of a path, in which any stretch may be called one event for a fixed price.
 * Matches between an event and a seed, or between two events, must outweigh what chance finds. */
static void find_events(const placing *self, const stretch *whole, joint *joints)
{
    const adiag_alignment *found = whole->path;
    const size_t runs = found->cigar_length;
    const int64_t chance = 4 + ilogb((double)cells_of(whole->area)) / 2;
    const int64_t at_start = whole->kind == STRETCH_HEAD ? CLIP - EVENT : 0;
    const int64_t at_end = whole->kind == STRETCH_TAIL ? CLIP - EVENT : 0;
    joints[0] = (joint){whole->area.query + (int64_t)found->query_start,
                        whole->area.target + (int64_t)found->target_start, -1, false};
    int64_t related = 0, unrelated = INT64_MIN;
    for (size_t run = 0, start = 0; run < runs; run++) {
        const int64_t opened = related - EVENT - (run > 0 ? chance : at_start);
        if (opened > unrelated)
            unrelated = opened, start = run;
        const adiag_run next = found->cigar[run];
        related += run_score(self, whole->area, joints[run], next);
        const int64_t closed = unrelated - (run + 1 < runs ? chance : at_end);
        joints[run + 1] = (joint){joints[run].query + (next.op == 'D' ? 0 : next.length),
                                  joints[run].target + (next.op == 'I' ? 0 : next.length),
                                  closed > related ? (ptrdiff_t)start : -1, false};
        related = MAX(related, closed);
    }
    for (ptrdiff_t end = (ptrdiff_t)runs, start = end; end > 0; end--) {
        start = end <= start || start < 0 ? joints[end].event : start;
        joints[end].replaced = start >= 0;
    }
}

static adiag_status divide(const placing *self, const stretch *whole, growable *scratch,
                           stretch_list *list, adiag_error *error)
{
    const size_t runs = whole->path->cigar_length;
    TRY(growable_reserve(scratch, runs + 1, sizeof(joint), error));
    joint *joints = scratch->data;
    find_events(self, whole, joints);
    for (size_t start = 0, end = 1; end <= runs; end++) {
        const bool replaced = joints[end].replaced;
        if (end < runs && joints[end + 1].replaced == replaced)
            continue;
        const segment area = {joints[start].query, joints[end].query, joints[start].target,
                              joints[end].target,  whole->area.on,    whole->area.reverse};
        const bool outer =
            whole->kind == STRETCH_HEAD ? start == 0 : whole->kind == STRETCH_TAIL && end == runs;
        if (!replaced || !outer)
            TRY(add_stretch(list, area, replaced ? STRETCH_REPLACED : STRETCH_RELATED, whole->part,
                            error));
        start = end;
    }
    return ADIAG_OK;
}

static adiag_status judge(placing *self, stretch_kind kind, adiag_error *error)
{
    const stretch_list old = self->stretches;
    growable scratch = {0};
    self->stretches = (stretch_list){0};
    adiag_status status = ADIAG_OK;
    for (const stretch *at = old.at; status == ADIAG_OK && at < old.at + old.count; at++)
        status = at->kind == kind
                     ? divide(self, at, &scratch, &self->stretches, error)
                     : add_stretch(&self->stretches, at->area, at->kind, at->part, error);
    free(old.at);
    free(scratch.data);
    return status;
}

adiag_status align_stretches(const call *owner, placing *queries, size_t count,
                             adiag_results *paths, adiag_error *error)
{
    /* A gap is dear to open and cheap to extend, so a path finds each related island. */
    adiag_scoring_options fixed = ADIAG_SCORING_OPTIONS_INIT;
    fixed.alphabet = ADIAG_ALPHABET_DNA, fixed.gap_open = 12, fixed.gap_extend = 0.25;
    adiag_scoring scoring;
    TRY(scoring_init(&scoring, &fixed, error));
    for (stretch_kind kind = STRETCH_INNER; kind <= STRETCH_TAIL; kind++) {
        TRY(align_kind(owner, scoring, kind, queries, count, paths, error));
        for (size_t query = 0; query < count; query++)
            TRY(judge(&queries[query], kind, error));
    }
    return align_kind(owner, *owner->scoring, STRETCH_RELATED, queries, count, paths, error);
}
