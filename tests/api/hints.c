/* What the library tells of an input: its alphabet, its composition, a bad letter. */
#include "api/fixture.h"

#include <stdlib.h>

#define BASES "GGAACAGGTTGAACTGTATATCCTCCATTCTCGCTACACT"
#define RESIDUES "MVLSPADKTNVKAAWGKVGAHAGEYGAEALERMF"
#define PRIMER "GGWACWGGWTGRACWGTWTAYCCYCC"
#define GLYCINES "MSFVIAGGAGGAGGAGGNGGSGAGGNGGSGGGAGGAGGTGGNGGAAGGLGGAGGNGGTG"

static void expect_guess(const char *one, const char *other, const char *expected)
{
    const adiag_sequence letters[] = {sequence(one), sequence(other)};
    for (size_t first = 0; first < 2; first++) {
        const adiag_sample query = {"q", &letters[first], 1, ADIAG_ALPHABET_AUTO};
        const adiag_sample target = {"t", &letters[!first], 1, ADIAG_ALPHABET_AUTO};
        adiag_alphabet guess = ADIAG_ALPHABET_AUTO;
        bool doubtful = false;
        adiag_error error = {{0}};
        const adiag_status status =
            adiag_guess_alphabet(&query, &target, &guess, &doubtful, &error);
        cr_assert_eq(status, ADIAG_OK);
        const char *const names[2][2] = {{"protein", "protein?"}, {"DNA", "DNA?"}};
        const char *found = guess > ADIAG_ALPHABET_PROTEIN
                                ? "translated"
                                : names[guess == ADIAG_ALPHABET_DNA][doubtful];
        cr_assert_str_eq(found, expected, "%s and %s: %s", one, other, found);
    }
}

Test(hints, clear_alphabets_are_told_in_silence)
{
    expect_guess(BASES, "acgunnnx", "DNA");
    expect_guess("GATTACA", "GCATGCT", "DNA");
    expect_guess(BASES BASES "E", BASES, "DNA"); /* so that the slip is refused, not aligned */
    expect_guess("HEAGAWGHEE", "PAWHEAE", "protein");
    expect_guess("MKV", "MKW", "protein");
    expect_guess(GLYCINES, GLYCINES, "protein");
    expect_guess("", RESIDUES, "protein");
    expect_guess("", "", "DNA");
    expect_guess(BASES, RESIDUES, "translated");
}

Test(hints, a_clear_input_settles_an_unclear_one)
{
    expect_guess(PRIMER, BASES, "DNA");
    expect_guess(PRIMER, "GGAACAGGTTGAACTGTATATCCTCC", "DNA");
    expect_guess("GATTACA", RESIDUES, "protein");
    expect_guess("GGAGGAGGNGGTGGAGGAGGNGGTGGLGGAGG", GLYCINES, "protein?");
    expect_guess("RRRCWWGYYY", BASES, "DNA?");
    expect_guess("TGIACYTCIGGRTGICCRAARAAYCA", BASES, "DNA?");
    expect_guess("GGAACAGGTTGAACTGTATA", RESIDUES, "protein?");
    expect_guess(PRIMER, PRIMER, "DNA?");
    cr_assert(adiag_has_ambiguity_codes(&(adiag_sequence){"ACGTy", 5}));
    cr_assert_not(adiag_has_ambiguity_codes(&(adiag_sequence){"ACGTNy", 5}));
}

/* Unrelated sequences that are rich in the same letters, and ordinary ones. */
Test(hints, only_a_biased_composition_changes_the_statistics)
{
    adiag_scoring_options wanted = ADIAG_SCORING_OPTIONS_INIT;
    wanted.alphabet = ADIAG_ALPHABET_PROTEIN;
    adiag_scoring *corrected = scoring_in_mode(wanted, MODE_LOCAL);
    wanted.composition = ADIAG_COMPOSITION_OFF;
    adiag_scoring *plain = scoring_in_mode(wanted, MODE_LOCAL);
    adiag_context *context = open_context(on_device(ADIAG_DEVICE_CPU));
    random_source rng = {1};
    char letters[2][600];
    const adiag_sequence query = {letters[0], 600};
    const adiag_sequence target = {letters[1], 600};
    for (size_t side = 0; side < 2; side++)
        random_letters(&rng,
                       "ARNDCQEGHILKMFPSTWYV"
                       "QQQQQQQQQQPPPPPPPP",
                       letters[side], 600);
    const adiag_batch batch = one_pair(&query, &target);
    adiag_results *results = NULL;
    MUST(adiag_align(context, plain, &batch, NULL, &results, &error));
    const double score = adiag_results_get(results, 0)->score;
    const adiag_statistics before = adiag_pair_statistics(plain, score, &query, &target, 0, 0);
    const adiag_statistics after = adiag_pair_statistics(corrected, score, &query, &target, 0, 0);
    cr_assert(before.evalue < 1e-10 && after.evalue > 0.001, "%g, %g", before.evalue, after.evalue);
    cr_assert_lt(after.bit_score, before.bit_score / 2);

    const adiag_sequence globin =
        sequence(RESIDUES "LSFPTTKTYFPHFDLSHGSAQVKGHGKKVADALTNAVAHVDDMPNALSALSDLHAHKLRVDPVNF");
    const adiag_statistics ordinary =
        adiag_pair_statistics(corrected, 80, &globin, &globin, 5000, 20);
    const adiag_statistics same = adiag_pair_statistics(plain, 80, &globin, &globin, 5000, 20);
    cr_assert(ordinary.evalue == same.evalue && ordinary.bit_score == same.bit_score);
    adiag_results_free(results);
    adiag_context_free(context);
    adiag_scoring_free(corrected);
    adiag_scoring_free(plain);
}

Test(hints, a_bad_letter_is_numbered_in_its_whole_sequence_under_several_hits)
{
    enum { LENGTH = 30000 };
    char *letters = memset(must_allocate(LENGTH, 1), 'A', LENGTH);
    letters[20000] = '!';
    const adiag_sequence targets[] = {sequence(BASES), {letters, LENGTH}};
    const adiag_batch batch = {sizeof batch, targets, 1, targets, 2, NULL, 0};
    adiag_context *context = open_context(on_device(ADIAG_DEVICE_CPU));
    adiag_scoring *scoring = dna_scoring(MODE_LOCAL, 2, 3, 5, 2);
    adiag_align_options options = ADIAG_ALIGN_OPTIONS_INIT;
    options.hits = ADIAG_HITS_ALL;
    adiag_results *results = NULL;
    REFUSED(ADIAG_ERROR_INPUT, "target 2, letter 20001",
            adiag_align(context, scoring, &batch, &options, &results, &error));
    adiag_scoring_free(scoring);
    adiag_context_free(context);
    free(letters);
}
