/* The calls that align: pairs, all against all, and database search. */
#ifndef ANTIDIAG_ALIGN_H
#define ANTIDIAG_ALIGN_H

#include <antidiag/context.h>
#include <antidiag/results.h>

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
    ADIAG_STRAND_BOTH,    /* the better one, forward on a tie */
    /* The reverse one only where it is clearly better than the forward one and than chance. In a
     * search and under several hits, both. */
    ADIAG_STRAND_AUTO,
    ADIAG_STRAND_DEFAULT /* the same, but pairs stay forward under "edit" and "textbook" */
} adiag_strand;

/* How many alignments a pair has. docs/library.md gives the rules. */
typedef enum adiag_hits {
    ADIAG_HITS_BEST,
    /* Local or glocal. On each strand apart, the best, and again in the target to its left and
     * right. A pair's rows go by target start, and a search ranks targets by their best row. */
    ADIAG_HITS_ALL,
    /* Local. The best, in a search over all targets, and again in the query to its left and right.
     * Rows go by query start, and `top` does not apply. */
    ADIAG_HITS_SPLIT
} adiag_hits;

/* Under ADIAG_HITS_ALL, after adiag_allow_differences: every site of the whole query, though they
 * overlap. docs/library.md gives the rules. */
typedef enum adiag_sites {
    ADIAG_SITES_OFF,
    ADIAG_SITES_DIFFERENCES, /* substitutions, insertions and deletions */
    ADIAG_SITES_MISMATCHES   /* no gaps */
} adiag_sites;

/* A circular target is aligned as if it were followed by itself. Local or glocal. */
typedef enum adiag_topology { ADIAG_LINEAR, ADIAG_CIRCULAR } adiag_topology;

typedef enum adiag_detail {
    ADIAG_DETAIL_CIGAR,
    /* A CIGAR may come as one run for each operation, with its total. That is faster on a GPU, and
     * still gives the spans, the matches and the identity. */
    ADIAG_DETAIL_TOTALS
} adiag_detail;

/* Ten; but under a filter every target that passes, and for DNA every place in it. */
#define ADIAG_TOP_DEFAULT 0
#define ADIAG_TOP_ALL SIZE_MAX

/* Takes a call's next rows, on the calling thread, and must free them even if it fails. Its failure
 * ends the call. It must not use the context. */
typedef adiag_status (*adiag_sink)(void *user, adiag_results *rows, adiag_error *error);

/* Where calls on the same DNA targets keep the index of their words, once one repays its building.
 * It is for one list of targets, which must not change while it is in use. A database has its own.
 */
typedef struct adiag_index adiag_index;
ADIAG_CHECKED adiag_status adiag_index_create(adiag_index **index, adiag_error *error);
ADIAG_API void adiag_index_free(adiag_index *index);

typedef struct adiag_align_options {
    size_t size;
    adiag_strand strand;
    bool score_only;
    size_t top; /* adiag_search: the targets kept for each query, of those that pass */
    const adiag_filter *filter; /* rows that fail it are left out; may be NULL */
    /* May be NULL. Under ADIAG_HITS_ALL, rows that would outgrow the memory budget go to it in
     * parts, and the call's results are the last part. */
    adiag_sink sink;
    void *user;
    adiag_hits hits;
    adiag_topology topology; /* of all targets */
    const bool *circular;    /* may be NULL: for each target, whether it is a circle all the same */
    adiag_detail detail;
    adiag_sites sites;
    char pam[20];         /* letters that must follow a site's 3' end, or "" */
    bool mapping_quality; /* of a search's primary rows, but not under ADIAG_HITS_SPLIT */
    adiag_index *index;   /* may be NULL */
} adiag_align_options;
#define ADIAG_ALIGN_OPTIONS_INIT                                                                 \
    {                                                                                            \
        sizeof(adiag_align_options), ADIAG_STRAND_DEFAULT, false, ADIAG_TOP_DEFAULT, NULL, NULL, \
            NULL, ADIAG_HITS_BEST, ADIAG_LINEAR, NULL, ADIAG_DETAIL_CIGAR, ADIAG_SITES_OFF, "",  \
            false, NULL                                                                          \
    }

/* Sets what it takes to find every site within so many edits of a primer or a guide: the preset
 * "edit", the glocal mode, wildcards in a query of DNA, `hits`, `sites` and a least score. It is
 * left to the caller to point the options at the filter. */
ADIAG_API void adiag_allow_differences(unsigned most, adiag_scoring_options *scoring,
                                       adiag_align_options *options, adiag_filter *filter);

/* One alignment for each pair, in the batch's order. NULL options are the defaults. */
ADIAG_CHECKED adiag_status adiag_align(adiag_context *context, const adiag_scoring *scoring,
                                       const adiag_batch *batch, const adiag_align_options *options,
                                       adiag_results **results, adiag_error *error);
/* The score alone of every pair, query by query, with no filter. The batch must have no list of
 * pairs. */
ADIAG_CHECKED adiag_status adiag_score_matrix(adiag_context *context, const adiag_scoring *scoring,
                                              const adiag_batch *batch,
                                              const adiag_align_options *options, double *scores,
                                              adiag_error *error);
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

#endif
