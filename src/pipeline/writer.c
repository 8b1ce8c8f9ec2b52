#include "pipeline/writer.h"

#include "pipeline/thread.h"

static void release_blocks(result_batch *results)
{
    block_release(results->sides[QUERY].block);
    block_release(results->sides[TARGET].block);
}

static void *deliver(void *argument)
{
    writer *self = argument;
    self->status = format_and_write(&self->formatter, &self->results, &self->error);
    release_blocks(&self->results);
    result_batch_free(&self->results);
    return NULL;
}

adiag_status writer_send(writer *self, result_batch *results, adiag_error *error)
{
    TRY(writer_wait(self, error));
    self->results = *results;
    block_hold(results->sides[QUERY].block);
    block_hold(results->sides[TARGET].block);
    const adiag_status status = start_thread(&self->thread, deliver, self, error);
    if (status != ADIAG_OK) {
        release_blocks(results);
        return status;
    }
    self->busy = true;
    *results = (result_batch){0};
    return ADIAG_OK;
}

adiag_status writer_wait(writer *self, adiag_error *error)
{
    if (self->busy)
        pthread_join(self->thread, NULL);
    self->busy = false;
    if (self->status != ADIAG_OK)
        *error = self->error;
    return self->status;
}
