/* The calls that align: pairs, all against all, and database search. */
#ifndef ANTIDIAG_ALIGN_H
#define ANTIDIAG_ALIGN_H

#include <antidiag/context.h>
#include <antidiag/results.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Frozen. */
typedef struct adiag_pair {
    size_t query, target; /* indices into a batch */
} adiag_pair;

/* With pairs NULL, every query meets every target, query by query. */
typedef struct adiag_batch {
    size_t size;
    const adiag_sequence *queries;
    size_t query_count;
    const adiag_sequence *targets;
    size_t target_count;
    const adiag_pair *pairs;
    size_t pair_count;
} adiag_batch;
#define ADIAG_BATCH_INIT                               \
    {                                                  \
        sizeof(adiag_batch), NULL, 0, NULL, 0, NULL, 0 \
    }

typedef enum adiag_strand {
    ADIAG_STRAND_FORWARD,
    ADIAG_STRAND_REVERSE, /* the query's reverse complement */
    ADIAG_STRAND_BOTH     /* the better one, forward on a tie */
} adiag_strand;

typedef struct adiag_align_options {
    size_t size;
    adiag_strand strand;
    bool score_only;
    size_t top;       /* adiag_search: hits kept for each query */
    double min_score; /* adiag_search: the lowest score kept */
} adiag_align_options;
#define ADIAG_ALIGN_OPTIONS_INIT                                                  \
    {                                                                             \
        sizeof(adiag_align_options), ADIAG_STRAND_FORWARD, false, 10, ADIAG_UNSET \
    }

/* One alignment for each pair, in the batch's order. NULL options are the defaults. */
ADIAG_CHECKED adiag_status adiag_align(adiag_context *context, const adiag_scoring *scoring,
                                       const adiag_batch *batch, const adiag_align_options *options,
                                       adiag_results **results, adiag_error *error);
/* All against all: query i meets each target after the i-th. Give one list as both sides, or to go
 * through a long one in parts, some of its rows as the queries and the list from the same row on as
 * the targets. The batch must have no list of pairs. */
ADIAG_CHECKED adiag_status adiag_align_all_vs_all(adiag_context *context,
                                                  const adiag_scoring *scoring,
                                                  const adiag_batch *batch,
                                                  const adiag_align_options *options,
                                                  adiag_results **results, adiag_error *error);
/* Each query's best targets: by query, then score, then target. Pairs where nothing aligns are
 * left out. The batch must have no list of pairs. */
ADIAG_CHECKED adiag_status adiag_search(adiag_context *context, const adiag_scoring *scoring,
                                        const adiag_batch *batch,
                                        const adiag_align_options *options, adiag_results **results,
                                        adiag_error *error);

#ifdef __cplusplus
}
#endif
#endif
