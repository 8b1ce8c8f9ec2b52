/* What the calls refuse, and the structs of other releases. */
#include "api/fixture.h"

#include <stdio.h>
#include <stdlib.h>

static adiag_context *context;
static adiag_scoring *scoring;
static adiag_results *results;

static void set_up(void)
{
    context = open_context(on_device(ADIAG_DEVICE_CPU));
    scoring = dna_scoring(MODE_LOCAL, 2, 3, 5, 2);
}

static void tear_down(void)
{
    adiag_results_free(results);
    adiag_scoring_free(scoring);
    adiag_context_free(context);
}

TestSuite(arguments, .init = set_up, .fini = tear_down);

static void use_scoring(adiag_scoring *other)
{
    adiag_scoring_free(scoring);
    scoring = other;
}

static adiag_status align(adiag_sequence query, adiag_sequence target, adiag_strand strand,
                          adiag_error *error)
{
    const adiag_batch batch = one_pair(&query, &target);
    adiag_align_options options = ADIAG_ALIGN_OPTIONS_INIT;
    options.strand = strand;
    adiag_results_free(results);
    return adiag_align(context, scoring, &batch, &options, &results, error);
}

Test(arguments, a_bad_letter_is_named_with_its_place)
{
    const adiag_sequence good = sequence("ACGT");
    REFUSED(ADIAG_ERROR_INPUT, "query 1, letter 2: 'E' is not a DNA letter",
            align(sequence("AEGTA"), good, ADIAG_STRAND_REVERSE, &error));
    REFUSED(ADIAG_ERROR_INPUT, "target 1, letter 3: byte 0x0a is not a letter",
            align(sequence(""), sequence("AC\nT"), ADIAG_STRAND_FORWARD, &error));
    cr_assert_null(results);

    enum { LONG = 400000 };
    char *letters = memset(must_allocate(LONG, 1), 'a', LONG);
    letters[299999] = letters[LONG - 1] = '-';
    REFUSED(ADIAG_ERROR_INPUT, "target 1, letter 300000: '-'",
            align(good, (adiag_sequence){letters, LONG}, ADIAG_STRAND_BOTH, &error));
    free(letters);

    adiag_scoring_options options = ADIAG_SCORING_OPTIONS_INIT;
    options.matrix = "two.txt";
    options.matrix_text = "A W\nA 1 0\nW 0 1";
    use_scoring(scoring_in_mode(options, MODE_LOCAL));
    REFUSED(ADIAG_ERROR_INPUT, "letter 2: two.txt has no scores for 'C' or X",
            align(good, sequence("AW"), ADIAG_STRAND_FORWARD, &error));
    REFUSED(ADIAG_ERROR_ARGUMENT, "is for DNA", align(good, good, ADIAG_STRAND_BOTH, &error));
}

/* The letters are never read, since the limits are checked first. */
Test(arguments, limits_are_refused_before_any_work)
{
    const adiag_strand forward = ADIAG_STRAND_FORWARD;
    const adiag_sequence longest = {"A", ADIAG_MAX_LENGTH};
    const adiag_sequence too_long = {"A", ADIAG_MAX_LENGTH + 1};
    REFUSED(ADIAG_ERROR_LIMIT, "target 1 has 2000000001 letters",
            align(sequence("A"), too_long, forward, &error));
    REFUSED(ADIAG_ERROR_LIMIT, "32 bits", align(longest, longest, forward, &error));
    use_scoring(dna_scoring(MODE_GLOBAL, 2, 3, 5, 2));
    REFUSED(ADIAG_ERROR_LIMIT, "32 bits", align(sequence(""), longest, forward, &error));
    use_scoring(dna_scoring(MODE_LOCAL, 10000, 3, 5, 0.01));
    const adiag_sequence just_over = {"A", 2140};
    REFUSED(ADIAG_ERROR_LIMIT, "2140 letters against 2140",
            align(just_over, just_over, forward, &error));
}

Test(arguments, the_limit_is_for_the_pairs_listed)
{
    use_scoring(dna_scoring(MODE_LOCAL, 10000, 3, 5, 0.01));
    const adiag_sequence sequences[] = {sequence("ACG"), {"never read", 3000}};
    const adiag_pair pairs[] = {{0, 0}, {1, 1}, {0, 2}};
    adiag_batch batch = {sizeof batch, sequences, 2, sequences, 2, pairs, 2};
    REFUSED(ADIAG_ERROR_LIMIT, "32 bits",
            adiag_align(context, scoring, &batch, NULL, &results, &error));
    batch.pairs = pairs + 2;
    batch.pair_count = 1;
    REFUSED(ADIAG_ERROR_ARGUMENT, "pair 1 names a sequence outside",
            adiag_align(context, scoring, &batch, NULL, &results, &error));
    batch.pairs = pairs;
    REFUSED(ADIAG_ERROR_ARGUMENT, "no list of pairs",
            adiag_search(context, scoring, &batch, NULL, &results, &error));
    MUST(adiag_align(context, scoring, &batch, NULL, &results, &error));
    cr_assert_eq(adiag_results_get(results, 0)->score, 30000);
    cr_assert_null(adiag_results_get(results, 1));
}

Test(arguments, an_empty_batch_has_no_results_and_a_missing_one_is_refused)
{
    const adiag_batch batch = ADIAG_BATCH_INIT;
    REFUSED(ADIAG_ERROR_ARGUMENT, "the batch is NULL",
            adiag_align(context, scoring, NULL, NULL, &results, &error));
    cr_assert_eq(adiag_align(NULL, scoring, &batch, NULL, &results, NULL), ADIAG_ERROR_ARGUMENT);
    MUST(adiag_search(context, scoring, &batch, NULL, &results, &error));
    cr_assert_eq(adiag_results_count(results), 0);
}

Test(arguments, wrong_context_options)
{
    adiag_context *other = NULL;
    adiag_context_options options = on_device(ADIAG_DEVICE_CPU);
    options.simd = "mmx";
    REFUSED(ADIAG_ERROR_ARGUMENT, "no CPU path 'mmx'",
            adiag_context_create(&options, &other, &error));
    options.threads = -1;
    REFUSED(ADIAG_ERROR_ARGUMENT, "threads is -1", adiag_context_create(&options, &other, &error));
    options.size = 0;
    REFUSED(ADIAG_ERROR_ARGUMENT, "_INIT", adiag_context_create(&options, &other, &error));
    cr_assert_null(other);
}

static void expect_dump(adiag_show show, const char *expected)
{
    const adiag_sequence query = sequence("AC");
    const adiag_sequence target = sequence("C");
    const adiag_window window = {sizeof window, show, 0, 2, 0, 1, 1, 1, false};
    double cell[6];
    MUST(adiag_dump(context, scoring, &query, &target, &window, cell, &error));
    char text[128];
    snprintf(text, sizeof text, "%g %g / %g %g / %g %g", cell[0], cell[1], cell[2], cell[3],
             cell[4], cell[5]);
    cr_assert_str_eq(text, expected);
}

Test(arguments, a_dump_has_its_borders_and_stays_inside_the_matrix)
{
    use_scoring(dna_scoring(ADIAG_FREE_TARGET_START, 2, 3, 1, 0.5));
    expect_dump(ADIAG_SHOW_H, "0 0 / -1.5 -1.5 / -2 0.5");
    expect_dump(ADIAG_SHOW_E, "-inf -inf / -inf -3 / -inf -3.5");
    expect_dump(ADIAG_SHOW_F, "-inf -inf / -inf -1.5 / -inf -2");
    expect_dump(ADIAG_SHOW_TRACE, "0 0 / 3 3 / 3 1");
    expect_dump(ADIAG_SHOW_DIAGONAL, "0 0 / 0 1 / 0 2");

    const adiag_sequence letters = sequence("AC");
    const adiag_window window = {sizeof window, ADIAG_SHOW_H, 0, 3, 0, 0, 1, 1, false};
    double cells[4];
    REFUSED(ADIAG_ERROR_ARGUMENT, "0-3,0-0 is not inside the matrix, 0-2,0-2",
            adiag_dump(context, scoring, &letters, &letters, &window, cells, &error));
}

Test(arguments, a_long_list_is_checked_to_its_end_and_its_first_fault_named)
{
    enum { COUNT = 100001 };
    adiag_sequence *letters = must_allocate(COUNT, sizeof *letters);
    adiag_pair *pairs = must_allocate(COUNT, sizeof *pairs);
    for (size_t index = 0; index < COUNT; index++) {
        letters[index] = (adiag_sequence){"ACG", index % 4};
        pairs[index] = (adiag_pair){index, index};
    }
    const adiag_batch batch = {sizeof batch, letters, COUNT, letters, COUNT, pairs, COUNT};
    pairs[COUNT - 1].target = COUNT;
    REFUSED(ADIAG_ERROR_ARGUMENT, "pair 100001",
            adiag_align(context, scoring, &batch, NULL, &results, &error));
    pairs[COUNT - 1].target = 0;
    MUST(adiag_align(context, scoring, &batch, NULL, &results, &error));
    cr_assert_eq(adiag_context_usage(context)->cells, 25000 * (1 + 4 + 9));
    adiag_results_free(results);
    letters[40001].letters = letters[90001].letters = NULL;
    REFUSED(ADIAG_ERROR_ARGUMENT, "target 40002",
            adiag_align(context, scoring, &batch, NULL, &results, &error));
    free(letters);
    free(pairs);
}
