/* Sorts a call's pairs by shape, and picks by a cost model those that are faster in the lanes of an
 * inter-sequence group than one at a time. */
#ifndef CPU_PLAN_H
#define CPU_PLAN_H

#include "cpu/group.h"

/* Pairs share a group only with their own kind. */
enum { KEYABLE = 1, BANDED = 2, SETTLED = 4 /* by what is known, with no cell filled */ };

/* A pair that waits to be aligned. */
typedef struct plan_item {
    uint32_t index; /* among the pairs */
    uint8_t kind;
    bool done;
    uint8_t grouped; /* items in the group that starts here, or 0 */
} plan_item;

/* What planning takes for each pair, with its item, its band and what the sieve leaves of it. */
enum { PLAN_BYTES = 62 + sizeof(pair) };

/* The pairs of a call that are planned together. */
typedef struct pair_batch {
    const cpu_call *call;
    const pair *pairs;
    const pair_facts *known; /* or NULL */
    score_band *bands;       /* with those; plan_order fills them */
    path *paths;
    plan_item *items;
    size_t count;        /* of the pairs, and after plan_order of the items not yet done */
    double cells;        /* that these will fill */
    int bytes;           /* of a lane in this round; 0 in the last */
    size_t groups, next; /* in the round, and the first item that no thread has claimed; atomic */
} pair_batch;

/* In sieve.c: copies the pairs with each target cut to what a coarse fill leaves of it, which may
 * be nothing, and advances the monitor by the rest. */
adiag_status sieve_pairs(const pair_batch *batch, pair *left, adiag_error *error);

/* Makes an item for each pair with a target left: like ones together, large first. */
adiag_status plan_order(pair_batch *self, adiag_error *error);

/* Drops the items that are done. */
void plan_the_rest(pair_batch *self);

/* Widens the shape of a group, which starts with no rows, by one more item. */
void plan_widen(group_shape *shape, const pair_batch *self, const plan_item *first,
                const plan_item *next);

/* Marks and counts the round's groups, which beat aligning their pairs singly. */
size_t plan_groups(pair_batch *self);

/* About how many of a pair's cells will be filled. */
double plan_cells(const pair_batch *self, const plan_item *item);

#endif
