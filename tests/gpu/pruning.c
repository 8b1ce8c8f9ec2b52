/* The wavefront, told a score that a pair reaches or must reach, or also its end cell. */
#include "core/scoring.h"
#include "gpu/fixture.h"
#include "gpu/wave.h"

#include <string.h>

/* Returns the share of the cells that was skipped. */
static double align_knowing(gpu_fixture *fixture, pair_facts known, align_request *wanted)
{
    const uint32_t chosen = 0;
    *wanted = fixture_request(fixture, TASK_PATH);
    wanted->known = &known;
    fixture->call.pruned_cells = 0;
    MUST_ON_GPU(align_long_pairs(&fixture->call, wanted, &chosen, 1));
    wanted->known = NULL;
    return fixture->call.pruned_cells / (double)cells_in_pair(fixture->pairs);
}

/* The tightest bound, a loose one, the end cell, and a bound that is just out of reach. Returns the
 * share that the first skipped. */
static double check_bounds(device *gpu, sample *cases)
{
    gpu_fixture fixture;
    fixture_open(&fixture, gpu, cases);
    const adiag_alignment best = fixture_expected(&fixture, 0, 0);
    const int32_t score = (int32_t)lround(best.score * cases->scoring->scale);
    const int32_t slack = (int32_t)random_between(cases->rng, 1, 300);
    const pair_facts reached[] = {{.least_score = score - slack},
                                  {score, true, (int32_t)best.query_end, (int32_t)best.target_end},
                                  {.least_score = score}};
    align_request wanted;
    double skipped = 0;
    for (size_t at = 0; at < COUNT_OF(reached); at++) {
        skipped = align_knowing(&fixture, reached[at], &wanted);
        cr_assert(skipped >= 0 && skipped <= 1);
        fixture_check(&fixture, &wanted);
    }
    align_knowing(&fixture, (pair_facts){.least_score = score + 1}, &wanted);
    cr_assert_leq(wanted.paths->score, score);
    align_knowing(&fixture, (pair_facts){.least_score = INT32_MAX}, &wanted);
    cr_assert_lt(wanted.paths->score, INT32_MAX);
    fixture_close(&fixture);
    return skipped;
}

Test(pruning, any_scoring_in_every_mode)
{
    device *gpu = open_gpu(600 << 10);
    random_source rng = {21};
    for (size_t turn = 0; turn < 2 * MODE_COUNT * (size_t)test_scale(); turn++) {
        sample cases = sample_of(&rng, random_scoring(&rng, turn % MODE_COUNT));
        add_random_pair(&cases, random_between(&rng, 1, 900), random_between(&rng, 1, 900));
        check_bounds(gpu, &cases);
    }
    device_close(gpu);
}

/* The budget makes the tiles small. A block of the target is moved, so that the path leaves its
 * diagonal and a second one nearly ties with it. */
Test(pruning, similar_pairs_fill_a_band)
{
    const size_t modes[] = {MODE_GLOBAL, MODE_LOCAL};
    device *gpu = open_gpu(900 << 10);
    random_source rng = {22};
    for (size_t turn = 0; turn < 4 * (size_t)test_scale(); turn++) {
        const size_t mode = turn < 2 ? modes[turn] : random_between(&rng, 0, MODE_LOCAL);
        const double scale = turn % 4 == 3 ? 100 : 1; /* beyond 16 bits */
        sample cases =
            sample_of(&rng, dna_scoring(mode, 2 * scale, 3 * scale, 5 * scale + 1, 2 * scale));
        const size_t m = random_between(&rng, 4000, 4300);
        add_similar_pair(&cases, m, m - 60 + random_between(&rng, 0, 120));
        char *moved = (char *)cases.targets.items->letters + random_between(&rng, 0, 3000);
        memmove(moved + 70, moved, 150);
        cr_expect_gt(check_bounds(gpu, &cases), 0.6);
    }
    device_close(gpu);
}

Test(pruning, a_band_keeps_its_checkpoints_close_together)
{
    const device_scheme scheme = {.open = 5, .extend = 2, .highest = 2, .gap_range = 8};
    const wave_shape shape = {WAVE_BASE_ROWS, true, 528};
    wave_job strains = {.area = {.rows = 10975 * 256, .columns = 2872769}, .goal = WAVE_FIND_END};
    const tiling whole = plan_tiling(&shape, &strains.area, SIZE_MAX);
    set_bound(&scheme, 5080000, &strains);
    cr_expect_lt(strains.area.band, strains.area.columns / 10);
    cr_expect_lt(4 * plan_tiling(&shape, &strains.area, SIZE_MAX).columns, whole.columns);
}
