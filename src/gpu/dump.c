#include "gpu/dump.h"

#include "base/numbers.h"
#include "base/status.h"
#include "gpu/wave.h"

/* Fills the matrix as far as the row block's last cell. */
static adiag_status dump_row_block(const gpu_call *self, pair subject, const rectangle *block,
                                   uint64_t cells, arena *memory, adiag_error *error)
{
    const wave_request request = wave_request_of(self);
    subject.query.length = block->last_row;
    subject.target.length = block->last_column;
    wave_job work;
    wave_launch planned = {WAVE_DUMP, base_wave_shape(&request), &work, 1, cells, false, *block,
                           WAVE_ALONE};
    work = whole_wave_job(self, &subject, &planned.shape);
    plan_schedule(&planned.shape, WAVE_DUMP, NULL, WAVE_ALONE, &work);
    const size_t bytes = block->count * sizeof *block->values;
    wave_results unused;
    TRY(gpu_call_put(self, block->values, bytes, (void *)&planned.part.values, error));
    TRY(run_wave(self, &planned, memory, &unused, error));
    return device_download(self->gpu, block->values, planned.part.values, bytes, error);
}

/* A rectangle larger than the budget goes in blocks of rows, each filled from the top again. */
adiag_status dump_rectangle(const gpu_call *self, const pair *subject, const rectangle *part,
                            adiag_error *error)
{
    const size_t rows = part->count / part->stride;
    const size_t most =
        MAX(device_available(self->gpu) / 2 / sizeof *part->values / part->stride, 1);
    for (size_t first = 0; first < rows; first += most) {
        const size_t count = MIN(most, rows - first);
        const int64_t top = part->origin_row + (int64_t)first * part->row_step;
        rectangle block = *part;
        block.origin_row = (int32_t)top;
        block.first_row = (int32_t)MAX(top, part->first_row);
        block.last_row = (int32_t)MIN(top + (int64_t)count * part->row_step - 1, part->last_row);
        block.values += first * part->stride;
        block.count = count * part->stride;
        if (block.first_row > block.last_row)
            continue;
        const int32_t counted_rows =
            block.last_row - (block.first_row > part->first_row ? block.first_row - 1 : 0);
        arena memory = {0};
        const size_t mark = device_mark(self->gpu);
        const adiag_status status =
            dump_row_block(self, *subject, &block,
                           (uint64_t)counted_rows * (uint64_t)part->last_column, &memory, error);
        device_release(self->gpu, mark);
        arena_free(&memory);
        TRY(status);
    }
    return ADIAG_OK;
}
