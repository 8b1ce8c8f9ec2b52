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

static void read_row(const view_reader *self, const h_grid *kept, int32_t row)
{
    const scoring_scheme *scheme = self->task->call->work->scheme;
    const adiag_show show = self->part->show;
    int32_t gap_start = boundary_at(&kept->part.sides[ROWS], row).gap;
    for (int32_t column = kept->part.start[COLUMNS] + 1; column <= kept->part.end[COLUMNS];
         column++) {
        const int32_t h = grid_inside(kept, row, column);
        const int32_t e = gap_start - scheme->open - scheme->extend;
        gap_start = MAX(gap_start - scheme->extend, h);
        if (show == ADIAG_SHOW_F)
            pool(self->part, column, row, e);
        else if (show == ADIAG_SHOW_TRACE)
            pool(self->part, row, column, move_at(self->task, kept, row, column, h, e));
        else if (show == ADIAG_SHOW_DIAGONAL)
            pool(self->part, row, column, row - 1 + column);
        else
            pool(self->part, row, column, show == ADIAG_SHOW_H ? h : e);
    }
}

static adiag_status read_grid(void *context, const h_grid *kept, end_cell best, adiag_error *error)
{
    (void)best, (void)error;
    const view_reader *self = context;
    const int32_t first = MAX(kept->part.start[ROWS], self->shown[ROWS]) + 1;
    for (int32_t row = first; row <= kept->part.end[ROWS]; row++)
        read_row(self, kept, row);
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
