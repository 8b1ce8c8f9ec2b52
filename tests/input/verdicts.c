/* The files that come with a verdict: ours in messy/, and the public test suites. */
#include "base/numbers.h"
#include "reading.h"

#include <glob.h>
#include <htslib/hts.h>
#include <stdlib.h>

TestSuite(verdicts, .fini = forget_files);

/* Splits the next row of a table, whose heading has been passed. */
static bool next_row(char **table, char *columns[], size_t count)
{
    char *row = strsep(table, "\n");
    if (!row || !*row)
        return false;
    for (size_t i = 0; i < count; i++)
        columns[i] = strsep(&row, "\t");
    return true;
}

static char *open_table(const char *folder)
{
    size_t size;
    return strchr(contents(formatted("%s/expected.tsv", folder), &size), '\n') + 1;
}

static const char *messy_cause(const char *file)
{
    static const char *const causes[][2] = {
        {"cut.fa.gz", "truncated"},
        {"cut-at-block.fa.gz", "end-of-file block is missing"},
        {"cut.fq", "line 6: the file is truncated"},
        {"joined-without-newline.fa", "line 4: a header in the middle"},
        {"lost-header.fa", "line 1: sequence above the first header"},
        {"rich-text.fa", "rich text"},
        {"empty.fa", "no sequences"}};
    for (size_t i = 0; i < COUNT_OF(causes); i++)
        if (strcmp(file, causes[i][0]) == 0)
            return causes[i][1];
    return "a cause that is listed here";
}

Test(verdicts, messy)
{
    const char *source = getenv("ANTIDIAG_SOURCE");
    const char *folder = formatted("%s/tests/input/messy", source ? source : ANTIDIAG_SOURCE);
    const char *one =
        "GGTTGTACTGTACAGGAACTTATAGAATAATTCTGGATGTTCCAAACGAGCCTCCCGATAGTATCGAAATATTTCCG"
        "TAGTTATACGTCTGCCAAAGTAATGCAGTCCATACTAGTGTACATCCTTTCCG";
    const char *two = "CCCACTTGCCACTTCTTGGTCGCCTGCTGGAGCGCTGTCGGTCTTGTTGGATTCGGGATGGCGTGGAACGAGGAC";
    const char *fasta = formatted("one:%s two:%s ", one, two);
    const char *fastq = formatted("one:%s:%s two:%s:%s ", one, repeated("I", strlen(one)), two,
                                  repeated("I", strlen(two)));
    char *table = open_table(folder), *row[3];
    size_t rows = 0;
    for (; next_row(&table, row, COUNT_OF(row)); rows++) {
        const char *path = formatted("%s/%s", folder, row[0]);
        const char *result = read_path(path, (reading){0});
        if (strcmp(row[1], "refuse") == 0) {
            expect_refusal(result, path);
            expect_refusal(result, messy_cause(row[0]));
            continue;
        }
        const char *warning =
            strstr(row[2], "warns") ? "[line 1: skipping the text above the first header] " : "";
        const char *records = strstr(path, ".fq")   ? fastq
                              : strstr(path, ".gb") ? formatted("one:%s ", one)
                                                    : fasta;
        cr_expect_str_eq(result, formatted("%s%s", warning, records), "%s gave %s", row[0], result);
    }
    cr_expect_eq(rows, 32);
}

static const char *data_folder(const char *name)
{
    const char *data = getenv("ANTIDIAG_TEST_DATA");
    if (!data)
        cr_skip_test("ANTIDIAG_TEST_DATA is not set");
    return formatted("%s/%s", data, name);
}

/* The count of records, the count of letters, and their MD5 sum. */
static const char *totals_of(const char *path)
{
    sequence_source *source = open_or_fail(path, false, NULL);
    sequence_block block = {0};
    adiag_error error;
    cr_assert_eq(sequences_read(source, SIZE_MAX, SIZE_MAX, &block, &error), ADIAG_OK, "%s",
                 error.message);
    hts_md5_context *sum = hts_md5_init();
    for (size_t i = 0; i < block.count; i++)
        hts_md5_update(sum, block.sequences[i].letters, block.sequences[i].length);
    unsigned char digest[16];
    char digits[2 * sizeof digest + 1];
    hts_md5_final(digest, sum);
    hts_md5_hex(digits, digest);
    hts_md5_destroy(sum);
    const char *totals = formatted("%zu %zu %s", block.count, block.letters, digits);
    sequence_block_free(&block);
    sequences_close(source);
    return totals;
}

/* The sum is not in every table. Returns the count of files. */
static size_t check_verdicts(const char *folder, bool has_sums)
{
    char *table = open_table(folder), *row[5];
    size_t rows = 0;
    for (; next_row(&table, row, COUNT_OF(row)); rows++) {
        const char *path = formatted("%s/%s", folder, row[0]);
        if (strcmp(row[1], "reject") == 0) {
            expect_refusal(read_path(path, (reading){0}), formatted("%s: line ", path));
            continue;
        }
        const char *found = totals_of(path);
        const char *wanted = formatted("%s %s %s", row[2], row[3], has_sums ? row[4] : "");
        cr_expect(strncmp(found, wanted, strlen(wanted)) == 0, "%s gave %s", row[0], found);
    }
    return rows;
}

Test(verdicts, public_fasta_and_fastq)
{
    cr_expect_eq(check_verdicts(data_folder("formats"), false), 83);
}

Test(verdicts, public_genbank_embl_and_abif)
{
    cr_expect_eq(check_verdicts(data_folder("records"), true), 10);
}

Test(verdicts, real_files_bring_no_warning)
{
    glob_t found;
    cr_assert_eq(glob(formatted("%s/*.gz", data_folder("real")), 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        /* Under masking, each record meets every check. */
        const char *result = read_path(found.gl_pathv[i], (reading){.mask = true});
        cr_expect(*result != '[' && strncmp(result, "error: ", 7) != 0, "%s: %.200s",
                  found.gl_pathv[i], result);
    }
    globfree(&found);
}
