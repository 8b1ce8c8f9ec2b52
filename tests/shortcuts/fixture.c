#include "shortcuts/fixture.h"

#include "support/coded.h"
#include "support/oracle.h"

#include <stdio.h>
#include <string.h>

void run_with_fixture(void (*scenario)(shortcut_fixture *), const char *name, bool on_gpu)
{
    if (on_gpu)
        need_gpu();
    shortcut_fixture fixture = {0};
    adiag_context_options options = ADIAG_CONTEXT_OPTIONS_INIT;
    options.device = on_gpu ? ADIAG_DEVICE_GPU : ADIAG_DEVICE_CPU;
    for (size_t at = 0; tested_simd(at) && adiag_simd_name(at + 1) && (at == 0 || !on_gpu); at++) {
        options.simd = tested_simd(at);
        options.threads = at % 2 ? 1 : 3;
        MUST(adiag_context_create(&options, &fixture.contexts[fixture.count++], &error));
    }
    for (int round = 0; round < test_scale(); round++) {
        fixture.rng.state = (uint64_t)round * 1000003;
        for (const char *letter = name; *letter; letter++)
            fixture.rng.state = fixture.rng.state * 31 + (uint8_t)*letter;
        scenario(&fixture);
    }
    for (size_t at = 0; at < fixture.count; at++)
        adiag_context_free(fixture.contexts[at]);
}

static void check_call(adiag_context *context, sample *cases, const adiag_align_options *options,
                       const adiag_results *expected)
{
    const adiag_batch batch = batch_of(cases);
    const forced_shortcuts forced = context->shortcuts.forced;
    adiag_results *results = NULL;
    MUST(adiag_align(context, cases->scoring, &batch, options, &results, &error));
    cr_assert_eq(adiag_results_count(results), adiag_results_count(expected));
    for (size_t at = 0; at < adiag_results_count(results); at++) {
        const adiag_alignment *right = adiag_results_get(expected, at);
        char who[256];
        snprintf(who, sizeof who, "%s, method %u, seeds of %d, pair %zu",
                 adiag_context_usage(context)->engine, forced.method, forced.seed_length, at);
        check_alignment(who, cases->scoring, batch.queries[right->query],
                        batch.targets[right->target], adiag_results_get(results, at), right,
                        !options->score_only);
    }
    adiag_results_free(results);
}

/* The scalar engine with no shortcuts, which tests/conformance holds to the reference. */
static adiag_results *plain_results(sample *cases, const adiag_align_options *options)
{
    adiag_context_options plain = ADIAG_CONTEXT_OPTIONS_INIT;
    plain.device = ADIAG_DEVICE_CPU;
    plain.simd = oracle_simd();
    plain.threads = 1;
    plain.no_pruning = true;
    adiag_context *context = NULL;
    adiag_results *results = NULL;
    const adiag_batch batch = batch_of(cases);
    MUST(adiag_context_create(&plain, &context, &error));
    MUST(adiag_align(context, cases->scoring, &batch, options, &results, &error));
    adiag_context_free(context);
    return results;
}

double check_every_method(shortcut_fixture *fixture, sample *cases, adiag_strand strand,
                          int32_t seed_length)
{
    adiag_align_options options = ADIAG_ALIGN_OPTIONS_INIT;
    options.strand = strand;
    options.topology = fixture->topology;
    adiag_results *expected = plain_results(cases, &options);
    double spared = 0;
    for (size_t at = 0; at < fixture->count; at++) {
        adiag_context *context = fixture->contexts[at];
        shortcut_tools *tools = &context->shortcuts;
        /* Only holes reach a GPU, and the emulator is slow. */
        const bool on_gpu = strncmp(adiag_context_usage(context)->engine, "gpu", 3) == 0;
        for (unsigned method = on_gpu ? FORCE_HOLES : BY_TIME; method <= FORCE_HOLES; method++) {
            tools->forced.method = method;
            tools->forced.seed_length = method == BY_TIME ? 0 : seed_length;
            const double cells = adiag_context_usage(context)->cells,
                         skipped = tools->skipped_cells;
            options.score_only = false;
            check_call(context, cases, &options, expected);
            spared =
                (tools->skipped_cells - skipped) / (adiag_context_usage(context)->cells - cells);
            options.score_only = true;
            if (at == 0)
                check_call(context, cases, &options, expected);
        }
    }
    adiag_results_free(expected);
    sample_free(cases);
    return spared;
}
