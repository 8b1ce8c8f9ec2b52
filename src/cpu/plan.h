/* Decides which pairs share a bundle. */
#ifndef CPU_PLAN_H
#define CPU_PLAN_H

#include "cpu/bundles.h"

/* A pair that waits to be aligned. */
typedef struct entry {
    uint32_t index; /* among the pairs */
    bool keyable, done;
    uint8_t bundled; /* entries in the bundle that starts here, or 0 */
} entry;

/* What plan_order takes for each pair while it runs, its entry included. */
enum { PLAN_BYTES = 41 };

/* Makes an entry for each pair, with like pairs together and the large ones early. */
adiag_status plan_order(const setting *call, workers *pool, const pair *pairs, size_t count,
                        entry *entries, adiag_error *error);

/* Widens the shape of a bundle, which starts with no rows, by one more entry. Its entries are
 * all keyable, or none is. */
void plan_widen(bundle_shape *shape, const pair *pairs, const entry *first, const entry *next);

/* Marks the bundles of `bytes` that beat aligning their pairs singly, and counts them. `share` is
 * the cells that there are for each thread. A pair in a bundle needs no more than `room`. */
size_t plan_bundles(const setting *call, workers *pool, const pair *pairs, entry *entries,
                    size_t count, int bytes, double share, size_t room);

#endif
