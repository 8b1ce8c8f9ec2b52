/* A strip starts at the first live cell (pruning.h) of the row above it, and ends where the
 * diagonal of the last one leaves it. Cells beyond count as reached by a gap, so every value is
 * that of a real path.
 *
 *     ==########....
 *     ...===########....          = the live part of a row, which is saved for the traceback
 *     ........==#######
 *
 * The traceback fills each strip again, in just the columns from which its own cell can be reached.
 */
#include "cpu/call.h"

#include <stdlib.h>
#include <string.h>

enum { BEAM = 48 }; /* edits above a row's best, within which a first pass looks for a good path */

typedef struct edit_cell {
    int32_t column, edits;
} edit_cell;

typedef struct saved_row {
    const struct saved_row *above;
    int32_t row;
    edit_cell first, last;
    int8_t steps[];
} saved_row;

typedef struct edit_pair {
    edit_strip strip;
    const dp_pair *dp;
    int32_t rows, columns;
    bool free_end;
    int8_t *steps;         /* from each column to the next in the current row, */
    edit_cell first, last; /* between these */
    const saved_row *saved;
    arena *memory;
    size_t bytes;
    double filled;
    bool outgrown;
} edit_pair;

/* No path through the cell has fewer edits. */
static int64_t least_edits(const edit_pair *self, int32_t row, edit_cell cell)
{
    const int64_t surplus = (int64_t)(self->columns - cell.column) - (self->rows - row);
    return cell.edits + (surplus < 0 ? -surplus : self->free_end ? 0 : surplus);
}

static edit_cell next_cell(const edit_pair *self, edit_cell cell)
{
    return (edit_cell){cell.column + 1, cell.edits + self->steps[cell.column]};
}

/* The first of the current row's most promising cells. */
static edit_cell best_cell(const edit_pair *self, int32_t row)
{
    edit_cell best = self->first;
    int64_t least = least_edits(self, row, best);
    for (edit_cell cell = best; cell.column < self->last.column;) {
        cell = next_cell(self, cell);
        if (least_edits(self, row, cell) < least)
            least = least_edits(self, row, best = cell);
    }
    return best;
}

/* Drops the dead cells at each end of the current row. False if all are dead. */
static bool keep_live(edit_pair *self, int32_t row, int64_t most)
{
    edit_cell first = self->first, last = self->last;
    while (first.column < last.column && least_edits(self, row, first) > most)
        first = next_cell(self, first);
    while (first.column < last.column && least_edits(self, row, last) > most)
        last.edits -= self->steps[--last.column];
    self->first = first, self->last = last;
    return least_edits(self, row, first) <= most;
}

/* Fills the rows after `row`, from the current row's first cell up to column `end`. */
static int32_t fill_strip(edit_pair *self, int32_t row, int32_t rows, int32_t end)
{
    const cpu_call *call = self->dp->call;
    edit_strip *strip = &self->strip;
    const int32_t words = edit_strip_rows(call->simd) / STRIP_ROWS;
    const uint8_t *query = self->dp->letters[ROWS] + row;
    memset(strip->matches, 0, (size_t)MAX(call->work->scheme->codes, 4) * sizeof *strip->matches);
    for (int32_t at = 0; at < rows; at++)
        for (uint32_t left = call->edits.matches[query[at]]; left; left &= left - 1)
            strip->matches[__builtin_ctz(left)][strip_place(at / STRIP_ROWS, words)] |=
                1U << at % STRIP_ROWS;
    if (end > self->last.column)
        memset(self->steps + self->last.column, 1, (size_t)(end - self->last.column));
    strip->target = self->dp->letters[COLUMNS] + self->first.column;
    strip->steps = self->steps + self->first.column;
    strip->rows = rows;
    strip->columns = end - self->first.column;
    self->filled += (double)rows * strip->columns;
    return call->simd->fill_edit_strip(strip);
}

static adiag_status save_row(edit_pair *self, int32_t row, adiag_error *error)
{
    const size_t count = (size_t)(self->last.column - self->first.column);
    self->bytes += sizeof(saved_row) + count + 2 * WIDEST_VECTOR;
    self->outgrown = self->bytes > self->dp->budget;
    saved_row *saved = arena_take(self->memory, 1, sizeof *saved + count, error);
    if (!saved)
        return ADIAG_ERROR_MEMORY;
    *saved = (saved_row){self->saved, row, self->first, self->last};
    memcpy(saved->steps, self->steps + self->first.column, count);
    self->saved = saved;
    return ADIAG_OK;
}

/* Finds the best end, or one of more than `most` edits if that is too few. In a beam it finds only
 * the end of some path. */
static adiag_status sweep_strips(edit_pair *self, int64_t most, bool beam, edit_cell *end,
                                 adiag_error *error)
{
    const cpu_call *call = self->dp->call;
    const int32_t border = !call->edits.free_start;
    memset(self->steps, border, (size_t)self->columns);
    self->first = (edit_cell){0, 0};
    self->last = (edit_cell){self->columns, border * self->columns};
    *end = (edit_cell){0, INT32_MAX};
    for (int32_t row = 0, rows = 0; row < self->rows && !self->outgrown; row += rows) {
        if (!keep_live(self, row,
                       beam ? least_edits(self, row, best_cell(self, row)) + BEAM : most))
            return ADIAG_OK;
        if (call->runs && !beam)
            TRY(save_row(self, row, error));
        rows = MIN(edit_strip_rows(call->simd), self->rows - row);
        const int32_t last = self->last.column + MIN(rows, self->columns - self->last.column);
        self->first.edits += rows;
        self->last = (edit_cell){last, self->first.edits + fill_strip(self, row, rows, last)};
        TRY(monitor_advance(call->work->monitor, 0, error));
    }
    const edit_cell best = self->free_end ? best_cell(self, self->rows) : self->last;
    *end = (edit_cell){self->free_end ? best.column : self->columns,
                       (int32_t)least_edits(self, self->rows, best)};
    return ADIAG_OK;
}

/* Follows the tie rule up to the row above a kept strip. Returns the edits on its way. */
static int32_t cross_strip(const edit_pair *self, int32_t top, cigar_builder *cigar)
{
    const dp_pair *dp = self->dp;
    const int32_t words = edit_strip_rows(dp->call->simd) / STRIP_ROWS, left = self->first.column;
    int32_t edits = 0;
    char op = (char)(cigar->first == cigar->end ? '=' : cigar->first->op);
    while (cigar->i > top && cigar->j > left) {
        const uint8_t query = dp->letters[ROWS][cigar->i - 1];
        const uint8_t target = dp->letters[COLUMNS][cigar->j - 1];
        const int32_t word = (cigar->i - 1 - top) / STRIP_ROWS;
        const uint32_t bit = 1U << (cigar->i - 1 - top) % STRIP_ROWS;
        const uint32_t *planes =
            self->strip.kept + strip_place(word, words) +
            (size_t)(cigar->j - 1 - left + word) * STRIP_PLANES * (size_t)words;
        const bool matches = dp->call->edits.matches[query] >> target & 1;
        if ((op == 'D' && planes[RISES_ACROSS * words] & bit) ||
            (op == 'I' && planes[RISES_DOWN * words] & bit)) {
            edits++; /* the gap goes on */
        } else if (matches || !(planes[SAME_DIAGONALLY * words] & bit)) {
            op = column_op(dp->call->work->scheme, query, target);
            edits += !matches;
        } else {
            op = planes[RISES_ACROSS * words] & bit ? 'D' : 'I';
            edits++;
        }
        cigar_prepend(cigar, op, 1);
    }
    edits += cigar->i - top;
    cigar_prepend(cigar, 'I', cigar->i - top);
    return edits;
}

static adiag_status trace(edit_pair *self, edit_cell end, path *result, adiag_error *error)
{
    const cpu_call *call = self->dp->call;
    workspace *space = self->dp->spaces;
    cigar_builder cigar = {.i = self->rows, .j = end.column};
    for (const saved_row *top = self->saved; top; top = top->above) {
        const int32_t rows = cigar.i - top->row;
        self->first = top->first, self->last = top->last;
        memcpy(self->steps + top->first.column, top->steps,
               (size_t)(top->last.column - top->first.column));
        while (self->first.edits + abs(cigar.j - self->first.column - rows) > end.edits)
            self->first = next_cell(self, self->first);
        const size_t bytes = (size_t)(cigar.j - self->first.column + MOST_STRIP_WORDS) *
                             STRIP_PLANES * STRIP_CHAINS * (size_t)call->simd->vector;
        self->outgrown = bytes > call->scratch / 2;
        if (self->outgrown)
            return ADIAG_OK;
        TRY(growable_renew(&space->scratch, bytes, error));
        TRY(cigar_reserve(&cigar, &space->runs, most_runs(rows, rows), error));
        self->strip.kept = space->scratch.data;
        fill_strip(self, top->row, rows, cigar.j);
        end.edits -= cross_strip(self, top->row, &cigar);
        TRY(monitor_advance(call->work->monitor, 0, error));
    }
    return cigar_finish(&cigar, call->work->scheme, &space->cigars, result, error);
}

adiag_status edit_align(const dp_pair *dp, path *result, bool *done, adiag_error *error)
{
    const cpu_call *call = dp->call;
    const int32_t columns = dp->known.has_end ? dp->known.target_end : dp->whole.end[COLUMNS];
    FREED_BY(arena_free) arena memory = {0};
    edit_pair self = {.strip.codes = call->work->codes_used,
                      .dp = dp,
                      .rows = dp->whole.end[ROWS],
                      .columns = columns,
                      .free_end = call->edits.free_end && !dp->known.has_end,
                      .memory = &memory,
                      .bytes = (size_t)columns + MOST_STRIP_WORDS};
    if (self.bytes > dp->budget)
        return ADIAG_OK;
    TRY(TAKE(&memory, self.steps, self.bytes, error));
    memset(self.steps + columns, 0, MOST_STRIP_WORDS);
    const int64_t least_score = dp->known.least_score;
    int64_t most = least_score > 0 ? -1 : -least_score / call->edits.unit;
    edit_cell end;
    if (call->work->prune && least_score == ANY_SCORE && !call->edits.free_start &&
        self.rows > 3 * edit_strip_rows(call->simd)) {
        TRY(sweep_strips(&self, most, true, &end, error));
        most = end.edits;
    }
    TRY(sweep_strips(&self, most, false, &end, error));
    const int32_t score =
        self.outgrown || end.edits > most ? ANY_SCORE : -end.edits * call->edits.unit;
    if (!self.outgrown && report_end(dp, (end_cell){score, {self.rows, end.column}}, result))
        TRY(trace(&self, end, result, error));
    if (self.outgrown)
        return ADIAG_OK;
    *done = true;
    dp->spaces->pruned_cells += MAX((double)cells_in(&dp->whole) - self.filled, 0);
    return monitor_advance(call->work->monitor, cells_in(&dp->whole), error);
}
