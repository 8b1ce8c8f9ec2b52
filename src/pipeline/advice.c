#include "pipeline/advice.h"

#include "base/numbers.h"

#include <string.h>

enum { SAMPLED_RECORDS = 1000 };

static const char *name_of(void *records, bool target, size_t index)
{
    return (target ? result_target(records, index) : result_query(records, index)).name;
}

static void examine_masks(run_advice *self, block_slice side)
{
    const sequence_block *block = &side.block->records;
    const size_t end = side.first + MIN(side.count, SAMPLED_RECORDS);
    for (size_t i = side.first; block->unmasked && !self->masked.text[0] && i < end; i++) {
        const adiag_sequence *read = &block->sequences[i];
        if (read->length > 0 && memcmp(read->letters, block->unmasked[i], read->length) != 0)
            snprintf(self->masked.text, sizeof(self->masked.text), "%s",
                     row_side_of(block, i).name);
    }
}

void advice_examine(run_advice *self, const adiag_scoring *scoring, const result_batch *records,
                    const adiag_batch *batch)
{
    if (!self->request)
        return;
    for (int side = QUERY; side <= TARGET; side++)
        if (self->check_masks[side])
            examine_masks(self, records->sides[side]);
    adiag_advise_on_batch(self->request, scoring, batch, name_of, (void *)records, &self->found);
}
