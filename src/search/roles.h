/* SAM's roles: of a query's rows, the first with the highest score is primary. */
#ifndef SEARCH_ROLES_H
#define SEARCH_ROLES_H

#include "core/results.h"

typedef struct role_marker {
    double *best; /* for each query, until it has its primary row; to be freed */
    adiag_role other;
} role_marker;

/* `rows` must hold each query's best. */
adiag_status role_marker_init(role_marker *self, const adiag_results *rows, size_t query_count,
                              adiag_hits hits, adiag_error *error);

/* For rows in their final order. */
adiag_role next_role(role_marker *self, const adiag_alignment *row);

/* Both, for results that are whole. */
adiag_status mark_roles(adiag_results *rows, size_t query_count, adiag_hits hits,
                        adiag_error *error);

#endif
