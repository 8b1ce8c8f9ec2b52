/* The variants of DNA against a reference, as docs/variants.md describes them. */
#ifndef ANTIDIAG_VARIANTS_H
#define ANTIDIAG_VARIANTS_H

#include <antidiag/align.h>

typedef struct adiag_variant {
    size_t target;
    size_t position, end; /* VCF's POS and END: from 1, and inclusive */
    const char *ref, *alt;
    const char *type;      /* SVTYPE; NULL under 50 bases */
    int quality;           /* -1 for a query without qualities */
    const char *filter;    /* "PASS", or the reasons for doubt */
    size_t query_position; /* from 1: the first letter that differs, or the one before a deletion */
    bool reverse;
} adiag_variant;

typedef struct adiag_placement {
    size_t query;
    const adiag_variant *variants; /* by target and position, after any mixed ones and <INV> */
    size_t variant_count;
    /* The parts that lie in order on one strand of a target; a secondary one is an inversion inside
     * another. Their spans count in `letters`, which is the query without its poor ends, or from
     * another start if it closes a circle. */
    const adiag_results *parts;
    adiag_sequence letters;
    size_t unplaced;    /* letters other than N that neither match nor are in a variant */
    const char *untold; /* a line on what the variants leave out, or NULL */
} adiag_placement;

/* The placement lasts until this returns. A failure ends the call. */
typedef adiag_status (*adiag_placement_visitor)(void *user, const adiag_placement *placement,
                                                adiag_error *error);

/* Places each query on the targets together, or each pair of the batch's list on its own, and
 * visits them in order on the calling thread. `qualities` is NULL, or has for each query NULL or a
 * FASTQ character for each letter. */
ADIAG_CHECKED adiag_status adiag_place(adiag_context *context, const adiag_scoring *scoring,
                                       const adiag_batch *batch, const char *const *qualities,
                                       const adiag_align_options *options,
                                       adiag_placement_visitor visit, void *user,
                                       adiag_error *error);

#endif
