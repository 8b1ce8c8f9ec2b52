/* The stages of a call that aligns. */
#ifndef SEARCH_RUN_H
#define SEARCH_RUN_H

#include "search/ranking.h"

/* After a failure there are no results. */
adiag_status run_call(call *self, adiag_results **results, adiag_error *error);

/* A search of a database in pieces. Its rows count targets from the database's first. */
struct adiag_ranking {
    ranker ranks;
    size_t query_count, target_count; /* the targets so far */
    adiag_hits hits;
    bool were_cut;
};

adiag_status search_piece(call *self, adiag_ranking *whole, adiag_error *error);
adiag_status finish_pieces(adiag_ranking *whole, adiag_results *results, adiag_error *error);

#endif
