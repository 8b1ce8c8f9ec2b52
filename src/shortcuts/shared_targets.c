#include "shortcuts/shared_targets.h"

#include "base/status.h"
#include "shortcuts/encode.h"

#include <stdlib.h>

size_t shared_target_bytes(size_t length)
{
    return target_index_slots((int32_t)length) * sizeof(found_word) + length + 2 * MASK_MARGIN;
}

static adiag_status encode_and_index(shared_target *self, const shortcut_setting *setting,
                                     slice target, adiag_error *error)
{
    const int32_t n = (int32_t)target.length;
    if (!self->index.slots)
        self->index.slots = allocate(shared_target_bytes(target.length), 1, error);
    if (!self->index.slots)
        return ADIAG_ERROR_MEMORY;
    uint8_t *masks = (uint8_t *)(self->index.slots + target_index_slots(n)) + MASK_MARGIN;
    self->marks = write_masks(setting, true, target, masks);
    self->masks = masks;
    TRY(index_target(setting, masks, n, &self->index, error));
    __atomic_store_n(&self->ready, true, __ATOMIC_RELEASE);
    return ADIAG_OK;
}

adiag_status shared_target_prepare(shared_target *self, const shortcut_setting *setting,
                                   slice target, adiag_error *error)
{
    if (__atomic_load_n(&self->ready, __ATOMIC_ACQUIRE))
        return ADIAG_OK;
    pthread_mutex_lock(&self->lock);
    const bool ready = __atomic_load_n(&self->ready, __ATOMIC_RELAXED);
    const adiag_status status = ready ? ADIAG_OK : encode_and_index(self, setting, target, error);
    pthread_mutex_unlock(&self->lock);
    return status;
}

void shared_target_free(shared_target *self)
{
    free(self->index.slots);
}
