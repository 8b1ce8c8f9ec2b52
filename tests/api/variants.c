/* Circles, wildcards, and what formats draw from them: parts, differences and summaries. */
#include "api/fixture.h"
#include "support/oracle.h"

#include <stdio.h>
#include <stdlib.h>

static adiag_context *context;
static adiag_scoring *scoring;
static adiag_results *results;
static adiag_sequence query, target;

static void tear_down(void)
{
    adiag_results_free(results);
    adiag_scoring_free(scoring);
    adiag_context_free(context);
    results = NULL, scoring = NULL, context = NULL;
}

TestSuite(variants, .fini = tear_down);

/* On both strands, in glocal mode, under +2/-3 and gaps of 5 + 2k. */
static const adiag_alignment *align(const char *query_letters, const char *target_letters,
                                    adiag_wildcards wildcards, adiag_topology topology)
{
    tear_down();
    context = open_context(on_device(ADIAG_DEVICE_CPU));
    adiag_scoring_options wanted = ADIAG_SCORING_OPTIONS_INIT;
    wanted.alphabet = ADIAG_ALPHABET_DNA;
    wanted.wildcards = wildcards;
    scoring = scoring_in_mode(wanted, MODE_GLOCAL);
    query = sequence(query_letters);
    target = sequence(target_letters);
    const adiag_batch batch = one_pair(&query, &target);
    adiag_align_options options = ADIAG_ALIGN_OPTIONS_INIT;
    options.strand = ADIAG_STRAND_BOTH;
    options.topology = topology;
    MUST(adiag_align(context, scoring, &batch, &options, &results, &error));
    return adiag_results_get(results, 0);
}

enum { TEXT = 256 };

/* Such as "+ 0-8 3-11 8= 16;" for each row, with "supplementary" before the semicolon of one that
 * is. */
static const char *rows_of(const adiag_results *rows)
{
    static char text[TEXT];
    FILE *out = fmemopen(text, sizeof text, "w");
    for (size_t index = 0; index < adiag_results_count(rows); index++) {
        const adiag_alignment *row = adiag_results_get(rows, index);
        char cigar[TEXT];
        write_cigar(row, cigar, sizeof cigar);
        fprintf(out, "%c %zu-%zu %zu-%zu %s %g%s;", row->reverse ? '-' : '+', row->query_start,
                row->query_end, row->target_start, row->target_end, cigar, row->score,
                row->role == ADIAG_ROLE_SUPPLEMENTARY ? " supplementary" : "");
    }
    fclose(out);
    return text;
}

static const char *restated(unsigned how)
{
    adiag_results *parts = NULL;
    MUST(adiag_restate(scoring, adiag_results_get(results, 0), &query, &target, how, &parts,
                       &error));
    const char *text = rows_of(parts);
    adiag_results_free(parts);
    return text;
}

static bool write_difference(void *user, const adiag_difference *found)
{
    return fprintf(user, "%zu-%zu/%zu-%zu ", found->target_start, found->target_end,
                   found->query_start, found->query_end) > 0;
}

/* Each as the target's span and the query's. */
static const char *differences_in(const adiag_alignment *found)
{
    static char text[TEXT];
    *text = '\0';
    FILE *out = fmemopen(text, sizeof text, "w");
    cr_assert(adiag_visit_differences(found, &query, &target, write_difference, out));
    fclose(out);
    return text;
}

#define CIRCLE "GATTCCAGTCAAGGCTTACGTGCATAGCCTGAACTTGGCA" /* 40 letters */

Test(variants, an_alignment_runs_across_the_origin)
{
    const adiag_alignment *found =
        align("GAACTTGGCAGATTCCAGTCAAGG", CIRCLE, ADIAG_WILDCARDS_NONE, ADIAG_CIRCULAR);
    cr_assert_str_eq(rows_of(results), "+ 0-24 30-54 24= 48;");
    cr_assert_str_eq(restated(ADIAG_CUT_AT_ORIGIN),
                     "+ 0-10 30-40 10= 20 supplementary;+ 10-24 0-14 14= 28;");
    char row[TEXT] = "";
    (void)adiag_gapped_target(found, &target, row);
    cr_assert_str_eq(row, query.letters);
    cr_assert_eq(adiag_percent(adiag_target_coverage(found, 40)), 60);

    align("CCTTGACTGGAATCTGCCAAGTTC", CIRCLE, ADIAG_WILDCARDS_NONE, ADIAG_CIRCULAR);
    cr_assert_str_eq(restated(ADIAG_CUT_AT_ORIGIN),
                     "- 14-24 30-40 10= 20 supplementary;- 0-14 0-14 14= 28;");
}

Test(variants, a_deletion_across_the_origin_is_two_differences_and_in_neither_part)
{
    const adiag_alignment *found = align("GCCTGAACTTGG"
                                         "TTCCAGTCAAGG",
                                         CIRCLE, ADIAG_WILDCARDS_NONE, ADIAG_CIRCULAR);
    cr_assert_str_eq(rows_of(results), "+ 0-24 26-54 12=4D12= 35;");
    cr_assert_str_eq(differences_in(found), "38-40/12-12 0-2/12-12 ");
    cr_assert_str_eq(restated(ADIAG_CUT_AT_ORIGIN),
                     "+ 0-12 26-38 12= 24;+ 12-24 2-14 12= 24 supplementary;");
}

Test(variants, a_circle_gives_the_alignment_to_the_target_followed_by_itself)
{
    context = open_context(on_device(ADIAG_DEVICE_CPU));
    for (uint64_t seed = 1; seed <= 200; seed++) {
        random_source rng = {seed};
        sample cases =
            sample_of(&rng, random_dna_scoring(&rng, seed % 2 ? MODE_LOCAL : MODE_GLOCAL));
        const size_t length = random_between(&rng, 1, 150);
        char *twice = add_random(&cases, &cases.targets, 2 * length);
        memcpy(twice + length, twice, length);
        const size_t start = random_between(&rng, 0, length);
        add_related(&cases, &cases.queries, (adiag_sequence){twice + start, length}, 10,
                    random_between(&rng, 1, 40));
        const adiag_batch batch = one_pair(cases.queries.items, &(adiag_sequence){twice, length});
        adiag_align_options options = ADIAG_ALIGN_OPTIONS_INIT;
        options.topology = ADIAG_CIRCULAR;
        adiag_results_free(results);
        MUST(adiag_align(context, cases.scoring, &batch, &options, &results, &error));
        const adiag_alignment expected =
            reference_alignment(cases.scoring, *batch.queries, *cases.targets.items,
                                ADIAG_STRAND_FORWARD, &cases.memory);
        check_alignment("circle", cases.scoring, *batch.queries, *cases.targets.items,
                        adiag_results_get(results, 0), &expected, true);
        sample_free(&cases);
    }
}

Test(variants, a_wildcard_matches_its_bases_on_its_own_side)
{
    const char *degenerate = "GATYCCNGTCRAGGCWTACG";
    align(degenerate, "GATTCCAGTCCAGGCNTACG", ADIAG_WILDCARDS_QUERY, ADIAG_LINEAR);
    cr_assert_str_eq(rows_of(results), "+ 0-20 0-20 10=1X4=1X4= 30;");
    cr_assert_str_eq(restated(ADIAG_STRICT_MATCHES), "+ 0-20 0-20 3=1X2=1X3=1X4=1X4= 30;");
    cr_assert(adiag_scoring_describe(scoring)->has_statistics);
    align(degenerate, "GATTCCAGTCCAGGCNTACG", ADIAG_WILDCARDS_TARGET, ADIAG_LINEAR);
    cr_assert_str_eq(rows_of(results), "+ 0-20 0-20 3=1X2=1X3=1X9= 25;");
    align(degenerate, "GATTCCAGTCCAGGCNTACG", ADIAG_WILDCARDS_BOTH, ADIAG_LINEAR);
    cr_assert_str_eq(rows_of(results), "+ 0-20 0-20 10=1X9= 35;");
    align(degenerate, "CGTAAGCCTTGACTGGAATC", ADIAG_WILDCARDS_QUERY, ADIAG_LINEAR);
    cr_assert_str_eq(rows_of(results), "- 0-20 0-20 20= 40;");
}

Test(variants, touching_differences_are_one_and_ambiguous_letters_are_none)
{
    static const adiag_run runs[] = {{2, '='}, {1, 'X'}, {2, 'D'}, {1, 'I'}, {1, '='},
                                     {3, 'X'}, {1, '='}, {2, 'I'}, {1, '='}, {2, 'I'}};
    adiag_alignment found = {
        .query_end = 14, .target_start = 1, .target_end = 12, .cigar = runs, .cigar_length = 10};
    query = sequence("AC"
                     "T"
                     "G"
                     "A"
                     "CNC"
                     "T"
                     "NN"
                     "G"
                     "NA");
    target = sequence("T"
                      "AC"
                      "G"
                      "CC"
                      "A"
                      "AAA"
                      "T"
                      "G");
    cr_assert_str_eq(differences_in(&found), "3-6/2-4 7-8/5-6 9-10/7-8 12-12/12-14 ");
    char *reversed = reverse_complement(query);
    query.letters = reversed;
    found.reverse = true;
    cr_assert_str_eq(differences_in(&found), "3-6/10-12 7-8/8-9 9-10/6-7 12-12/0-2 ");
    free(reversed);
}

Test(variants, a_summary_covers_each_letter_once)
{
    adiag_summary *summary = NULL;
    MUST(adiag_summary_create(10000, 100, ADIAG_IDENTITY_OF_ALIGNMENT, &summary, &error));
    static const adiag_run runs[] = {{9, '='}, {1, 'X'}};
    for (size_t index = 3000; index-- > 0;) {
        const size_t start = index % 2 ? 95 : 20 + index % 7;
        const adiag_alignment found = {.query_start = 2 * index,
                                       .query_end = 2 * index + 10,
                                       .target_start = start,
                                       .target_end = start + 10,
                                       .cigar = runs,
                                       .cigar_length = 2};
        MUST(adiag_summary_add(summary, &found, &error));
    }
    MUST(adiag_summary_add(summary, &(adiag_alignment){0}, &error));
    const adiag_summary_values *values = adiag_summary_describe(summary);
    cr_assert_eq(values->alignments, 3000);
    cr_assert(values->query_coverage.part == 6008 && values->query_coverage.whole == 10000);
    cr_assert(values->target_coverage.part == 26 && values->target_coverage.whole == 100);
    cr_assert_eq(adiag_percent(values->identity), 90);
    adiag_summary_free(summary);
}

Test(variants, a_letter_of_the_shorter_sequence_counts_for_each_of_its_hits)
{
    adiag_summary *summary = NULL;
    MUST(adiag_summary_create(12, 100, ADIAG_IDENTITY_OF_SHORTER, &summary, &error));
    static const adiag_run runs[] = {{9, '='}, {1, 'X'}};
    for (size_t start = 0; start < 30; start += 10) {
        const adiag_alignment found = {.query_end = 10,
                                       .target_start = start,
                                       .target_end = start + 10,
                                       .cigar = runs,
                                       .cigar_length = 2};
        MUST(adiag_summary_add(summary, &found, &error));
    }
    const adiag_fraction identity = adiag_summary_describe(summary)->identity;
    cr_assert(identity.part == 27 && identity.whole == 32);
    adiag_summary_free(summary);
}

Test(variants, similar_residues_are_marked_and_counted)
{
    adiag_scoring_options wanted = ADIAG_SCORING_OPTIONS_INIT;
    wanted.matrix = "BLOSUM62";
    scoring = scoring_in_mode(wanted, MODE_LOCAL);
    static const adiag_run runs[] = {{1, '='}, {2, 'X'}, {1, 'D'}, {1, 'X'}};
    const adiag_alignment found = {
        .query_end = 4, .target_end = 5, .cigar = runs, .cigar_length = 4};
    query = sequence("MIWD");
    target = sequence("MVGAE");
    char marks[8] = "";
    cr_assert_eq(adiag_match_line(scoring, &found, &query, &target, marks), 5);
    cr_assert_str_eq(marks, "|:. :");
    cr_assert_eq(adiag_percent(adiag_similarity(scoring, &found, ADIAG_IDENTITY_OF_ALIGNMENT,
                                                &query, &target)),
                 60);
}
