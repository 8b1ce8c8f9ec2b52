#include "cli/writer.h"

#include "cli/thread.h"

static void release_blocks(parcel *goods)
{
    feed_release(goods->sides[QUERY].block);
    feed_release(goods->sides[TARGET].block);
}

static void *deliver(void *argument)
{
    writer *self = argument;
    self->status = print_parcel(&self->printer, &self->goods, &self->error);
    release_blocks(&self->goods);
    parcel_free(&self->goods);
    return NULL;
}

adiag_status writer_send(writer *self, parcel *goods, adiag_error *error)
{
    TRY(writer_wait(self, error));
    self->goods = *goods;
    feed_hold(goods->sides[QUERY].block);
    feed_hold(goods->sides[TARGET].block);
    const adiag_status status = start_thread(&self->thread, deliver, self, error);
    if (status != ADIAG_OK) {
        release_blocks(goods);
        return status;
    }
    self->busy = true;
    *goods = (parcel){0};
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
