/* Whether an alignment is good enough to report. Its score is tested apart from its columns, so
 * that only what can pass need be traced. */
#ifndef CORE_FILTER_H
#define CORE_FILTER_H

#include "core/columns.h"

static inline bool limits_score(const adiag_filter *filter)
{
    return !isnan(filter->min_score) || isfinite(filter->max_evalue);
}

/* A new limit on the columns must be named here too, or alignment_passes is never asked. */
static inline bool limits_columns(const adiag_filter *filter)
{
    return filter->min_identity > 0 || filter->min_coverage > 0 || filter->min_target_coverage > 0;
}

/* Whether an alignment may pass by leaving out its unknown columns, where there are no wildcards.
 * So a read is not lost for its uncalled bases. */
static inline bool forgives_codes(const adiag_scoring *scoring, const adiag_filter *filter)
{
    return filter->min_identity > 0 && filter->identity_of == ADIAG_IDENTITY_OF_ALIGNMENT &&
           scoring->values.alphabet == ADIAG_ALPHABET_DNA && !scoring->values.matrix &&
           !scoring->values.wildcards && scoring->scheme.local;
}

/* Whether a verdict needs more of a CIGAR than its totals. */
bool reads_columns_in_order(const adiag_scoring *scoring, const adiag_filter *filter);

/* By the score and the E-value. A bare score can be asked about, as a first sieve. */
bool is_significant(const adiag_filter *filter, const aligned_pair *aligned);
/* The whole verdict on a traced alignment. */
bool alignment_passes(const adiag_filter *filter, const aligned_pair *aligned);

/* All that an alignment's E-value depends on, but for the database. */
typedef struct chance_terms {
    double score, corrected; /* in the scheme's units; INFINITY if it passes in any database */
    uint32_t query_length, target_length;
} chance_terms;
chance_terms chance_terms_of(const adiag_filter *filter, const aligned_pair *aligned);
bool is_unlikely_by_chance(const adiag_scoring *scoring, const adiag_filter *filter,
                           chance_terms terms);

/* The most edits, for each query letter that it spans, in an alignment with the least identity.
 * Negative if the filter sets no such limit. */
double edits_per_letter(const adiag_scoring *scoring, const adiag_filter *filter);
/* The fewest query letters that a passing alignment spans, by its coverage and identity. */
size_t fewest_query_letters(const adiag_scoring *scoring, const adiag_filter *filter,
                            size_t query_length);

#define ANY_LENGTH SIZE_MAX

/* A score of the scheme below which no pair of these lengths passes, or ANY_SCORE. The target's
 * length may be ANY_LENGTH. `most_unknown` bounds the columns that its identity may leave out. */
int32_t least_passing_score(const adiag_scoring *scoring, const adiag_filter *filter,
                            double most_unknown, size_t query_length, size_t target_length);

/* What an alignment's score, in the scheme's units, counts as for its composition. It is never
 * more. An alignment with no spans is judged by its whole sequences alone, which can only leave it
 * higher, and the result then rises with the score. */
double corrected_score(const aligned_pair *aligned);
/* No more than that, and found without reading a letter. */
double least_corrected_score(const aligned_pair *aligned);

#endif
