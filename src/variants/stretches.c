/* What lies between two seeds is aligned twice. A fixed scoring, with no regard for the call's,
 * shows which letters are related. The call's scoring then aligns those. */
#include "variants/placing.h"

#include "pairs/pairs.h"

enum { MOST_CELLS = 1 << 27 }; /* a larger gap has had its chance of a seed, and is unrelated */

/* What a path is read by. An event has one price whatever its size, as has leaving out an end. */
enum { MATCH = 2, MISMATCH = 3, GAP = 7, EVENT = 14, CLIP = 4 };

static adiag_status add_stretch(query_part *part, segment area, stretch_kind kind,
                                adiag_error *error)
{
    const stretch added = {area, kind, NULL};
    return query_length(area) > 0 || target_length(area) > 0 ? APPEND(*part, added, error)
                                                             : ADIAG_OK;
}

static int64_t cells_of(segment area)
{
    return query_length(area) * target_length(area);
}

bool is_inversion(const placing *self, segment area)
{
    const int64_t longest = MAX(query_length(area), target_length(area));
    for (const query_part *part = self->parts.at; part < self->parts.at + self->parts.count; part++)
        if (part->spelled && 2 * shared_query(turned(self, area), part->area) > longest)
            return true;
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

static segment seed_of(const placing *self, const query_part *part, size_t index)
{
    const size_t at = part->area.reverse ? part->end - 1 - index : part->first + index;
    return turned(self, self->seeds.at[at]);
}

/* Moves a bare indel between two seeds, so that it has the same columns on either strand. */
static void slide_left(const placing *self, segment *a, segment *b)
{
    const segment gap = between(*a, *b);
    while (!query_length(gap) != !target_length(gap) && query_length(*a) > 1 &&
           self->strands[b->reverse][b->query - 1] == b->on->letters[b->target - 1]) {
        a->query_end--, a->target_end--;
        b->query--, b->target--;
    }
}

/* What lies before and after a part, turned: up to the ends of the sequences, or one share of the
 * way to other parts. */
static void find_room(const placing *self, segment area, int64_t shares, segment *head,
                      segment *tail)
{
    segment room = whole_box(self, area);
    for (size_t index = 0; index < self->parts.count; index++) {
        const segment other = seen_from(self->parts.at[index].area, area.reverse);
        const segment before = between(other, area), after = between(area, other);
        if (query_length(before) >= 0)
            room.query = MAX(room.query, area.query - query_length(before) / shares);
        if (query_length(after) >= 0)
            room.query_end = MIN(room.query_end, area.query_end + query_length(after) / shares);
        if (other.on == area.on && target_length(before) >= 0)
            room.target = MAX(room.target, area.target - target_length(before) / shares);
        if (other.on == area.on && target_length(after) >= 0)
            room.target_end = MIN(room.target_end, area.target_end + target_length(after) / shares);
    }
    room = turned(self, room), area = turned(self, area);
    *head = *tail = room;
    head->query_end = area.query, head->target_end = area.target;
    tail->query = area.query_end, tail->target = area.target_end;
}

/* As far as it may be related. */
static adiag_status add_loose_end(query_part *part, segment end, stretch_kind kind,
                                  adiag_error *error)
{
    const int64_t ours = MIN(query_length(end), LONGEST_END);
    const int64_t theirs = MIN(target_length(end), ours + MIN(ours, STRUCTURAL));
    if (kind == STRETCH_HEAD)
        end.query = end.query_end - ours, end.target = end.target_end - theirs;
    else
        end.query_end = end.query + ours, end.target_end = end.target + theirs;
    return theirs > 0 && !part->spelled ? add_stretch(part, end, kind, error) : ADIAG_OK;
}

/* Cuts a part into its seeds and what lies between them. A short seed only guides, where the gap
 * can be aligned without it. */
adiag_status list_stretches(const placing *self, query_part *part, adiag_error *error)
{
    const size_t count = part->end - part->first;
    segment head, tail;
    find_room(self, part->area, 2, &head, &tail);
    TRY(add_loose_end(part, head, STRETCH_HEAD, error));
    const segment area = between(head, tail);
    segment last = between(head, area);
    for (size_t index = 0; index <= count; index++) {
        segment seed = index < count ? seed_of(self, part, index) : between(area, tail);
        if (index > 0 && index + 1 < count && query_length(seed) < SURE_SEED) {
            const segment next = seed_of(self, part, index + 1);
            const bool lone = next.query - seed.query > 250; /* and so perhaps by chance */
            if (cells_of(between(last, next)) <= (lone ? 1 << 24 : 1 << 20))
                continue;
        }
        slide_left(self, &last, &seed);
        TRY(add_stretch(part, last, STRETCH_SAME, error));
        TRY(add_stretch(part, between(last, seed), kind_of_gap(self, between(last, seed)), error));
        last = seed;
    }
    TRY(add_stretch(part, last, STRETCH_SAME, error));
    return add_loose_end(part, tail, STRETCH_TAIL, error);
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
static adiag_status align_kind(adiag_scoring scoring, stretch_kind kind, placing *queries,
                               size_t count, adiag_results *paths, adiag_error *error)
{
    size_t total = 0, next = 0;
    for (const placing *one = queries; one < queries + count; one++)
        for (const query_part *part = one->parts.at; part < one->parts.at + one->parts.count;
             part++)
            for (size_t at = 0; at < part->count; at++)
                total += part->at[at].kind == kind;
    TRY(results_renew(paths, total, error));
    adiag_sequence *letters;
    TRY(TAKE(&paths->runs, letters, 2 * total, error));
    for (const placing *one = queries; one < queries + count; one++)
        for (const query_part *part = one->parts.at; part < one->parts.at + one->parts.count;
             part++)
            for (stretch *at = part->at; at < part->at + part->count; at++) {
                if (at->kind != kind)
                    continue;
                letters[next].letters = one->strands[at->area.reverse] + at->area.query;
                letters[next].length = (size_t)query_length(at->area);
                letters[total + next].letters = at->area.on->letters + at->area.target;
                letters[total + next].length = (size_t)target_length(at->area);
                paths->alignments[next] = (adiag_alignment){.query = next, .target = next};
                at->path = &paths->alignments[next++];
            }
    restyle(&scoring, kind == STRETCH_HEAD ? FREE_STARTS : kind == STRETCH_TAIL ? FREE_ENDS : 0);
    call inner = *queries->owner;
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

static adiag_status divide(placing *self, query_part *part, const stretch *whole,
                           adiag_error *error)
{
    const size_t runs = whole->path->cigar_length;
    TRY(growable_reserve(&self->scratch, runs + 1, sizeof(joint), error));
    joint *joints = self->scratch.data;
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
            TRY(add_stretch(part, area, replaced ? STRETCH_REPLACED : STRETCH_RELATED, error));
        start = end;
    }
    return ADIAG_OK;
}

/* Divides the stretches of one kind. The part's area becomes what is left of its ends. */
static adiag_status judge(placing *self, query_part *part, stretch_kind kind, adiag_error *error)
{
    FREED_BY(list_free) LIST(stretch) old = {{part->memory}, part->count};
    part->memory = (growable){0}, part->count = 0;
    for (const stretch *at = old.at; at < old.at + old.count; at++)
        TRY(at->kind == kind ? divide(self, part, at, error)
                             : add_stretch(part, at->area, at->kind, error));
    segment area = part->at[part->count - 1].area;
    area.query = part->at->area.query, area.target = part->at->area.target;
    part->area = turned(self, area);
    return ADIAG_OK;
}

/* Within the best chain, the letters from a part to the next are nowhere in the query. A few are
 * only the edge of a junction. */
static adiag_status add_loss(const placing *self, query_part *part, adiag_error *error)
{
    segment head, lost;
    find_room(self, part->area, 1, &head, &lost);
    lost.query_end = lost.query;
    const bool deleted =
        shared_target(self->best, turned(self, lost)) >= MAX(target_length(lost), STRUCTURAL);
    return deleted && !part->spelled ? add_stretch(part, lost, STRETCH_REPLACED, error) : ADIAG_OK;
}

/* Tells the related letters from the others, and aligns them. Their paths lie in `paths`. */
adiag_status align_stretches(placing *queries, size_t count, adiag_results *paths,
                             adiag_error *error)
{
    /* A gap is dear to open and cheap to extend, so a path finds each related island. */
    adiag_scoring_options fixed = ADIAG_SCORING_OPTIONS_INIT;
    fixed.alphabet = ADIAG_ALPHABET_DNA, fixed.gap_open = 12, fixed.gap_extend = 0.25;
    adiag_scoring scoring;
    TRY(scoring_init(&scoring, &fixed, error));
    for (stretch_kind kind = STRETCH_INNER; kind <= STRETCH_TAIL; kind++) {
        TRY(align_kind(scoring, kind, queries, count, paths, error));
        for (placing *one = queries; one < queries + count; one++)
            for (size_t part = 0; part < one->parts.count; part++)
                TRY(judge(one, &one->parts.at[part], kind, error));
    }
    for (placing *one = queries; one < queries + count; one++)
        for (size_t part = 0; part < one->parts.count; part++)
            TRY(add_loss(one, &one->parts.at[part], error));
    return align_kind(*queries->owner->scoring, STRETCH_RELATED, queries, count, paths, error);
}
