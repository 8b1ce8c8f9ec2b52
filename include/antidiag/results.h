/* Alignments, and all that is read off them. Where a function takes an alignment's `query` and
 * `target`, they are the whole sequences that were given to the call. */
#ifndef ANTIDIAG_RESULTS_H
#define ANTIDIAG_RESULTS_H

#include <antidiag/scoring.h>

#ifdef __cplusplus
extern "C" {
#endif

/* One element of a CIGAR. Frozen. */
typedef struct adiag_run {
    uint32_t length;
    char op; /* '=', 'X', 'I' (query letters against a gap) or 'D' (target letters) */
} adiag_run;

/* Spans are 0-based and half-open, on the forward strand of each sequence, and the CIGAR runs
 * along the target. Both are all zero under score_only and for an alignment of no columns.
 * May grow. */
typedef struct adiag_alignment {
    size_t query, target; /* indices into the batch */
    double score;
    bool reverse;
    size_t query_start, query_end;
    size_t target_start, target_end;
    const adiag_run *cigar;
    size_t cigar_length;
} adiag_alignment;

typedef struct adiag_results adiag_results;

ADIAG_API size_t adiag_results_count(const adiag_results *results);
/* NULL past the last. Valid until the results are freed, which may be after their context. */
ADIAG_API const adiag_alignment *adiag_results_get(const adiag_results *results, size_t index);
ADIAG_API void adiag_results_free(adiag_results *results);

/* ---- Counts ---- */

/* Frozen. */
typedef struct adiag_columns {
    size_t all;
    size_t matches, mismatches;
    size_t gap_opens, gap_letters;
} adiag_columns;

ADIAG_API adiag_columns adiag_count_columns(const adiag_alignment *alignment);

/* Kept as two counts, so that it can be shown as 70/100. Frozen. */
typedef struct adiag_fraction {
    size_t part, whole;
} adiag_fraction;

/* 0 if the whole is 0. */
ADIAG_API double adiag_percent(adiag_fraction fraction);

/* What the matches are counted against. */
typedef enum adiag_identity_of {
    ADIAG_IDENTITY_OF_ALIGNMENT, /* its columns */
    ADIAG_IDENTITY_OF_WHOLE,     /* those and every unaligned letter, as EMBOSS needle */
    ADIAG_IDENTITY_OF_SHORTER    /* the shorter sequence's letters, as CD-HIT */
} adiag_identity_of;

ADIAG_API adiag_fraction adiag_identity(const adiag_alignment *alignment, adiag_identity_of of,
                                        size_t query_length, size_t target_length);

/* ---- Text ----
 * These write no terminator, and return the bytes written. */

enum { ADIAG_RUN_BYTES = 11 }; /* the most that one run takes in a CIGAR string */

/* Such as 12=1X3I; nothing for an alignment of no columns. */
ADIAG_API size_t adiag_cigar_string(const adiag_alignment *alignment, char *out);
/* A byte for each column: a letter, or '-'. The query is on the strand that aligned. */
ADIAG_API size_t adiag_gapped_query(const adiag_alignment *alignment, const adiag_sequence *query,
                                    char *out);
ADIAG_API size_t adiag_gapped_target(const adiag_alignment *alignment, const adiag_sequence *target,
                                     char *out);

/* ---- Filters ---- */

/* What an alignment must reach. A limit that is ADIAG_UNSET lets all pass. */
typedef struct adiag_filter {
    size_t size;
    double min_score, max_evalue;
    /* The database that E-values are for; 0 and 0 mean the target alone. */
    uint64_t database_letters, database_sequences;
} adiag_filter;
#define ADIAG_FILTER_INIT                                    \
    {                                                        \
        sizeof(adiag_filter), ADIAG_UNSET, ADIAG_UNSET, 0, 0 \
    }

/* Nothing passes an E-value limit under a scoring without statistics. */
ADIAG_API bool adiag_passes(const adiag_scoring *scoring, const adiag_filter *filter,
                            const adiag_alignment *alignment, const adiag_sequence *query,
                            const adiag_sequence *target);

#ifdef __cplusplus
}
#endif
#endif
