/* The bound that makes windows exact, and when a sequence is cut. */
#include "shortcuts/windows.h"

#include "api/fixture.h"
#include "core/recurrence.h"
#include "core/scoring.h"
#include "gpu/kernels.h"
#include "support/oracle.h"

#include <stdlib.h>

Test(windows, no_optimal_alignment_passes_the_longest_span)
{
    random_source source = {6};
    size_t checked = 0;
    for (size_t turn = 0; turn < 4000; turn++) {
        sample cases =
            sample_of(&source, random_dna_scoring(&source, turn % 2 ? MODE_LOCAL : MODE_GLOCAL));
        /* The query's letters, far apart, tempt an alignment into its longest deletions. */
        const size_t m = random_between(&source, 2, 8);
        const size_t spacing = random_between(&source, 1, 12);
        cases.alphabet = "ACG";
        const char *query = add_random(&cases, &cases.queries, m);
        cases.alphabet = "T";
        char *target = add_random(&cases, &cases.targets, m * spacing);
        for (size_t at = 0; at < m; at++)
            target[at * spacing] = query[at];
        const adiag_alignment best =
            reference_alignment(cases.scoring, cases.queries.items[0], cases.targets.items[0],
                                ADIAG_STRAND_FORWARD, &cases.memory);
        if (span_is_bounded(&cases.scoring->scheme)) {
            cr_assert_leq(best.target_end - best.target_start,
                          longest_span(&cases.scoring->scheme, m));
            checked += best.target_end - best.target_start > 2 * m;
        }
        sample_free(&cases);
    }
    cr_assert_gt(checked, 10);
}

static window_plan cut(size_t mode, double extend, size_t m, size_t n, size_t most)
{
    adiag_scoring *scoring = dna_scoring(mode, 2, 3, 5, extend);
    const window_policy policy = {(double)(m * n) / 1000, false, UINT32_MAX, .most = most};
    const window_plan planned = plan_windows(&policy, &scoring->scheme, m, n);
    adiag_scoring_free(scoring);
    return planned;
}

Test(windows, cover_a_long_target_and_fill_the_lanes)
{
    for (size_t n = 5000000; n < 5002000; n += 37) {
        const window_plan planned = cut(MODE_LOCAL, 2, 100, n, SIZE_MAX / 2);
        const size_t last = (planned.count - 1) * planned.step;
        cr_assert(planned.count == 1000 || planned.count == 1001);
        cr_assert_eq(planned.length - planned.step, 200);
        cr_assert(last < n && last + planned.length >= n);
    }
    cr_assert_eq(cut(MODE_GLOCAL, 2, 100, 5000000, 64).count, 64);
}

Test(windows, stay_short_when_other_pairs_fill_the_lanes)
{
    adiag_scoring *scoring = dna_scoring(MODE_LOCAL, 2, 3, 5, 2);
    window_policy policy = {1e15, false, UINT32_MAX, .most = 1000};
    for (size_t n = 100000; n < 5000000; n += 99991)
        cr_assert_leq(plan_windows(&policy, &scoring->scheme, 4000, n).length, BATCH_MAX_TARGET);
    cr_assert_eq(plan_windows(&policy, &scoring->scheme, 50000, 5000000).count, 1);
    policy.longest_step = 60000;
    cr_assert_eq(plan_windows(&policy, &scoring->scheme, 5000, 5000000).step, 60000);
    adiag_scoring_free(scoring);
}

Test(windows, are_not_used_where_they_would_be_wrong_or_wasteful)
{
    cr_assert_eq(cut(MODE_LOCAL, 0, 100, 5000000, 1000).count, 1);
    cr_assert_eq(cut(MODE_GLOBAL, 2, 100, 5000000, 1000).count, 1);
    cr_assert_eq(cut(MODE_SEMI_GLOBAL, 2, 100, 5000000, 1000).count, 1);
    cr_assert_eq(cut(MODE_LOCAL, 2, 1000000, 5000000, 1000).count, 1);
}

/* Aligns the batch, or searches it, and compares each result with the reference's. */
static void check_batch(adiag_context *context, sample *cases, const adiag_batch *batch,
                        adiag_align_options options, bool search)
{
    adiag_results *results = NULL;
    adiag_filter none = ADIAG_FILTER_INIT;
    none.max_evalue = INFINITY;
    options.filter = &none;
    options.top = options.top ? options.top : 10;
    if (options.strand == ADIAG_STRAND_DEFAULT)
        options.strand = ADIAG_STRAND_FORWARD;
    MUST((search ? adiag_search : adiag_align)(context, cases->scoring, batch, &options, &results,
                                               &error));
    cr_assert_eq(adiag_results_count(results),
                 batch->query_count * (search ? options.top : batch->target_count));
    for (size_t at = 0; at < adiag_results_count(results); at++) {
        const adiag_alignment *found = adiag_results_get(results, at);
        cr_assert(search || found->query * batch->target_count + found->target == at);
        const adiag_sequence query = batch->queries[found->query];
        const adiag_sequence target = batch->targets[found->target];
        const adiag_alignment expected =
            reference_alignment(cases->scoring, query, target, options.strand, &cases->memory);
        check_alignment("windows", cases->scoring, query, target, found, &expected,
                        !options.score_only);
    }
    adiag_results_free(results);
}

/* One gap, as long as still pays, slides across the seams between windows. */
Test(windows, an_alignment_across_any_seam_is_found_whole)
{
    enum { LENGTH = 1500 };
    const char *planted = "AACACCTTTTTTTTTTTTTTTTTGAGGAG";
    const adiag_sequence read = sequence("AACACCGAGGAG");
    adiag_context *context = open_context(on_device(ADIAG_DEVICE_CPU));
    adiag_scoring *scoring = dna_scoring(MODE_LOCAL, 3, 9, 0, 1);
    const size_t width = strlen(planted);
    for (size_t turn = 0; turn / 2 + width <= LENGTH; turn++) {
        const size_t place = turn / 2;
        const bool in_query = turn % 2;
        char letters[LENGTH];
        memset(letters, 'T', LENGTH);
        for (size_t at = 0; at < width; at++)
            letters[place + at] = planted[at];
        const adiag_sequence genome = {letters, LENGTH};
        const adiag_batch batch = in_query ? one_pair(&genome, &read) : one_pair(&read, &genome);
        adiag_results *results = NULL;
        MUST(adiag_align(context, scoring, &batch, NULL, &results, &error));
        const adiag_alignment *found = adiag_results_get(results, 0);
        cr_assert(found->score == 19 &&
                      (in_query ? found->query_start : found->target_start) == place &&
                      (in_query ? found->query_end : found->target_end) == place + width,
                  "at %zu", place);
        adiag_results_free(results);
    }
    adiag_scoring_free(scoring);
    adiag_context_free(context);
}

/* Copies of equally long parts of the read, on either strand, tie in different columns. */
static void scatter_parts(sample *cases, adiag_sequence read, char *genome, size_t length)
{
    const size_t width = random_between(cases->rng, 1, read.length);
    char *reversed = reverse_complement(read);
    for (size_t copies = random_between(cases->rng, 0, 9); copies > 0; copies--) {
        const char *strand = random_between(cases->rng, 0, 1) ? reversed : read.letters;
        const char *part = strand + random_between(cases->rng, 0, read.length - width);
        memcpy(genome + random_between(cases->rng, 0, length - width), part, width);
    }
    free(reversed);
}

Test(windows, ties_in_a_long_query_fall_as_in_the_whole_matrix)
{
    enum { MODE_WHOLE_TARGET = ADIAG_FREE_QUERY_START | ADIAG_FREE_QUERY_END };
    random_source source = {7};
    adiag_context *context = open_context(on_device(ADIAG_DEVICE_CPU));
    for (size_t turn = 0; turn < 300 * (size_t)test_scale(); turn++) {
        const size_t mode = turn % 4 ? MODE_LOCAL : MODE_WHOLE_TARGET;
        sample cases = sample_of(&source, random_dna_scoring(&source, mode));
        const size_t length = random_between(&source, 600, 2500);
        cases.alphabet = turn % 3 ? "N" : "ACGT";
        char *genome = add_random(&cases, &cases.queries, length);
        if (turn % 6 == 0)
            repetitive_letters(&source, "AT", genome, length);
        cases.alphabet = "ACGT";
        for (size_t reads = random_between(&source, 1, 3); reads > 0; reads--) {
            const size_t n = random_between(&source, 1, 12);
            scatter_parts(&cases, (adiag_sequence){add_random(&cases, &cases.targets, n), n},
                          genome, length);
        }
        /* Pairs that are transposed and pairs that are not share a chunk. */
        if (turn % 10 == 1) {
            add_random(&cases, &cases.queries, 5);
            add_random(&cases, &cases.targets, 600);
        }
        adiag_align_options options = ADIAG_ALIGN_OPTIONS_INIT;
        options.strand = (adiag_strand)random_between(&source, 0, ADIAG_STRAND_BOTH);
        options.score_only = turn % 7 == 0;
        const adiag_batch batch = batch_of(&cases);
        check_batch(context, &cases, &batch, options, false);
        sample_free(&cases);
    }
    adiag_context_free(context);
}

Test(windows, a_long_query_among_others_meets_every_ranked_target)
{
    random_source source = {8};
    adiag_context *context = open_context(on_device(ADIAG_DEVICE_CPU));
    sample cases = sample_of(&source, dna_scoring(MODE_LOCAL, 2, 3, 5, 2));
    cases.alphabet = "ACGT";
    add_random(&cases, &cases.queries, 20);
    add_random(&cases, &cases.queries, 66000);
    add_random(&cases, &cases.queries, 9);
    for (size_t count = 0; count < 260; count++)
        add_random(&cases, &cases.targets, count == 100 ? 0 : count % 50 ? 1 : 14);
    const adiag_batch batch = batch_of(&cases);
    adiag_align_options options = ADIAG_ALIGN_OPTIONS_INIT;
    options.strand = ADIAG_STRAND_BOTH;
    check_batch(context, &cases, &batch, options, true);
    options.strand = ADIAG_STRAND_FORWARD;
    options.score_only = true;
    check_batch(context, &cases, &batch, options, false);
    sample_free(&cases);
    adiag_context_free(context);
}

Test(windows, are_fewer_where_each_costs_the_host_time)
{
    adiag_scoring *scoring = dna_scoring(MODE_LOCAL, 2, 3, 5, 2);
    window_policy policy = {1e15, true, UINT32_MAX, .most = 1000};
    const size_t count = plan_windows(&policy, &scoring->scheme, 72, 100000).count;
    policy.upkeep_cells = 3 * 72 * (double)longest_span(&scoring->scheme, 72);
    cr_expect_eq(plan_windows(&policy, &scoring->scheme, 72, 100000).count, (count + 1) / 2);
    adiag_scoring_free(scoring);
}
