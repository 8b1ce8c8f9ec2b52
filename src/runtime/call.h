/* One call that aligns: its checked arguments and its progress. It is fixed from call_begin on. */
#ifndef RUNTIME_CALL_H
#define RUNTIME_CALL_H

#include "core/filter.h"
#include "runtime/context.h"

typedef struct call {
    adiag_context *context;
    const adiag_scoring *scoring;
    adiag_batch batch;
    adiag_align_options options; /* with the strand settled */
    adiag_filter filter;         /* in force, with its defaults */
    bool searching;
    bool translated; /* one side is DNA, which search/frames.c has yet to translate */
    bool triangle;   /* query i meets only the targets after i */
    bool lone_pairs; /* no query is in two pairs */
    struct adiag_database *database; /* that holds the batch's targets, or NULL */
    size_t pair_count;
    size_t second_lap;   /* the most letters of it that an alignment on a circle can use */
    double most_unknown; /* columns that an identity may leave out */
    double target_letters;
    double cells;     /* of one strand */
    monitor *monitor; /* counts cells, whether they are filled or ruled out */
} call;

static inline size_t strand_count(const call *self)
{
    return self->options.strand == ADIAG_STRAND_BOTH ? 2 : 1;
}

/* Whether a pair's rows come from the recursion of hits/, rather than from its best alignment. So
 * does its one row under a filter on the columns, which a lesser alignment may pass. */
static inline bool has_several_hits(const call *self)
{
    return self->options.hits != ADIAG_HITS_BEST ||
           (limits_columns(&self->filter) && limits_score(&self->filter) &&
            has_places(&self->scoring->scheme));
}

/* Whether several hits lie side by side in the query. If only the target must be covered, it is the
 * query that may hold several copies. */
static inline bool divides_query(const call *self)
{
    return self->options.hits == ADIAG_HITS_SPLIT ||
           (has_several_hits(self) && self->scoring->scheme.local &&
            self->filter.min_target_coverage > 0 && !(self->filter.min_coverage > 0));
}

/* A query on the first of the call's strands. */
static inline slice query_slice(const call *self, size_t query)
{
    const adiag_sequence *whole = &self->batch.queries[query];
    return slice_between(whole, 0, whole->length, self->options.strand == ADIAG_STRAND_REVERSE);
}

static inline bool has_circles(const call *self)
{
    return self->options.topology == ADIAG_CIRCULAR || self->options.circular;
}

static inline bool is_circle(const call *self, size_t target)
{
    return self->options.topology == ADIAG_CIRCULAR ||
           (self->options.circular && self->options.circular[target]);
}

/* A circle is followed by itself. */
static inline slice target_slice(const call *self, size_t target)
{
    const adiag_sequence *whole = &self->batch.targets[target];
    const size_t again = is_circle(self, target) ? MIN(whole->length, self->second_lap) : 0;
    return slice_between(whole, 0, whole->length + again, false);
}

static inline double pair_cells(const call *self, size_t query, size_t target)
{
    return (double)self->batch.queries[query].length * (double)self->batch.targets[target].length;
}

static inline aligned_pair aligned_in(const call *self, const adiag_alignment *row)
{
    return (aligned_pair){self->scoring, row, &self->batch.queries[row->query],
                          &self->batch.targets[row->target]};
}

static inline bool row_score_passes(const call *self, size_t query, size_t target, double score)
{
    const adiag_alignment bare = {query, target, .score = score};
    const aligned_pair aligned = aligned_in(self, &bare);
    return is_significant(&self->filter, &aligned);
}

/* A row that fails gets its unknown columns, and is judged again without them. The seed count
 * would not find one with a piece missing from the side that it indexes. */
static inline bool row_columns_pass(const call *self, adiag_alignment *row)
{
    const aligned_pair aligned = aligned_in(self, row);
    if (alignment_passes(&self->filter, &aligned))
        return true;
    if (!forgives_codes(self->scoring, &self->filter))
        return false;
    row->unknown = count_unknown(&aligned);
    return has_unknown(row) && alignment_passes(&self->filter, &aligned) &&
           !has_missing_piece(divides_query(self) ? aligned_query(row, aligned.query)
                                                  : aligned_target(row, aligned.target));
}

/* The least passing scores for the latest lengths, which take some time to find. Starts as {0}. */
typedef struct length_memo {
    struct {
        size_t query, target;
        int32_t least;
    } slots[256];
} length_memo;

/* As least_passing_score. */
int32_t least_score_for(const call *self, length_memo *memo, size_t query_length,
                        size_t target_length);

/* Starts the call's clock and its progress. */
void call_begin(call *self);
/* Stops them, and returns the call's outcome. */
adiag_status call_end(const call *self, adiag_status status, adiag_error *error);

/* For context_engines. Under the edit distance a pair has one thread. */
double cpu_gain(const call *self, const adiag_scoring *scoring, size_t pairs);

/* How many rows a step should have in hand at once, for the budget. */
static inline size_t rows_at_once(const call *self)
{
    enum { BUDGET_PER_ROW = 2048, FEWEST_ROWS = 64, MOST_ROWS = 1 << 18 };
    return MAX(MIN(self->context->budget / BUDGET_PER_ROW, MOST_ROWS), FEWEST_ROWS);
}

#endif
