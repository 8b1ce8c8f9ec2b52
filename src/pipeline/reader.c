#include "pipeline/reader.h"

#include "base/numbers.h"

#include <string.h>

progress_span slice_share(block_slice slice)
{
    const double count = (double)slice.block->records.count;
    return span_within(
        slice.block->share,
        (progress_span){(double)slice.first / count, (double)(slice.first + slice.count) / count});
}

void start_thread(pthread_t *thread, void *(*run)(void *), void *argument)
{
    /* The usual 8 MiB each would count against `ulimit -v`. */
    enum { STACK_BYTES = 1 << 20 };
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    const int failure = pthread_create(thread, &attributes, run, argument);
    pthread_attr_destroy(&attributes);
    if (failure)
        quit(ADIAG_ERROR_MEMORY, "cannot start a thread: %s", strerror(failure));
}

static input_block *slot(block_reader *self, size_t number)
{
    return &self->ring[number % self->limits.ring];
}

static input_block *await_free_slot(block_reader *self, bool *waited)
{
    pthread_mutex_lock(&self->lock);
    input_block *block = slot(self, self->filled);
    /* The slot holds block `filled - ring`. That is free once the driver has gone on to a later one
     * and the writer has released it. */
    while (block->users > 0 || (self->filled >= self->limits.ring &&
                                self->filled - self->limits.ring + 1 >= self->taken)) {
        *waited = true;
        pthread_cond_wait(&self->changed, &self->lock);
    }
    self->overwritten = self->filled >= self->limits.ring;
    pthread_mutex_unlock(&self->lock);
    return block;
}

static void *read_blocks(void *argument)
{
    block_reader *self = argument;
    const block_limits *limits = &self->limits;
    size_t letters = limits->first_letters;
    double done = 0;
    for (bool ended = false; !ended;) {
        bool waited = false;
        input_block *block = await_free_slot(self, &waited);
        if (waited)
            letters += MIN(letters, limits->letters - letters);
        sequence_block *records = &block->records;
        const adiag_status status =
            sequences_read(self->source, limits->records, letters, records, &self->error);
        ended = status != ADIAG_OK || records->last;
        block->owner = self;
        block->share = (progress_span){done, ended ? 1 : sequences_progress(self->source)};
        done = block->share.to;

        pthread_mutex_lock(&self->lock);
        self->status = status;
        self->ended = ended;
        self->filled += status == ADIAG_OK && records->count > 0;
        pthread_cond_broadcast(&self->changed);
        pthread_mutex_unlock(&self->lock);
    }
    return NULL;
}

static void start_pass(block_reader *self)
{
    self->filled = 0;
    self->ended = false;
    start_thread(&self->thread, read_blocks, self);
    self->running = true;
}

void reader_start(block_reader *self, sequence_source *source, block_limits limits)
{
    *self = (block_reader){.source = source,
                           .limits = limits,
                           .lock = PTHREAD_MUTEX_INITIALIZER,
                           .changed = PTHREAD_COND_INITIALIZER};
    start_pass(self);
}

/* Waits for `count` blocks or the end, says which, and returns with the lock held. */
static bool await_blocks(block_reader *self, size_t count)
{
    pthread_mutex_lock(&self->lock);
    while (self->filled < count && !self->ended)
        pthread_cond_wait(&self->changed, &self->lock);
    return self->filled >= count;
}

input_block *reader_next(block_reader *self)
{
    input_block *block = await_blocks(self, self->taken + 1) ? slot(self, self->taken++) : NULL;
    pthread_cond_broadcast(&self->changed);
    pthread_mutex_unlock(&self->lock);
    if (!block && self->status != ADIAG_OK)
        quit(self->status, "%s", self->error.message);
    return block;
}

bool reader_is_one_block(block_reader *self)
{
    await_blocks(self, 2);
    const bool one = self->filled == 1 && self->status == ADIAG_OK;
    pthread_mutex_unlock(&self->lock);
    return one;
}

void reader_rewind(block_reader *self)
{
    if (self->running)
        pthread_join(self->thread, NULL);
    self->running = false;
    self->taken = 0;
    if (!self->overwritten)
        return;
    OR_QUIT(sequences_rewind(self->source, &error));
    start_pass(self);
}

void block_hold(input_block *block, bool hold)
{
    if (!block)
        return;
    block_reader *owner = block->owner;
    pthread_mutex_lock(&owner->lock);
    block->users = hold ? block->users + 1 : block->users - 1;
    pthread_cond_broadcast(&owner->changed);
    pthread_mutex_unlock(&owner->lock);
}

void reader_close(block_reader *self)
{
    if (self->running)
        pthread_join(self->thread, NULL);
    for (size_t i = 0; i < self->limits.ring; i++)
        sequence_block_free(&self->ring[i].records);
}
