#include "core/scoring.h"

#include "base/numbers.h"
#include "support/harness.h"

#include <stdio.h>
#include <string.h>

/* Its fields are those of adiag_scoring_options, with a number left out as 0. */
#define OPTIONS(...) \
    unset_zeros((adiag_scoring_options){.size = sizeof(adiag_scoring_options), __VA_ARGS__})
#define DNA .alphabet = ADIAG_ALPHABET_DNA
#define PROTEIN .alphabet = ADIAG_ALPHABET_PROTEIN

static adiag_scoring_options unset_zeros(adiag_scoring_options options)
{
    double *numbers[] = {&options.match, &options.mismatch, &options.gap_open, &options.gap_extend};
    for (size_t at = 0; at < COUNT_OF(numbers); at++)
        *numbers[at] = *numbers[at] == 0 ? ADIAG_UNSET : *numbers[at];
    return options;
}

static const adiag_scoring *make(adiag_scoring_options options)
{
    static adiag_scoring made;
    MUST(scoring_init(&made, &options, &error));
    return &made;
}

static void expect_values(adiag_scoring_options options, const char *expected)
{
    const adiag_scoring_values *values = adiag_scoring_describe(make(options));
    char text[400];
    snprintf(text, sizeof text, "%s %g/%g gap %g+%gk ends %u",
             values->matrix ? values->matrix : "-", values->match, values->mismatch,
             values->gap_open, values->gap_extend, values->free_ends);
    cr_assert_str_eq(text, expected);
}

static void expect_refusal(adiag_scoring_options options, adiag_status status, const char *cause)
{
    adiag_scoring *scoring = NULL;
    adiag_error error = {{0}};
    cr_assert_eq(adiag_scoring_create(&options, &scoring, &error), status, "%s", cause);
    cr_assert_null(scoring);
    cr_assert(strstr(error.message, cause), "'%s' lacks '%s'", error.message, cause);
}

Test(scoring, presets)
{
    expect_values(OPTIONS(DNA), "- 2/3 gap 5+2k ends 15");
    expect_values(OPTIONS(PROTEIN), "BLOSUM62 nan/nan gap 11+1k ends 15");
    expect_values(OPTIONS(DNA, .preset = "Water"), "EDNAFULL nan/nan gap 9.5+0.5k ends 15");
    expect_values(OPTIONS(PROTEIN, .preset = "needle"), "EBLOSUM62 nan/nan gap 9.5+0.5k ends 15");
    expect_values(OPTIONS(DNA, .preset = "ssearch"), "- 5/4 gap 12+4k ends 15");
    expect_values(OPTIONS(PROTEIN, .preset = "ssearch"), "BLOSUM50 nan/nan gap 10+2k ends 15");
    expect_values(OPTIONS(DNA, .preset = "bwa"), "- 1/4 gap 6+1k ends 15");
    expect_values(OPTIONS(PROTEIN, .preset = "textbook"), "- 2/1 gap 0+1k ends 15");
    expect_values(OPTIONS(DNA, .preset = "edit"), "- 0/1 gap 0+1k ends 0");
    expect_values(OPTIONS(PROTEIN, .preset = "edit"), "- 0/1 gap 0+1k ends 0");
    cr_assert_eq(make(OPTIONS(DNA, .preset = "needle"))->values.identity_of,
                 ADIAG_IDENTITY_OF_WHOLE);
    cr_assert_eq(make(OPTIONS(DNA, .preset = "needle"))->values.mode, ADIAG_MODE_SEMI_GLOBAL);
}

Test(scoring, a_wildcard_scores_as_the_best_of_its_bases)
{
    const adiag_scoring *scoring =
        make(OPTIONS(.matrix = "EDNAFULL", .wildcards = ADIAG_WILDCARDS_QUERY));
    cr_assert_eq(adiag_scoring_substitution(scoring, 'R', 'G'), 5);
    cr_assert_eq(adiag_scoring_substitution(scoring, 'R', 'C'), -4);
    cr_assert_eq(adiag_scoring_substitution(scoring, 'G', 'R'), 1);
    cr_assert_str_eq(
        scoring->values.description,
        "local, DNA with wildcards in the query, EDNAFULL, a gap of k letters costs 5 + 2k");
    expect_refusal(OPTIONS(PROTEIN, .wildcards = ADIAG_WILDCARDS_BOTH), ADIAG_ERROR_ARGUMENT,
                   "for DNA");
}

Test(scoring, options_override_the_preset)
{
    expect_values(OPTIONS(DNA, .mismatch = -4, .gap_extend = -1), "- 2/4 gap 5+1k ends 15");
    expect_values(OPTIONS(DNA, .preset = "water", .match = 3), "- 3/4 gap 9.5+0.5k ends 15");
    expect_values(OPTIONS(DNA, .mode = ADIAG_MODE_GLOCAL), "- 2/3 gap 5+2k ends 12");
    expect_values(OPTIONS(DNA, .preset = "needle", .free_ends = 9),
                  "EDNAFULL nan/nan gap 9.5+0.5k ends 9");
    expect_values(OPTIONS(.matrix = "pam250"), "PAM250 nan/nan gap 14+2k ends 15");
    expect_values(OPTIONS(.matrix = "PAM250", .gap_open = 12), "PAM250 nan/nan gap 12+2k ends 15");
    expect_values(OPTIONS(.matrix = "PAM250", .preset = "blast"),
                  "PAM250 nan/nan gap 11+1k ends 15");
    expect_values(OPTIONS(.matrix = "ednafull"), "EDNAFULL nan/nan gap 5+2k ends 15");
}

Test(scoring, wrong_options_are_refused_with_the_cause)
{
    const adiag_status wrong = ADIAG_ERROR_ARGUMENT;
    expect_refusal(OPTIONS(.match = 1), wrong, "give an alphabet");
    expect_refusal(OPTIONS(DNA, .preset = "watr"), wrong, "no preset named 'watr'");
    expect_refusal(OPTIONS(.matrix = "BLOSUM63"), wrong, "no matrix named 'BLOSUM63'");
    expect_refusal(OPTIONS(DNA, .matrix = "PAM30"), wrong, "PAM30 is a matrix for protein");
    expect_refusal(OPTIONS(.matrix = "PAM30", .match = 1), wrong, "not both");
    expect_refusal(OPTIONS(PROTEIN, .preset = "bwa"), wrong, "for DNA only");
    expect_refusal(OPTIONS(PROTEIN, .match = 1), wrong, "give both");
    expect_refusal(OPTIONS(DNA, .match = -1), wrong, "cannot be negative");
    expect_refusal(OPTIONS(DNA, .match = 10000.01), wrong, "match score is 10000.01");
    expect_refusal(OPTIONS(DNA, .gap_open = 0.125), wrong, "two decimals");
    expect_refusal(OPTIONS(DNA, .gap_extend = INFINITY), wrong, "gap extend penalty is inf");
    expect_refusal(OPTIONS(DNA, .mode = ADIAG_MODE_LOCAL, .free_ends = 1), wrong, "only with");
    expect_refusal(OPTIONS(DNA, .free_ends = 16), wrong, "unknown");
}

Test(scoring, decimals_scale_by_the_smallest_factor)
{
    cr_assert_eq(make(OPTIONS(DNA, .match = 20, .mismatch = 30, .gap_open = 50))->scale, 1);
    cr_assert_eq(make(OPTIONS(DNA, .preset = "water"))->scale, 2);
    cr_assert_eq(make(OPTIONS(DNA, .match = 0.25, .gap_open = 0.2))->scale, 20);
    const adiag_scoring *fine = make(OPTIONS(DNA, .match = 0.29, .mismatch = 10000));
    cr_assert(fine->scale == 100 && fine->scheme.highest == 29 && fine->scheme.lowest == -1000000);
}

Test(scoring, letters)
{
    const adiag_scoring *dna = make(OPTIONS(DNA));
    cr_assert_eq(adiag_scoring_substitution(dna, 'u', 'T'), 2);
    cr_assert_eq(adiag_scoring_substitution(dna, 'N', 'N'), -3);
    cr_assert_eq(adiag_scoring_substitution(dna, 'R', 'R'), -3);
    cr_assert(isnan(adiag_scoring_substitution(dna, 'A', 'E')));
    cr_assert(isnan(adiag_scoring_substitution(dna, '\0', 'A')));

    const adiag_scoring *full = make(OPTIONS(.matrix = "EDNAFULL"));
    cr_assert_eq(adiag_scoring_substitution(full, 'R', 'A'), 1);
    cr_assert_eq(adiag_scoring_substitution(full, 'x', 'A'), -2);

    const adiag_scoring *emboss = make(OPTIONS(.matrix = "EBLOSUM62"));
    cr_assert_eq(adiag_scoring_substitution(emboss, 'w', 'W'), 11);
    cr_assert_eq(adiag_scoring_substitution(emboss, 'U', 'C'), -2, "U scores as X");
    cr_assert_eq(adiag_scoring_substitution(emboss, '*', '*'), 1);
}

Test(matrix, rows_are_query_letters_however_the_file_is_saved)
{
    static const char *const texts[] = {
        "   A C G T\nA 1 -2.5 3 4\nC 5 6 7 8\nG 9 10 11 12\nT 13 14 15 .25\n",
        ("\xef\xbb\xbf# saved on Windows\r\n\r\n\ta\tc\tg\tu\r\nu\t13\t14\t15\t0.25\r\n"
         "a\t+1\t-2.50\t3\t4 # late\r\nc\t5\t6\t7\t8\r\ng\t9\t10\t11\t12"),
        ",A,C,G,T\rA,1,-2.5,3,4\rC,5,6,7,8\rG,9,10,11,12\rT,13,14,15,0.25\r\r",
    };
    for (size_t at = 0; at < COUNT_OF(texts); at++) {
        const adiag_scoring *scoring = make(OPTIONS(.matrix_text = texts[at]));
        cr_assert_eq(scoring->values.alphabet, ADIAG_ALPHABET_DNA);
        cr_assert_eq(adiag_scoring_substitution(scoring, 'A', 'C'), -2.5);
        cr_assert_eq(adiag_scoring_substitution(scoring, 'C', 'A'), 5);
        cr_assert_eq(adiag_scoring_substitution(scoring, 'T', 'U'), 0.25);
        cr_assert(isnan(adiag_scoring_substitution(scoring, 'N', 'A')));
    }
}

Test(matrix, faults_are_named_with_their_line)
{
    static const char *const faults[][2] = {
        {"# nothing\n", "m.txt: there is no matrix in it"},
        {"1 2\n3 4\n", "m.txt: line 1: expected the columns' letters, found '1'"},
        {"A a\n", "line 1: two columns are named A"},
        {"A W\nA 1\n", "line 2: row A has 1 scores for 2 columns"},
        {"A W\r\n\r\nA 1 2 3\r\n", "line 3: row A has 3 scores for 2 columns"},
        {"A W\n1 2\n", "line 2: a row starts with one of the columns' letters, not '1'"},
        {"A W\nA 1 2\nA 1 2\n", "line 3: two rows are named A"},
        {"A W\nA 1 2", "line 2: the matrix ends without a row for W"},
        {"A\nA nan\n", "line 2: 'nan' is not a score"},
        {"A\nA 0.125\n", "'0.125' is not a score"},
        {"A\nA -10001\n", "'-10001' is not a score"},
        {"A\nA 000000000000000000000000000000000001\n", "is not a score"},
        {"A\nA \x1b[2J\n", "'?[2J' is not a score"},
    };
    for (size_t at = 0; at < COUNT_OF(faults); at++)
        expect_refusal(OPTIONS(.matrix = "m.txt", .matrix_text = faults[at][0]), ADIAG_ERROR_INPUT,
                       faults[at][1]);
}

static adiag_statistics statistics_of(const adiag_scoring *scoring, double score)
{
    const adiag_sequence letters = {"ACGTTGCAACGTTGCAGATTACAGCTGATCGGCTA", 35};
    return adiag_pair_statistics(scoring, score, &letters, &letters, 100000, 10);
}

static bool lacks_statistics(adiag_scoring_options options)
{
    const adiag_statistics none = statistics_of(make(options), 50);
    return isnan(none.bit_score) && isnan(none.evalue);
}

Test(statistics, exist_only_for_tabulated_local_schemes)
{
    cr_assert(make(OPTIONS(PROTEIN))->values.has_statistics);
    cr_assert(lacks_statistics(OPTIONS(PROTEIN, .mode = ADIAG_MODE_GLOBAL)));
    cr_assert(lacks_statistics(OPTIONS(PROTEIN, .gap_open = 30)));
    cr_assert(lacks_statistics(OPTIONS(PROTEIN, .gap_open = 5.5, .gap_extend = 0.5)));
    cr_assert(lacks_statistics(
        OPTIONS(PROTEIN, .match = 2, .mismatch = 3, .gap_open = 5, .gap_extend = 2)));
    cr_assert(lacks_statistics(OPTIONS(.matrix = "BLOSUM62", .matrix_text = "W\nW 1")));
    cr_assert(lacks_statistics(OPTIONS(DNA, .preset = "water")));
    cr_assert(lacks_statistics(OPTIONS(DNA, .preset = "bwa")));
}

Test(statistics, do_not_depend_on_the_unit_of_the_scores)
{
    const double bits = statistics_of(make(OPTIONS(DNA)), 52).bit_score;
    const double expected = statistics_of(make(OPTIONS(DNA)), 52).evalue;
    const double units[] = {0.5, 3};
    for (const double *unit = units; unit < units + COUNT_OF(units); unit++) {
        const adiag_scoring *scoring =
            make(OPTIONS(DNA, .match = 2 * *unit, .mismatch = 3 * *unit, .gap_open = 5 * *unit,
                         .gap_extend = 2 * *unit));
        cr_assert_float_eq(statistics_of(scoring, 52 * *unit).bit_score, bits, 1e-9);
        cr_assert_float_eq(statistics_of(scoring, 52 * *unit).evalue / expected, 1, 1e-9);
    }
}
