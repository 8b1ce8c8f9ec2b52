/* Reads one input ahead of its use, on a thread of its own, into a ring of blocks that are reused.
 * One thread takes the blocks; any thread may release them. */
#ifndef CLI_FEED_H
#define CLI_FEED_H

#include "cli/progress.h"
#include "io/sequences/source.h"

#include <pthread.h>

enum { MIN_RING = 2, MAX_RING = 12 };

typedef struct feed_limits {
    size_t records, letters; /* in a block */
    size_t ring;             /* blocks */
} feed_limits;

typedef struct feed_block {
    sequence_block records;
    stretch share; /* of the input */
    bool last;     /* may be false of a last block that is full */
    struct feed *owner;
    size_t users;
} feed_block;

/* Starts as {0}. */
typedef struct feed {
    sequence_source *source;
    feed_limits limits;
    pthread_t thread;
    bool running;
    pthread_mutex_t lock; /* guards all below, and each block's users */
    pthread_cond_t changed;
    size_t filled, taken; /* blocks, in this pass */
    bool ended, stopped;
    bool overwritten; /* the ring no longer starts with the input's first block */
    adiag_status status;
    adiag_error error;
    feed_block ring[MAX_RING];
} feed;

adiag_status feed_start(feed *self, sequence_source *source, feed_limits limits,
                        adiag_error *error);
/* The next block, or NULL at the end. The caller holds it until it asks for another. */
adiag_status feed_next(feed *self, feed_block **block, adiag_error *error);
/* Waits to learn whether the first block holds the whole input. */
bool feed_is_one_block(feed *self);
/* After the end, starts another pass. An input that fits in the ring is not read again. */
adiag_status feed_rewind(feed *self, adiag_error *error);

/* Keeps a block from being reused until it is released. Both let NULL pass. */
void feed_hold(feed_block *block);
void feed_release(feed_block *block);

/* False if the thread is stuck in a read, as on a silent pipe. Nothing has been freed then, and the
 * process must end. */
bool feed_close(feed *self);

#endif
