/* What is read off an alignment, and the calls on sequences. */
#include "api/fixture.h"

static const adiag_run runs[] = {{2, '='}, {1, 'X'}, {2, 'I'}, {10, '='}, {1, 'D'}, {1, '='}};
static const adiag_alignment example = {.score = 9,
                                        .query_start = 1,
                                        .query_end = 17,
                                        .target_start = 2,
                                        .target_end = 17,
                                        .cigar = runs,
                                        .cigar_length = 6};
#define QUERY "TACGGGACGTACGTACC"
#define TARGET "GGACTACGTACGTACTCAA"

static void expect_fraction(adiag_fraction found, size_t part, size_t whole)
{
    cr_assert(found.part == part && found.whole == whole, "%zu/%zu", found.part, found.whole);
}

Test(results, columns_are_counted)
{
    const adiag_columns counts = adiag_count_columns(&example);
    cr_assert(counts.all == 17 && counts.matches == 13 && counts.mismatches == 1);
    cr_assert(counts.gap_opens == 2 && counts.gap_letters == 3);
    expect_fraction(adiag_identity(&example, ADIAG_IDENTITY_OF_ALIGNMENT, 17, 19), 13, 17);
    expect_fraction(adiag_identity(&example, ADIAG_IDENTITY_OF_WHOLE, 17, 19), 13, 22);
    expect_fraction(adiag_identity(&example, ADIAG_IDENTITY_OF_SHORTER, 40, 19), 13, 19);
    cr_assert_eq(adiag_percent((adiag_fraction){1, 8}), 12.5);
    cr_assert_eq(adiag_percent((adiag_fraction){0, 0}), 0);
}

Test(results, the_cigar_and_the_rows_are_written)
{
    char text[80] = "";
    text[adiag_cigar_string(&example, text)] = '\0';
    cr_assert_str_eq(text, "2=1X2I10=1D1=");
    text[adiag_gapped_target(&example, &(adiag_sequence){TARGET, 19}, text)] = '\0';
    cr_assert_str_eq(text, "ACT--ACGTACGTACTC");
    text[adiag_gapped_query(&example, &(adiag_sequence){QUERY, 17}, text)] = '\0';
    cr_assert_str_eq(text, "ACGGGACGTACGTAC-C");

    char other_strand[17];
    adiag_reverse_complement(QUERY, 17, other_strand);
    adiag_alignment reversed = example;
    reversed.reverse = true;
    reversed.query_start = 0;
    reversed.query_end = 16;
    text[adiag_gapped_query(&reversed, &(adiag_sequence){other_strand, 17}, text)] = '\0';
    cr_assert_str_eq(text, "ACGGGACGTACGTAC-C");
}

Test(results, the_reverse_complement_keeps_case_and_works_in_place)
{
    char letters[] = "ACGTUNRYSWKMBDHVacgtu*X";
    adiag_reverse_complement(letters, strlen(letters), letters);
    cr_assert_str_eq(letters, "X*aacgtBDHVKMWSRYNAACGT");
}

Test(results, all_against_all_gives_the_pairs_above_the_diagonal)
{
    adiag_context *context = open_context(on_device(ADIAG_DEVICE_CPU));
    adiag_scoring *scoring = dna_scoring(MODE_LOCAL, 1, 3, 5, 2);
    const adiag_sequence all[] = {sequence("ACGTACGT"), sequence("ACGTAC"), sequence("ACGT"),
                                  sequence("AC")};
    const adiag_batch batch = {sizeof batch, all, 2, all, 4, NULL, 0};
    adiag_results *results = NULL;
    MUST(adiag_align_all_vs_all(context, scoring, &batch, NULL, &results, &error));
    const adiag_pair pairs[] = {{0, 1}, {0, 2}, {0, 3}, {1, 2}, {1, 3}};
    cr_assert_eq(adiag_results_count(results), 5);
    for (size_t index = 0; index < 5; index++) {
        const adiag_alignment *found = adiag_results_get(results, index);
        cr_assert(found->query == pairs[index].query && found->target == pairs[index].target);
        cr_assert_eq(found->score, (double)all[found->target].length);
    }
    cr_assert_eq(adiag_context_usage(context)->cells, 8 * 12 + 6 * 6);
    adiag_results_free(results);
    adiag_scoring_free(scoring);
    adiag_context_free(context);
}

Test(results, accessors_take_the_null_that_a_failed_call_leaves)
{
    cr_assert_eq(adiag_results_count(NULL), 0);
    cr_assert_null(adiag_results_get(NULL, 0));
    cr_assert_null(adiag_scoring_describe(NULL));
    cr_assert_null(adiag_context_usage(NULL));
    cr_assert(isnan(adiag_scoring_substitution(NULL, 'A', 'A')));
    cr_assert_eq(adiag_count_columns(NULL).all, 0);
    cr_assert_eq(adiag_cigar_string(NULL, NULL), 0);
}
