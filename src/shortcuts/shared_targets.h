/* Targets that many pairs of a call have in common, each encoded and indexed once. Where the
 * queries are short beside a target, the index holds only their seeds. */
#ifndef SHORTCUTS_SHARED_TARGETS_H
#define SHORTCUTS_SHARED_TARGETS_H

#include "core/slice.h"
#include "shortcuts/seeds.h"

#include <pthread.h>

/* Any thread may be the first to need it. */
typedef struct shared_target {
    pthread_mutex_t lock;
    const adiag_batch *batch; /* whose queries' seeds are indexed, or NULL for every word */
    int32_t words;
    size_t bytes;
    growable memory; /* for the owner to free */
    bool ready;      /* atomic */
    uint8_t marks;   /* the union of its masks */
    const uint8_t *masks;
    seed_table index;
} shared_target;

shared_target shared_target_for(const shortcut_setting *setting, const adiag_batch *batch,
                                size_t query_letters, size_t length);

/* Overwrites the space's masks and seeds. */
adiag_status shared_target_prepare(shared_target *self, shortcut_space *space, slice target,
                                   adiag_error *error);

#endif
