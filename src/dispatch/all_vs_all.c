#include "dispatch/all_vs_all.h"

#include "dispatch/run.h"

#include <stdlib.h>

void measure_triangle(call *self)
{
    const adiag_batch *batch = &self->batch;
    self->pair_count = 0;
    self->cells = 0;
    double later_letters = 0;
    for (size_t row = batch->target_count; row-- > 0;) {
        if (row < batch->query_count) {
            self->pair_count += batch->target_count - row - 1;
            self->cells += (double)batch->queries[row].length * later_letters;
        }
        later_letters += (double)batch->targets[row].length;
    }
}

adiag_status align_triangle(const call *self, adiag_results *results, adiag_error *error)
{
    adiag_pair *pairs = allocate(self->pair_count, sizeof *pairs, error);
    if (!pairs)
        return ADIAG_ERROR_MEMORY;
    call listed = *self;
    listed.batch.pairs = pairs;
    for (size_t query = 0; query < self->batch.query_count; query++)
        for (size_t target = query + 1; target < self->batch.target_count; target++)
            pairs[listed.batch.pair_count++] = (adiag_pair){query, target};
    const adiag_status status = align_each_pair(&listed, results, error);
    free(pairs);
    return status;
}
