#include "variants/placing.h"

#include "base/numbers.h"
#include "base/status.h"
#include "core/differences.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { UNKNOWN_RUN = 10, GOOD_QUALITY = 20 };

/* The differences of one row, each as far left as it goes. */
typedef struct difference_list {
    segment_list list;
    segment row;
    const char *query, *target;
    placing *owner;
    adiag_error *error;
} difference_list;

static int64_t known_letters(const char *letters, int64_t start, int64_t end)
{
    int64_t count = end - start;
    for (const char *at = letters + start; (at = memchr(at, 'N', (size_t)(letters + end - at)));
         at++)
        count--;
    return count;
}

static unsigned bases_in(char letter)
{
    return bases_of((uint8_t)(strchr(DNA_LETTERS, toupper(letter)) - DNA_LETTERS));
}

/* Whether there is a run of N in the range, or an N at an end of it or within `margin` of one. */
static bool meets_unknown(const char *letters, int64_t start, int64_t end, int64_t margin)
{
    for (int64_t at = start - margin, run = 0; at < end + margin; at++) {
        run = toupper(letters[at]) == 'N' ? run + 1 : 0;
        if (run >= UNKNOWN_RUN || (run && (at <= start || at >= end - 1)))
            return true;
    }
    return false;
}

/* N stands for any number of letters, so it explains a gap that could slide up to it. */
static bool is_missing_data(const difference_list *self, segment at)
{
    const int64_t gained = query_length(at), lost = target_length(at);
    const char *allele = gained ? self->query + at.query : self->target + at.target;
    const char *query = self->query + at.query_end, *target = self->target + at.target_end;
    while ((!gained || !lost) && *query == *target && *query == *allele)
        query++, target++, allele++;
    const bool loose = gained != lost || lost >= UNKNOWN_RUN;
    return (loose && (*query == 'N' || *target == 'n')) ||
           meets_unknown(self->query, at.query, at.query_end, loose) ||
           meets_unknown(self->target, at.target, at.target_end, loose);
}

/* Without the letters that its two sides share, and if one is then empty, moved left. */
static segment normalised(const difference_list *self, segment at, segment limit)
{
    const char *query = self->query, *target = self->target;
    while (at.query_end > limit.query_end && at.target_end > limit.target_end &&
           query[at.query_end - 1] == target[at.target_end - 1]) {
        if (at.query == at.query_end || at.target == at.target_end) {
            if (at.query == limit.query_end || at.target == limit.target_end ||
                query[at.query - 1] != target[at.target - 1])
                break;
            at.query--, at.target--;
        }
        at.query_end--, at.target_end--;
    }
    while (at.query < at.query_end && at.target < at.target_end &&
           query[at.query] == target[at.target])
        at.query++, at.target++;
    return at;
}

static bool is_indel(segment at)
{
    return query_length(at) == 0 || target_length(at) == 0;
}

static bool is_mixed(const difference_list *self, segment at)
{
    return query_length(at) == 1 && target_length(at) == 1 &&
           !strchr("ACGT", self->query[at.query]);
}

/* Two that would share a letter in VCF become one. An indel takes in the letter before it, or at
 * the start of a contig the one after it. */
static bool add_difference(void *user, const adiag_difference *found)
{
    difference_list *self = user;
    segment at = {(int64_t)found->query_start,
                  (int64_t)found->query_end,
                  (int64_t)found->target_start,
                  (int64_t)found->target_end,
                  self->row.on,
                  self->row.reverse};
    if (query_length(at) == 1 && target_length(at) == 1) {
        const unsigned ours = bases_in(self->query[at.query]),
                       theirs = bases_in(self->target[at.target]);
        const bool mixed = __builtin_popcount(ours) == 2 && __builtin_popcount(theirs) == 1;
        if (is_mixed(self, at) ? !mixed || !(ours & theirs) : ours & theirs)
            return true;
    }
    while (!is_mixed(self, at)) {
        const segment *last = self->list.count ? &self->list.at[self->list.count - 1] : NULL;
        if (last && (is_mixed(self, *last) || last->target_end > at.target))
            last = NULL;
        at = normalised(self, at, last ? *last : (segment){.query_end = self->row.query});
        if (at.query == at.query_end && at.target == at.target_end)
            return true;
        if (is_missing_data(self, at)) {
            self->owner->unplaced += known_letters(self->query, at.query, at.query_end);
            return true;
        }
        if (!last ||
            at.target > last->target_end + (last->target == 0 && is_indel(*last) && is_indel(at)))
            break;
        at.query = last->query, at.target = last->target;
        self->list.count--;
    }
    return segment_add(&self->list, at, self->error) == ADIAG_OK;
}

/* ---- Records ---- */

/* The place in the query as it was given of a letter of the forward strand that was placed. */
static size_t given_place(const placing *self, int64_t at)
{
    return (size_t)(self->start + (self->rotation + at) % self->length);
}

static const char *spell(placing *self, const char *letters, int64_t count, const char *before,
                         const char *after, adiag_error *error)
{
    char *allele = arena_take(&self->memory, (size_t)count + 2, 1, error), *out = allele;
    if (!allele)
        return NULL;
    if (before)
        *out++ = *before;
    for (int64_t at = 0; at < count; at++)
        *out++ = letters[at];
    if (after)
        *out++ = *after;
    *out = '\0';
    for (out = allele; *(out += strspn(out, "ACGT")); out++)
        *out = 'N';
    return allele;
}

static const char *type_of(const placing *self, segment at)
{
    const int64_t gained = query_length(at), lost = target_length(at);
    if (MAX(gained, lost) < STRUCTURAL)
        return NULL;
    if (is_inversion(self, at))
        return "INV";
    int64_t copied = 0; /* of an insertion's letters, those that follow it too */
    for (int64_t next = 0; !lost && next < gained && at.target + next < at.on->length; next++)
        copied += self->strands[at.reverse][at.query + next] == at.on->letters[at.target + next];
    return 10 * copied > 9 * gained ? "DUP" : gained > lost ? "INS" : "DEL";
}

/* With `symbol`, the record stands for its letters without spelling them. */
static adiag_status add_record(placing *self, segment at, const char *symbol, adiag_error *error)
{
    static const char *const filters[2][2] = {{"PASS", "LowQual"}, {"mixed", "LowQual;mixed"}};
    const char *query = self->strands[at.reverse] + at.query, *target = at.on->letters + at.target;
    const int64_t gained = query_length(at), lost = target_length(at);
    const bool mixed = gained == 1 && lost == 1 && !strchr("ACGT", *query);
    if (mixed)
        query = &DNA_LETTERS[__builtin_ctz(bases_in(*query) & ~bases_in(*target))];
    const bool padded = !gained || !lost || symbol;
    const char *before = padded && at.target > 0 ? target - 1 : NULL;
    const char *after = padded && !before ? target + (symbol ? 0 : lost) : NULL;
    const int64_t start = at.reverse ? self->length - at.query_end : at.query;
    int quality = self->qualities ? INT8_MAX : -1;
    for (int64_t next = MAX(start - !gained, 0);
         self->qualities && !symbol && next < MIN(start + MAX(gained, 1), self->length); next++)
        quality = MIN(quality, self->qualities[given_place(self, next)] - '!');
    const bool poor = quality >= 0 && quality < GOOD_QUALITY;
    const adiag_variant record = {
        .target = at.on->target,
        .position = (size_t)at.target + !before,
        .end = (size_t)at.target_end + (after && !symbol),
        .ref = spell(self, target, symbol ? 0 : lost, before, after, error),
        .alt = symbol ? symbol : spell(self, query, gained, before, after, error),
        .type = symbol ? "INV" : type_of(self, at),
        .quality = symbol ? -1 : quality,
        .filter = filters[mixed][poor],
        .query_position = start + gained ? given_place(self, start - !gained) + 1 : 0,
        .reverse = at.reverse};
    if (!record.ref || !record.alt)
        return ADIAG_ERROR_MEMORY;
    TRY(RESERVE(self->variants, self->variant_count + 1, error));
    self->variants.at[self->variant_count++] = record;
    return ADIAG_OK;
}

/* ---- Rows ---- */

static adiag_run *add_run(adiag_run *first, adiag_run *end, char op, int64_t length)
{
    if (end > first && end[-1].op == op)
        end[-1].length += (uint32_t)length;
    else if (length > 0)
        *end++ = (adiag_run){(uint32_t)length, op};
    return end;
}

/* Its query span is on the strand that matches. Its score leaves out the events. */
static adiag_status join_stretches(const call *owner, placing *self, const stretch *first,
                                   const stretch *end, adiag_alignment *row, adiag_error *error)
{
    const adiag_scoring *scoring = owner->scoring;
    size_t most = 0;
    for (const stretch *at = first; at < end; at++)
        most += at->path ? at->path->cigar_length
                         : 2 + (at->kind == STRETCH_GAPLESS ? (size_t)query_length(at->area) : 0);
    adiag_run *runs = results_take_runs(&self->rows, most, error), *out = runs;
    if (!runs)
        return ADIAG_ERROR_MEMORY;
    int64_t score = 0;
    for (const stretch *at = first; at < end; at++) {
        const segment area = at->area;
        const int64_t length = query_length(area);
        const char *query = self->strands[area.reverse] + area.query;
        if (at->kind == STRETCH_SAME) {
            out = add_run(runs, out, '=', length);
            score += length * scoring->scheme.table[0][0];
        } else if (at->kind == STRETCH_REPLACED) {
            out = add_run(runs, add_run(runs, out, 'I', length), 'D', target_length(area));
        } else if (at->kind == STRETCH_GAPLESS) {
            for (int64_t next = 0; next < length; next++) {
                const bool same = query[next] == area.on->letters[area.target + next];
                out = add_run(runs, out, same ? '=' : 'X', 1);
                score += query[next] == 'N' ? 0 : scoring->scheme.table[0][!same];
            }
        } else if (at->path) {
            for (size_t run = 0; run < at->path->cigar_length; run++)
                out = add_run(runs, out, at->path->cigar[run].op, at->path->cigar[run].length);
            score += scaled(scoring, at->path->score);
        }
    }
    const segment from = first->area, to = end[-1].area;
    const int64_t lap = from.target < 0 ? from.on->length : 0;
    *row = (adiag_alignment){.query = self->query,
                             .target = from.on->target,
                             .score = (double)score / scoring->scale,
                             .query_start = (size_t)from.query,
                             .query_end = (size_t)to.query_end,
                             .target_start = (size_t)(from.target + lap),
                             .target_end = (size_t)(to.target_end + lap),
                             .cigar = runs,
                             .cigar_length = (size_t)(out - runs)};
    return ADIAG_OK;
}

static adiag_status add_row(const call *owner, placing *self, const stretch *first,
                            const stretch *end, adiag_error *error)
{
    adiag_alignment row;
    TRY(join_stretches(owner, self, first, end, &row, error));
    const segment area = first->area;
    const adiag_sequence query = {self->strands[area.reverse], (size_t)self->length};
    const adiag_sequence target = {area.on->letters, (size_t)area.on->length};
    const aligned_pair aligned = {owner->scoring, &row, &query, &target};
    adiag_status status = ADIAG_OK;
    const bool spelled = self->plan.parts.at[first->part].spelled;
    if (!spelled) {
        if (!alignment_passes(&owner->filter, &aligned))
            return ADIAG_OK;
        self->unplaced -= known_letters(query.letters, area.query, end[-1].area.query_end);
        difference_list found = {.row = area,
                                 .query = query.letters,
                                 .target = target.letters,
                                 .owner = self,
                                 .error = error};
        if (!visit_differences(aligned, true, add_difference, &found))
            status = ADIAG_ERROR_MEMORY;
        for (size_t at = 0; status == ADIAG_OK && at < found.list.count; at++)
            status = add_record(self, found.list.at[at], NULL, error);
        free(found.list.at);
    }
    row.reverse = area.reverse;
    row.role = spelled ? ADIAG_ROLE_SECONDARY : ADIAG_ROLE_PRIMARY;
    if (row.reverse) {
        row.query_start = query.length - row.query_end;
        row.query_end = query.length - (size_t)area.query;
    }
    return status == ADIAG_OK ? results_append(&self->rows, &row, error) : status;
}

static int compare_records(const void *first, const void *second)
{
    const adiag_variant *a = first, *b = second;
    const size_t ours[] = {a->target, a->position, *a->alt != '<', a->query_position};
    const size_t theirs[] = {b->target, b->position, *b->alt != '<', b->query_position};
    for (size_t key = 0; key < COUNT_OF(ours); key++)
        if (ours[key] != theirs[key])
            return ours[key] < theirs[key] ? -1 : 1;
    return 0;
}

adiag_status make_records(const call *owner, placing *self, adiag_error *error)
{
    const stretch *all = self->stretches.at;
    self->unplaced += self->known = known_letters(self->strands[0], 0, self->length);
    for (size_t first = 0, end = 1; end <= self->stretches.count; end++)
        if (end == self->stretches.count || all[end].part != all[first].part) {
            TRY(add_row(owner, self, all + first, all + end, error));
            first = end;
        }
    for (size_t index = 0; self->rows.count > 0 && index < self->plan.symbols.count; index++)
        TRY(add_record(self, turned(self->plan.symbols.at[index], self->length), "<INV>", error));

    /* The ends of two parts may reach the same letters. */
    adiag_variant *records = self->variants.at;
    const size_t count = self->variant_count;
    if (count > 0)
        qsort(records, count, sizeof *records, compare_records);
    adiag_variant last = {0};
    self->variant_count = 0;
    for (const adiag_variant *next = records; next < records + count; next++) {
        const bool exclusive = *next->alt != '<' && !strstr(next->filter, "mixed");
        if (exclusive && next->target == last.target && next->position <= last.end) {
            self->unplaced += (int64_t)(strlen(next->ref) + strlen(next->alt));
            continue;
        }
        last = exclusive ? *next : last;
        records[self->variant_count++] = *next;
    }
    return ADIAG_OK;
}
