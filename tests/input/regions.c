/* Regions, with and without an index. */
#include "base/numbers.h"
#include "reading.h"

#include <fcntl.h>
#include <htslib/faidx.h>
#include <sys/stat.h>

TestSuite(regions, .fini = forget_files);

static const char *region_of(const char *path, const char *region)
{
    return read_path(path, (reading){.region = region, .alphabet = ADIAG_ALPHABET_DNA});
}

static void check_syntax(const char *path)
{
    static const char *const taken[][2] = {
        {"a", "a@0/10:AACCGGTTAC "},
        {"a:3-6", "a@2/10:CCGG "},
        {"a:10-10", "a@9/10:C "},
        {"a:7", "a@6/10:TTAC "},
        {"a:7-", "a@6/10:TTAC "},
        {"a:-3", "a@0/10:AAC "},
        {"a:9-1,000", "[the region a:9-1,000 is cut at the end of the sequence, letter 10] "
                      "a@8/10:AC "},
        {"gapped:2-3", "gapped@1/4:CG "},
        {"HLA:01:02", "HLA:01:02@0/3:TGA "},
        {"HLA:01:02:2-3", "HLA:01:02@1/3:GA "},
        {"{a:1-2}", "a:1-2@0/2:GG "},
        {"{a}:1-2", "a@0/10:AA "}};
    static const char *const refused[][2] = {
        {"b", "no sequence is named 'b'"},   {"b:1-2", "no sequence is named 'b'"},
        {"a:11-12", "which has 10 letters"}, {"gapped:5", "which has 4 letters"},
        {"a:0-5", "count from 1"},           {"a:5-4", "ends before it starts"},
        {"a:2..4", "NAME:FROM-TO"},          {"a:1-99999999999999999999", "NAME:FROM-TO"},
        {"a:2-9999999999G", "NAME:FROM-TO"}, {"a:1.000-3.000", "whole numbers"},
        {"a:1-0.0035k", "whole numbers"},    {"a:1-2", "{NAME}"},
        {"odd:1-1", "line 12: 'E'"}};
    for (size_t i = 0; i < COUNT_OF(taken); i++)
        cr_expect_str_eq(region_of(path, taken[i][0]), taken[i][1]);
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        expect_refusal(region_of(path, refused[i][0]), refused[i][1]);
}

Test(regions, are_the_same_with_and_without_an_index)
{
    const char *text = ">a first\nAACC\nGGTT\nAC\n>gapped\n-A-C3G.T\n>HLA:01:02\nTGA\n>a:1-2\nGG\n"
                       ">odd\nAE\n";
    const char *paths[] = {file_of(text), compressed_file("w", text, strlen(text))};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        check_syntax(paths[i]);
        cr_assert_eq(fai_build(paths[i]), 0);
        check_syntax(paths[i]);
    }
}

/* Damage far from the record shows whether the reader went through it. */
Test(regions, an_index_spares_reading_the_other_records)
{
    const char *filler = repeated("ACGTACGTAC\n", 50000);
    const char *text = formatted(">a\n%s?\n>b\n%sGGCC\n>c\n?\n", filler, filler);
    const char *paths[] = {file_of(text), compressed_file("w", text, strlen(text))};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        expect_refusal(region_of(paths[i], "b:1-1"), "line 50002: '?'");
        cr_assert_eq(fai_build(paths[i]), 0);
        cr_expect_str_eq(region_of(paths[i], "b:0.5M-500,003"), "b@499999/500004:CGGC ");
    }
}

/* The index seems the newer, as after both were copied. */
static const char *backdated(const char *text)
{
    const char *path = file_of(text);
    cr_assert_eq(utimensat(AT_FDCWD, path, (const struct timespec[2]){0}, 0), 0);
    return path;
}

#define NAMESAKE(number) "[record " number " is also named b; the region is taken from the first] "

Test(regions, a_stale_index_changes_nothing)
{
    cr_assert_eq(fai_build(file_of(">a\nAAAA\n>b\nCCCC\n>c\nGG\n")), 0);
    cr_expect_str_eq(region_of(backdated(">b\nGGTT\n>a\nACGT\n"), "b:2-3"), "b@1/4:GT ");
    cr_expect_str_eq(region_of(backdated(">a\nAAAA\n>b\nCCCCTT\n"), "b:5"), "b@4/6:TT ");
    cr_expect_str_eq(region_of(backdated(">c\nTA\n"), "c"), "c@0/2:TA ");
    cr_expect_str_eq(region_of(backdated(">d\nTA\n"), "d"), "d@0/2:TA ");
    cr_expect_str_eq(region_of(backdated(">b\nGGTT\n>b\nCCCC\n"), "b"),
                     NAMESAKE("2") "b@0/4:GGTT ");
}

Test(regions, an_index_older_than_its_file_is_not_used)
{
    const char *path = file_of(">a\nAAAAAAA\n>b\nCC\n");
    cr_assert_eq(fai_build(path), 0);
    cr_assert_eq(utimensat(AT_FDCWD, formatted("%s.fai", path), (const struct timespec[2]){0}, 0),
                 0);
    cr_expect_str_eq(region_of(file_of(">a\nA\n>b\nGT\n>b\nCC\n"), "b"), NAMESAKE("3") "b@0/2:GT ");
}

Test(regions, cut_qualities_too)
{
    cr_expect_str_eq(region_of(pipe_of("@a\nAA\n+\nII\n@b\nAC\nGT\n+\nABC\nD\n"), "b:2-3"),
                     "b@1/4:CG:BC ");
}

Test(regions, take_the_first_of_two_namesakes_and_say_so)
{
    cr_expect_str_eq(region_of(file_of(">a\nAC\n>a\nGT\n"), "a"),
                     "[record 2 is also named a; the region is taken from the first] a@0/2:AC ");
}
