/* A search of a database in pieces. Each piece is ranked by itself, from the cut-offs so far, and
 * its rows then join the others. E-values are for the size so far, and are judged again at the end.
 */
#ifndef SEARCH_PIECES_H
#define SEARCH_PIECES_H

#include "search/ranker.h"

/* Starts as {0}. Its rows count targets from the database's first. */
struct adiag_ranking {
    ranker ranks;
    double *cutoffs; /* for each query; NaN where there is none yet */
    size_t query_count, target_count;
    uint64_t target_letters;
    /* As in the latest call. */
    const adiag_scoring *scoring;
    adiag_filter filter;
    adiag_align_options options;
};

/* `sized` tells that the caller gave the whole database's size. Scouting only raises cut-offs. */
adiag_status search_piece(call *owner, bool sized, bool scouting, adiag_ranking *whole,
                          adiag_error *error);
adiag_status finish_pieces(adiag_ranking *whole, adiag_results *results, adiag_error *error);
adiag_status rate_in_piece(call *owner, size_t first_target, adiag_results *results,
                           adiag_error *error);

#endif
