/* The tiles keep H, and E follows from it along a row. F is the E of the transposed matrix, since
 * the vertical gaps that tiles hand down leave out those that no alignment needs. */
#include "cpu/dump.h"

#include "core/recurrence.h"
#include "core/view.h"
#include "cpu/sweep.h"

typedef struct view_reader {
    const dp_pair *task;
    const view *part;
    int32_t shown[2];
} view_reader;

size_t dump_budget(const view *part)
{
    return line_bytes(part->show == ADIAG_SHOW_F ? part->last_row : part->last_column);
}

static int32_t move_at(const dp_pair *task, const h_grid *kept, int32_t row, int32_t column,
                       int32_t h, int32_t e)
{
    const scoring_scheme *scheme = task->call->work->scheme;
    const int32_t score =
        scheme->table[task->letters[ROWS][row - 1]][task->letters[COLUMNS][column - 1]];
    return tie_rule_move(scheme, h, grid_at(kept, row - 1, column - 1) + score, e);
}

/* Tiles on other threads may share a block. */
static void pool(const view *part, int32_t row, int32_t column, int32_t value)
{
    int32_t *slot = view_slot(part, row, column);
    int32_t seen = __atomic_load_n(slot, __ATOMIC_RELAXED);
    while (seen < value && !__atomic_compare_exchange_n(slot, &seen, value, true, __ATOMIC_RELAXED,
                                                        __ATOMIC_RELAXED))
        continue;
}

/* The last position of the block that holds this one, or `end`. */
static int32_t block_end(int32_t position, int32_t origin, int32_t step, int32_t end)
{
    return (int32_t)MIN((int64_t)position + step - 1 - (position - origin) % step, end);
}

/* What follows from H along a row. */
static void read_row(const view_reader *self, const h_grid kept, int32_t row)
{
    const scoring_scheme *scheme = self->task->call->work->scheme;
    const view *part = self->part;
    const adiag_show show = part->show;
    const bool transposed = show == ADIAG_SHOW_F;
    int32_t gap_start = boundary_at(&kept.part.sides[ROWS], row).gap;
    for (int32_t column = kept.part.start[COLUMNS] + 1; column <= kept.part.end[COLUMNS];) {
        const int32_t last =
            block_end(column, transposed ? part->origin_row : part->origin_column,
                      transposed ? part->row_step : part->column_step, kept.part.end[COLUMNS]);
        int32_t value = INT32_MIN;
        for (; column <= last; column++) {
            const int32_t h = grid_inside(&kept, row, column);
            const int32_t e = gap_start - scheme->open - scheme->extend;
            gap_start = MAX(gap_start - scheme->extend, h);
            const int32_t shown = show == ADIAG_SHOW_TRACE
                                      ? move_at(self->task, &kept, row, column, h, e)
                                  : show == ADIAG_SHOW_DIAGONAL ? row - 1 + column
                                                                : e;
            value = MAX(value, shown);
        }
        pool(part, transposed ? last : row, transposed ? row : last, value);
    }
}

/* H itself is pooled across a block's columns in the kernel's vectors, and only then down its rows.
 */
static void read_scores(const view_reader *self, const h_grid *kept, int32_t first_row)
{
    const view *part = self->part;
    const int32_t *start = kept->part.start, *end = kept->part.end;
    for (int32_t column = start[COLUMNS] + 1, last = 0; column <= end[COLUMNS]; column = last + 1) {
        last = block_end(column, part->origin_column, part->column_step, end[COLUMNS]);
        self->task->call->simd->pool_columns(kept, column - 1 - start[COLUMNS], last - column + 1);
        for (int32_t row = first_row; row <= end[ROWS];) {
            const int32_t last_row = block_end(row, part->origin_row, part->row_step, end[ROWS]);
            int32_t value = INT32_MIN;
            for (; row <= last_row; row++) {
                const int32_t h = grid_inside(kept, row, column);
                value = MAX(value, h);
            }
            pool(part, last_row, column, value);
        }
    }
}

static adiag_status read_grid(void *context, const h_grid *kept, end_cell best, adiag_error *error)
{
    (void)best, (void)error;
    const view_reader *self = context;
    const int32_t first = MAX(kept->part.start[ROWS], self->shown[ROWS]) + 1;
    if (self->part->show == ADIAG_SHOW_H)
        read_scores(self, kept, first);
    else
        for (int32_t row = first; row <= kept->part.end[ROWS]; row++)
            read_row(self, *kept, row);
    return ADIAG_OK;
}

static adiag_status read_view(const dp_pair *task, const view *part, int rows, adiag_error *error)
{
    view_reader self = {.task = task, .part = part};
    sweep pass = {.task = task,
                  .part = task->whole,
                  .goal = {.score = ANY_SCORE},
                  .counted = true,
                  .visit = read_grid,
                  .context = &self};
    pass.part.end[rows] = part->last_row;
    pass.part.end[!rows] = part->last_column;
    pass.shown[rows] = self.shown[rows] = part->first_row - 1;
    pass.shown[!rows] = self.shown[!rows] = part->first_column - 1;
    return sweep_run(&pass, error);
}

adiag_status dump_tiles(const dp_pair *task, const view *part, adiag_error *error)
{
    if (part->show != ADIAG_SHOW_F)
        return read_view(task, part, ROWS, error);
    const scoring_scheme scheme = mirror_of(task->call->work->scheme);
    job work = *task->call->work;
    work.scheme = &scheme;
    cpu_call call = *task->call;
    call.work = &work;
    tables_init(&call.scores, &scheme, work.codes_used, call.simd->wraps, call.simd->block);
    dp_pair transposed = *task;
    transposed.call = &call;
    for (int axis = ROWS; axis <= COLUMNS; axis++) {
        transposed.letters[axis] = task->letters[!axis];
        transposed.whole.sides[axis] = task->whole.sides[!axis];
    }
    return read_view(&transposed, part, COLUMNS, error);
}
