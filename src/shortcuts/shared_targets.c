/* Targets that many pairs of a call have in common, each encoded and indexed once. Where the
 * queries are short beside a target, the index holds only their seeds. */
#include "shortcuts/seeds.h"

shared_target shared_target_for(const shortcut_setting *setting, const adiag_batch *batch,
                                size_t query_letters, size_t length)
{
    const int32_t n = (int32_t)MIN(length, INT32_MAX);
    const size_t seeds =
        2 * (query_letters / (size_t)seed_length_for(setting, MAX(n, 1)) + batch->query_count);
    const bool few = seeds < (size_t)n / 4;
    const int32_t words = few ? (int32_t)seeds : n;
    return (shared_target){.lock = PTHREAD_MUTEX_INITIALIZER,
                           .batch = few ? batch : NULL,
                           .words = words,
                           .bytes = seed_table_bytes(words) + length + 2 * MASK_MARGIN};
}

static adiag_status add_query(shared_target *self, shortcut_space *space, slice query, int32_t n,
                              adiag_error *error)
{
    TRY(RESERVE(space->masks, query.length + 2 * MASK_MARGIN, error));
    uint8_t *masks = space->masks.at + MASK_MARGIN;
    write_masks(space->setting, false, query, masks);
    seed_list seeds;
    TRY(cut_seeds(space, &(mask_pair){.query = masks, .m = (int32_t)query.length, .n = n}, &seeds,
                  error));
    add_seeds(self->index, &seeds);
    return ADIAG_OK;
}

static adiag_status encode_and_index(shared_target *self, shortcut_space *space, slice target,
                                     adiag_error *error)
{
    const int32_t n = (int32_t)target.length;
    TRY(growable_renew(&self->memory, self->bytes, error));
    uint8_t *masks = (uint8_t *)self->memory.data + seed_table_bytes(self->words) + MASK_MARGIN;
    self->marks = write_masks(space->setting, true, target, masks);
    self->masks = masks;
    self->index = empty_table(self->memory.data, self->words, self->batch);
    for (size_t at = 0; self->batch && at < self->batch->query_count; at++) {
        const slice query = whole_slice(&self->batch->queries[at]);
        TRY(add_query(self, space, query, n, error));
        TRY(add_query(self, space, other_strand(query), n, error));
    }
    TRY(note_occurrences(space->setting, target, masks, &self->index, error));
    __atomic_store_n(&self->ready, true, __ATOMIC_RELEASE);
    return ADIAG_OK;
}

adiag_status shared_target_prepare(shared_target *self, shortcut_space *space, slice target,
                                   adiag_error *error)
{
    if (__atomic_load_n(&self->ready, __ATOMIC_ACQUIRE))
        return ADIAG_OK;
    pthread_mutex_lock(&self->lock);
    const bool ready = __atomic_load_n(&self->ready, __ATOMIC_RELAXED);
    const adiag_status status = ready ? ADIAG_OK : encode_and_index(self, space, target, error);
    pthread_mutex_unlock(&self->lock);
    return status;
}
