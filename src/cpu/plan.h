/* Sorts a call's pairs by shape, and picks by a cost model those that are faster in the lanes of an
 * inter-sequence group than one at a time. */
#ifndef CPU_PLAN_H
#define CPU_PLAN_H

#include "cpu/inter_sequence.h"

/* A pair that waits to be aligned. */
typedef struct plan_item {
    uint32_t index; /* among the pairs */
    bool keyable, done;
    uint8_t grouped; /* entries in the group that starts here, or 0 */
} plan_item;

/* What plan_order takes for each pair while it runs, its entry included. */
enum { PLAN_BYTES = 41 };

/* Makes an entry for each pair, with like pairs together and the large ones early. */
adiag_status plan_order(const cpu_call *call, workers *pool, const pair *pairs, size_t count,
                        plan_item *entries, adiag_error *error);

/* Widens the shape of a group, which starts with no rows, by one more entry. Its entries are
 * all keyable, or none is. */
void plan_widen(group_shape *shape, const pair *pairs, const plan_item *first,
                const plan_item *next);

/* Marks the groups of `bytes` that beat aligning their pairs singly, and counts them. `share` is
 * the cells that there are for each thread. A pair in a group needs no more than `budget`. */
size_t plan_groups(const cpu_call *call, workers *pool, const pair *pairs, plan_item *entries,
                   size_t count, int bytes, double share, size_t budget);

#endif
