/* Copies cells of a matrix out of the wavefront kernel, for `antidiag matrix`. */
#include "gpu/wave.h"

/* A rectangle larger than the budget goes in blocks of rows, each filled from the top again. */
adiag_status dump_rectangle(const gpu_call *self, const pair *subject, const rectangle *part)
{
    const size_t rows = part->count / part->stride;
    const size_t most =
        MAX(device_available(self->gpu) / 2 / sizeof *part->values / part->stride, 1);
    for (size_t first = 0; first < rows; first += most) {
        GPU_SCOPE(self);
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
        const pair cut = {{subject->query.offset, block.last_row},
                          {subject->target.offset, block.last_column}};
        const wave_shape shape = base_wave_shape(self);
        wave_job work = whole_wave_job(self, &cut, &shape);
        wave_launch planned = {WAVE_DUMP,
                               shape,
                               &work,
                               1,
                               (uint64_t)counted_rows * (uint64_t)part->last_column,
                               .arguments.part = block};
        int32_t **on_card = &planned.arguments.part.values;
        const size_t bytes = block.count * sizeof *block.values;
        plan_tasks(&planned);
        TRY(gpu_put(self, block.values, bytes, (void *)on_card));
        TRY(run_wave(self, &planned));
        TRY(device_download(self->gpu, block.values, *on_card, bytes, self->error));
    }
    return ADIAG_OK;
}
