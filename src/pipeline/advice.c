#include "pipeline/advice.h"

#include "base/numbers.h"
#include "base/status.h"

#include <string.h>

/* In a longer sequence a few codes hardly change the alignment. */
enum { LONGEST_PROBE = 120, SAMPLED_RECORDS = 1000 };

static short_name name_of(row_side side)
{
    short_name name;
    snprintf(name.text, sizeof(name.text), "%s", side.name);
    return name;
}

/* The index of the first short sequence with ambiguity codes, or SIZE_MAX. */
static size_t find_codes(const adiag_sequence *sequences, size_t count)
{
    for (size_t i = 0; i < MIN(count, SAMPLED_RECORDS); i++)
        if (sequences[i].length <= LONGEST_PROBE && adiag_has_ambiguity_codes(&sequences[i]))
            return i;
    return SIZE_MAX;
}

static void examine_codes(run_advice *self, const result_batch *records, const adiag_batch *batch)
{
    const size_t query = find_codes(batch->queries, batch->query_count);
    const size_t target = find_codes(batch->targets, batch->target_count);
    self->has_codes = query != SIZE_MAX || target != SIZE_MAX;
    self->coded_side = query != SIZE_MAX ? QUERY : TARGET;
    if (self->has_codes)
        self->coded = name_of(self->coded_side == QUERY ? result_query(records, query)
                                                        : result_target(records, target));
}

static void examine_masks(run_advice *self, block_slice side)
{
    const sequence_block *block = &side.block->records;
    const size_t end = side.first + MIN(side.count, SAMPLED_RECORDS);
    for (size_t i = side.first; block->unmasked && !self->masked.text[0] && i < end; i++) {
        const adiag_sequence *read = &block->sequences[i];
        if (read->length > 0 && memcmp(read->letters, block->unmasked[i], read->length) != 0)
            self->masked = name_of(row_side_of(block, i));
    }
}

adiag_status advice_examine(run_advice *self, adiag_context *context, const adiag_scoring *scoring,
                            const result_batch *records, const adiag_batch *batch,
                            adiag_error *error)
{
    const size_t number = ++self->batches;
    if (number & (number - 1)) /* only batches 1, 2, 4, 8 and so on */
        return ADIAG_OK;
    if (self->check_codes && !self->has_codes)
        examine_codes(self, records, batch);
    for (int side = QUERY; side <= TARGET; side++)
        if (self->check_masks[side])
            examine_masks(self, records->sides[side]);
    if (!self->check_strand || self->strand.found)
        return ADIAG_OK;
    TRY(adiag_check_strand(context, scoring, batch, &self->strand, error));
    if (self->strand.found) {
        self->strand_pair[QUERY] = name_of(result_query(records, self->strand.pair.query));
        self->strand_pair[TARGET] = name_of(result_target(records, self->strand.pair.target));
    }
    return ADIAG_OK;
}
