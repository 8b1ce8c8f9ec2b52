/* The ways in which a call feeds a card: a triangle in blocks, and many pairs in several slots. */
#include "gpu/fixture.h"

#include <string.h>

typedef adiag_status (*entry_point)(adiag_context *, const adiag_scoring *, const adiag_batch *,
                                    const adiag_align_options *, adiag_results **, adiag_error *);

static adiag_context *context_on(adiag_device where)
{
    adiag_context_options setting = ADIAG_CONTEXT_OPTIONS_INIT;
    setting.device = where;
    setting.no_pruning = true;
    adiag_context *context = NULL;
    MUST(adiag_context_create(&setting, &context, &error));
    return context;
}

static void check_as_on_cpu(adiag_context *gpu, entry_point call, const sample *cases,
                            const adiag_batch *batch, bool score_only)
{
    adiag_align_options options = ADIAG_ALIGN_OPTIONS_INIT;
    options.score_only = score_only;
    adiag_context *cpu = context_on(ADIAG_DEVICE_CPU);
    adiag_results *found = NULL, *expected = NULL;
    MUST(call(gpu, cases->scoring, batch, &options, &found, &error));
    MUST(call(cpu, cases->scoring, batch, &options, &expected, &error));
    adiag_context_free(cpu);
    cr_assert_eq(adiag_results_count(found), adiag_results_count(expected));
    for (size_t at = 0; at < adiag_results_count(expected); at++) {
        const adiag_alignment *one = adiag_results_get(found, at),
                              *other = adiag_results_get(expected, at);
        if (one->query != other->query || one->target != other->target)
            cr_assert(false, "row %zu is of another pair", at);
        check_alignment("gpu", cases->scoring, batch->queries[one->query],
                        batch->targets[one->target], one, other, !score_only);
    }
    adiag_results_free(found);
    adiag_results_free(expected);
}

Test(calls, all_against_all_scores_go_by_the_search_kernel)
{
    need_gpu();
    random_source rng = {24};
    for (int global = 0; global < 2; global++) {
        adiag_scoring_options protein = ADIAG_SCORING_OPTIONS_INIT;
        protein.alphabet = ADIAG_ALPHABET_PROTEIN;
        sample cases = sample_of(&rng, scoring_in_mode(protein, global ? MODE_GLOBAL : MODE_LOCAL));
        for (size_t at = 0; at < 520; at++)
            add_random(&cases, &cases.targets,
                       random_between(&rng, 18, gpu_is_emulated() ? 32 : 900));
        adiag_batch batch = batch_of(&cases);
        batch.queries = batch.targets;
        batch.query_count = gpu_is_emulated() ? 267 : batch.target_count;
        adiag_context *gpu = context_on(ADIAG_DEVICE_GPU);
        check_as_on_cpu(gpu, adiag_align_all_vs_all, &cases, &batch, true);
        adiag_context_free(gpu);
        sample_free(&cases);
    }
}

Test(calls, overlapped_chunks_keep_their_order_and_name_the_first_bad_letter)
{
    enum { COUNT = 300000 };
    need_gpu();
    if (gpu_is_emulated())
        cr_skip_test("the emulator's memory has room for one slot only");
    random_source rng = {25};
    sample cases = sample_of(&rng, dna_scoring(MODE_LOCAL, 2, 3, 5, 2));
    char *letters = add_random(&cases, &cases.queries, COUNT + 100);
    adiag_sequence *reads = scratch(&cases, COUNT, sizeof *reads);
    for (size_t at = 0; at < COUNT; at++)
        reads[at] = (adiag_sequence){letters + at, random_between(&rng, 0, 100)};
    add_random(&cases, &cases.targets, 80);
    adiag_batch batch = batch_of(&cases);
    batch.queries = reads;
    adiag_context *gpu = context_on(ADIAG_DEVICE_GPU);
    const size_t counts[] = {COUNT / 2, COUNT, COUNT / 4}; /* the slots grow and shrink in number */
    for (size_t at = 0; at < COUNT_OF(counts); at++) {
        batch.query_count = counts[at];
        check_as_on_cpu(gpu, adiag_align, &cases, &batch, false);
    }
    batch.query_count = COUNT;

    for (size_t at = 12000; at < COUNT; at += 700)
        reads[at] = (adiag_sequence){"AC!T", 4};
    adiag_results *none = NULL;
    adiag_error error;
    cr_assert_eq(adiag_align(gpu, cases.scoring, &batch, NULL, &none, &error), ADIAG_ERROR_INPUT);
    cr_expect(strstr(error.message, "query 12001, letter 3"), "%s", error.message);
    adiag_context_free(gpu);
    sample_free(&cases);
}
