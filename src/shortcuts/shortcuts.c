/* Decides whether a pair is worth an attempt, encodes it, and weighs its strands against each
 * other. strand.c tries the methods on each. */
#include "shortcuts/shortcuts.h"

#include "shortcuts/strand.h"

#include <stdlib.h>

enum {
    HIGHEST_IN_A_BYTE = 200, /* a score up to which the CPU fills twice the lanes */
    LONGEST = 1 << 28,       /* letters in a sequence, so that sums of rows stay in 32 bits */
    LETTERS_PER_RUN = 2,     /* in the memory that a pair's CIGARs are allowed for */
    MOST_ALLOWANCE = 16      /* times the latest attempt's gain or cost */
};

/* The space's masks hold the query's two strands, and then the target unless it is shared. */
static attempt begin_strand(const attempt *common, bool reverse, int64_t least_score)
{
    attempt self = *common;
    const bool first = reverse == self.subject->query.reverse;
    uint8_t *masks = self.space->masks.at + MASK_MARGIN + (first ? 0 : self.whole.m + MASK_MARGIN);
    self.query = first ? self.subject->query : other_strand(self.subject->query);
    self.marks |= write_masks(self.space->setting, false, self.query, masks);
    self.whole.query = masks;
    self.least_score = least_score;
    return self;
}

static bool has_path(const attempt *self)
{
    return self->outcome == SOLVED || self->outcome == HAS_HOLES || self->outcome == IN_SOME_LAP;
}

/* A strand's path stands if the other strand is proven to score less. Otherwise the engines get
 * both strands, with the higher of their least scores. */
static adiag_status align_both_strands(const attempt *common, attempt *best, adiag_error *error)
{
    const size_t holes_before = best->space->hole_count;
    TRY(align_strand(best, error));
    const attempt forward = *best;
    if (!has_path(&forward)) {
        *best = begin_strand(common, true, forward.least_score);
        TRY(align_strand(best, error));
        if (forward.outcome == FALLS_SHORT)
            return ADIAG_OK;
    }
    if (has_path(best)) {
        /* With holes, all that is known is that the path has its least score or is of no interest.
         */
        const int64_t reached = best->outcome == SOLVED
                                    ? MAX(best->found.score, best->least_score - 1)
                                    : best->least_score - 1;
        const bool reverse = !best->query.reverse;
        attempt other = begin_strand(common, reverse,
                                     MAX(score_to_beat(reverse, reached), common->least_score));
        TRY(rule_out_strand(&other, error));
        if (other.outcome == FALLS_SHORT)
            return ADIAG_OK;
        best->least_score = MAX(best->least_score, reached);
    }
    best->outcome = LEFT_TO_FILL;
    best->time_left = 2 * MIN(common->fill_time,
                              pruned_time(best->space->setting, &best->whole, best->least_score));
    best->space->hole_count = holes_before;
    return ADIAG_OK;
}

/* Spares a pair that is nearly perfect in reverse the fill of its forward strand. */
static adiag_status try_turning(const attempt *common, attempt *best, adiag_error *error)
{
    const adiag_scoring *scoring = common->space->setting->scoring;
    const size_t m = common->subject->query.length, n = common->subject->target.whole->length;
    const int64_t weak = weak_forward_score(scoring, m, n);
    const int32_t needed = turning_score(scoring, m, n, weak);
    if (needed == NEVER_TURNED || best->least_score > weak)
        return ADIAG_OK;
    const size_t holes_before = common->space->hole_count;
    attempt reverse = begin_strand(common, true, needed);
    TRY(align_strand(&reverse, error));
    attempt forward = begin_strand(common, false, weak + 1);
    if (reverse.outcome == SOLVED ? reverse.found.score >= needed : reverse.least_score > needed)
        TRY(rule_out_strand(&forward, error));
    if (forward.outcome != FALLS_SHORT) {
        common->space->hole_count = holes_before;
    } else if (has_path(&reverse)) {
        *best = reverse;
    } else { /* the bound stands in for the forward score, until turn_rows replaces the row */
        best->outcome = SOLVED;
        best->found = (path){.score = (int32_t)weak};
    }
    return ADIAG_OK;
}

static adiag_status align_pair(attempt *common, attempt *best, adiag_error *error)
{
    shortcut_space *space = common->space;
    const shortcut_pair *subject = common->subject;
    const size_t queries = (subject->both_strands || subject->may_turn ? 2 : 1) *
                               (subject->query.length + MASK_MARGIN) +
                           MASK_MARGIN;
    TRY(RESERVE(space->masks,
                queries + (subject->shared ? 0 : subject->target.length + MASK_MARGIN), error));
    if (subject->shared) {
        TRY(shared_target_prepare(subject->shared, space, subject->target, error));
        common->whole.target = subject->shared->masks;
        common->marks = subject->shared->marks;
    } else {
        common->whole.target = space->masks.at + queries;
        common->marks =
            write_masks(space->setting, true, subject->target, space->masks.at + queries);
    }
    *best = begin_strand(common, subject->query.reverse, subject->least_score);
    if (subject->both_strands)
        return align_both_strands(common, best, error);
    TRY(align_strand(best, error));
    return subject->may_turn && best->outcome == LEFT_TO_FILL ? try_turning(common, best, error)
                                                              : ADIAG_OK;
}

static bool fits(const shortcut_setting *setting, const shortcut_pair *subject)
{
    const size_t m = subject->query.length, n = subject->target.length;
    const size_t bytes =
        2 * m + (subject->shared ? 0 : n) + MIN(m, n) / LETTERS_PER_RUN * sizeof(adiag_run);
    return m && n && MAX(m, n) <= LONGEST && bytes <= setting->budget / 4;
}

static shortcut_result result_of(const attempt *self)
{
    shortcut_result result = {self->outcome, self->query.reverse, self->found, 0};
    if (self->outcome == LEFT_TO_FILL || self->outcome == FALLS_SHORT ||
        (self->outcome == SOLVED && self->found.score < self->subject->least_score)) {
        const bool left = self->outcome == LEFT_TO_FILL;
        result.pruned_cells =
            (double)self->whole.m * self->whole.n -
            live_cell_estimate(self->space->setting, &self->whole, self->least_score);
        result.outcome = left ? LEFT_TO_FILL : FALLS_SHORT;
        result.found =
            (path){.score = left ? (int32_t)self->least_score : self->subject->least_score - 1};
    } else if (self->space->setting->traced && self->outcome != IN_SOME_LAP) {
        result.found.query_start = self->cigar.i;
        result.found.target_start = self->cigar.j;
        result.found.runs = self->cigar.first;
        result.found.run_count = (uint32_t)(self->cigar.end - self->cigar.first);
    }
    return result;
}

/* An attempt adds to the allowance the time that it saved, less the time that it took. While that
 * is below 0, pairs are passed over, and each adds a small share of its fill. */
adiag_status try_shortcuts(shortcut_space *space, const shortcut_pair *subject,
                           shortcut_result *result, adiag_error *error)
{
    const shortcut_setting *setting = space->setting;
    const double rows = (double)subject->query.length, columns = (double)subject->target.length;
    const scoring_scheme *scheme = &setting->scoring->scheme;
    const bool in_bytes =
        scheme->local && scheme->highest * MIN(rows, columns) <= HIGHEST_IN_A_BYTE;
    const double strand_time =
        (in_bytes ? 0.5 : 1) * cells_time(setting, rows * columns, rows + columns) +
        FILL_LETTER_TIME * (rows + columns);
    const double fill_time = strand_time * (1 + subject->both_strands);
    *result = (shortcut_result){.found.score = subject->least_score};
    space->allowance += WASTED_SHARE * fill_time;
    if ((space->allowance < 0 && !setting->forced.method) || !fits(setting, subject))
        return ADIAG_OK;

    const int32_t m = (int32_t)rows, n = (int32_t)columns;
    attempt common = {
        .space = space,
        .subject = subject,
        .whole = {.m = m, .n = n, .free_ends = scheme->free_ends, .local = scheme->local},
        .fill_time = strand_time,
        .seed_time = SEED_START_TIME + SEED_TIME * (rows + (subject->shared ? 0 : columns)) / 2,
        .least_score = subject->least_score,
        .time_left = strand_time,
        .found = {.query_end = m, .target_end = n},
        .cigar = {.i = m, .j = n}};
    attempt best;
    const double before = space->time;
    TRY(align_pair(&common, &best, error));
    const double spent = ATTEMPT_TIME + space->time - before;
    if (setting->few_pairs && setting->traced && best.time_left > 0)
        best.time_left = MIN(best.time_left + LONE_LETTER_TIME * (rows + columns), fill_time);
    const double saved = (scheme->free_ends ? FREE_END_SAVING : 1) *
                         (fill_time - (best.outcome == FALLS_SHORT ? 0 : best.time_left));
    space->allowance = MIN(space->allowance + saved - spent, MOST_ALLOWANCE * MAX(spent, saved));
    *result = result_of(&best);
    return ADIAG_OK;
}

void shortcut_space_begin(shortcut_space *space, const shortcut_setting *setting)
{
    space->setting = setting;
    space->allowance = MAX(space->allowance, -CARRIED_LOSS);
    space->time = space->next_poll = space->filled_cells = 0;
}

void shortcut_space_trim(shortcut_space *space, size_t kept)
{
    growable *const held[] = {&space->masks.memory,
                              &space->waves.waves.memory,
                              &space->waves.cells.memory,
                              &space->seeds.memory,
                              &space->table,
                              &space->links.memory,
                              &space->holes.memory,
                              &space->quick_runs,
                              &space->runs};
    size_t bytes = 0;
    for (size_t at = 0; at < COUNT_OF(held); at++)
        bytes += held[at]->bytes;
    for (size_t at = 0; bytes > kept && at < COUNT_OF(held); at++) {
        free(held[at]->data);
        *held[at] = (growable){0};
    }
}
