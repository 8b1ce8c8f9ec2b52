/* A search of a database that goes by in pieces, because it is larger than memory. */
#ifndef ANTIDIAG_RANKING_H
#define ANTIDIAG_RANKING_H

#include <antidiag/align.h>

/* The best hits so far. Its rows count targets from the first of the first piece. */
typedef struct adiag_ranking adiag_ranking;

ADIAG_CHECKED adiag_status adiag_ranking_create(adiag_ranking **self, adiag_error *error);
/* Searches the next piece. The scoring, the queries and the options must be the same each time.
 * The database's size need not be known. ADIAG_HITS_SPLIT needs all targets at once, and is
 * refused. */
ADIAG_CHECKED adiag_status adiag_ranking_add(adiag_context *context, const adiag_scoring *scoring,
                                             const adiag_batch *piece,
                                             const adiag_align_options *options,
                                             adiag_ranking *self, adiag_error *error);
/* An optional pass before the first piece is added, which changes no row. Where `top` is 1, it
 * finds close matches of DNA by seeds alone, so that a read is not aligned with the pieces before
 * its own. */
ADIAG_CHECKED adiag_status adiag_ranking_scout(adiag_context *context, const adiag_scoring *scoring,
                                               const adiag_batch *piece,
                                               const adiag_align_options *options,
                                               adiag_ranking *self, adiag_error *error);
/* The rows that may still be among the best, in no order, so that the caller can drop every other
 * target. Valid until the ranking is next used. */
ADIAG_API const adiag_results *adiag_ranking_rows(const adiag_ranking *self);
/* The rows that adiag_search gives for all the pieces together. The ranking is then spent. */
ADIAG_CHECKED adiag_status adiag_ranking_finish(adiag_ranking *self, adiag_results **results,
                                                adiag_error *error);
/* A mapping quality takes a second pass: give this each piece again, with the number of its first
 * target, and the finished results. */
ADIAG_CHECKED adiag_status adiag_ranking_rate(adiag_context *context, const adiag_scoring *scoring,
                                              const adiag_batch *piece, size_t first_target,
                                              const adiag_align_options *options,
                                              adiag_results *results, adiag_error *error);
ADIAG_API void adiag_ranking_free(adiag_ranking *self);

#endif
