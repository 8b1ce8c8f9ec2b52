#include "hits/recursion.h"

#include "base/numbers.h"
#include "support/harness.h"
#include "support/oracle.h"

#include <stdlib.h>
#include <string.h>

/* One query against one target, or in a split search against all. */
typedef struct recursion {
    const adiag_scoring *scoring;
    const adiag_batch *batch;
    const adiag_align_options *options;
    adiag_filter filter;
    size_t query, first_target, end_target;
    adiag_strand strand;
    const adiag_sequence *targets; /* doubled if they are circles */
    expected_rows *out;
} recursion;

static void *keep(expected_rows *out, size_t count, size_t size)
{
    void *memory = arena_take(&out->memory, count, size, NULL);
    if (!memory)
        fail_test("out of memory");
    return memory;
}

static bool passes(const recursion *self, size_t target, double score)
{
    const adiag_filter *filter = &self->filter;
    return !(score < filter->min_score) &&
           !(adiag_pair_statistics(self->scoring, score, &self->batch->queries[self->query],
                                   &self->batch->targets[target], filter->database_letters,
                                   filter->database_sequences)
                 .evalue > filter->max_evalue);
}

/* An alignment written out: an operation and a score, in hundredths, for each column. A gap's whole
 * cost is on its last column. */
typedef struct written_columns {
    char *ops;
    long *scores;
    bool *unknown;
    size_t count;
} written_columns;

static bool stands_for(char code, char base)
{
    static const char *const codes[] = {"NACGT", "RAG",  "YCT",  "SCG",  "WAT", "KGT",
                                        "MAC",   "BCGT", "DAGT", "HACT", "VACG"};
    for (size_t index = 0; index < COUNT_OF(codes); index++)
        if (*codes[index] == code)
            return strchr(codes[index] + 1, base);
    return false;
}

static bool matches_by_wildcard(adiag_wildcards sides, char query, char target)
{
    if (((sides & ADIAG_WILDCARDS_QUERY) && query == 'N') ||
        ((sides & ADIAG_WILDCARDS_TARGET) && target == 'N'))
        return true;
    for (const char *base = "ACGT"; *base; base++)
        if ((query == *base || ((sides & ADIAG_WILDCARDS_QUERY) && stands_for(query, *base))) &&
            (target == *base || ((sides & ADIAG_WILDCARDS_TARGET) && stands_for(target, *base))))
            return true;
    return false;
}

static written_columns write_out(const recursion *self, const adiag_alignment *found)
{
    const adiag_scoring_values *values = adiag_scoring_describe(self->scoring);
    const adiag_sequence whole = self->batch->queries[self->query];
    const adiag_sequence part = {whole.letters + found->query_start,
                                 found->query_end - found->query_start};
    char *reversed = reverse_complement(part);
    const char *query = found->reverse ? reversed : part.letters;
    const char *target = self->targets[found->target].letters + found->target_start;
    const size_t most = part.length + found->target_end - found->target_start;
    written_columns all = {keep(self->out, most, 1), keep(self->out, most, sizeof(long)),
                           keep(self->out, most, sizeof(bool)), 0};
    for (const adiag_run *run = found->cigar; run < found->cigar + found->cigar_length; run++)
        for (size_t left = run->length; left-- > 0; all.count++) {
            double score = left ? 0 : -values->gap_open - run->length * values->gap_extend;
            all.ops[all.count] = run->op;
            if (run->op == '=' || run->op == 'X')
                score = adiag_scoring_substitution(self->scoring, *query, *target);
            if (run->op == 'X' && values->wildcards &&
                matches_by_wildcard(values->wildcards, *query, *target))
                all.ops[all.count] = '=';
            all.scores[all.count] = lround(score * 100);
            all.unknown[all.count] =
                values->wildcards &&
                ((run->op != 'D' && *query == 'N') || (run->op != 'I' && *target == 'N') ||
                 (all.ops[all.count] == 'X' &&
                  matches_by_wildcard(ADIAG_WILDCARDS_BOTH, *query, *target)));
            query += run->op != 'D';
            target += run->op != 'I';
        }
    free(reversed);
    return all;
}

/* Adds the columns from `first` up to `end` as a row. */
static void add_piece(const recursion *self, const adiag_alignment *whole,
                      const written_columns *all, size_t first, size_t end)
{
    adiag_alignment piece = *whole;
    adiag_run *runs = keep(self->out, end - first, sizeof *runs);
    piece.cigar = runs;
    piece.cigar_length = 0;
    long score = 0;
    for (size_t column = 0; column < all->count; column++) {
        const char op = all->ops[column];
        const bool before = column < first;
        if (before || column >= end) {
            piece.target_start += before && op != 'I';
            piece.target_end -= !before && op != 'I';
            piece.query_start += before != whole->reverse && op != 'D';
            piece.query_end -= before == whole->reverse && op != 'D';
            continue;
        }
        if (column == first || op != all->ops[column - 1])
            runs[piece.cigar_length++] = (adiag_run){0, op};
        runs[piece.cigar_length - 1].length++;
        score += all->scores[column];
    }
    piece.score = (double)score / 100;
    for (size_t column = first; column < end; column++) {
        piece.unknown.matched += all->unknown[column] && all->ops[column] == '=';
        piece.unknown.mismatched += all->unknown[column] && all->ops[column] == 'X';
        piece.unknown.inserted += all->unknown[column] && all->ops[column] == 'I';
        piece.unknown.deleted += all->unknown[column] && all->ops[column] == 'D';
    }
    MUST(RESERVE(self->out->rows, self->out->count + 1, &error));
    self->out->rows.at[self->out->count++] = piece;
}

static void add_pieces(const recursion *self, const adiag_alignment *whole)
{
    const written_columns all = write_out(self, whole);
    if (adiag_scoring_describe(self->scoring)->mode != ADIAG_MODE_LOCAL) {
        add_piece(self, whole, &all, 0, all.count);
        return;
    }
    size_t start = 0;
    size_t peak = 0;
    long sum = 0;
    long highest = 0;
    for (size_t next = 1; next <= all.count; next++) {
        const char op = all.ops[next - 1];
        if (next < all.count && (op == 'I' || op == 'D') && all.ops[next] == op)
            continue;
        sum += all.scores[next - 1];
        if (sum > highest) {
            highest = sum;
            peak = next;
        }
        if (sum > 0 && (double)(highest - sum) <= round(self->filter.max_drop * 100) &&
            next < all.count)
            continue;
        if (highest > 0)
            add_piece(self, whole, &all, start, peak);
        self->out->cut_alignments += start == 0 && next < all.count;
        start = next;
        sum = highest = 0;
    }
}

/* The best that passes in a stretch of the target, or if `splits` of the query. */
static adiag_alignment best_in(const recursion *self, bool splits, size_t start, size_t end)
{
    adiag_alignment best = {.score = -INFINITY};
    for (size_t index = self->first_target; index < self->end_target; index++) {
        adiag_sequence query = self->batch->queries[self->query];
        adiag_sequence target = self->targets[index];
        adiag_sequence *axis = splits ? &query : &target;
        *axis = (adiag_sequence){axis->letters + start, end - start};
        if (query.length == 0 || target.length == 0)
            continue;
        adiag_alignment found =
            reference_alignment(self->scoring, query, target, self->strand, &self->out->memory);
        found.query = self->query;
        found.target = index;
        *(splits ? &found.query_start : &found.target_start) += start;
        *(splits ? &found.query_end : &found.target_end) += start;
        if (found.score > best.score && passes(self, index, found.score))
            best = found;
    }
    return best;
}

static int along_query(const void *left, const void *right)
{
    return ((const adiag_alignment *)left)->query_start <
                   ((const adiag_alignment *)right)->query_start
               ? -1
               : 1;
}

static int along_target(const void *left, const void *right)
{
    const adiag_alignment *one = left;
    const adiag_alignment *other = right;
    if (one->target_start != other->target_start)
        return one->target_start < other->target_start ? -1 : 1;
    return one->reverse != other->reverse ? one->reverse - other->reverse
                                          : along_query(left, right);
}

/* `circle` is the length of a circle that has no hit yet, or 0. */
static void recurse(const recursion *self, size_t start, size_t end, size_t circle)
{
    const bool splits = self->options->hits == ADIAG_HITS_SPLIT;
    expected_rows *out = self->out;
    const adiag_alignment best = best_in(self, splits, start, end);
    if (best.target_end == best.target_start)
        return;
    const size_t first = out->count;
    add_pieces(self, &best);
    double highest = -INFINITY;
    for (size_t index = first; index < out->count; index++)
        highest = fmax(highest, out->rows.at[index].score);
    size_t last = first;
    for (size_t index = first; index < out->count; index++)
        if (out->rows.at[index].score == highest ||
            out->rows.at[index].score > self->filter.max_drop + 1e-6)
            out->rows.at[last++] = out->rows.at[index];
    out->count = last;
    out->failed_alignments += !passes(self, best.target, highest);
    qsort(out->rows.at + first, last - first, sizeof best, splits ? along_query : along_target);
    if (circle) {
        const size_t lap = out->rows.at[first].target_start >= circle ? circle : 0;
        for (size_t index = first; index < last; index++) {
            out->rows.at[index].target_start -= lap;
            out->rows.at[index].target_end -= lap;
        }
        start = out->rows.at[first].target_start;
        end = start + circle;
    }
    for (size_t index = first; index < last; index++) {
        const adiag_alignment piece = out->rows.at[index];
        recurse(self, start, splits ? piece.query_start : piece.target_start, 0);
        start = splits ? piece.query_end : piece.target_end;
    }
    if (start < end)
        recurse(self, start, end, 0);
}

/* Adds the rows of one pair, or of one query's split search, in their order. */
static void add_rows(recursion *self)
{
    const adiag_align_options *options = self->options;
    const bool splits = options->hits == ADIAG_HITS_SPLIT;
    expected_rows *out = self->out;
    const size_t first = out->count;
    self->strand = options->strand;
    if (splits)
        recurse(self, 0, self->batch->queries[self->query].length, 0);
    for (self->strand = 0; !splits && self->strand <= ADIAG_STRAND_REVERSE; self->strand++)
        if (options->strand == self->strand || options->strand == ADIAG_STRAND_BOTH)
            recurse(self, 0, self->targets[self->first_target].length,
                    options->topology == ADIAG_CIRCULAR
                        ? self->batch->targets[self->first_target].length
                        : 0);
    size_t kept = first;
    for (size_t index = first; index < out->count; index++) {
        adiag_alignment row = out->rows.at[index];
        const adiag_sequence *target = &self->batch->targets[row.target];
        const size_t lap = row.target_start >= target->length ? target->length : 0;
        row.target_start -= lap;
        row.target_end -= lap;
        if (oracle_passes(self->scoring, &self->filter, &row, &self->batch->queries[row.query],
                          target))
            out->rows.at[kept++] = row;
    }
    out->count = kept;
    if (kept > first)
        qsort(out->rows.at + first, kept - first, sizeof *out->rows.at,
              splits ? along_query : along_target);
}

static size_t first_best(const expected_rows *out, size_t first)
{
    size_t best = first;
    for (size_t index = first; index < out->count; index++)
        best = out->rows.at[index].score > out->rows.at[best].score ? index : best;
    return best;
}

/* Brings the rows of the best target to the front, then those of the next best, and so on. */
static void rank_targets(expected_rows *out, size_t first, size_t top)
{
    for (size_t rank = 0; first < out->count && rank < top; rank++) {
        adiag_alignment *rows = out->rows.at;
        const size_t target = rows[first_best(out, first)].target;
        for (size_t index = first; index < out->count; index++)
            if (rows[index].target == target) {
                const adiag_alignment moved = rows[index];
                memmove(rows + first + 1, rows + first, (index - first) * sizeof moved);
                rows[first++] = moved;
            }
    }
    out->were_cut |= first < out->count && top > 1;
    out->count = first;
}

expected_rows expect_hits(const adiag_scoring *scoring, const adiag_batch *batch,
                          const adiag_align_options *options, bool search)
{
    expected_rows out = {0};
    recursion self = {scoring, batch, options, *options->filter, .out = &out};
    adiag_sequence *targets = keep(&out, batch->target_count, sizeof *targets);
    self.targets = targets;
    for (size_t index = 0; index < batch->target_count; index++) {
        const adiag_sequence target = batch->targets[index];
        char *twice = keep(&out, target.length, 2);
        memcpy(mempcpy(twice, target.letters, target.length), target.letters, target.length);
        targets[index] =
            (adiag_sequence){twice, target.length << (options->topology == ADIAG_CIRCULAR)};
        self.filter.database_letters += search ? target.length : 0;
        self.filter.database_sequences += search;
    }

    const bool splits = options->hits == ADIAG_HITS_SPLIT;
    const size_t step = search && splits ? batch->target_count : 1;
    for (; self.query < batch->query_count; self.query++) {
        const size_t first = out.count;
        for (self.first_target = 0; self.first_target < batch->target_count;
             self.first_target += step) {
            self.end_target = self.first_target + step;
            add_rows(&self);
        }
        if (search && !splits)
            rank_targets(&out, first, options->top ? options->top : 10);
        const size_t primary = first_best(&out, first);
        for (size_t index = first; index < out.count; index++)
            if (index != primary)
                out.rows.at[index].role = splits ? ADIAG_ROLE_SUPPLEMENTARY : ADIAG_ROLE_SECONDARY;
    }
    return out;
}

void expected_free(expected_rows *self)
{
    free(self->rows.at);
    arena_free(&self->memory);
}
