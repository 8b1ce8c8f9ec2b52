/* A card that fails, is nearly full, is told to stop, or was started before a fork. */
#include "gpu/fixture.h"
#include "runtime/context.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static void need_emulator(void)
{
    need_gpu();
    if (!gpu_is_emulated())
        cr_skip_test("only the emulator can be made to fail");
}

static void set_number(const char *name, size_t value)
{
    char text[32];
    (void)snprintf(text, sizeof text, "%zu", value);
    cr_assert_eq(setenv(name, text, 1), 0);
}

typedef enum request { ALIGN, SEARCH, DUMP } request;

static adiag_status attempt(adiag_context_options options, const sample *cases, request kind,
                            adiag_error *error)
{
    options.device = ADIAG_DEVICE_GPU;
    options.threads = 1;
    adiag_context *context = NULL;
    adiag_results *results = NULL;
    const adiag_batch batch = batch_of(cases);
    adiag_window window = ADIAG_WINDOW_INIT;
    window.last_row = window.last_column = 1;
    double values[4];
    adiag_status status = adiag_context_create(&options, &context, error);
    if (status == ADIAG_OK && kind == DUMP)
        status = adiag_dump(context, cases->scoring, batch.queries, batch.targets, &window, values,
                            error);
    else if (status == ADIAG_OK)
        status = (kind == ALIGN ? adiag_align : adiag_search)(context, cases->scoring, &batch, NULL,
                                                              &results, error);
    cr_assert(status == ADIAG_OK || !results);
    adiag_results_free(results);
    adiag_context_free(context);
    return status;
}

static void fail_each_in_turn(sample *cases, request kind)
{
    const adiag_context_options options = ADIAG_CONTEXT_OPTIONS_INIT;
    size_t chances = 0;
    for (adiag_status status = ADIAG_ERROR_DEVICE; status != ADIAG_OK; chances++) {
        adiag_error error = {{0}};
        set_number("ANTIDIAG_EMULATOR_FAIL", chances);
        status = attempt(options, cases, kind, &error);
        cr_assert(status == ADIAG_OK || strstr(error.message, "GPU 0 failed in"), "%s",
                  error.message);
    }
    cr_expect_gt(chances, 6);
    sample_free(cases);
}

Test(faults, each_allocation_and_launch_may_fail)
{
    need_emulator();
    random_source rng = {12};
    for (request kind = ALIGN; kind <= DUMP; kind++) {
        sample cases = sample_of(&rng, dna_scoring(MODE_LOCAL, 120, 3, 5, 2));
        /* These overflow a half, and so go through the batch and then the wavefront. */
        for (int copy = 0; copy < 2; copy++)
            memset(add_random(&cases, &cases.queries, 280), 'A', 280);
        memset(add_random(&cases, &cases.targets, 280), 'A', 280);
        for (int count = kind == SEARCH ? 260 : 1; count > 0; count--)
            add_random(&cases, &cases.targets, 2);
        fail_each_in_turn(&cases, kind);
    }
}

Test(faults, a_card_that_is_nearly_full_gives_what_it_has)
{
    need_emulator();
    random_source rng = {13};
    const adiag_context_options options = ADIAG_CONTEXT_OPTIONS_INIT;
    sample cases = sample_of(&rng, dna_scoring(MODE_GLOBAL, 2, 3, 5, 2));
    add_random_pair(&cases, 1500, 1500);
    set_number("ANTIDIAG_EMULATOR_FREE", 1 << 20);
    MUST(attempt(options, &cases, ALIGN, &error));
    adiag_error error;
    set_number("ANTIDIAG_EMULATOR_FREE", 50 << 10);
    cr_expect_eq(attempt(options, &cases, ALIGN, &error), ADIAG_ERROR_MEMORY);
    cr_expect(strstr(error.message, "too little GPU memory"), "%s", error.message);
    sample_free(&cases);
}

Test(faults, a_device_gives_up_its_spares_when_the_card_runs_out)
{
    need_emulator();
    device *gpu = open_gpu(0);
    set_number("ANTIDIAG_EMULATOR_FREE", 500 << 10);
    void *memory = NULL;
    MUST(device_allocate(gpu, 300 << 10, (void *)&memory, &error));
    device_release(gpu, 0);
    MUST(device_allocate(gpu, 400 << 10, (void *)&memory, &error));
    cr_expect_eq(device_allocate(gpu, 200 << 10, (void *)&memory, NULL), ADIAG_ERROR_MEMORY);
    cr_expect_eq(device_mark(gpu), 1);
    device_close(gpu);
}

/* Its whole matrix would take 2 MB, and the call is told of no limit. */
Test(faults, a_call_goes_on_in_what_another_process_leaves)
{
    need_emulator();
    random_source rng = {27};
    sample cases = sample_of(&rng, dna_scoring(MODE_GLOBAL, 2, 3, 5, 2));
    add_similar_pair(&cases, 1500, 1500);
    device *gpu = open_gpu(0);
    engine *tested = NULL;
    gpu_fixture fixture;
    fixture_open(&fixture, gpu, &cases);
    MUST(gpu_engine_create(gpu, &tested, &error));
    set_number("ANTIDIAG_EMULATOR_FREE", 1 << 20);
    const align_request wanted = fixture_request(&fixture, TASK_PATH);
    MUST(tested->align(tested, &fixture.coded.job, &wanted, &error));
    fixture_check(&fixture, &wanted);
    cr_expect_lt(device_available(gpu), 1 << 20);
    set_number("ANTIDIAG_EMULATOR_FREE", 1 << 30);
    cr_expect(!device_refit(gpu));
    cr_expect_gt(device_available(gpu), 1 << 29);
    tested->destroy(tested);
    fixture_close(&fixture);
    device_close(gpu);
}

Test(faults, the_automatic_choice_leaves_a_full_card_and_comes_back)
{
    need_emulator();
    adiag_context *context = NULL;
    MUST(adiag_context_create(NULL, &context, &error));
    for (int turn = 0; turn < 3; turn++) {
        device *chosen = NULL;
        set_number("ANTIDIAG_EMULATOR_FREE", turn == 1 ? 100 << 10 : 1 << 30);
        MUST(context_device(context, 10, &chosen, &error));
        cr_expect_eq(chosen != NULL, turn != 1, "turn %d", turn);
    }
    adiag_context_free(context);
}

/* A call that would save a sixth of the card's start, with few or many like it to come. */
Test(faults, the_automatic_choice_goes_by_the_work_to_come)
{
    need_gpu();
    for (int many = 0; many < 2; many++) {
        adiag_context *context = NULL;
        device *chosen = NULL;
        MUST(adiag_context_create(NULL, &context, &error));
        for (int call = 0; call < (many ? 1 : 20); call++) {
            adiag_context_expect(context, many ? 100 : 2);
            MUST(context_device(context, 0.05, &chosen, &error));
        }
        /* Once started, a card takes calls that could not have started it. */
        adiag_context_expect(context, 1);
        for (int wait = 0; !chosen && wait < (many ? 2000 : 20); wait++) {
            (void)usleep(5000);
            MUST(context_device(context, 0.001, &chosen, &error));
        }
        cr_expect_eq(chosen != NULL, many);
        adiag_context_free(context);
    }
}

Test(faults, the_callers_current_context_stays)
{
    need_gpu();
    if (gpu_is_emulated())
        cr_skip_test("the emulator has no contexts");
    int (*get_current)(void **) = NULL;
    *(void **)&get_current = dlsym(dlopen("libcuda.so.1", RTLD_LAZY), "cuCtxGetCurrent");
    random_source rng = {28};
    sample cases = sample_of(&rng, dna_scoring(MODE_LOCAL, 2, 3, 5, 2));
    add_random_pair(&cases, 300, 300);
    adiag_context_options options = ADIAG_CONTEXT_OPTIONS_INIT;
    options.no_pruning = true;
    void *before = &cases, *after = &rng;
    cr_assert_eq(get_current(&before), 0);
    MUST(attempt(options, &cases, ALIGN, &error));
    cr_assert_eq(get_current(&after), 0);
    cr_expect_eq(after, before);
    sample_free(&cases);
}

Test(faults, a_budget_that_is_too_small_names_one_that_works)
{
    const size_t shapes[][2] = {{2500, 2500}, {60, 40000}, {40000, 60}, {300, 300}};
    need_gpu();
    random_source rng = {26};
    for (size_t turn = 0; turn < 2 * COUNT_OF(shapes); turn++) {
        const double scale = turn % 2 ? 100 : 1; /* beyond 16 bits */
        sample cases = sample_of(
            &rng, dna_scoring(MODE_GLOBAL, 2 * scale, 3 * scale, 5 * scale + 1, 2 * scale));
        add_random_pair(&cases, shapes[turn / 2][0], shapes[turn / 2][1]);
        adiag_context_options options = ADIAG_CONTEXT_OPTIONS_INIT;
        options.no_pruning = true;
        options.max_memory = 40 << 10;
        adiag_error refusal;
        cr_assert_eq(attempt(options, &cases, ALIGN, &refusal), ADIAG_ERROR_MEMORY);
        const char *figure = strstr(refusal.message, "at least ");
        cr_assert(figure, "%s", refusal.message);
        options.max_memory = strtoull(figure + strlen("at least "), NULL, 10);
        MUST(attempt(options, &cases, ALIGN, &error));
        sample_free(&cases);
    }
}

static bool stop_once_under_way(void *user, double fraction)
{
    *(double *)user = fraction;
    return fraction == 0;
}

Test(faults, a_long_kernel_reports_progress_and_can_be_cancelled)
{
    need_gpu();
    if (gpu_is_emulated())
        cr_skip_test("the emulator finishes a kernel before anyone can look");
    random_source rng = {14};
    double reached = 0;
    adiag_context_options options = ADIAG_CONTEXT_OPTIONS_INIT;
    options.progress = stop_once_under_way;
    options.user = &reached;
    sample cases = sample_of(&rng, dna_scoring(MODE_GLOBAL, 2, 3, 5, 2));
    add_random(&cases, &cases.queries, 6000000);
    add_random(&cases, &cases.targets, 6000000);
    cr_expect_eq(attempt(options, &cases, ALIGN, NULL), ADIAG_ERROR_CANCELLED);
    cr_expect(reached > 0 && reached < 0.5);
    sample_free(&cases);
}

static bool refuses_all_work(device *inherited)
{
    adiag_error opening, using;
    device *fresh = NULL;
    void *memory = NULL;
    const bool refused =
        device_open(0, 0, &fresh, &opening) == ADIAG_ERROR_DEVICE &&
        device_allocate(inherited, 1, (void *)&memory, &using) == ADIAG_ERROR_DEVICE;
    device_close(inherited);
    return refused && strstr(opening.message, "forked") && strstr(using.message, "forked");
}

Test(faults, a_forked_child_is_refused_and_the_parent_goes_on)
{
    device *gpu = open_gpu(0);
    const pid_t child = fork();
    if (child == 0)
        _exit(refuses_all_work(gpu) ? 0 : 1);
    int outcome = -1;
    cr_assert_eq(waitpid(child, &outcome, 0), child);
    cr_expect_eq(outcome, 0);
    void *memory = NULL;
    MUST(device_allocate(gpu, sizeof outcome, (void *)&memory, &error));
    MUST(device_upload(gpu, memory, &outcome, sizeof outcome, &error));
    device_close(gpu);
}
