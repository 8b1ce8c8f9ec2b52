#include "base/sort.h"

#include "base/memory.h"
#include "base/numbers.h"

#include <stdlib.h>
#include <string.h>

enum { RADIX = 256, MOST_SLICES = 16, ITEMS_EACH = 1 << 13 /* repay a thread's waking */ };

/* A counting sort by one byte. Each slice of the list counts its digits, and then moves its items
 * to the places that the counts of all slices give it. */
typedef struct sort_pass {
    _Alignas(64) uint32_t places[MOST_SLICES][RADIX];
    sort_item *from, *to;
    size_t count, slices;
    int shift;
    bool moving;
} sort_pass;

static adiag_status do_slice(void *shared, size_t slice, int worker, adiag_error *error)
{
    (void)worker, (void)error;
    sort_pass *self = shared;
    const int shift = self->shift;
    uint32_t *places = self->places[slice];
    sort_item *to = self->moving ? self->to : NULL;
    const sort_item *end = self->from + self->count * (slice + 1) / self->slices;
    for (const sort_item *at = self->from + self->count * slice / self->slices; at < end; at++) {
        const uint32_t place = places[(uint8_t)(at->key >> shift)]++;
        if (to)
            to[place] = *at;
    }
    return ADIAG_OK;
}

static void sort_by_byte(workers *pool, sort_pass *self)
{
    memset(self->places, 0, self->slices * sizeof *self->places);
    self->moving = false;
    (void)workers_run(pool, self->slices, do_slice, self, NULL);
    uint32_t next = 0;
    for (int digit = RADIX - 1; digit >= 0; digit--) {
        for (size_t slice = 0; slice < self->slices; slice++) {
            next += self->places[slice][digit];
            self->places[slice][digit] = next - self->places[slice][digit];
        }
    }
    self->moving = true;
    (void)workers_run(pool, self->slices, do_slice, self, NULL);
    sort_item *const sorted = self->to;
    self->to = self->from;
    self->from = sorted;
}

adiag_status radix_sort(workers *pool, sort_item *items, size_t count, adiag_error *error)
{
    uint64_t varying = 0;
    for (size_t at = 1; at < count; at++)
        varying |= items[at].key ^ items[0].key;
    if (!varying)
        return ADIAG_OK;
    sort_item *spare = allocate(count, sizeof *spare, error);
    if (!spare)
        return ADIAG_ERROR_MEMORY;
    const size_t threads = pool ? MIN((size_t)workers_count(pool), MOST_SLICES) : 1;
    sort_pass pass = {.from = items,
                      .to = spare,
                      .count = count,
                      .slices = MAX(MIN(count / ITEMS_EACH, threads), 1)};
    for (; pass.shift < 64; pass.shift += 8)
        if ((uint8_t)(varying >> pass.shift))
            sort_by_byte(pool, &pass);
    if (pass.from == spare)
        memcpy(items, spare, count * sizeof *items);
    free(spare);
    return ADIAG_OK;
}
