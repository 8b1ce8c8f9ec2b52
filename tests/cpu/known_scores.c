/* Least scores and end cells, which only a direct request can give the vector engine. */
#include "cpu/compare.h"
#include "cpu/cpu.h"
#include "support/coded.h"

#include <string.h>

typedef struct request_fixture {
    sample *cases;
    coded letters;
    pair *pairs;
    size_t budget;
    uint64_t cells;
    const path *ends, *paths; /* the right ones */
    double pruned_cells;      /* by the last request */
} request_fixture;

static path *ask(request_fixture *self, const char *simd, int threads, engine_task task,
                 const pair_facts *known)
{
    sample *cases = self->cases;
    const align_request wanted = {task,
                                  self->pairs,
                                  known,
                                  cases->pair_count,
                                  scratch(cases, cases->pair_count, sizeof(path)),
                                  task == TASK_PATH ? &cases->memory : NULL};
    workers *pool = NULL;
    engine *tested = NULL;
    self->letters.monitor.done = 0;
    MUST(workers_create(threads, &pool, &error));
    MUST(cpu_engine_create(simd, pool, self->budget, &tested, &error));
    MUST(tested->align(tested, &self->letters.job, &wanted, &error));
    self->pruned_cells = tested->pruned_cells;
    tested->destroy(tested);
    workers_free(pool);
    cr_assert_eq(self->letters.monitor.done, self->cells);
    cr_assert_leq(self->pruned_cells, (double)self->cells);
    return wanted.paths;
}

static void prepare(request_fixture *self, sample *cases, size_t budget)
{
    *self = (request_fixture){.cases = cases, .budget = AMPLE};
    encode_sample(cases, &self->letters);
    const adiag_pair *listed = cases->pairs.data;
    self->pairs = scratch(cases, cases->pair_count, sizeof(pair));
    for (size_t at = 0; at < cases->pair_count; at++) {
        const pair made = {self->letters.queries[listed[at].query],
                           self->letters.targets[listed[at].target]};
        self->pairs[at] = made;
        self->cells += (uint64_t)made.query.length * (uint64_t)made.target.length;
    }
    const char *oracle = oracle_simd();
    self->letters.job.prune = false;
    self->ends = ask(self, oracle, 1, TASK_END_CELL, NULL);
    self->paths = ask(self, oracle, 1, TASK_PATH, NULL);
    self->letters.job.prune = true;
    self->budget = budget;
}

typedef enum fact_kind { AT_OPTIMUM, BELOW, ABOVE, WITH_END, NOTHING, MIXTURE, A_THIRD } fact_kind;

static pair_facts *facts_of(const request_fixture *self, fact_kind wanted)
{
    random_source *source = self->cases->rng;
    pair_facts *known = scratch(self->cases, self->cases->pair_count, sizeof *known);
    for (size_t at = 0; at < self->cases->pair_count; at++) {
        const fact_kind kind =
            wanted == MIXTURE ? (fact_kind)random_between(source, 0, NOTHING) : wanted;
        const path end = self->ends[at];
        const int32_t off =
            (int32_t)random_between(source, 1, (size_t)1 << random_between(source, 0, 9));
        known[at] = (pair_facts){.least_score = end.score + (kind == ABOVE   ? off
                                                             : kind == BELOW ? -off
                                                                             : 0)};
        if (kind == WITH_END)
            known[at] = (pair_facts){end.score, true, end.query_end, end.target_end};
        if (kind == A_THIRD)
            known[at].least_score = end.score / 3;
        if (kind == NOTHING)
            known[at].least_score = ANY_SCORE;
    }
    return known;
}

static bool is_same_path(path one, path other)
{
    bool same = one.score == other.score && one.query_start == other.query_start &&
                one.query_end == other.query_end && one.target_start == other.target_start &&
                one.target_end == other.target_end && one.run_count == other.run_count;
    for (size_t at = 0; same && at < one.run_count; at++)
        same = one.runs[at].op == other.runs[at].op && one.runs[at].length == other.runs[at].length;
    return same;
}

static void check_request(request_fixture *self, const char *simd, int threads, engine_task task,
                          fact_kind kind)
{
    const pair_facts *known = facts_of(self, kind);
    const path *found = ask(self, simd, threads, task, known);
    for (size_t at = 0; at < self->cases->pair_count; at++) {
        const path right = task == TASK_PATH       ? self->paths[at]
                           : task == TASK_END_CELL ? self->ends[at]
                                                   : (path){.score = self->ends[at].score};
        if (right.score < known[at].least_score ? found[at].score >= known[at].least_score
                                                : !is_same_path(found[at], right))
            fail_test("%s on %d threads, task %d, facts %d, free ends %u, pair %zu of %d by %d, at "
                      "least %d: %d, not %d",
                      simd, threads, task, kind, self->letters.job.scheme->free_ends, at,
                      self->pairs[at].query.length, self->pairs[at].target.length,
                      known[at].least_score, found[at].score, right.score);
    }
}

/* Frees the sample. */
static void check_every_kind(sample *cases, size_t budget)
{
    static const int threads[] = {1, 2, 7};
    request_fixture fixture;
    prepare(&fixture, cases, budget);
    for (size_t set = 0; vector_path(set); set++) {
        for (fact_kind kind = AT_OPTIMUM; kind <= MIXTURE; kind++) {
            const int count = threads[random_between(cases->rng, 0, 2)];
            check_request(&fixture, vector_path(set), count,
                          kind == NOTHING ? TASK_END_CELL : TASK_PATH, kind);
            if (kind == AT_OPTIMUM || kind == MIXTURE)
                check_request(&fixture, vector_path(set), count,
                              (engine_task)random_between(cases->rng, TASK_SCORE, TASK_END_CELL),
                              kind);
        }
    }
    sample_free(cases);
}

/* Every mode in turn, and local and global again; by turns under a match of 0 or free gaps. */
static sample sample_for_turn(random_source *source, size_t turn)
{
    const size_t mode = turn % (MODE_COUNT + 2) < MODE_COUNT ? turn % (MODE_COUNT + 2)
                        : turn % 2                           ? MODE_LOCAL
                                                             : MODE_GLOBAL;
    const size_t kind = random_between(source, 0, 5);
    const double open = (double)random_between(source, 0, 1) * 4,
                 extend = (double)random_between(source, 0, 1);
    sample cases =
        sample_of(source, kind == 0   ? dna_scoring(mode, 0, 1, open, 1)
                          : kind == 1 ? dna_scoring(mode, 1, (double)random_between(source, 0, 2),
                                                    open, extend)
                          : kind == 2 ? dna_scoring(mode, 2, 3, 5, 2)
                                      : random_scoring(source, mode));
    if (kind <= 2)
        cases.alphabet = "ACGT";
    return cases;
}

/* The bound is tight along a run of matches, so the target is the query with a few changes: single
 * letters in one stretch, long gaps, and other ends. */
static void add_similar_pair(sample *cases, size_t length, size_t longest_gap)
{
    random_source *source = cases->rng;
    add_pair(cases, cases->queries.count, cases->targets.count);
    char *query = add_random(cases, &cases->queries, length);
    if (random_between(source, 0, 3) == 0)
        repetitive_letters(source, cases->alphabet, query + length / 4, length / 2);
    char *made = scratch(cases, length + 4 * longest_gap, 1);
    random_letters(source, cases->alphabet, made, length + 4 * longest_gap);
    size_t from = 0, to = 0;
    for (size_t stretch = 0; stretch < 4; stretch++) {
        *(random_between(source, 0, 1) ? &from : &to) +=
            random_between(source, 0, 1) * random_between(source, 0, longest_gap);
        if (from >= length)
            break;
        const size_t size = stretch == 2 ? length - from : random_between(source, 1, length - from);
        related_letters(source, cases->alphabet, (adiag_sequence){query + from, size},
                        random_between(source, 0, 1) * random_between(source, 0, 20), made + to,
                        size);
        from += size;
        to += size;
    }
    memcpy(add_random(cases, &cases->targets, MAX(to, 1)), made, to);
}

Test(known_scores, groups_in_every_mode)
{
    random_source source = {21};
    for (size_t turn = 0; turn < 3 * (MODE_COUNT + 2) * (size_t)test_scale(); turn++) {
        sample cases = sample_for_turn(&source, turn);
        const size_t length = random_between(&source, 1, turn % 4 ? 150 : 400),
                     gap = random_between(&source, 0, 40);
        for (size_t count = 0; count < 40; count++)
            add_similar_pair(&cases, length + count % 9, gap);
        for (size_t count = 0; turn % 3 == 0 && count < 30; count++)
            add_random_pair(&cases, length / 3 + 1 + count % 5, length + count);
        check_every_kind(&cases, AMPLE);
    }
}

Test(known_scores, groups_with_checkpoints_in_their_band)
{
    random_source source = {29};
    for (size_t turn = 0; turn < 4 * (size_t)test_scale(); turn++) {
        sample cases = sample_for_turn(&source, turn % 4 < 2 ? MODE_COUNT + turn % 4 : turn * 7);
        const size_t length = random_between(&source, 2050, 2400),
                     gap = random_between(&source, 0, 60);
        for (size_t count = 0; count < 12; count++)
            add_similar_pair(&cases, length + count % 9, gap);
        check_every_kind(&cases, AMPLE);
    }
}

/* The least scores fit 8 bits, and the paths go on past that and across further checkpoints. */
Test(known_scores, a_band_with_checkpoints_outgrows_its_lanes)
{
    random_source source = {31};
    sample cases = sample_of(&source, dna_scoring(MODE_LOCAL, 1, 3, 2, 1));
    cases.alphabet = "ACGT";
    for (size_t count = 0; count < 64; count++) {
        const char *query = add_random(&cases, &cases.queries, 600);
        char *target = add_random(&cases, &cases.targets, 600);
        related_letters(&source, "ACGT", (adiag_sequence){query + count / 2, 550}, 1, target, 550);
        add_pair(&cases, count, count);
    }
    request_fixture fixture;
    prepare(&fixture, &cases, AMPLE);
    for (size_t set = 0; vector_path(set); set++)
        check_request(&fixture, vector_path(set), 1, TASK_PATH, A_THIRD);
    sample_free(&cases);
}

/* A perfect score promises a thin band, but every copy keeps its rows alive. */
Test(known_scores, a_band_that_repeats_make_wider_than_was_guessed)
{
    static const size_t modes[] = {MODE_LOCAL, MODE_GLOCAL, MODE_SEMI_GLOBAL};
    random_source source = {30};
    for (size_t turn = 0; turn < COUNT_OF(modes); turn++) {
        sample cases = sample_of(&source, dna_scoring(modes[turn], 2, 3, 5, 2));
        cases.alphabet = "ACGT";
        for (size_t count = 0, length = 400; count < (turn ? 8 : 40); count++, length++) {
            char *target = add_random(&cases, &cases.targets, 3 * length);
            for (size_t at = 50; at < 3 * length; at++)
                target[at] = target[at - 50];
            memcpy(add_random(&cases, &cases.queries, length), target + count, length);
            add_pair(&cases, count, count);
        }
        check_every_kind(&cases, AMPLE);
    }
}

Test(known_scores, reads_on_a_long_target)
{
    random_source source = {24};
    for (size_t turn = 0; turn < 6 * (size_t)test_scale(); turn++) {
        static const size_t modes[] = {MODE_LOCAL, MODE_GLOCAL, MODE_SEMI_GLOBAL};
        sample cases = sample_of(&source, turn % 2 ? dna_scoring(modes[turn % 3], 2, 3, 5, 2)
                                                   : random_dna_scoring(&source, modes[turn % 3]));
        const size_t m = random_between(&source, 60, 120), n = random_between(&source, 1200, 2000);
        char *target = add_random(&cases, &cases.targets, n);
        memcpy(target + n / 2, target + 100, 300); /* ties far apart */
        for (size_t read = 0; read < 40; read++) {
            add_related(&cases, &cases.queries,
                        (adiag_sequence){target + random_between(&source, 0, n - m), m},
                        random_between(&source, 0, 6), m + read % 4);
            add_pair(&cases, read, 0);
        }
        check_every_kind(&cases, AMPLE);
    }
}

Test(known_scores, tiles_in_every_mode)
{
    random_source source = {22};
    for (size_t turn = 0; turn < 2 * (MODE_COUNT + 2) * (size_t)test_scale(); turn++) {
        sample cases = sample_for_turn(&source, turn);
        if (random_between(&source, 0, 3))
            add_similar_pair(&cases, random_between(&source, 300, 2200),
                             random_between(&source, 0, 500));
        else
            add_mosaic_pair(&cases, random_between(&source, 100, 2000),
                            random_between(&source, 100, 2000));
        check_every_kind(&cases, random_between(&source, 0, 2) ? SCANT : AMPLE);
    }
}

Test(known_scores, a_band_that_threads_share)
{
    random_source source = {23};
    for (size_t turn = 0; turn < 3 * (size_t)test_scale(); turn++) {
        sample cases = sample_for_turn(&source, random_between(&source, 0, 99));
        add_similar_pair(&cases, random_between(&source, 4500, 6000), 1500);
        check_every_kind(&cases, AMPLE);
    }
}

/* No live diagonal is near the first cell, and the band is far narrower than the way to it. */
Test(known_scores, groups_whose_band_starts_far_along_a_border)
{
    static const size_t modes[] = {ADIAG_FREE_QUERY_START, ADIAG_FREE_TARGET_START,
                                   ADIAG_FREE_QUERY_START | ADIAG_FREE_TARGET_END};
    random_source source = {28};
    for (size_t turn = 0; turn < COUNT_OF(modes); turn++) {
        sample cases = sample_of(&source, dna_scoring(modes[turn], 2, 3, 5, 2));
        cases.alphabet = "ACGT";
        sequence_list *sides[] = {&cases.queries, &cases.targets};
        for (size_t count = 0; count < 32; count++) {
            const char *longer = add_random(&cases, sides[turn == 1], 900);
            add_related(&cases, sides[turn != 1], (adiag_sequence){longer + 840, 60}, 2, 60);
            add_pair(&cases, count, count);
        }
        check_every_kind(&cases, AMPLE);
    }
}

/* The later strip holds an end in an earlier column that only just ties the best so far. */
Test(known_scores, a_tie_in_the_last_rows_is_not_pruned)
{
    enum { LENGTH = 3000, SHARED = 1400 };
    random_source source = {27};
    sample cases = sample_of(&source, dna_scoring(MODE_LOCAL, 1, 3, 5, 2));
    cases.alphabet = "ACG";
    char *query = add_random(&cases, &cases.queries, LENGTH);
    char *target = memset(add_random(&cases, &cases.targets, LENGTH), 'T', LENGTH);
    memcpy(target, query + LENGTH - SHARED, SHARED);
    memcpy(target + LENGTH - SHARED, query, SHARED);
    add_pair(&cases, 0, 0);
    check_every_kind(&cases, SCANT);
}

Test(known_scores, cells_are_skipped_and_counted_unless_forbidden, .init = need_vectors)
{
    static const size_t shapes[][2] = {{1, 4000}, {64, 600}}; /* pairs, letters */
    random_source source = {25};
    for (size_t turn = 0; turn < 4; turn++) {
        sample cases =
            sample_of(&source, dna_scoring(turn % 2 ? MODE_LOCAL : MODE_GLOBAL, 2, 3, 5, 2));
        cases.alphabet = "ACGT";
        for (size_t count = 0, length = shapes[turn / 2][1]; count < shapes[turn / 2][0]; count++) {
            add_pair(&cases, count, count);
            add_related(&cases, &cases.targets,
                        (adiag_sequence){add_random(&cases, &cases.queries, length), length}, 2,
                        length);
        }
        request_fixture fixture;
        prepare(&fixture, &cases, AMPLE);
        for (fact_kind kind = AT_OPTIMUM; kind <= WITH_END; kind += WITH_END) {
            fixture.letters.job.prune = true;
            check_request(&fixture, vector_path(0), 2, TASK_PATH, kind);
            cr_assert(fixture.pruned_cells > 0.75 * (double)fixture.cells &&
                          fixture.pruned_cells < (double)fixture.cells,
                      "turn %zu: %g", turn, fixture.pruned_cells / (double)fixture.cells);
            fixture.letters.job.prune = false;
            check_request(&fixture, vector_path(0), 2, TASK_PATH, kind);
            cr_assert_eq(fixture.pruned_cells, 0);
        }
        sample_free(&cases);
    }
}

Test(known_scores, the_best_local_score_so_far_prunes_too, .init = need_vectors)
{
    random_source source = {26};
    sample cases = sample_of(&source, dna_scoring(MODE_LOCAL, 1, 3, 3, 2));
    cases.alphabet = "ACGT";
    add_pair(&cases, 0, 0);
    add_related(&cases, &cases.targets,
                (adiag_sequence){add_random(&cases, &cases.queries, 4000), 4000}, 1, 4000);
    request_fixture fixture;
    prepare(&fixture, &cases, SCANT);
    check_request(&fixture, vector_path(0), 1, TASK_PATH, NOTHING);
    const double share = fixture.pruned_cells / (double)fixture.cells;
    cr_assert(share > 0.2 && share < 0.8, "%g", share);
    sample_free(&cases);
}
