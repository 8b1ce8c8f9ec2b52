/* Tries the shortcuts on one strand of a pair, the cheapest first: its main diagonal, diagonal
 * transition, and then seeds, which give a quick path and its anchors. A rectangle between anchors
 * goes to diagonal transition too, or becomes a hole for the engines. */
#include "shortcuts/shortcuts.h"

#include "shortcuts/anchors.h"

enum {
    HIGHEST_IN_A_BYTE = 200, /* a score up to which the CPU fills twice the lanes */
    LONGEST = 1 << 28,       /* letters in a sequence, so that sums of rows stay in 32 bits */
    LETTERS_PER_RUN = 2,     /* in the memory that a pair's CIGARs are allowed for */
    MOST_ALLOWANCE = 16,     /* times the latest attempt's gain or cost */
    FORCED_TIME = 1000000,   /* for diagonal transition, where a test forces it */
    SPARSEST_CHAIN = 32, /* letters of the shorter sequence for each in a chain worth following */
    LONGEST_GUESSED = 512,
    SEEDS_MUST_SAVE = 3, /* times their own time, at best */
    BOUND_MUST_SAVE = 10 /* the same where they can give only a bound */
};

/* Starts as LEFT_TO_FILL, with its path and its CIGAR at the last cell. */
typedef struct attempt {
    shortcut_space *space;
    const shortcut_pair *subject;
    mask_pair whole;
    slice query;                 /* on this strand */
    uint8_t marks;               /* the union of its masks */
    double fill_time, seed_time; /* to fill the strand, and to look its seeds up */

    shortcut_outcome outcome;
    int64_t least_score; /* reached, or else of no interest */
    double time_left;    /* for the engines */
    path found;
    cigar_builder cigar;
} attempt;

static bool is_regular(const attempt *self)
{
    return !(self->marks & (IRREGULAR_QUERY | IRREGULAR_TARGET));
}

/* What a fill that is pruned from this score is expected to compute: a band about as wide as the
 * longest gap that the cost pays for. */
static double live_cell_estimate(const shortcut_setting *setting, const mask_pair *part,
                                 int64_t least_score)
{
    const double band =
        (double)cost_of_score(&setting->scheme, part, least_score) / setting->scheme.costs.extend;
    return MIN(MAX(part->local ? 2 * band : band, 0), MAX(part->m, part->n)) *
           MIN(part->m, part->n);
}

static double pruned_time(const shortcut_setting *setting, const mask_pair *part,
                          int64_t least_score)
{
    return cells_time(setting, live_cell_estimate(setting, part, least_score), 0) +
           HOLE_LETTER_TIME * (part->m + part->n);
}

/* Adds what a search found in a rectangle to the pair's path. */
static adiag_status add_transition(attempt *self, const anchored_rectangle *area,
                                   const wave_search *found, adiag_error *error)
{
    shortcut_space *space = self->space;
    self->found.score += (int32_t)score_of_cost(&space->setting->scheme, &area->part, found->total);
    if (!space->setting->traced)
        return ADIAG_OK;
    if (area->last) {
        self->cigar.i = self->found.query_end = area->i + found->end_i;
        self->cigar.j = self->found.target_end = area->j + found->end_j;
    }
    const bool meets_below =
        self->cigar.i == area->i + found->end_i && self->cigar.j == area->j + found->end_j;
    TRY(transition_trace(space, found, &self->cigar, &space->runs, error));
    return meets_below && (area->i == 0 || (self->cigar.i == area->i && self->cigar.j == area->j))
               ? ADIAG_OK
               : lost_path(error);
}

static adiag_status add_hole(attempt *self, const anchored_rectangle *area, adiag_error *error)
{
    shortcut_space *space = self->space;
    const hole added = {area->i,
                        area->j,
                        area->part.m,
                        area->part.n,
                        (int32_t)MAX(area->least_score, ANY_SCORE),
                        live_cell_estimate(space->setting, &area->part, area->least_score),
                        area->i == 0,
                        area->last};
    TRY(APPEND(space->holes, added, error));
    self->outcome = HAS_HOLES;
    TRY(cigar_reserve(&self->cigar, &space->runs, 1, error));
    *--self->cigar.first = (adiag_run){0, HOLE_OP};
    self->cigar.i = area->i;
    self->cigar.j = area->j;
    return ADIAG_OK;
}

static adiag_status add_rectangle(attempt *self, const anchored_rectangle *area, adiag_error *error)
{
    const shortcut_setting *setting = self->space->setting;
    if (area->diagonal) {
        self->found.score += (int32_t)area->least_score;
        return setting->traced ? prepend_diagonal(self->space, &self->whole, area->part.m,
                                                  &self->cigar, &self->space->runs, error)
                               : ADIAG_OK;
    }
    const double time = HOLE_TIME + pruned_time(setting, &area->part, area->least_score);
    const int64_t cost = cost_of_score(&setting->scheme, &area->part, area->least_score);
    const int32_t most = setting->forced.method == FORCE_HOLES
                             ? -1
                             : affordable_cost(&setting->scheme.costs, &area->part,
                                               setting->forced.method ? FORCED_TIME : time);
    if (cost <= most) {
        wave_search search;
        TRY(transition_search(self->space, &area->part, (int32_t)cost, false, &search, error));
        if (search.found)
            return add_transition(self, area, &search, error);
        if (!search.gave_up) /* but the quick path costs no more */
            return lost_path(error);
    }
    self->time_left += time;
    return add_hole(self, area, error);
}

static adiag_status align_between_anchors(attempt *self, const seeded_pair *seeded,
                                          adiag_error *error)
{
    shortcut_space *space = self->space;
    const size_t holes_before = space->holes.count;
    self->outcome = SOLVED;
    self->time_left = 0;
    for (int32_t boundary = seeded->seeds.count; boundary > 0;) {
        const anchored_rectangle area = previous_rectangle(seeded, &boundary);
        TRY(add_rectangle(self, &area, error));
        if (area.part.m == self->whole.m && area.part.n == self->whole.n &&
            self->outcome == HAS_HOLES) { /* the hole is the pair */
            self->outcome = LEFT_TO_FILL;
            space->holes.count = holes_before;
        }
    }
    return ADIAG_OK;
}

static bool seeds_pay(const attempt *self)
{
    const shortcut_setting *setting = self->space->setting;
    if (setting->forced.method)
        return setting->forced.method != FORCE_TRANSITION;
    return self->seed_time * (is_regular(self) ? SEEDS_MUST_SAVE : BOUND_MUST_SAVE) <
               self->fill_time &&
           seed_bytes(setting, &self->whole) <= setting->budget / 4;
}

/* Whether the seeds' credits hold for these letters. */
static bool seeds_prove(const attempt *self)
{
    return is_regular(self) && !(self->marks & SEVERAL_IN_TARGET);
}

/* Settles the attempt if the seeds prove that it falls short. */
static adiag_status look_up_seeds(attempt *self, seeded_pair *seeded, adiag_error *error)
{
    shortcut_space *space = self->space;
    const shared_target *shared = self->subject->shared;
    space->time += self->seed_time;
    *seeded = (seeded_pair){space->setting->scheme.scores, .whole = self->whole};
    TRY(find_seeds(space, &self->whole, self->subject->target, shared ? &shared->index : NULL,
                   &seeded->seeds, error));
    if (seeds_prove(self) && self->least_score > ANY_SCORE &&
        score_ceiling(seeded) < self->least_score)
        self->outcome = FALLS_SHORT;
    return ADIAG_OK;
}

/* A hole is aligned as a global pair, whose scores have a lower limit that local ones lack. */
static bool holes_fit(const attempt *self)
{
    const uniform_scores *scores = &self->space->setting->scheme.scores;
    return 2 * (int64_t)scores->open + (int64_t)scores->extend * (self->whole.m + self->whole.n) <=
           SCHEME_MAX_SCORE;
}

/* Where the anchors do not hold on a circle, the pair is aligned again in each lap that is in
 * doubt. The laps must lie so far apart that none can hold another's optimal path. */
static void leave_to_laps(attempt *self, const seeded_pair *seeded)
{
    const shortcut_setting *setting = self->space->setting;
    const int64_t skipped = quick_cost(seeded) / MAX(seeded->scores.match, 1);
    int64_t start = 0, end = 0;
    if (setting->one_lap ||
        (!setting->forced.method && self->time_left < BOUND_MUST_SAVE * self->seed_time) ||
        !find_columns_near(seeded, &start, &end) ||
        end - start - self->whole.m + skipped >= seeded->seeds.lap)
        return;
    self->outcome = IN_SOME_LAP;
    self->time_left = 2 * self->seed_time;
    self->found = (path){.score = (int32_t)self->least_score,
                         .target_start = (int32_t)start,
                         .target_end = (int32_t)end};
}

/* A path below the least score bounds nothing. Only for a short pair is a wrong guess cheap. */
static bool seems_to_fall_short(const attempt *self, const seeded_pair *seeded, double unseeded)
{
    const int32_t shorter = MIN(self->whole.m, self->whole.n), match = seeded->scores.match;
    if (shorter > LONGEST_GUESSED || self->least_score <= 0)
        return false;
    const double errors = 1 - pow(1 - unseeded, 1.0 / seeded->seeds.length);
    return shorter * (match - errors * (match + seeded->scores.mismatch)) <
           (double)self->least_score;
}

static adiag_status follow_seeds(attempt *self, adiag_error *error)
{
    shortcut_space *space = self->space;
    const shortcut_setting *setting = space->setting;
    const mask_pair *whole = &self->whole;
    seeded_pair seeded;
    TRY(look_up_seeds(self, &seeded, error));
    const chain_link *last = NULL;
    if (self->outcome == LEFT_TO_FILL)
        TRY(chain_seeds(space, whole, &seeded.seeds, &last, error));
    if (!last)
        return ADIAG_OK;
    const int32_t shorter = MIN(whole->m, whole->n);
    const double unseeded = 1 - (double)last->covered / shorter;
    if (!setting->forced.method &&
        (seems_to_fall_short(self, &seeded, unseeded) ||
         last->covered < MAX(shorter / SPARSEST_CHAIN, 2 * seeded.seeds.length) ||
         PATH_TIME * shorter * unseeded * unseeded > self->fill_time / 4))
        return ADIAG_OK;

    const slice letters[] = {self->query, self->subject->target};
    TRY(find_quick_path(space, &seeded, last, is_regular(self) ? NULL : letters, error));
    self->least_score = MAX(self->least_score, seeded.quick.score);
    self->time_left = MIN(self->fill_time, pruned_time(setting, whole, self->least_score));
    const bool laps = seeded.seeds.lap < whole->n;
    if (!seeds_prove(self) || !holes_fit(self) || seeded.quick.score < -SCHEME_MAX_SCORE ||
        (laps && !has_places(&setting->scoring->scheme)))
        return ADIAG_OK;
    prove_anchors(&seeded);
    if (!laps || holds_on_circle(&seeded))
        return align_between_anchors(self, &seeded, error);
    leave_to_laps(self, &seeded);
    return ADIAG_OK;
}

/* Diagonal transition goes first, for as long as the next method would take. */
static adiag_status search_whole(attempt *self, wave_search *search, adiag_error *error)
{
    const shortcut_setting *setting = self->space->setting;
    const forced_shortcuts *forced = &setting->forced;
    search->found = false;
    if (!is_regular(self) || forced->method > FORCE_TRANSITION)
        return ADIAG_OK;
    const double fill_time = TRANSITION_SHARE * self->fill_time;
    const double time = forced->method    ? FORCED_TIME
                        : seeds_pay(self) ? MIN(1.5 * self->seed_time, fill_time)
                                          : fill_time;
    const int64_t needed = cost_of_score(&setting->scheme, &self->whole, self->least_score);
    const int32_t most = affordable_cost(&setting->scheme.costs, &self->whole, time);
    TRY(transition_search(self->space, &self->whole, (int32_t)MAX(MIN(needed, most), -1),
                          most < needed, search, error));
    if (!search->found && !search->gave_up && most >= needed)
        self->outcome = FALLS_SHORT;
    return ADIAG_OK;
}

/* Whether the main diagonal costs no more than any other path must: two gaps, or with free ends
 * anything at all. The tie rule then takes it. */
static bool is_diagonal(const attempt *self, anchored_rectangle *area)
{
    const mask_scheme *scheme = &self->space->setting->scheme;
    const wave_costs *costs = &scheme->costs;
    const mask_pair *whole = &self->whole;
    if (whole->m != whole->n || !is_regular(self) || (whole->free_ends && !costs->skip))
        return false;
    const int32_t most = whole->free_ends ? 0 : 2 * (costs->open + costs->extend) / costs->mismatch;
    const int32_t mismatches = count_mismatches(self->space, whole, most);
    area->least_score = score_of_cost(scheme, whole, (int64_t)mismatches * costs->mismatch);
    return mismatches <= most;
}

static adiag_status align_strand(attempt *self, adiag_error *error)
{
    anchored_rectangle area = {.part = self->whole, .last = true};
    area.diagonal = is_diagonal(self, &area);
    wave_search search;
    if (!area.diagonal)
        TRY(search_whole(self, &search, error));
    if (!area.diagonal && !search.found)
        return self->outcome == LEFT_TO_FILL && seeds_pay(self) ? follow_seeds(self, error)
                                                                : ADIAG_OK;
    self->outcome = SOLVED;
    self->time_left = 0;
    return area.diagonal ? add_rectangle(self, &area, error)
                         : add_transition(self, &area, &search, error);
}

/* Tries only to show that a strand falls short, which leaves the other's CIGAR as it is. */
static adiag_status rule_out_strand(attempt *self, adiag_error *error)
{
    wave_search search;
    TRY(search_whole(self, &search, error));
    seeded_pair seeded;
    return !search.found && self->outcome == LEFT_TO_FILL && seeds_pay(self)
               ? look_up_seeds(self, &seeded, error)
               : ADIAG_OK;
}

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
    const size_t holes_before = best->space->holes.count;
    TRY(align_strand(best, error));
    const attempt forward = *best;
    if (!has_path(&forward)) {
        *best = begin_strand(common, true, forward.least_score);
        TRY(align_strand(best, error));
        if (forward.outcome == FALLS_SHORT)
            return ADIAG_OK;
    }
    if (has_path(best)) {
        /* A path with holes is known only to have its least score or be of no interest. */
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
    best->space->holes.count = holes_before;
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
    const size_t holes_before = common->space->holes.count;
    attempt reverse = begin_strand(common, true, needed);
    TRY(align_strand(&reverse, error));
    attempt forward = begin_strand(common, false, weak + 1);
    if (reverse.outcome == SOLVED ? reverse.found.score >= needed : reverse.least_score > needed)
        TRY(rule_out_strand(&forward, error));
    if (forward.outcome != FALLS_SHORT) {
        common->space->holes.count = holes_before;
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
    const bool left = self->outcome == LEFT_TO_FILL;
    if (left || self->outcome == FALLS_SHORT ||
        (self->outcome == SOLVED && self->found.score < self->subject->least_score)) {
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
