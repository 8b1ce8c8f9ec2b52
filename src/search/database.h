/* The targets of many searches: copied, checked and encoded once, and held on the card once a GPU
 * has searched them, if they fit its budget. */
#ifndef SEARCH_DATABASE_H
#define SEARCH_DATABASE_H

#include "gpu/gpu.h"
#include "search/score_all.h"
#include "seeds/seed_search.h"

enum { DATABASE_QUERY_ROOM = 4 << 20 }; /* codes */

struct adiag_database {
    adiag_context *context;
    const adiag_scoring *scoring;
    adiag_sequence *targets;
    size_t target_count;
    double letters;
    size_t longest;

    /* The targets that engines rank (is_ranked), and their indices among all. */
    span *spans;
    size_t *indices;
    ranked_totals ranked;

    chunk encoded; /* the targets' codes, then room for the queries' */
    int32_t codes_used;
    adiag_index index;
    device *gpu;
    gpu_targets *held; /* on that, or NULL */
    arena memory;
};

/* The caller has checked the pointers and lengths. A bad letter is an error. */
adiag_status database_create(adiag_context *context, const adiag_scoring *scoring,
                             const adiag_sequence *targets, size_t count,
                             struct adiag_database **made, adiag_error *error);

#endif
