/* The coarse fill: its bound, and the engine's answers when it rules pairs out. */
#include "core/scoring.h"
#include "cpu/compare.h"
#include "cpu/cpu.h"
#include "cpu/kernels.h"
#include "support/coded.h"
#include "support/oracle.h"

static int32_t reference_score(sample *cases, size_t target)
{
    const adiag_alignment found =
        reference_alignment(cases->scoring, cases->queries.items[0], cases->targets.items[target],
                            ADIAG_STRAND_FORWARD, &cases->memory);
    return (int32_t)lround(found.score * cases->scoring->scale);
}

static void check_bounds(sample *cases, const coded *work, const instruction_set *set, int block,
                         const int32_t *scores)
{
    score_tables tables;
    tables_init(&tables, work->job.scheme, work->job.codes_used, set);
    const int32_t rows = work->queries->length;
    coarse_group lanes = {&tables, work->job.codes, rows, block, .least = 1};
    lanes.state = scratch(cases, coarse_state_bytes(rows, set->vector), 1);
    for (int lane = 0; lane < set->vector; lane++)
        lanes.letters[lane] = work->job.codes + work->targets[lane].offset;
    uint8_t bounds[WIDEST_VECTOR] = {0};
    for (size_t column = 0; column < (size_t)work->targets->length; column += STRETCH) {
        (void)set->fill_coarse(&lanes, column);
        for (int lane = 0; lane < set->vector; lane++)
            bounds[lane] = MAX(bounds[lane], lanes.peak[lane]);
    }
    for (int lane = 0; lane < set->vector; lane++)
        if (bounds[lane] < MIN(scores[lane], tables.coarse.range + 1))
            fail_test("%s, blocks of %d: a bound of %d is below the score of %d", set->name, block,
                      bounds[lane], scores[lane]);
}

Test(sieve, no_bound_is_below_the_score)
{
    need_vectors();
    random_source rng = {270};
    size_t saturated = 0;
    for (size_t turn = 0; turn < 120 * (size_t)test_scale(); turn++) {
        sample cases = coarse_sample_of(&rng, turn);
        const size_t m = random_between(&rng, 1, 130), n = STRETCH * random_between(&rng, 1, 8);
        char *query = add_random(&cases, &cases.queries, m);
        int32_t scores[WIDEST_VECTOR];
        if (turn % 6 < 2)
            add_bridged(&cases, query, m, n);
        for (size_t lane = 0; lane < WIDEST_VECTOR; lane++) {
            add_related(&cases, &cases.targets, (adiag_sequence){query, m}, lane, n);
            scores[lane] = reference_score(&cases, lane);
            saturated += scores[lane] > UINT8_MAX;
        }
        coded work;
        encode_sample(&cases, &work);
        for (size_t set = 0; vector_path(set); set++)
            for (int block = FINEST_BLOCK; block <= COARSEST_BLOCK; block *= 2)
                check_bounds(&cases, &work, instruction_set_named(vector_path(set)), block, scores);
        sample_free(&cases);
    }
    cr_assert_gt(saturated, 100);
}

/* Returns the share of the cells that the bound ruled out. */
static double check_request(sample *cases, coded *work, align_request wanted, const path *right,
                            const char *simd, int threads)
{
    workers *pool = NULL;
    engine *tested = NULL;
    wanted.paths = scratch(cases, wanted.count, sizeof(path));
    work->monitor.done = 0;
    MUST(workers_create(threads, &pool, &error));
    MUST(cpu_engine_create(simd, pool, AMPLE, &tested, &error));
    MUST(tested->align(tested, &work->job, &wanted, &error));
    uint64_t cells = 0;
    for (size_t at = 0; at < wanted.count; at++) {
        const path *found = &wanted.paths[at];
        const int32_t least = wanted.known[at].least_score;
        cells += (uint64_t)cells_in_pair(&wanted.pairs[at]);
        if (right[at].score < least
                ? found->score >= least
                : found->score != right[at].score || found->query_end != right[at].query_end ||
                      found->target_end != right[at].target_end)
            fail_test("%s: pair %zu, of at least %d, has %d in column %d, not %d in %d", simd, at,
                      least, found->score, found->target_end, right[at].score,
                      right[at].target_end);
    }
    cr_assert_eq(work->monitor.done, cells);
    const double share = tested->ruled_out_cells / (double)cells;
    tested->destroy(tested);
    workers_free(pool);
    return share;
}

/* Copies of the query lie in one long text, some across the places where lanes start. The targets
 * are overlapping windows of that, or many short pieces. The least score is a copy's own. */
static double check_planted(sample *cases, size_t length, size_t step, bool prune)
{
    enum { TEXT = 1 << 17, COPIES = 12 };
    const size_t m = random_between(cases->rng, 60, 100), count = (TEXT - length) / step + 1;
    const adiag_sequence query = {add_random(cases, &cases->queries, m), m};
    char *text = add_random(cases, &cases->targets, TEXT);
    for (size_t copy = 0; copy < COPIES; copy++) {
        const size_t place = TEXT / 16 * (copy + 1) - random_between(cases->rng, 0, 2 * m);
        related_letters(cases->rng, cases->alphabet, query, copy, text + place, m);
    }
    coded work;
    encode_sample(cases, &work);
    pair *pairs = scratch(cases, count, sizeof *pairs);
    pair_facts *known = scratch(cases, count, sizeof *known);
    path *right = scratch(cases, count, sizeof *right);
    for (size_t at = 0; at < count; at++)
        pairs[at] = (pair){*work.queries, {work.targets->offset + at * step, (int32_t)length}};
    align_request wanted = {TASK_END_CELL, pairs, NULL, count, right, NULL};
    workers *pool = NULL;
    engine *exact = NULL;
    MUST(workers_create(1, &pool, &error));
    MUST(cpu_engine_create(adiag_simd_name(0), pool, AMPLE, &exact, &error));
    MUST(exact->align(exact, &work.job, &wanted, &error));
    exact->destroy(exact);
    workers_free(pool);

    int32_t best = 0, least = INT32_MAX;
    for (size_t at = 0; at < count; at++)
        best = MAX(best, right[at].score);
    const int32_t low = best * (int32_t)random_between(cases->rng, 4, 9) / 10;
    for (size_t at = 0; at < count; at++)
        least = right[at].score >= low ? MIN(least, right[at].score) : least;
    for (size_t at = 0; at < count; at++)
        known[at] = (pair_facts){.least_score = at == 7 ? ANY_SCORE : least};
    wanted.known = known;
    work.job.prune = prune;
    double share = 1;
    for (size_t set = 0; vector_path(set); set++) {
        const double own =
            check_request(cases, &work, wanted, right, vector_path(set), 1 + (int)(m + set) % 2);
        share = MIN(share, own);
    }
    sample_free(cases);
    return share;
}

Test(sieve, what_reaches_its_least_score_is_exact_under_any_scoring)
{
    need_vectors();
    random_source rng = {271};
    size_t sieved = 0;
    const size_t turns = 36 * (size_t)test_scale();
    for (size_t turn = 0; turn < turns; turn++) {
        sample cases = coarse_sample_of(&rng, turn);
        const size_t step = turn % 2 ? random_between(&rng, 70, 120) : 3000;
        sieved += check_planted(&cases, turn % 2 ? step : step + 400, step, true) > 0;
    }
    cr_assert(sieved > turns / 4 && sieved < turns, "%zu of %zu", sieved, turns);
}

Test(sieve, most_cells_are_ruled_out_unless_pruning_is_off)
{
    need_vectors();
    random_source rng = {272};
    for (int prune = 0; prune < 2; prune++) {
        sample cases = sample_of(&rng, dna_scoring(MODE_LOCAL, 2, 3, 5, 2));
        cases.alphabet = "ACGT";
        const double share = check_planted(&cases, 3400, 3000, prune);
        cr_assert(prune ? share > 0.3 : share == 0, "%g", share);
    }
}
