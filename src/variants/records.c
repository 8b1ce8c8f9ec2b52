/* The differences of all parts are edits of the reference, of which no two share a letter. Sorting,
 * sliding and joining them changes nothing of what they make of it. */
#include "variants/placing.h"

#include "core/columns.h"

enum { UNKNOWN_RUN = 10, GOOD_QUALITY = 20 };

/* On a circle it lies in the first lap. Its place in the query only says where it came from. */
typedef struct edit {
    segment area;
    const char *letters;
} edit;

typedef struct row_reader {
    placing *owner;
    segment area;
    adiag_error *error;
} row_reader;

static int64_t known_letters(const char *letters, segment area)
{
    int64_t count = 0;
    for (int64_t at = area.query; at < area.query_end; at++)
        count += letters[at] != 'N';
    return count;
}

/* Whether there is a run of N in the range, or an N at an end of it or within `margin` of one. */
static bool meets_unknown(const char *letters, int64_t start, int64_t end, int64_t margin)
{
    for (int64_t at = start - margin, run = 0; at < end + margin; at++) {
        run = base_bits[(uint8_t)letters[at]] == ANY_BASE ? run + 1 : 0;
        if (run >= UNKNOWN_RUN || (run && (at <= start || at >= end - 1)))
            return true;
    }
    return false;
}

static bool is_indel(segment at)
{
    return query_length(at) == 0 || target_length(at) == 0;
}

/* N stands for any number of letters, so it explains a gap that could slide up to it. */
static bool is_missing_data(const char *query, segment at)
{
    const char *target = at.on->letters;
    const int64_t gained = query_length(at), lost = target_length(at);
    const char *ahead = gained ? query + at.query : target + at.target;
    const char *behind = ahead + gained + lost;
    const bool slides = is_indel(at), loose = gained != lost || lost >= UNKNOWN_RUN;
    while (slides && query[at.query - 1] == target[at.target - 1] &&
           query[at.query - 1] == *--behind)
        at.query--, at.target--;
    while (slides && query[at.query_end] == target[at.target_end] &&
           query[at.query_end] == *ahead++)
        at.query_end++, at.target_end++;
    return meets_unknown(query, at.query, at.query_end, loose) ||
           meets_unknown(target, at.target, at.target_end, loose);
}

/* ---- Records ---- */

/* The place in the query as it was given of a letter of the forward strand that was placed. */
static size_t given_place(const placing *self, int64_t at)
{
    at = self->rotation > 0 ? modulo(self->rotation + at, self->length) : at;
    return (size_t)(self->start + MIN(MAX(at, 0), self->length - 1));
}

/* Two stretches as one allele, or NULL. */
static char *spell(placing *self, const char *first, int64_t first_count, const char *second,
                   int64_t second_count, adiag_error *error)
{
    char *allele = arena_take(&self->memory, (size_t)(first_count + second_count) + 1, 1, error);
    if (!allele)
        return NULL;
    memcpy(allele, first, (size_t)first_count);
    memcpy(allele + first_count, second, (size_t)second_count);
    allele[first_count + second_count] = '\0';
    for (char *out = allele; *(out += strspn(out, "ACGT")); out++)
        *out = 'N';
    return allele;
}

static const char *type_of(const placing *self, edit change)
{
    const segment at = change.area;
    const int64_t gained = query_length(at), lost = target_length(at);
    if (MAX(gained, lost) < STRUCTURAL)
        return NULL;
    if (is_inversion(self, at))
        return "INV";
    int64_t copied = 0; /* of an insertion's letters, those that follow it too */
    for (int64_t next = 0; !lost && next < gained && at.target + next < at.on->length; next++)
        copied += change.letters[next] == at.on->letters[at.target + next];
    return 10 * copied > 9 * gained ? "DUP" : gained > lost ? "INS" : "DEL";
}

/* An indel takes in the letter before it, or at the start of a contig the one after it. An edit
 * without letters is a long inversion. */
static adiag_status add_record(placing *self, edit change, bool mixed, adiag_error *error)
{
    static const char *const filters[2][2] = {{"PASS", "LowQual"}, {"mixed", "LowQual;mixed"}};
    const segment at = change.area;
    const char *query = change.letters, *target = at.on->letters + at.target;
    const int64_t gained = query_length(at), lost = target_length(at);
    const bool before = (is_indel(at) || !query) && at.target > 0, after = is_indel(at) && !before;
    const int64_t start = at.reverse ? self->length - at.query_end : at.query;
    int quality = self->qualities && query ? INT8_MAX : -1;
    for (int64_t next = start - !gained; quality >= 0 && next < start + MAX(gained, 1); next++)
        quality = MIN(quality, self->qualities[given_place(self, next)] - '!');
    const adiag_variant record = {
        .target = at.on->target,
        .position = (size_t)at.target + !before,
        .end = (size_t)at.target_end + after,
        .ref = spell(self, target - before, query ? before + lost + after : 1, "", 0, error),
        .alt = !query  ? "<INV>"
               : after ? spell(self, query, gained, target + lost, 1, error)
                       : spell(self, target - before, before, query, gained, error),
        .type = query ? type_of(self, change) : "INV",
        .quality = quality,
        .filter = filters[mixed][quality >= 0 && quality < GOOD_QUALITY],
        .query_position = start + gained ? given_place(self, start - !gained) + 1 : 0,
        .reverse = at.reverse};
    return record.ref && record.alt ? APPEND(self->variants, record, error) : ADIAG_ERROR_MEMORY;
}

/* ---- Edits ---- */

/* Takes off the letters that its two sides share. False if none are left. */
static bool trim(edit *self)
{
    segment *at = &self->area;
    const char *target = at->on->letters;
    while (!is_indel(*at) && self->letters[query_length(*at) - 1] == target[at->target_end - 1])
        at->query_end--, at->target_end--;
    while (!is_indel(*at) && *self->letters == target[at->target])
        self->letters++, at->query++, at->target++;
    return query_length(*at) + target_length(*at) > 0;
}

static adiag_status add_edit(placing *self, segment at, adiag_error *error)
{
    const char *query = self->strands[at.reverse];
    edit change = {at, query + at.query};
    if (query_length(at) == 1 && target_length(at) == 1) {
        const unsigned ours = base_bits[(uint8_t)query[at.query]];
        const unsigned theirs = base_bits[(uint8_t)at.on->letters[at.target]];
        if (__builtin_popcount(ours) == 2 && __builtin_popcount(theirs) == 1 && ours & theirs)
            return add_record(self, (edit){at, &DNA_LETTERS[__builtin_ctz(ours ^ theirs)]}, true,
                              error);
        if (ours & theirs || __builtin_popcount(ours) > 1)
            return ADIAG_OK;
    }
    if (!trim(&change) || !is_missing_data(query, change.area))
        return APPEND(self->edits, change, error);
    self->unplaced += known_letters(query, change.area);
    return ADIAG_OK;
}

static bool add_difference(void *user, const adiag_difference *found)
{
    const row_reader *self = user;
    const segment at = {(int64_t)found->query_start,
                        (int64_t)found->query_end,
                        (int64_t)found->target_start,
                        (int64_t)found->target_end,
                        self->area.on,
                        self->area.reverse};
    return add_edit(self->owner, at, self->error) == ADIAG_OK;
}

/* Makes an edit start earlier, with the contig's letters or with those of another edit. */
static adiag_status prepend(placing *self, edit *change, int64_t start, const edit *other,
                            adiag_error *error)
{
    segment *at = &change->area;
    const int64_t count = other ? query_length(other->area) : at->target - start;
    const char *letters = other ? other->letters : at->on->letters + start;
    change->letters = spell(self, letters, count, change->letters, query_length(*at), error);
    at->query -= count, at->target = start;
    return change->letters ? ADIAG_OK : ADIAG_ERROR_MEMORY;
}

/* How far an indel can move to the left. */
static int64_t slack_of(edit change, int64_t limit)
{
    const segment at = change.area;
    const char *target = at.on->letters + at.target;
    const char *allele = query_length(at) ? change.letters : target;
    const int64_t size = query_length(at) + target_length(at);
    const int64_t room = is_indel(at) && size ? at.target - limit : 0;
    int64_t by = 0;
    while (by < room && target[-1 - by] == allele[size - 1 - by % size])
        by++;
    return by;
}

/* Moves an edit as far left as it goes, and keeps it after the others. It becomes one with the last
 * of them if they touch, or would share a letter in VCF. */
static adiag_status settle(placing *self, edit change, size_t *count, adiag_error *error)
{
    edit *kept = self->edits.at;
    for (segment *at = &change.area; trim(&change); --*count) {
        const edit *last = *count && kept[*count - 1].area.on == at->on ? &kept[*count - 1] : NULL;
        const int64_t limit = last ? last->area.target_end : 0, by = slack_of(change, limit);
        if (by > 0)
            TRY(prepend(self, &change, at->target - by, NULL, error));
        at->query_end -= by, at->target_end -= by;
        const bool padded_after = last && last->area.target == 0 && is_indel(last->area);
        if (!last || at->target > limit + (padded_after && is_indel(*at))) {
            kept[(*count)++] = change;
            break;
        }
        TRY(prepend(self, &change, limit, NULL, error));
        TRY(prepend(self, &change, last->area.target, last, error));
    }
    return ADIAG_OK;
}

/* ---- Rows ---- */

/* Adds a stretch's columns, and gives their score. An event has none. */
static int64_t prepend_stretch(const placing *self, stretch next, cigar_builder *cigar)
{
    const adiag_scoring *scoring = self->owner->scoring;
    const int32_t length = (int32_t)query_length(next.area);
    const char *query = self->strands[next.area.reverse] + next.area.query;
    int64_t score = 0;
    if (next.kind == STRETCH_SAME) {
        cigar_prepend(cigar, '=', length);
        score = (int64_t)length * scoring->scheme.table[0][0];
    } else if (next.kind == STRETCH_REPLACED) {
        cigar_prepend(cigar, 'D', (int32_t)target_length(next.area));
        cigar_prepend(cigar, 'I', length);
    } else if (next.kind == STRETCH_GAPLESS) {
        for (int32_t at = length; at-- > 0;) {
            const bool same = query[at] == next.area.on->letters[next.area.target + at];
            cigar_prepend(cigar, same ? '=' : 'X', 1);
            score += query[at] == 'N' ? 0 : scoring->scheme.table[0][!same];
        }
    } else {
        for (size_t run = next.path->cigar_length; run-- > 0;)
            cigar_prepend(cigar, next.path->cigar[run].op, (int32_t)next.path->cigar[run].length);
        score = scaled(scoring, next.path->score);
    }
    return score;
}

static adiag_status add_row(placing *self, const query_part *part, adiag_error *error)
{
    cigar_builder cigar = {0};
    int64_t score = 0;
    for (const stretch *next = part->at + part->count; next-- > part->at;) {
        const size_t columns = next->kind == STRETCH_GAPLESS ? (size_t)query_length(next->area) : 2;
        TRY(cigar_reserve(&cigar, &self->scratch, next->path ? next->path->cigar_length : columns,
                          error));
        score += prepend_stretch(self, *next, &cigar);
    }
    const segment area = turned(self, part->area);
    const adiag_sequence query = {self->strands[area.reverse], (size_t)self->length};
    const adiag_sequence target = {area.on->letters, (size_t)area.on->length};
    adiag_alignment row = {.query = self->pair.query,
                           .target = area.on->target,
                           .score = (double)score / self->owner->scoring->scale,
                           .query_start = (size_t)area.query,
                           .query_end = (size_t)area.query_end,
                           .target_start = (size_t)area.target,
                           .target_end = (size_t)part->at[part->count - 1].area.target_end,
                           .cigar = cigar.first,
                           .cigar_length = (size_t)(cigar.end - cigar.first),
                           .role = part->spelled ? ADIAG_ROLE_SECONDARY : ADIAG_ROLE_PRIMARY};
    move_to_first_lap(&row, target.length);
    const aligned_pair aligned = {self->owner->scoring, &row, &query, &target};
    row_reader reader = {self, area, error};
    if (!part->spelled && !alignment_passes(&self->owner->filter, &aligned))
        return ADIAG_OK;
    if (!part->spelled && !visit_differences(aligned, true, add_difference, &reader))
        return ADIAG_ERROR_MEMORY;
    self->unplaced -= part->spelled ? 0 : known_letters(query.letters, area);
    row.reverse = area.reverse;
    row.query_start = (size_t)part->area.query, row.query_end = (size_t)part->area.query_end;
    return results_append(&self->rows, &row, error);
}

/* ---- In order ---- */

/* Two insertions at one place are at the ends of an opened circle, where the last comes first. */
static int compare_edits(const void *first, const void *second)
{
    const segment a = ((const edit *)first)->area, b = ((const edit *)second)->area;
    const int64_t order[] = {a.on->letters - b.on->letters, a.target - b.target,
                             a.target_end - b.target_end, b.query - a.query};
    for (size_t key = 0; key < COUNT_OF(order); key++)
        if (order[key] != 0)
            return order[key] < 0 ? -1 : 1;
    return 0;
}

/* To invert an arc across the origin is to invert the rest of the circle. VCF cannot say on which
 * side of an inversion's end an indel lies that could reach it. */
static adiag_status add_symbol(placing *self, segment at, adiag_error *error)
{
    const int64_t size = at.on->length, ends[] = {at.target % size, (at.target_end - 1) % size + 1};
    at.target = MIN(ends[0], ends[1]), at.target_end = MAX(ends[0], ends[1]);
    self->disordered |= at.target == 0;
    for (const edit *next = self->edits.at; next < self->edits.at + self->edits.count; next++) {
        const int64_t from = next->area.target - slack_of(*next, 0), to = next->area.target_end;
        for (int side = 0; side < 2; side++)
            self->disordered |= is_indel(next->area) && from <= ends[side] && ends[side] <= to;
    }
    return add_record(self, (edit){at, NULL}, false, error);
}

adiag_status make_records(void *queries, size_t number, int worker, adiag_error *error)
{
    (void)worker;
    placing *self = (placing *)queries + number;
    self->known = known_letters(self->strands[0], (segment){.query_end = self->length});
    self->unplaced += self->known;
    for (size_t part = 0; part < self->parts.count; part++)
        TRY(add_row(self, &self->parts.at[part], error));
    for (size_t index = 0; self->rows.count > 0 && index < self->symbols.count; index++)
        TRY(add_symbol(self, turned(self, self->symbols.at[index]), error));
    if (self->edits.count > 0)
        qsort(self->edits.at, self->edits.count, sizeof(edit), compare_edits);
    size_t count = 0;
    for (size_t index = 0; index < self->edits.count; index++)
        TRY(settle(self, self->edits.at[index], &count, error));
    for (size_t index = 0; index < count; index++)
        TRY(add_record(self, self->edits.at[index], false, error));
    return ADIAG_OK;
}
