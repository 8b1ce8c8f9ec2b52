/* Scoring every query against every target, without keeping a record for each pair. */
#ifndef DISPATCH_SCORE_ALL_H
#define DISPATCH_SCORE_ALL_H

#include "dispatch/call.h"

typedef struct finding {
    size_t target;
    int32_t score;
    bool reverse;
} finding;

/* `take` hears of each pair at most once, in no order, and surely of each query's best `keep`. One
 * query's findings never come from two threads at once. */
typedef struct listener {
    void (*take)(void *user, size_t query, const finding *found);
    void *user;
    size_t keep;
} listener;

/* Whether the batch has enough targets for the engines to rank them. */
bool scan_ranks(const call *owner);

/* `share` is of the call's progress. */
adiag_status scan(const call *owner, const listener *sink, double share, adiag_error *error);

#endif
