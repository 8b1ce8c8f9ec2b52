/* Text that is made of letters but is not the sequence that it would be read as, and the like text
 * that is. */
#include "base/numbers.h"
#include "reading.h"

TestSuite(mistakes, .fini = forget_files);

#define FIRST ">a\nMKVLEF\n"

/* In two records, of which only the first is named. */
static void expect_warning(const char *lines, const char *warning, const char *letters)
{
    const char *result = read_text(formatted(FIRST ">b\n%s\n>c\n%s\n>d\nE\n", lines, lines));
    const char *shown = warning ? formatted("[line 4: %s] ", warning) : "";
    cr_expect_str_eq(result, formatted("%sa:MKVLEF b:%s c:%s d:E ", shown, letters, letters));
}

Test(mistakes, a_stop_written_as_a_dot)
{
    const char *dropped = "the '.' in b is dropped as a gap; if it is a stop, write '*'";
    expect_warning("MK.V", dropped, "MKV");
    expect_warning("MK..V.L.\nE.", dropped, "MKVLE");
    expect_warning("MK-V", NULL, "MKV");
    cr_expect_str_eq(read_text(">a\nACGT.ACGT\n"), "a:ACGTACGT ");
}

Test(mistakes, a_placeholder_is_no_sequence)
{
    static const char *const texts[] = {"Sequence unavailable", "Sequenceunavailable", "None",
                                        "nan"};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        expect_warning(
            texts[i],
            formatted("b has '%s' in place of a sequence; such records are read as empty",
                      texts[i]),
            "");
    expect_warning("NAN", NULL, "NAN");
    expect_warning("nanq", NULL, "NANQ");
    cr_expect(strstr(read_text(">a\nSequence unavailable\n>b\nACGU\n"), "] a: b:ACGT "));
}

Test(mistakes, words_under_a_header)
{
    expect_warning("No sequence found",
                   "b seems to start with words, which are read as its letters", "NOSEQUENCEFOUND");
    expect_warning("1 mkvlefmkvl efmkvlefmk vl", NULL, "MKVLEFMKVLEFMKVLEFMKVL");
    expect_warning("MK VLEF HHHHHH", NULL, "MKVLEFHHHHHH");
    expect_warning("m k v l e f", NULL, "MKVLEF");
    cr_expect_str_eq(read_text(">a\ngg gaattc ATGGCT\n"), "a:GGGAATTCATGGCT ");
}

Test(mistakes, three_letter_codes)
{
    static const char *const texts[] = {"Met-Val-Leu", "MET VAL LEU SER", "MetValLeuSer",
                                        "H-Gly-Ala-Phe-OH", "\n  1 met ala ter"};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        expect_refusal(read_text(formatted(FIRST ">b\n%s\n>c\n", texts[i])),
                       "b is written in three-letter codes");
    expect_refusal(read_text("Met Val Leu\n"), "three-letter codes");
    expect_warning("METVALLEU", NULL, "METVALLEU");
    expect_warning("ALA-GLY-SERK", NULL, "ALAGLYSERK");
}

Test(mistakes, inosine)
{
    const reading dna = {.alphabet = ADIAG_ALPHABET_DNA};
    expect_refusal(read_path(file_of(">p\nTGIACYTCIGG\n"), dna),
                   "'I' at position 3 of p is not a DNA letter; if I is inosine, write N for it");
    expect_refusal(read_path(file_of("@p\nTGiA\n+\nIIII\n"), dna), "inosine");
    expect_refusal(read_path(file_of(">p\nMKVLE\n"), dna), "--alphabet protein");
}

#define OLIGO "TATCGCTCCTAGAGCTAGCT"

Test(mistakes, notes_beside_an_oligo)
{
    static const char *const refused[] = {OLIGO " 20 nt",     OLIGO " 58C", OLIGO "-MGB",
                                          "TAMRA-" OLIGO,     OLIGO "dTdT", OLIGO "rGAT",
                                          "TAT CGC TCC 9 nt", "mAmC" OLIGO};
    static const char *const taken[] = {"5-" OLIGO "-3",      OLIGO " 20",  "NNNN " OLIGO,
                                        "GTG YCA GCM",        OLIGO "--RY", "acgrACGT",
                                        "1 acgtacgtac 11 acg"};
    const reading dna = {.alphabet = ADIAG_ALPHABET_DNA};
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        expect_refusal(read_path(file_of(formatted(">a\nAC\n>b\n%s\n>c\n", refused[i])), dna),
                       "line 4: b has '");
    for (size_t i = 0; i < COUNT_OF(taken); i++)
        cr_expect(strncmp(read_path(file_of(formatted(">a\n%s\n", taken[i])), dna), "a:", 2) == 0,
                  "%s", taken[i]);
    expect_refusal(read_text(">a\nAC\n>b " OLIGO "\n>c\nAC\n"), "line 3: b has no letters");
    cr_expect_str_eq(read_text(">a " OLIGO "\nAC\n>b a description\n"), "a:AC b: ");
}

static bool warns_of_joining(const char *text)
{
    const char *result = read_text(text);
    cr_expect(strstr(result, "in.fa:") && strncmp(result, "error: ", 7) != 0, "%s", result);
    return strstr(result, "are joined into one sequence") != NULL;
}

Test(mistakes, text_with_no_header_is_one_word_or_brings_a_warning)
{
    cr_expect(warns_of_joining("ACGTTGCA\nACGTTGCA\n"));
    cr_expect(warns_of_joining("ACGTTGCATGCCGATAGCTA GGATCCATGCAAGTCAAGCT\n"));
    cr_expect(warns_of_joining("my gene\nMKV\n"));
    cr_expect(!warns_of_joining("# a note\n  ACGTTGCA \n\n"));
    cr_expect(!warns_of_joining(repeated("ACGT", 2000000)));
}
