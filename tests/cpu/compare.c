#include "cpu/compare.h"

#include "support/oracle.h"

#include <stdio.h>

adiag_context_options oracle_options(void)
{
    return cpu_options(oracle_simd(), 1, AMPLE);
}

const char *vector_path(size_t index)
{
    return adiag_simd_name(index + 1) ? tested_simd(index) : NULL;
}

void need_vectors(void)
{
    if (!vector_path(0))
        cr_skip_test("this processor has no vector path");
}

adiag_context_options cpu_options(const char *simd, int threads, size_t budget)
{
    adiag_context_options options = ADIAG_CONTEXT_OPTIONS_INIT;
    options.device = ADIAG_DEVICE_CPU;
    options.simd = simd;
    options.threads = threads;
    options.max_memory = budget;
    options.no_pruning = true; /* or the shortcuts would keep similar pairs from the engine */
    return options;
}

static adiag_results *align_sample(const sample *cases, const adiag_context_options *options,
                                   bool traced)
{
    const adiag_batch batch = batch_of(cases);
    adiag_align_options wanted = ADIAG_ALIGN_OPTIONS_INIT;
    wanted.score_only = !traced;
    adiag_context *context = NULL;
    adiag_results *results = NULL;
    MUST(adiag_context_create(options, &context, &error));
    MUST(adiag_align(context, cases->scoring, &batch, &wanted, &results, &error));
    adiag_context_free(context);
    return results;
}

static void compare_one(const sample *cases, const adiag_context_options *options, bool traced,
                        const adiag_results *expected)
{
    adiag_results *results = align_sample(cases, options, traced);
    char who[96];
    snprintf(who, sizeof who, "%s on %d threads in %zu bytes", options->simd, options->threads,
             options->max_memory);
    for (size_t at = 0; at < adiag_results_count(expected); at++) {
        const adiag_alignment *right = adiag_results_get(expected, at);
        check_alignment(who, cases->scoring, cases->queries.items[right->query],
                        cases->targets.items[right->target], adiag_results_get(results, at), right,
                        traced);
    }
    adiag_results_free(results);
}

void compare_with_scalar(sample *cases, size_t budget)
{
    static const int threads[] = {1, 2, 7};
    const adiag_context_options scalar = oracle_options();
    adiag_results *expected = align_sample(cases, &scalar, true);
    size_t turn = random_between(cases->rng, 0, COUNT_OF(threads) - 1);
    for (size_t set = 0; vector_path(set); set++) {
        for (int run = 0; run < 3; run++) {
            adiag_context_options options =
                cpu_options(vector_path(set), threads[turn++ % COUNT_OF(threads)], budget);
            options.no_pruning = run < 2;
            compare_one(cases, &options, run > 0, expected);
        }
        turn++;
    }
    adiag_results_free(expected);
    sample_free(cases);
}

void add_mosaic_pair(sample *cases, size_t m, size_t n)
{
    random_source *source = cases->rng;
    add_pair(cases, cases->queries.count, cases->targets.count);
    char *query = add_random(cases, &cases->queries, m);
    char *target = add_random(cases, &cases->targets, n);
    if (random_between(source, 0, 3) == 0)
        repetitive_letters(source, cases->alphabet, query + m / 4, m / 2);
    size_t from = random_between(source, 0, m / 4);
    for (size_t to = random_between(source, 0, n / 4); to < n;
         to += random_between(source, 0, 1) * random_between(source, 0, 400)) {
        const size_t wanted = random_between(source, 1, 1500),
                     length = MIN(MIN(wanted, m - from), n - to);
        related_letters(source, cases->alphabet, (adiag_sequence){query + from, length},
                        random_between(source, 0, 15), target + to, length);
        to += length;
        from += length + random_between(source, 0, 1) * random_between(source, 0, 400);
        if (from >= m || random_between(source, 0, 7) == 0)
            from = random_between(source, 0, m - 1);
    }
}
