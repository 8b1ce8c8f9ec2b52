/* What the shortcuts do for whole calls, when they are chosen by time. */
#include "shortcuts/fixture.h"

#include "support/oracle.h"

#include <string.h>

typedef struct call_outcome {
    adiag_results *results;
    double filled_share;
} call_outcome;

static call_outcome run_call(sample *cases, adiag_context_options options,
                             const adiag_align_options *wanted, bool search)
{
    adiag_context *context = NULL;
    call_outcome outcome = {0};
    const adiag_batch batch = batch_of(cases);
    options.device = ADIAG_DEVICE_CPU;
    options.threads = 3;
    MUST(adiag_context_create(&options, &context, &error));
    MUST((search ? adiag_search : adiag_align)(context, cases->scoring, &batch, wanted,
                                               &outcome.results, &error));
    const adiag_usage *usage = adiag_context_usage(context);
    outcome.filled_share = usage->filled_cells / usage->cells;
    adiag_context_free(context);
    return outcome;
}

/* Returns the share of the cells that were filled, and frees the sample. */
static double check_against_a_full_fill(sample *cases, size_t budget,
                                        const adiag_align_options *wanted, bool search)
{
    adiag_context_options options = ADIAG_CONTEXT_OPTIONS_INIT;
    options.max_memory = budget;
    const call_outcome quick = run_call(cases, options, wanted, search);
    options.no_pruning = true;
    const call_outcome full = run_call(cases, options, wanted, search);
    cr_assert_geq(full.filled_share, 1);
    cr_assert_eq(adiag_results_count(quick.results), adiag_results_count(full.results));
    for (size_t at = 0; at < adiag_results_count(full.results); at++) {
        const adiag_alignment *right = adiag_results_get(full.results, at),
                              *found = adiag_results_get(quick.results, at);
        cr_assert(found->query == right->query && found->target == right->target);
        check_alignment("shortcuts", cases->scoring, cases->queries.items[right->query],
                        cases->targets.items[right->target], found, right, !wanted->score_only);
    }
    adiag_results_free(quick.results);
    adiag_results_free(full.results);
    sample_free(cases);
    return quick.filled_share;
}

/* Genomes with runs of N, ragged ends and a long gap. */
static sample consensus_genomes(random_source *rng, size_t mode, size_t count)
{
    enum { LENGTH = 3000 };
    sample cases = sample_of(rng, dna_scoring(mode, 2, 3, 5, 2));
    char *reference = add_random(&cases, &cases.targets, LENGTH);
    random_letters(rng, "ACGT", reference, LENGTH);
    for (size_t at = 0; at < count; at++) {
        const size_t skipped = random_between(rng, 0, 50), gap = at % 2 * 90,
                     length = LENGTH - skipped - gap - at;
        char *letters = add_random(&cases, &cases.queries, length);
        memcpy(letters, reference + skipped, length / 2);
        memcpy(letters + length / 2, reference + skipped + length / 2 + gap, length - length / 2);
        memset(letters + random_between(rng, 0, length - 100), 'N', 100);
        for (int edits = 0; edits < 6; edits++)
            random_letters(rng, "ACGTR", letters + random_between(rng, 0, length - 1), 1);
    }
    return cases;
}

Test(calls, consensus_genomes_fill_few_cells)
{
    random_source rng = {1};
    const adiag_align_options wanted = ADIAG_ALIGN_OPTIONS_INIT;
    const size_t modes[] = {MODE_LOCAL, MODE_GLOBAL, MODE_GLOCAL, MODE_SEMI_GLOBAL};
    for (size_t at = 0; at < 4; at++) {
        sample cases = consensus_genomes(&rng, modes[at], at ? 3 : 9);
        cr_assert_lt(check_against_a_full_fill(&cases, 0, &wanted, false), 0.05);
    }
}

Test(calls, a_small_budget_changes_only_the_method)
{
    random_source rng = {2};
    const adiag_align_options wanted = ADIAG_ALIGN_OPTIONS_INIT;
    for (size_t budget = 448 << 10; budget < 5 << 20; budget *= 3) {
        sample cases = consensus_genomes(&rng, MODE_LOCAL, 2);
        (void)check_against_a_full_fill(&cases, budget, &wanted, false);
    }
}

Test(calls, a_least_score_drops_the_same_rows)
{
    random_source rng = {3};
    for (size_t mode = MODE_GLOBAL; mode <= MODE_LOCAL; mode += MODE_LOCAL) {
        sample cases = sample_of(&rng, dna_scoring(mode, 2, 3, 5, 2));
        cases.alphabet = "ACGT";
        for (size_t at = 0; at < 24; at++) {
            random_letters(&rng, "ACGT", add_random(&cases, &cases.targets, 600), 600);
            (void)add_related(&cases, &cases.queries, cases.targets.items[at], at % 8, 600);
            add_pair(&cases, at, at);
        }
        adiag_filter filter = ADIAG_FILTER_INIT;
        filter.min_score = 1000;
        adiag_align_options wanted = ADIAG_ALIGN_OPTIONS_INIT;
        wanted.filter = &filter;
        wanted.strand = ADIAG_STRAND_BOTH;
        cr_assert_lt(check_against_a_full_fill(&cases, 0, &wanted, false), 0.5);
    }
}

Test(calls, a_quick_path_bounds_the_fill_under_any_matrix)
{
    random_source rng = {4};
    for (int protein = 0; protein < 2; protein++) {
        adiag_scoring_options options = ADIAG_SCORING_OPTIONS_INIT;
        options.matrix = protein ? "BLOSUM62" : "EDNAFULL";
        sample cases = sample_of(&rng, scoring_in_mode(options, MODE_GLOBAL));
        cases.alphabet = protein ? "ARNDCQEGHILKMFPSTWYV" : "ACGT";
        char *target = add_random(&cases, &cases.targets, 4000);
        random_letters(&rng, cases.alphabet, target, 4000);
        target[2000] = 'N';
        (void)add_related(&cases, &cases.queries, cases.targets.items[0], 2, 4000);
        const adiag_align_options wanted = ADIAG_ALIGN_OPTIONS_INIT;
        cr_assert_lt(check_against_a_full_fill(&cases, 0, &wanted, false), 0.8);
    }
}

Test(calls, a_rotated_circle_is_spared_its_fill)
{
    enum { LENGTH = 4000 };
    random_source rng = {6};
    for (size_t origin = 0; origin < LENGTH; origin += 1500) {
        sample cases = sample_of(&rng, dna_scoring(MODE_LOCAL, 2, 3, 5, 2));
        char *circle = add_random(&cases, &cases.targets, LENGTH),
             *clone = add_random(&cases, &cases.queries, LENGTH);
        random_letters(&rng, "ACGT", circle, LENGTH);
        for (size_t at = 0; at < LENGTH; at++)
            clone[at] = circle[(origin + at + (at > 700) + (at % 500 == 9)) % LENGTH];
        adiag_align_options wanted = ADIAG_ALIGN_OPTIONS_INIT;
        wanted.topology = ADIAG_CIRCULAR;
        wanted.strand = ADIAG_STRAND_BOTH;
        /* A difference beside the origin leaves only a bound. */
        cr_assert_lt(check_against_a_full_fill(&cases, 0, &wanted, false), origin ? 0.01 : 0.5);
    }
}

Test(calls, they_can_be_cancelled_and_a_bad_letter_is_refused)
{
    random_source rng = {5};
    sample cases = consensus_genomes(&rng, MODE_GLOBAL, 9);
    const adiag_batch batch = batch_of(&cases);
    for (int bad = 0; bad < 2; bad++) {
        adiag_context_options options = ADIAG_CONTEXT_OPTIONS_INIT;
        options.device = ADIAG_DEVICE_CPU;
        options.progress = bad ? NULL : cancel_at_once;
        if (bad)
            ((char *)cases.queries.items[4].letters)[1234] = '!';
        adiag_context *context = NULL;
        adiag_results *results = NULL;
        MUST(adiag_context_create(&options, &context, &error));
        adiag_error error;
        cr_assert_eq(adiag_align(context, cases.scoring, &batch, NULL, &results, &error),
                     bad ? ADIAG_ERROR_INPUT : ADIAG_ERROR_CANCELLED);
        cr_assert(!bad || strstr(error.message, "query 5, letter 1235"), "%s", error.message);
        adiag_context_free(context);
    }
    sample_free(&cases);
}

/* The share of the cells that are filled, when each pair has a call of its own. */
static double filled_by_lone_calls(adiag_context *context, const sample *cases, bool identical)
{
    const adiag_usage before = *adiag_context_usage(context);
    const adiag_sequence *all = cases->targets.items;
    adiag_align_options forward = ADIAG_ALIGN_OPTIONS_INIT;
    forward.strand = ADIAG_STRAND_FORWARD;
    for (size_t at = 1; at < cases->targets.count; at++) {
        const adiag_batch batch = {sizeof batch, &all[identical ? at : 0], 1, &all[at], 1, NULL, 0};
        adiag_results *results = NULL;
        MUST(adiag_align(context, cases->scoring, &batch, &forward, &results, &error));
        adiag_results_free(results);
    }
    const adiag_usage *after = adiag_context_usage(context);
    return (after->filled_cells - before.filled_cells) / (after->cells - before.cells);
}

Test(calls, a_loop_of_lone_pairs_stops_trying_in_vain_and_starts_again)
{
    random_source rng = {7};
    sample cases = sample_of(&rng, dna_scoring(MODE_GLOBAL, 2, 3, 5, 2));
    for (size_t at = 0; at < 1000; at++)
        random_letters(&rng, "ACGT", add_random(&cases, &cases.targets, 60), 60);
    adiag_context_options options = ADIAG_CONTEXT_OPTIONS_INIT;
    options.device = ADIAG_DEVICE_CPU;
    adiag_context *context = NULL;
    MUST(adiag_context_create(&options, &context, &error));
    cr_assert_lt(filled_by_lone_calls(context, &cases, false), 1.01);
    cr_assert_lt(filled_by_lone_calls(context, &cases, true), 0.2);
    adiag_context_free(context);
    sample_free(&cases);
}
