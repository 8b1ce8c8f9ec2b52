/* Pairs that span many tiles, strips and checkpoints. */
#include "cpu/compare.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

static sample random_sample(random_source *source, int turn)
{
    const size_t mode = turn % 2 ? random_between(source, 0, MODE_LOCAL - 1) : MODE_LOCAL;
    return sample_of(source, random_scoring(source, mode));
}

static void mosaics(uint64_t seed, int count, size_t shortest, size_t longest, size_t budget)
{
    random_source source = {seed};
    for (int turn = 0; turn < count * test_scale(); turn++) {
        sample cases = random_sample(&source, turn);
        const size_t m = random_between(&source, shortest, longest);
        add_mosaic_pair(&cases, m, random_between(&source, shortest, longest));
        compare_with_scalar(&cases, budget);
    }
}

Test(intra_sequence, mosaics_over_threads)
{
    mosaics(1, 8, 2100, 5000, AMPLE);
}

Test(intra_sequence, mosaics_through_levels_of_checkpoints)
{
    mosaics(2, 24, 300, 2500, SCANT);
}

Test(intra_sequence, lopsided_mosaics)
{
    random_source source = {3};
    for (int turn = 0; turn < 12 * test_scale(); turn++) {
        sample cases = random_sample(&source, turn);
        const size_t narrow = random_between(&source, 1, 300),
                     wide = random_between(&source, 9000, 20000);
        add_mosaic_pair(&cases, narrow, wide);
        add_mosaic_pair(&cases, wide, narrow);
        compare_with_scalar(&cases, turn % 3 ? SCANT : AMPLE);
    }
}

/* Random pairs never put a deletion next to an insertion; these do little else. */
Test(intra_sequence, gaps_that_meet)
{
    random_source source = {4};
    for (int turn = 0; turn < 12 * test_scale(); turn++) {
        const size_t mode = turn % 2 ? random_between(&source, 0, MODE_LOCAL - 1) : MODE_LOCAL;
        const double open = (double)random_between(&source, 0, 9),
                     extend = (double)random_between(&source, 0, 1);
        sample cases = sample_of(&source, dna_scoring(mode, 3, 30, open, extend));
        const size_t m = random_between(&source, 1200, 2000),
                     n = random_between(&source, 1200, 2000);
        char *query = add_random(&cases, &cases.queries, m);
        char *target = add_related(&cases, &cases.targets, (adiag_sequence){query, m}, 10, n);
        memset(query + 400, 'N', random_between(&source, 1, 500));
        memset(target + 400, 'N', random_between(&source, 1, 500));
        add_pair(&cases, 0, 0);
        compare_with_scalar(&cases, SCANT);
    }
}

/* The lanes widen and move their offset in the middle of a tile. */
Test(intra_sequence, scores_that_climb_and_fall_through_16_bits)
{
    static const double units[] = {1, 20, 126, 127, 400, 10000};
    random_source source = {5};
    for (size_t turn = 0; turn < 2 * COUNT_OF(units); turn++) {
        const double unit = units[turn / 2];
        const size_t mode = turn % 2 ? MODE_GLOBAL : MODE_LOCAL;
        sample cases = sample_of(&source, dna_scoring(mode, unit, unit, 1, ceil(unit / 2)));
        add_mosaic_pair(&cases, 1900, 2100);
        compare_with_scalar(&cases, AMPLE);
    }
}

static sample similar_pair(random_source *source, size_t length)
{
    sample cases = sample_of(source, dna_scoring(MODE_LOCAL, 1, 3, 3, 2));
    cases.alphabet = "ACGT";
    const char *query = add_random(&cases, &cases.queries, length);
    add_related(&cases, &cases.targets, (adiag_sequence){query, length}, 1, length);
    add_pair(&cases, 0, 0);
    return cases;
}

static bool stop_at_once(void *user, double fraction)
{
    *(double *)user = fraction;
    return false;
}

Test(intra_sequence, a_cancelled_strip_frees_those_that_wait_for_it)
{
    random_source source = {7};
    sample cases = similar_pair(&source, 30000);
    const adiag_batch batch = batch_of(&cases);
    double reached = -1;
    adiag_context_options options = cpu_options(NULL, 7, AMPLE);
    options.progress = stop_at_once;
    options.user = &reached;
    adiag_context *context = NULL;
    adiag_results *results = NULL;
    MUST(adiag_context_create(&options, &context, &error));
    cr_assert_eq(adiag_align(context, cases.scoring, &batch, NULL, &results, NULL),
                 ADIAG_ERROR_CANCELLED);
    cr_assert(reached >= 0 && reached < 0.5, "%g", reached);
    adiag_context_free(context);
    sample_free(&cases);
}

static size_t count_threads(void)
{
    glob_t found;
    cr_assert_eq(glob("/proc/self/task/*", GLOB_NOSORT, NULL, &found), 0);
    const size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

/* The budget holds the pair's checkpoints and one row, but not two. A context starts a thread only
 * when it has work for one. */
Test(intra_sequence, threads_share_a_pair_that_just_fits)
{
    random_source source = {18};
    sample cases = sample_of(&source, dna_scoring(MODE_LOCAL, 1, 3, 3, 2));
    add_random(&cases, &cases.queries, 16000);
    add_random(&cases, &cases.targets, 20000);
    add_pair(&cases, 0, 0);
    const adiag_context_options options = cpu_options(vector_path(0), 2, 2400 << 10);
    const adiag_batch batch = batch_of(&cases);
    adiag_context *context = NULL;
    adiag_results *results = NULL;
    MUST(adiag_context_create(&options, &context, &error));
    const size_t before = count_threads();
    MUST(adiag_align(context, cases.scoring, &batch, NULL, &results, &error));
    cr_assert_gt(count_threads(), before);
    adiag_results_free(results);
    adiag_context_free(context);
    sample_free(&cases);
}

static double *dump_with(const sample *cases, adiag_context_options options,
                         const adiag_window *window, size_t count)
{
    double *values = must_allocate(count, sizeof *values);
    adiag_context *context = NULL;
    MUST(adiag_context_create(&options, &context, &error));
    MUST(adiag_dump(context, cases->scoring, cases->queries.items, cases->targets.items, window,
                    values, &error));
    adiag_context_free(context);
    return values;
}

Test(intra_sequence, windows_that_several_threads_pool)
{
    enum { SIDE = 60, STEP = 21 };
    random_source source = {8};
    for (int turn = 0; turn < 5 * test_scale(); turn++) {
        sample cases = random_sample(&source, turn);
        add_mosaic_pair(&cases, 3000, 3000);
        adiag_window window = ADIAG_WINDOW_INIT;
        window.show = (adiag_show)(turn % (ADIAG_SHOW_DIAGONAL + 1));
        window.first_row = random_between(&source, 1000, 1700);
        window.first_column = random_between(&source, 1000, 1700);
        window.last_row = window.first_row + SIDE * STEP - 1;
        window.last_column = window.first_column + SIDE * STEP - 1;
        window.row_step = window.column_step = STEP;
        double *expected = dump_with(&cases, oracle_options(), &window, SIDE * SIDE);
        for (size_t set = 0; vector_path(set); set++) {
            const adiag_context_options options = cpu_options(vector_path(set), 7, AMPLE);
            double *found = dump_with(&cases, options, &window, SIDE * SIDE);
            for (size_t at = 0; at < SIDE * SIDE; at++)
                if (found[at] != expected[at])
                    fail_test("%s, turn %d: value %zu is %g, not %g", options.simd, turn, at,
                              found[at], expected[at]);
            free(found);
        }
        free(expected);
        sample_free(&cases);
    }
}
