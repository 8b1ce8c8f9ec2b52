/* Reads one input ahead of its use, on a thread of its own, into a ring of blocks that are reused.
 * One thread takes the blocks; any thread may release them. */
#ifndef PIPELINE_READER_H
#define PIPELINE_READER_H

#include "io/sequences/source.h"
#include "pipeline/invocation.h"

enum { MIN_RING = 2, MAX_RING = 12 };

typedef struct block_limits {
    size_t records, letters; /* in a block */
    size_t ring;             /* blocks */
    /* The first blocks have this many letters. Small ones start the next stage early and keep few
     * pages in use. They double, up to `letters`, whenever that stage proves to be the slower. */
    size_t first_letters;
} block_limits;

typedef struct input_block {
    sequence_block records;
    progress_span share; /* of the input */
    struct block_reader *owner;
    size_t users;
} input_block;

/* Some consecutive records of a block. */
typedef struct block_slice {
    input_block *block;
    size_t first, count;
} block_slice;

/* NULL has no records. */
static inline block_slice whole_block(input_block *block)
{
    return (block_slice){block, 0, block ? block->records.count : 0};
}

static inline block_slice take_first(block_slice *rest, size_t count)
{
    *rest = (block_slice){rest->block, rest->first + count, rest->count - count};
    return (block_slice){rest->block, rest->first - count, count};
}

/* Of its whole input. */
progress_span slice_share(block_slice slice);

/* Starts as {0}. */
typedef struct block_reader {
    sequence_source *source;
    block_limits limits;
    pthread_t thread;
    bool running;
    pthread_mutex_t lock; /* guards all below, and each block's users */
    pthread_cond_t changed;
    size_t filled, taken; /* blocks, in this pass */
    bool ended;
    bool overwritten;    /* the ring no longer starts with the input's first block */
    adiag_status status; /* is told once the blocks before the failure are taken */
    adiag_error error;
    input_block ring[MAX_RING];
} block_reader;

void reader_start(block_reader *self, sequence_source *source, block_limits limits);
/* The next block, or NULL at the end. The caller holds it until it asks for another. */
input_block *reader_next(block_reader *self);
/* Waits to learn whether the first block holds the whole input. */
bool reader_is_one_block(block_reader *self);
/* After the end, starts another pass. An input that fits in the ring is not read again. */
void reader_rewind(block_reader *self);

/* Keeps a block from being reused, or lets it go again. NULL passes. */
void block_hold(input_block *block, bool hold);

/* After the end, or if it never started. */
void reader_close(block_reader *self);

/* For a stage of the pipeline: a reader or the writer. */
void start_thread(pthread_t *thread, void *(*run)(void *), void *argument);

#endif
