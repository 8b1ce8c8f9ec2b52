/* Targets that many pairs of a call have in common, each encoded and indexed once. */
#ifndef SHORTCUTS_SHARED_TARGETS_H
#define SHORTCUTS_SHARED_TARGETS_H

#include "core/slice.h"
#include "shortcuts/seeds.h"

#include <pthread.h>

/* Starts zeroed, with an initialised lock. Any thread may be the first to need it. */
typedef struct shared_target {
    pthread_mutex_t lock;
    bool ready;    /* atomic */
    uint8_t marks; /* the union of its masks */
    const uint8_t *masks;
    seed_table index;
} shared_target;

size_t shared_target_bytes(size_t length);

adiag_status shared_target_prepare(shared_target *self, const shortcut_setting *setting,
                                   slice target, adiag_error *error);

void shared_target_free(shared_target *self);

#endif
