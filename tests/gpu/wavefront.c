/* The wavefront in shapes that the planner picks only for pairs too large to check. */
#include "gpu/fixture.h"
#include "gpu/wave.h"

#include <string.h>

/* Fills the sample's one pair in narrow segments, and returns the cells pruned. */
static uint64_t check_fill(const gpu_fixture *self, wave_shape shape, int32_t least,
                           int32_t segment, int32_t segments_per_panel)
{
    wave_job work = whole_wave_job(&self->call, self->pairs, &shape);
    work.goal = WAVE_FIND_END;
    set_bound(&self->call.scheme, least, &work);
    wave_launch planned = {WAVE_FILL, shape, &work, 1, .arguments.prune = true};
    plan_tasks(&planned);
    work.order =
        (schedule){work.order.strips, DIVIDE_UP(work.area.columns, segment * segments_per_panel), 1,
                   segment, segments_per_panel};
    planned.arguments.tasks = (uint32_t)(work.order.strips * work.order.panels);
    MUST_ON_GPU(run_wave(&self->call, &planned));
    const adiag_alignment expected = fixture_expected(self, 0, 0);
    const path_cursor end = planned.outcomes->at;
    const int32_t row = (int32_t)expected.query_end + work.padded_rows;
    cr_expect_eq(end.h, (int32_t)expected.score, "%d rows", shape.rows);
    cr_expect_eq(end.column, (int32_t)expected.target_end);
    cr_expect_eq(end.row, self->call.scheme.local ? ROUND_UP(row, strip_height(&shape)) : row,
                 "%d rows: row %d for %d", shape.rows, end.row, row);
    return planned.outcomes->pruned_cells;
}

/* The scores leave 16 bits, upward, so the base has to follow them. */
Test(wavefront, every_shape_finds_the_end_with_and_without_pruning)
{
#define LIST_ROWS(R) R,
    const int rows[] = {WAVE_ROWS(LIST_ROWS) 0};
    device *gpu = open_gpu(0);
    random_source rng = {3};
    for (size_t turn = 0; turn < 2 * COUNT_OF(rows) * (size_t)test_scale(); turn++) {
        const size_t mode = turn % 2 ? MODE_LOCAL : random_between(&rng, 0, MODE_LOCAL - 1);
        const int chosen = rows[turn / 2 % COUNT_OF(rows)];
        const wave_shape shape = {chosen ? chosen : WAVE_BASE_ROWS, chosen != 0, 8};
        sample cases = sample_of(&rng, dna_scoring(mode, 16, 23, 31, 2));
        add_similar_pair(&cases, random_between(&rng, 2300, 2600),
                         random_between(&rng, 2300, 2600));
        gpu_fixture fixture;
        fixture_open(&fixture, gpu, &cases);
        const int32_t least =
            turn % 4 == 1 ? ANY_SCORE : (int32_t)fixture_expected(&fixture, 0, 0).score;
        const uint64_t pruned = check_fill(&fixture, shape, least, SHORTEST_PRUNED_SEGMENT,
                                           (int32_t)random_between(&rng, 1, 3));
        cr_expect(pruned > 0 || chosen > 8);
        fixture_close(&fixture);
    }
    device_close(gpu);
}

static void check_traced(device *gpu, sample *cases)
{
    gpu_fixture fixture;
    fixture_open(&fixture, gpu, cases);
    uint32_t *chosen = scratch(cases, cases->pair_count, sizeof *chosen);
    for (uint32_t at = 0; at < cases->pair_count; at++)
        chosen[at] = at;
    for (engine_task task = TASK_END_CELL; task <= TASK_PATH; task++) {
        const align_request wanted = fixture_request(&fixture, task);
        MUST_ON_GPU(align_long_pairs(&fixture.call, &wanted, chosen, cases->pair_count));
        fixture_check(&fixture, &wanted);
    }
    fixture_close(&fixture);
}

Test(wavefront, many_pairs_share_a_launch_in_every_mode)
{
    device *gpu = open_gpu(0);
    random_source rng = {4};
    for (size_t turn = 0; turn < (MODE_COUNT + 3) * (size_t)test_scale(); turn++) {
        sample cases =
            sample_of(&rng, random_scoring(&rng, MIN(turn % (MODE_COUNT + 3), MODE_LOCAL)));
        for (size_t longest = 2; longest < 700; longest *= 3)
            add_random_pair(&cases, random_between(&rng, 1, longest),
                            random_between(&rng, 1, longest));
        check_traced(gpu, &cases);
    }
    device_close(gpu);
}

Test(wavefront, a_few_turns_of_strips_go_panel_by_panel)
{
    device *gpu = open_gpu(0);
    random_source rng = {23};
    for (int turn = 0; turn < 2; turn++) {
        sample cases =
            sample_of(&rng, dna_scoring(turn ? MODE_GLOBAL : MODE_LOCAL, 200, 301, 500, 200));
        wave_job jobs[6];
        for (size_t at = 0; at < COUNT_OF(jobs); at++) {
            const size_t m = 100 + 70 * at, n = at % 2 ? 8300 : 900 * at + 50;
            add_random_pair(&cases, m, n);
            jobs[at] =
                (wave_job){.area = {.rows = (int32_t)ROUND_UP(m, 128), .columns = (int32_t)n}};
        }
        wave_launch planned = {
            WAVE_FILL, {WAVE_BASE_ROWS, false, 12}, jobs, .count = COUNT_OF(jobs)};
        plan_tasks(&planned);
        cr_assert_gt(planned.arguments.panel_tasks, 0);
        check_traced(gpu, &cases);
    }
    device_close(gpu);
}

Test(wavefront, tiles_divide_again_in_a_tiny_budget)
{
    device *gpu = open_gpu(200 << 10);
    random_source rng = {5};
    for (int turn = 0; turn < 2 * test_scale(); turn++) {
        const size_t mode = turn % 2 ? MODE_LOCAL : random_between(&rng, 0, MODE_LOCAL - 1);
        sample cases =
            sample_of(&rng, dna_scoring(mode, 3, 4, (double)random_between(&rng, 0, 6), 1));
        add_similar_pair(&cases, random_between(&rng, 2000, 2400),
                         random_between(&rng, 2000, 2400));
        check_traced(gpu, &cases);
    }
    cr_expect_leq(device_peak(gpu), 200 << 10);
    device_close(gpu);
}

/* The budget makes the tiles small, with room for several. Paths leave their diagonals half way. */
Test(wavefront, one_or_two_paths_walk_on_through_the_tiles_ahead)
{
    device *gpu = open_gpu(2 << 20);
    random_source rng = {15};
    for (int turn = 0; turn < 4 * test_scale(); turn++) {
        sample cases =
            sample_of(&rng, dna_scoring(turn % 2 ? MODE_LOCAL : MODE_GLOBAL, 3, 4, 5, 1));
        for (size_t at = 0; at <= (size_t)turn / 2 % 2; at++) {
            const size_t shorter = 600 * at;
            add_similar_pair(&cases, 2700 - shorter, 2900 - shorter);
            char *middle = (char *)cases.targets.items[at].letters + 1400 - shorter;
            memmove(middle + random_between(&rng, 100, 600), middle, 900);
        }
        check_traced(gpu, &cases);
    }
    device_close(gpu);
}

/* Each step of the gap is as steep as packed scores allow, so the base falls as fast as it can. */
Test(wavefront, the_base_follows_the_steepest_slopes)
{
    device *gpu = open_gpu(0);
    random_source rng = {6};
    for (int turn = 0; turn < 4; turn++) {
        const double match = turn % 2 ? 77 : 1;
        sample cases = sample_of(
            &rng, dna_scoring(turn < 2 ? MODE_GLOBAL : MODE_LOCAL, match, 127, 49, 78 - match));
        memset(add_random(&cases, &cases.queries, 1100), 'A', 1100);
        memset(add_random(&cases, &cases.targets, 900), 'A', 700);
        add_pair(&cases, 0, 0);
        check_traced(gpu, &cases);
    }
    device_close(gpu);
}

/* One random global pair in 32 bits, a whole number of strips high. */
static void check_wide_fill(random_source rng, int warps, size_t strips, size_t columns,
                            int32_t segment, int32_t segments_per_panel)
{
    device *gpu = open_gpu(0);
    const wave_shape wide = {WAVE_BASE_ROWS, false, warps};
    sample cases = sample_of(&rng, dna_scoring(MODE_GLOBAL, 2, 3, 5, 2));
    add_random_pair(&cases, strips * (size_t)strip_height(&wide), columns);
    gpu_fixture fixture;
    fixture_open(&fixture, gpu, &cases);
    fixture.call.scheme.gap_range = (1ULL << 32) / FEWEST_TAGS;
    check_fill(&fixture, wide, ANY_SCORE, segment, segments_per_panel);
    fixture_close(&fixture);
    device_close(gpu);
}

Test(wavefront, the_tags_of_strips_wrap_around)
{
    check_wide_fill((random_source){7}, 1000, FEWEST_TAGS + 3, 3, 160, 1);
}

/* The second panel is drawn early, and starts more than a cycle of tags after the first. */
Test(wavefront, panels_of_very_many_segments_wait_their_turn)
{
    check_wide_fill((random_source){16}, 3, 3, FEWEST_TAGS + 100, 1, FEWEST_TAGS + 9);
}
