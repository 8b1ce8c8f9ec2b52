/* Sorts a call's pairs by shape, and picks by a cost model those that are faster in the lanes of an
 * inter-sequence group than one at a time. */
#ifndef CPU_PLAN_H
#define CPU_PLAN_H

#include "core/candidate.h"
#include "cpu/group_shape.h"

/* The pairs of a call that are planned together. */
typedef struct plan_input {
    const cpu_call *call;
    workers *pool;
    const pair *pairs;
    const pair_facts *known; /* or NULL */
    score_band *bands;       /* with those; plan_order fills them */
} plan_input;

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

/* In sieve.c: copies the pairs with each target cut to what a coarse fill leaves of it, which may
 * be nothing, and advances the monitor by the rest. There is a workspace for each thread. */
adiag_status sieve_pairs(const plan_input *input, size_t count, workspace *spaces, pair *left,
                         adiag_error *error);

/* There too: the work of cpu_sift. */
adiag_status find_islands(const cpu_call *call, workers *pool, workspace *spaces,
                          const sifting *wanted, bool *done, adiag_error *error);

/* Makes and counts an item for each pair with a target left: like ones together, large first. */
adiag_status plan_order(const plan_input *input, size_t *pair_count, plan_item *items,
                        adiag_error *error);

/* Widens the shape of a group, which starts with no rows, by one more item. */
void plan_widen(group_shape *shape, const plan_input *input, const plan_item *first,
                const plan_item *next);

/* Marks the groups of `bytes` that beat aligning their pairs singly, and counts them. `share` is
 * the cells that there are for each thread. A pair in a group needs no more than `budget`. */
size_t plan_groups(const plan_input *input, plan_item *items, size_t count, int bytes, double share,
                   size_t budget);

/* About how many of a pair's cells will be filled. */
double plan_cells(const plan_input *input, const plan_item *item);

#endif
