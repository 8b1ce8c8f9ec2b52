/* Alphabets, blocks, literals and rewinding. */
#include "base/numbers.h"
#include "reading.h"

#include <stdlib.h>

TestSuite(sources, .fini = forget_files);

static const char *judge(const char *query_text, const char *target_text)
{
    sequence_source *query =
        open_or_fail(file_with("q", query_text, strlen(query_text)), false, NULL);
    sequence_source *target =
        open_or_fail(file_with("t", target_text, strlen(target_text)), false, NULL);
    adiag_alphabet alphabet;
    adiag_error error;
    const adiag_status status = adiag_guess_alphabet(
        sequences_sample(query), sequences_sample(target), &alphabet, NULL, &error);
    sequences_close(query);
    sequences_close(target);
    if (status != ADIAG_OK)
        return formatted("error: %s", error.message);
    static const char *const names[] = {"auto", "dna", "protein", "dna-protein", "protein-dna"};
    return names[alphabet];
}

Test(sources, the_first_100000_letters_are_judged)
{
    const char *bases = repeated("acgtunxA\n", 100000 / 8), *others = repeated("EL\n", 50000);
    const char *dna = formatted(">a\n%s\n>b\n%s%s", bases, others, others);
    const char *protein = formatted(">a\n%s\n>b\n%s", others, repeated(bases, 9));
    cr_expect_str_eq(judge(dna, dna), "dna");
    cr_expect_str_eq(judge(protein, protein), "protein");
}

Test(sources, the_sample_reaches_past_long_headers)
{
    const char *first = formatted(">a %s\nMKV\n", repeated("x", 500000));
    const char *text = formatted("%s%s>b\nACGTACGTACGTACGTACGT\n", first, first);
    cr_expect_str_eq(judge(text, text), "dna");
}

Test(sources, dna_against_protein_is_told_by_side)
{
    const char *dna = repeated("ACGT", 30);
    cr_expect_str_eq(judge("GATTACA", "MEL"), "protein");
    cr_expect_str_eq(judge(dna, "MEL"), "dna-protein");
    cr_expect_str_eq(judge("MEL", dna), "protein-dna");
    cr_expect_str_eq(judge("LOCUS p 4 aa\nORIGIN\nacgt\n//\n", dna), "protein-dna");
}

Test(sources, blocks_keep_to_their_bounds_and_outlive_the_source)
{
    sequence_source *source =
        open_or_fail(file_of(">a\nA\n>b\nCC\n>c\nGGG\n>d\nTTTT\n>e\nA\n>f\nC\n"), false, NULL);
    sequence_block first = {0}, second = {0}, last = {0};
    adiag_error error;
    cr_assert_eq(sequences_read(source, 2, SIZE_MAX, &first, &error), ADIAG_OK);
    cr_assert_eq(sequences_read(source, SIZE_MAX, 4, &second, &error), ADIAG_OK);
    cr_expect(sequences_progress(source) > 0.5 && sequences_progress(source) < 1);
    cr_assert_eq(sequences_read(source, 3, 3, &last, &error), ADIAG_OK);
    sequences_close(source);
    cr_expect(first.first == 0 && first.count == 2 && first.letters == 3);
    cr_expect(second.first == 2 && second.count == 2 && second.letters == 7);
    cr_expect(last.first == 4 && last.count == 2 && last.letters == 2);
    cr_expect_str_eq(first.names[1], "b");
    cr_expect_arr_eq(second.sequences[1].letters, "TTTT", 4);
    sequence_block_free(&first);
    sequence_block_free(&second);
    sequence_block_free(&last);
}

Test(sources, long_names_end_a_block_early)
{
    const char *text = repeated(formatted(">%s\nAC\n", repeated("n", 999)), 25);
    sequence_source *source = open_or_fail(file_of(text), false, NULL);
    sequence_block block = {0};
    adiag_error error;
    for (size_t i = 0; i < 3; i++) {
        cr_assert_eq(sequences_read(source, 100, 3600, &block, &error), ADIAG_OK);
        cr_expect(block.count == (i < 2 ? 10 : 5) && block.last == (i == 2), "%zu", block.count);
    }
    sequence_block_free(&block);
    sequences_close(source);
}

Test(sources, descriptions)
{
    const char *text = ">a  first\tof two \n\n>b\nAC\n> c d\nG\n";
    const char *records = "a(first of two): b():AC c(d):G ";
    const reading described = {.descriptions = true, .twice = true};
    cr_expect_str_eq(read_path(file_of(text), described), records);
    cr_expect_str_eq(read_path(pipe_of(text), described), records);
    cr_expect_str_eq(read_path(file_of("@r 1:N:0\nA\n+\nI\n"), described), "r(1:N:0):A:I ");
}

Test(sources, masking_keeps_the_real_letters_beside)
{
    static const text_example examples[] = {
        {">a\nACgtuACGTACGTACGTacRrX\n>b\n1 ac GT\n",
         "a<ACGTTACGTACGTACGTACRRN>:ACNNNACGTACGTACGTNNRNN b<ACGT>:NNGT "},
        {">p\nMkvlef*\n", "p<MKVLEF*>:MXXXXX* "},
        {"@r\nAc.G\n+\nabcd\n", "r<ACNG>:ANNG:abcd "},
        {"r\t16\t*\t0\t0\t*\t*\t0\t0\tAAc\t*\n", "r<GTT>:NTT "},
        {">a\nacgt\n", "[all of its letters are in lower case, so --mask lowercase leaves none to "
                       "align] a<ACGT>:NNNN "}};
    const reading masked = {.mask = true, .twice = true};
    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        cr_expect_str_eq(read_path(file_of(examples[i].text), masked), examples[i].outcome);
        cr_expect_str_eq(read_path(pipe_of(examples[i].text), masked), examples[i].outcome);
    }
    cr_expect_str_eq(read_path(file_of(">a\nACgtAC\n"), (reading){.mask = true, .region = "a:2-3"}),
                     "a<CG>@1/6:CN ");
}

static const char *part_of(const char *path, uint32_t index, uint32_t count)
{
    sequence_source *source = open_or_fail(path, false, NULL);
    adiag_error error;
    const char *result = sequences_keep_part(source, index, count, &error) == ADIAG_OK
                             ? read_rest(source, index % 3)
                             : formatted("error: %s", error.message);
    sequences_close(source);
    return result;
}

Test(sources, parts_add_up_to_the_whole)
{
    const char *path = file_of(">a\n>b\nACGTACG\n>c\n>\nA\n>e\nCC\n>f\nGGGGG\n>g\n>h\n");
    for (uint32_t count = 1; count < 20; count++) {
        const char *joined = "";
        for (uint32_t index = 0; index < count; index++)
            joined = formatted("%s%s", joined, part_of(path, index, count));
        cr_expect_str_eq(joined, "a: b:ACGTACG c: 4:A e:CC f:GGGGG g: h: ");
    }
    cr_expect_str_eq(part_of(path, 1, 2), "e:CC f:GGGGG g: h: ");
    expect_refusal(part_of(pipe_of(">a\nA\n"), 0, 2), "a pipe cannot be taken in parts");
}

static const char *literal(const char *letters, const char *region)
{
    const sequence_options options = {.region = region};
    sequence_source *source;
    adiag_error error;
    if (sequences_literal("query", letters, &options, &source, &error) != ADIAG_OK)
        return formatted("error: %s", error.message);
    const char *result = read_rest(source, 0);
    cr_expect_eq(sequences_rewind(source, &error), ADIAG_OK);
    cr_expect_str_eq(read_rest(source, 0), result);
    sequences_close(source);
    return result;
}

Test(sources, literals)
{
    cr_expect_str_eq(literal("ac-gu 1\r\nA", NULL), "query:ACGTA ");
    cr_expect_str_eq(literal("", NULL), "query: ");
    cr_expect_str_eq(literal("ACGT", "query:2-3"), "query@1/4:CG ");
    expect_refusal(literal(">a\nACGT", NULL), "--literal: '>' at position 1");
    expect_refusal(literal("#ACGT", NULL), "'#'");
}

/* Rewinds after one record, and again after all. */
static void check_rewinding(const char *path, const char *region, const char *records)
{
    sequence_source *source = open_or_fail(path, true, region);
    sequence_block block = {0};
    adiag_error error;
    cr_assert_eq(sequences_read(source, 1, SIZE_MAX, &block, &error), ADIAG_OK);
    sequence_block_free(&block);
    for (size_t block_records = 0; block_records < 3; block_records++) {
        cr_assert_eq(sequences_rewind(source, &error), ADIAG_OK, "%s", error.message);
        cr_expect_str_eq(read_rest(source, block_records), records);
    }
    sequences_close(source);
}

Test(sources, files_and_pipes_rewind)
{
    const char *text = "@a\nAC\n+\nAB\n@\n\n+\n\n@c\nGTA\n+\nCDE\n";
    const char *records = "a:AC:AB 2:: c:GTA:CDE ";
    check_rewinding(file_of(text), NULL, records);
    check_rewinding(compressed_file("wg", text, strlen(text)), NULL, records);
    check_rewinding(pipe_of(text), NULL, records);
    check_rewinding(file_of(text), "c:2", "c@1/3:TA:DE ");
}

static const char *rewind_and_close(sequence_source *source)
{
    adiag_error error;
    const adiag_status status = sequences_rewind(source, &error);
    sequences_close(source);
    return status == ADIAG_OK ? "rewound" : formatted("error: %s", error.message);
}

Test(sources, a_failed_copy_matters_only_if_it_is_needed)
{
    setenv("TMPDIR", "/no/such/folder", 1);
    sequence_source *source = open_or_fail(pipe_of(">a\nAC\n"), true, NULL);
    cr_expect_str_eq(read_rest(source, 0), "a:AC ");
    expect_refusal(rewind_and_close(source), "/no/such/folder");
}

Test(sources, a_pipe_whose_copy_was_forgone_does_not_rewind)
{
    sequence_source *source = open_or_fail(pipe_of(">a\nAC\n"), true, NULL);
    sequences_forgo_rewind(source);
    expect_refusal(rewind_and_close(source), "cannot be read twice");
}

Test(sources, a_file_that_changed_does_not_rewind)
{
    sequence_source *source = open_or_fail(file_of(">a\nAC\n"), true, NULL);
    file_of(">a\nACGT\n");
    expect_refusal(rewind_and_close(source), "changed while it was being read");
}
