#include "shortcuts/shared_targets.h"

#include "base/status.h"

#include <stdlib.h>
#include <string.h>

static void reverse_bytes(uint8_t *first, uint8_t *end)
{
    for (uint64_t head = 0, tail = 0; end - first >= 16; first += 8) {
        end -= 8;
        memcpy(&head, first, sizeof head);
        memcpy(&tail, end, sizeof tail);
        memcpy(first, &(uint64_t){__builtin_bswap64(tail)}, sizeof tail);
        memcpy(end, &(uint64_t){__builtin_bswap64(head)}, sizeof head);
    }
    for (; end - first >= 2; first++) {
        const uint8_t head = *first;
        *first = *--end;
        *end = head;
    }
}

uint8_t write_masks(const shortcut_setting *setting, int side, adiag_sequence letters,
                    uint8_t *masks)
{
    memset(masks - MASK_MARGIN, 0, MASK_MARGIN);
    memset(masks + letters.length, 0, MASK_MARGIN);
    const uint8_t marks = setting->kernels->encode(setting->scheme.masks[side], letters.letters,
                                                   letters.length, masks);
    if (side == REVERSED_QUERY_SIDE)
        reverse_bytes(masks, masks + letters.length);
    return marks;
}

size_t shared_target_bytes(size_t length)
{
    return target_index_slots((int32_t)length) * sizeof(found_word) + length + 2 * MASK_MARGIN;
}

static adiag_status encode_and_index(shared_target *self, const shortcut_setting *setting,
                                     adiag_sequence target, adiag_error *error)
{
    const int32_t n = (int32_t)target.length;
    if (!self->index.slots)
        self->index.slots = allocate(shared_target_bytes(target.length), 1, error);
    if (!self->index.slots)
        return ADIAG_ERROR_MEMORY;
    uint8_t *masks = (uint8_t *)(self->index.slots + target_index_slots(n)) + MASK_MARGIN;
    self->marks = write_masks(setting, TARGET_SIDE, target, masks);
    self->masks = masks;
    TRY(index_target(setting, masks, n, &self->index, error));
    __atomic_store_n(&self->ready, true, __ATOMIC_RELEASE);
    return ADIAG_OK;
}

adiag_status shared_target_prepare(shared_target *self, const shortcut_setting *setting,
                                   adiag_sequence target, adiag_error *error)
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
