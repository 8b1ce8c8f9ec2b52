/* DNA against protein. Each frame becomes a protein of its own in a second call, whose stages know
 * nothing of frames. Its rows are mapped back to the bases, and then compete as those of one pair.
 * Frames that would outgrow the budget together get a call each. */
#include "search/run.h"

#include <string.h>

enum { MOST_FRAMES = 6, BUDGET_DIVISOR = 4 };

typedef struct framed_call {
    const call *owner;
    bool dna_query;
    size_t first, frames; /* in hand, of each sequence of DNA; neighbours in the batch */
    call proteins;
    adiag_sequence *translations;
    adiag_results found[MOST_FRAMES]; /* by each call on proteins */
    LIST(struct placed_row) rows;
    arena memory;
} framed_call;

/* ---- To the frames ---- */

static const adiag_sequence *dna_list(const framed_call *self)
{
    return self->dna_query ? self->owner->batch.queries : self->owner->batch.targets;
}

static int frame_of(const framed_call *self, size_t translation)
{
    const int place = (int)(self->first + translation % self->frames);
    return place > 2 || self->owner->options.strand == ADIAG_STRAND_REVERSE ? -(place % 3 + 1)
                                                                            : place + 1;
}

/* Unless its length is a multiple of three, a circle's frames run into each other. The first then
 * goes round three times, and the others are empty. */
static size_t codons_in(const framed_call *self, size_t translation)
{
    const size_t index = translation / self->frames, length = dna_list(self)[index].length;
    const int frame = frame_of(self, translation);
    if (self->dna_query || !is_circle(self->owner, index))
        return codons_in_frame(length, frame);
    return length % 3 == 0 ? length / 3 : abs(frame) == 1 ? length : 0;
}

static adiag_status translate_frame(void *shared, size_t translation, int worker,
                                    adiag_error *error)
{
    (void)worker;
    const framed_call *self = shared;
    const adiag_scoring *scoring = self->owner->scoring;
    const size_t index = translation / self->frames;
    const adiag_sequence *dna = &dna_list(self)[index], *out = &self->translations[translation];
    for (size_t at = 0; self->first + translation % self->frames == 0 && at < dna->length; at++)
        if (!base_bits[(uint8_t)dna->letters[at]])
            return FAIL(error, ADIAG_ERROR_INPUT, "%s %zu, letter %zu is not one of DNA",
                        self->dna_query ? "query" : "target", index + 1, at + 1);
    const slice frame = codons_between(dna, frame_of(self, translation), 0, out->length,
                                       scoring->values.genetic_code);
    char *letters = (char *)out->letters;
    for (size_t at = 0; at < frame.length; at++)
        letters[at] = scoring->amino_acids[frame.reverse][slice_codon(frame, at)];
    return ADIAG_OK;
}

static adiag_status translate_all(framed_call *self, size_t count, adiag_error *error)
{
    size_t letters = 0;
    for (size_t at = 0; at < count; at++)
        letters += codons_in(self, at);
    self->proteins.target_letters = self->dna_query ? self->owner->target_letters : (double)letters;
    char *next = NULL;
    TRY(TAKE(&self->memory, next, letters, error));
    TRY(TAKE(&self->memory, self->translations, count, error));
    for (size_t at = 0; at < count; next += self->translations[at++].length)
        self->translations[at] = (adiag_sequence){next, codons_in(self, at)};
    return workers_run(self->owner->context->pool, count, translate_frame, self, error);
}

/* Each pair gets an entry of its own for its protein, by which a row tells its pair. */
static adiag_status list_pairs(framed_call *self, adiag_error *error)
{
    const adiag_batch *given = &self->owner->batch;
    adiag_batch *batch = &self->proteins.batch;
    batch->pair_count *= self->frames;
    adiag_pair *pairs = NULL;
    adiag_sequence *proteins = NULL;
    TRY(TAKE(&self->memory, pairs, batch->pair_count, error));
    TRY(TAKE(&self->memory, proteins, given->pair_count, error));
    for (size_t at = 0; at < batch->pair_count; at++) {
        const size_t number = at / self->frames, frame = at % self->frames;
        const adiag_pair one = given->pairs[number];
        proteins[number] = self->dna_query ? given->targets[one.target] : given->queries[one.query];
        pairs[at] = self->dna_query ? (adiag_pair){one.query * self->frames + frame, number}
                                    : (adiag_pair){number, one.target * self->frames + frame};
    }
    batch->pairs = pairs;
    *(self->dna_query ? &batch->targets : &batch->queries) = proteins;
    *(self->dna_query ? &batch->target_count : &batch->query_count) = given->pair_count;
    return ADIAG_OK;
}

static adiag_status mark_circles(framed_call *self, adiag_error *error)
{
    const size_t count = self->proteins.batch.target_count;
    bool *circular = arena_take(&self->memory, count, sizeof *circular, error);
    for (size_t at = 0; circular && at < count; at++)
        circular[at] = is_circle(self->owner, at / self->frames);
    self->proteins.options.circular = circular;
    /* Only the spans tell the frame, and what share of the circle is covered. */
    self->proteins.options.score_only = false;
    self->proteins.filter.min_target_coverage = 0;
    return circular ? ADIAG_OK : ADIAG_ERROR_MEMORY;
}

static adiag_status translate_call(framed_call *self, adiag_error *error)
{
    const call *owner = self->owner;
    const bool dna_query = self->dna_query;
    self->proteins = *owner;
    call *proteins = &self->proteins;
    adiag_batch *batch = &proteins->batch;
    size_t *count = dna_query ? &batch->query_count : &batch->target_count;
    *count *= self->frames;
    TRY(translate_all(self, *count, error));
    *(dna_query ? &batch->queries : &batch->targets) = self->translations;
    proteins->translated = false;
    proteins->pair_count *= self->frames;
    proteins->cells *= (double)self->frames / 3;
    proteins->database = dna_query ? owner->database : NULL;

    adiag_align_options *options = &proteins->options;
    options->strand = ADIAG_STRAND_FORWARD;
    options->sink = NULL;
    options->circular = NULL;
    /* Enough for the best targets and one more, whichever of their frames pass. */
    const bool by_best_row = options->hits == ADIAG_HITS_BEST && !limits_columns(&owner->filter);
    options->top = by_best_row && options->top < owner->batch.target_count
                       ? options->top * (dna_query ? 1 : self->frames) + 1
                       : ADIAG_TOP_ALL;
    if (batch->pairs)
        TRY(list_pairs(self, error));
    return !dna_query && has_circles(owner) ? mark_circles(self, error) : ADIAG_OK;
}

/* ---- And back ---- */

typedef struct placed_row {
    size_t group;
    size_t rivalry; /* a group's split rows compete for the query's letters if this is the same */
    size_t place;
    adiag_alignment row;
} placed_row;

static int by_place(const void *left, const void *right)
{
    const placed_row *one = left, *other = right;
    const size_t keys[][2] = {
        {one->group, other->group},
        {one->rivalry, other->rivalry},
        {one->place, other->place},
        {goes_before(&other->row, &one->row), goes_before(&one->row, &other->row)},
        {one->row.query_start, other->row.query_start}};
    for (size_t at = 0; at < COUNT_OF(keys); at++)
        if (keys[at][0] != keys[at][1])
            return keys[at][0] < keys[at][1] ? -1 : 1;
    return 0;
}

/* Returns the row's group. */
static size_t map_to_bases(const framed_call *self, adiag_alignment *row)
{
    const call *owner = self->owner;
    size_t *dna = self->dna_query ? &row->query : &row->target;
    const size_t protein = self->dna_query ? row->target : row->query;
    const int frame = frame_of(self, *dna);
    *dna /= self->frames;
    if (owner->batch.pairs) {
        row->query = owner->batch.pairs[protein].query;
        row->target = owner->batch.pairs[protein].target;
    }
    slice query = aligned_query(row, NULL), target = aligned_target(row, NULL);
    slice *part = self->dna_query ? &query : &target;
    *part = codons_between(&dna_list(self)[*dna], frame, part->start, part->start + part->length,
                           owner->scoring->values.genetic_code);
    row->frame = (int8_t)frame;
    row->reverse = frame < 0;
    row->genetic_code = owner->scoring->values.genetic_code & 127;
    row->dna_query = self->dna_query;
    row->role = ADIAG_ROLE_PRIMARY;
    if (row->cigar_length)
        set_spans(row, query, target);
    move_to_first_lap(row, owner->batch.targets[row->target].length);
    if (owner->options.score_only) {
        set_spans(row, (slice){0}, (slice){0});
        row->cigar_length = 0;
    }
    return owner->batch.pairs ? protein : row->query;
}

static adiag_status add_if_passing(framed_call *self, placed_row next, adiag_error *error)
{
    return row_columns_pass(self->owner, &next.row) ? APPEND(self->rows, next, error) : ADIAG_OK;
}

/* Each frame was split by itself. From the best row down, each keeps what the others have left, and
 * that is added behind them all. */
static adiag_status cut_overlaps(framed_call *self, size_t count, adiag_error *error)
{
    adiag_results *pieces = self->found;
    bool *taken = NULL;
    for (size_t at = 0; at < count; at++) {
        const placed_row whole = self->rows.at[at], *before = &self->rows.at[at - (at > 0)];
        const aligned_pair aligned = aligned_in(self->owner, &whole.row);
        if (!at || whole.group != before->group || whole.rivalry != before->rivalry) {
            arena_free(&self->memory);
            TRY(TAKE(&self->memory, taken, aligned.query->length, error));
            memset(taken, false, aligned.query->length);
        }
        pieces->count = 0;
        TRY(cut_at_drops(&aligned, INT64_MAX, false, taken, pieces, error));
        for (size_t index = 0, kept = self->rows.count; index < pieces->count; index++) {
            adiag_alignment piece = pieces->alignments[index];
            move_to_first_lap(&piece, aligned.target->length);
            TRY(add_if_passing(
                self, (placed_row){whole.group, whole.rivalry, piece.query_start, piece}, error));
            for (; kept < self->rows.count; kept++)
                memset(taken + piece.query_start, true, piece.query_end - piece.query_start);
        }
    }
    qsort(self->rows.at + count, self->rows.count - count, sizeof(placed_row), by_place);
    return ADIAG_OK;
}

static adiag_status run_in_hand(framed_call *self, call_runner run, adiag_error *error)
{
    const bool split = self->owner->options.hits == ADIAG_HITS_SPLIT;
    adiag_results *found = &self->found[self->first];
    TRY(translate_call(self, error));
    TRY(run(&self->proteins, found, error));
    arena_free(&self->memory);
    for (size_t at = 0; at < found->count; at++) {
        placed_row next = {.row = found->alignments[at]};
        next.group = map_to_bases(self, &next.row);
        next.rivalry = split && self->owner->searching ? 0 : next.row.target;
        next.place = split ? 0 : 2 * next.row.target_start + next.row.reverse;
        TRY(add_if_passing(self, next, error));
    }
    return ADIAG_OK;
}

/* In a split search the targets' frames compete for a query's letters, so they must meet. */
static size_t frames_at_once(const framed_call *self)
{
    const call *owner = self->owner;
    const size_t count = self->dna_query ? owner->batch.query_count : owner->batch.target_count;
    size_t letters = 0;
    for (size_t at = 0; at < count; at++)
        letters += strand_count(owner) * dna_list(self)[at].length;
    const bool compete =
        owner->options.hits == ADIAG_HITS_SPLIT && owner->searching && !self->dna_query;
    return compete || letters <= owner->context->budget / BUDGET_DIVISOR ? 3 * strand_count(owner)
                                                                         : 1;
}

static void framed_call_free(framed_call *self)
{
    for (size_t at = 0; at < MOST_FRAMES; at++)
        results_clear(&self->found[at]);
    free(self->rows.at);
    arena_free(&self->memory);
}

adiag_status run_frames(const call *owner, call_runner run, ranker *ranks, adiag_results *results,
                        adiag_error *error)
{
    FREED_BY(framed_call_free)
    framed_call self = {owner,
                        .dna_query = owner->scoring->values.sides == ADIAG_ALPHABET_DNA_PROTEIN};
    const bool split = owner->options.hits == ADIAG_HITS_SPLIT;
    for (self.frames = frames_at_once(&self); self.first < 3 * strand_count(owner);
         self.first += self.frames)
        TRY(run_in_hand(&self, run, error));
    const size_t count = self.rows.count;
    if (count == 0)
        return ADIAG_OK;
    qsort(self.rows.at, count, sizeof(placed_row), by_place);
    if (split)
        TRY(cut_overlaps(&self, count, error));
    for (const placed_row *next = self.rows.at + (split ? count : 0);
         next < self.rows.at + self.rows.count; next++)
        TRY(split ? results_append(results, &next->row, error)
                  : ranker_add(ranks, passing_row(owner, next->group, &next->row), &next->row,
                               error));
    return ADIAG_OK;
}
