/* Cuts the query into disjoint seeds, and finds which of them occur in the target once or never.
 * An ambiguous target letter is read as a base, which only adds occurrences, and so only loses
 * credits. */
#ifndef SHORTCUTS_SEEDS_H
#define SHORTCUTS_SEEDS_H

#include "shortcuts/workspace.h"

#include <pthread.h>

/* A seed's place, where it has no single one. One with an ambiguous letter counts as repeated. */
enum { SEED_ABSENT = -1, SEED_REPEATED = -2 };

struct seed_tally {
    uint32_t hash;
    int32_t place;     /* the column before its only occurrence */
    uint8_t ambiguous; /* letters that match nothing */

    /* For anchors.c: the quick path in the seed's rows, and the boundary above them. */
    uint8_t mismatches, inserted, skipped, opens, flags;
    int32_t deleted;
    int32_t column; /* at which the path crosses the boundary */
    int32_t debt;   /* from above, and at least 0 */
};

/* Seed k has the rows after k * length. The last holds what is left over, perhaps nothing. */
typedef struct seed_list {
    seed_tally *at;
    int32_t count, length;
    int32_t lap; /* as in the table; a place is the only one in each lap */
} seed_list;

/* An open-addressed hash table: of chosen seeds, which have their bits in a filter, or else of
 * every word of a target. */
typedef struct seed_table {
    found_word *slots;
    uint8_t *filter;
    int bits, filter_bits;
    int32_t lap; /* the target's length, or that of the circle that it goes round */
} seed_table;

/* The most that the seeds of a query and their chain take. */
size_t seed_bytes(const shortcut_setting *setting, const mask_pair *whole);

/* Without an index, the seeds go into a table and the target is scanned for them. */
adiag_status find_seeds(shortcut_space *space, const mask_pair *whole, slice target,
                        const seed_table *index, seed_list *found, adiag_error *error);

/* Neighbouring seeds on one diagonal. Its first columns may overlap the link before. */
struct chain_link {
    int32_t i, j, length;
    int32_t previous; /* or -1 */
    int32_t covered;  /* letters in the chain that ends here */
    bool settled;     /* no better link before it is likely to have been missed */
    double cost;      /* of that chain, estimated */
};

/* `last` is the chain's last link among space->links, or NULL if no seed occurs once. */
adiag_status chain_seeds(shortcut_space *space, const mask_pair *whole, const seed_list *seeds,
                         const chain_link **last, adiag_error *error);

/* A target that many pairs have in common. Any thread may be the first to need it. */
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
