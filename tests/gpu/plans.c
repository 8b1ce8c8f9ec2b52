/* The planners, which need no card. */
#include "core/scoring.h"
#include "gpu/batch.h"
#include "gpu/fixture.h"
#include "gpu/schedule.h"
#include "gpu/wave.h"

static const device_facts large_card = {.model.multiprocessors = 132, .shared_memory = 227 << 10};

/* As much of a call as the planners read. The caller frees its memory. */
#define CALL_FOR(scoring, letters, facts)                                                         \
    {                                                                                             \
        .work = &(job){.scheme = &(scoring)->scheme}, .memory = &(arena){0}, .error = &gpu_error, \
        .card = facts, .scheme.padding = letters                                                  \
    }

static void check_schedule(schedule order)
{
    enum { MOST = 12 };
    bool drawn[MOST][MOST] = {{false}};
    for (uint32_t task = 0; task < (uint32_t)(order.strips * order.panels); task++) {
        const task_place at = place_of_task(&order, task);
        cr_assert(at.strip >= 0 && at.strip < order.strips && at.panel >= 0 &&
                  at.panel < order.panels);
        cr_assert(!drawn[at.strip][at.panel]);
        cr_assert(at.strip == 0 || drawn[at.strip - 1][at.panel]);
        cr_assert(at.panel == 0 || drawn[at.strip][at.panel - 1]);
        drawn[at.strip][at.panel] = true;
    }
}

Test(plans, every_task_comes_once_and_after_those_it_waits_for)
{
    for (int32_t strips = 1; strips <= 12; strips++)
        for (int32_t panels = 1; panels <= 5; panels++)
            for (int32_t stagger = 1; stagger <= 15; stagger += 2)
                check_schedule((schedule){strips, panels, stagger, 0, 0});
}

Test(plans, the_longest_sequences_have_a_schedule)
{
    const wave_shape shape = {WAVE_BASE_ROWS, false, 1584};
    wave_job work = {.area = {.rows = ADIAG_MAX_LENGTH, .columns = ADIAG_MAX_LENGTH}};
    plan_tasks(&(wave_launch){WAVE_FILL, shape, &work, .count = 1});
    const int64_t tasks = (int64_t)work.order.strips * work.order.panels;
    cr_assert_lt(tasks, DEVICE_MAX_TASKS);
    const task_place last = place_of_task(&work.order, (uint32_t)tasks - 1);
    cr_expect(last.strip == work.order.strips - 1 && last.panel == work.order.panels - 1);
}

Test(plans, checkpoints_leave_room_for_the_fill)
{
    const wave_shape shape = {16, true, 1584};
    const wave_region genomes = {.rows = 1615 * 1024, .columns = 1658051};
    for (size_t room = (size_t)64 << 20; room < (size_t)100 << 30; room *= 2) {
        const tiling tiles = plan_tiling(&shape, &genomes, room);
        cr_expect_gt(tiling_bytes(&tiles), 0);
        cr_expect_leq(tiling_bytes(&tiles) + wave_job_bytes(&shape, &genomes, WAVE_FILL), room);
        cr_expect_eq(tiles.rows % strip_height(&shape), 0);
    }
}

static void check_tasks(const batch_plan *plan, const pair *pairs, int *seen)
{
    const batch_launch *planned = plan->launches;
    for (size_t at = 0, end = planned->tasks; at < plan->task_count; at++) {
        while (at == end)
            end += (++planned)->tasks;
        const batch_task *task = &plan->tasks[at];
        cr_assert_leq(task->count * (uint32_t)task->group, 2 * WARP);
        for (uint32_t member = task->first; member < task->first + task->count; member++) {
            const pair *subject = &pairs[plan->order[member]];
            cr_assert(subject->query.length <= task->tiles * task->group * planned->rows &&
                      subject->target.length <= task->columns);
            seen[plan->order[member]]++;
        }
    }
}

Test(plans, a_genome_leaves_the_batch_and_all_else_has_one_place_in_it)
{
    enum { COUNT = 3000, GENOME = 77 };
    static pair pairs[COUNT];
    static int seen[COUNT];
    random_source rng = {2};
    for (size_t at = 0; at < COUNT; at++)
        pairs[at] = (pair){{0, (int32_t)random_between(&rng, 1, 900)},
                           {0, (int32_t)random_between(&rng, 1, 900)}};
    pairs[0] = (pair){{0, 8}, {0, 35000}};
    pairs[GENOME] = (pair){{0, 2000000}, {0, 2000000}};
    adiag_scoring *scoring = dna_scoring(MODE_LOCAL, 2, 3, 5, 2);
    const gpu_call planning = CALL_FOR(scoring, 4, large_card);
    batch_plan plan;
    MUST_ON_GPU(plan_batch(&planning, pairs, COUNT, true, (size_t)1 << 34, &plan));
    cr_assert_eq(plan.batched, COUNT - 1);
    cr_expect_eq(plan.order[COUNT - 1], GENOME);
    check_tasks(&plan, pairs, seen);
    for (size_t at = 0; at < COUNT; at++)
        cr_assert_eq(seen[at], at != GENOME);
    arena_free(planning.memory);
    adiag_scoring_free(scoring);
}

/* The pairs that go to the wavefront, if one in `every` is large and the others small. */
static size_t left_to_wavefront(size_t every, int other_streams)
{
    enum { COUNT = 60000 };
    static pair pairs[COUNT];
    for (size_t at = 0; at < COUNT; at++)
        pairs[at] = at % every ? (pair){{0, 400}, {0, 400}} : (pair){{0, 3000}, {0, 3000}};
    adiag_scoring *scoring = dna_scoring(MODE_LOCAL, 2, 3, 5, 2);
    gpu_call planning = CALL_FOR(scoring, 4, large_card);
    planning.other_streams = other_streams;
    batch_plan plan;
    MUST_ON_GPU(plan_batch(&planning, pairs, COUNT, true, (size_t)3 << 30, &plan));
    arena_free(planning.memory);
    adiag_scoring_free(scoring);
    return COUNT - plan.batched;
}

Test(plans, rare_large_pairs_stay_in_the_batch_beside_other_streams)
{
    cr_expect_eq(left_to_wavefront(100, 5), 0);
    cr_expect_eq(left_to_wavefront(100, 0), 600);
    cr_expect_eq(left_to_wavefront(10, 5), 6000);
}

/* The warps that a multiprocessor holds, if each needs so much shared memory. */
static double resident_warps(const device_facts *card, size_t shared_bytes)
{
    return card_depth(card, shared_bytes) * SCHEDULERS_PER_MULTIPROCESSOR;
}

static void check_batch_fits(const gpu_call *planning, int32_t length, size_t queries)
{
    enum { COUNT = 20000 };
    static pair pairs[COUNT];
    for (size_t at = 0; at < COUNT; at++)
        pairs[at] = (pair){{at * queries / COUNT, length}, {0, 400}};
    batch_plan plan;
    MUST_ON_GPU(plan_batch(planning, pairs, COUNT, false, SIZE_MAX, &plan));
    const batch_launch *only = plan.launches;
    while (only->tasks == 0)
        only++;
    cr_assert_eq(only->tasks, plan.task_count);
    cr_expect_geq(resident_warps(&planning->card, only->shared_bytes), plan.shared_query ? 4 : 3,
                  "%d letters in %zu KiB", length, planning->card.shared_memory >> 10);
    arena_free(planning->memory);
}

Test(plans, proteins_keep_a_t4_an_a100_and_an_rtx_4090_busy)
{
    const device_facts cards[] = {{.model.multiprocessors = 40, .shared_memory = 64 << 10},
                                  {.model.multiprocessors = 108, .shared_memory = 163 << 10},
                                  {.model.multiprocessors = 128, .shared_memory = 99 << 10}};
    adiag_scoring_options protein = ADIAG_SCORING_OPTIONS_INIT;
    protein.alphabet = ADIAG_ALPHABET_PROTEIN;
    adiag_scoring *scoring = scoring_in_mode(protein, MODE_LOCAL);
    const int32_t padding = scoring->scheme.codes;
    for (const device_facts *card = cards; card < cards + COUNT_OF(cards); card++) {
        const gpu_call planning = CALL_FOR(scoring, padding, *card);
        for (int32_t length = 32; length <= 2048; length *= 2) {
            check_batch_fits(&planning, length, 10);
            check_batch_fits(&planning, length, 20000);
            const wave_job work = {.area = {.rows = 1024 * length, .columns = 1000 * length}};
            const wave_shape shape = plan_wave_shape(&planning, &work, 1);
            cr_expect_leq(shape.warps,
                          card->model.multiprocessors *
                              resident_warps(card, wave_shared_bytes(&shape, padding)));
        }
        cr_expect_leq(SEARCH_FIXED_BYTES + search_profile_bytes(padding), card->shared_memory);
    }
    adiag_scoring_free(scoring);
}
