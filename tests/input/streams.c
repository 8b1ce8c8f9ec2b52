/* Compression, encodings, and text that is cut by the edge of the reader's window. */
#include "base/numbers.h"
#include "reading.h"

#include <stdlib.h>

TestSuite(streams, .fini = forget_files);

enum { WINDOW = 128 << 10 };

/* Letters that do not compress to nothing, as one record named r. */
static const char *random_record(size_t length)
{
    char *letters = repeated("A", length);
    unsigned short seed[3] = {1, 2, 3};
    for (size_t i = 0; i < length; i++)
        letters[i] = "ACGT"[nrand48(seed) % 4];
    return formatted(">r\n%s\n", letters);
}

static const char *const modes[] = {"w1", "wg1"};

Test(streams, every_cut_of_a_compressed_file_is_refused)
{
    const char *text = random_record(300);
    for (size_t mode = 0; mode < COUNT_OF(modes); mode++) {
        size_t size;
        const char *bytes = contents(compressed_file(modes[mode], text, strlen(text)), &size);
        for (size_t cut = 2; cut < size; cut++)
            expect_refusal(read_path(file_with("cut", bytes, cut), (reading){0}), "truncated");
    }
}

/* htslib's threads lose 32 bytes when they meet a bad block. A stream that was left open would
 * still show, by its own memory. */
// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
__attribute__((visibility("default"))) const char *__lsan_default_suppressions(void)
{
    return "leak:libhts.so";
}

Test(streams, threads_give_the_same_letters_and_miss_no_damage)
{
    const char *text = random_record(3000000);
    const reading threaded = {.threads = 3};
    for (size_t mode = 0; mode < COUNT_OF(modes); mode++) {
        size_t size;
        const char *path = compressed_file(modes[mode], text, strlen(text));
        cr_expect(strcmp(read_path(path, threaded), formatted("r:%.3000000s ", text + 3)) == 0);
        char *bytes = contents(path, &size);
        const size_t cuts[] = {size / 2, size / 4 * 3, size - 100, size - 28, size - 20};
        for (size_t i = 0; i < COUNT_OF(cuts); i++)
            expect_refusal(read_path(file_with("cut", bytes, cuts[i]), threaded), "truncated");
        bytes[size / 4 * 3] ^= 0x55;
        expect_refusal(read_path(file_with("bad", bytes, size), threaded), "bad: ");
    }
}

/* A file of the text once for each 'b' (BGZF) and 'g' (gzip), with 5,000 zeros for each '0', less
 * the last bytes of what comes before each '-'. */
static const char *joined_file(const char *text, const char *parts)
{
    enum { BGZF_END = 28 };
    static const char zeros[5000];
    byte_buffer joined = {0};
    for (; *parts; parts++) {
        size_t size = sizeof zeros;
        const char *bytes =
            strchr("bg", *parts)
                ? contents(compressed_file(modes[*parts == 'g'], text, strlen(text)), &size)
                : zeros;
        if (*parts == '-')
            joined.size -= BGZF_END;
        else
            byte_buffer_append(&joined, bytes, size);
    }
    const char *path = file_with("joined", joined.bytes, joined.size);
    free(joined.bytes);
    return path;
}

Test(streams, gzip_and_bgzf_may_be_joined_and_padded)
{
    const char *text = random_record(1500000), *record = formatted("r:%.1500000s ", text + 3);
    static const struct {
        const char *parts;
        size_t records; /* 0: refused */
    } files[] = {{"bg", 2},   {"bgb", 3}, {"bb", 2},  {"g0", 1}, {"b0", 1},
                 {"g0b0", 2}, {"bg-", 0}, {"b-0", 0}, {"g-0", 0}};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const char *path = joined_file(text, files[i].parts);
        for (int threads = 1; threads <= 2; threads++) {
            const char *result = read_path(path, (reading){.threads = threads});
            if (files[i].records)
                cr_expect(strcmp(result, repeated(record, files[i].records)) == 0, "%s: %.200s",
                          files[i].parts, result);
            else
                expect_refusal(result, "");
        }
    }
}

Test(streams, plain_text_after_gzip_is_refused)
{
    size_t size;
    char *bytes = contents(compressed_file("wg", ">a\nAC\n", 6), &size);
    bytes[size] = '>';
    expect_refusal(read_path(file_with("a", bytes, size + 1), (reading){0}), "corrupt");
}

Test(streams, any_byte_may_fall_on_the_edge_of_the_window)
{
    static const char *const examples[][3] = {
        {">a\nA\n", ">b c\r\nAC\xC2\xA0G\r\n\r\n;>x\r\n\xEF\xBB\xBF >d\rTT\r", "a:A b:ACG d:TT "},
        {"@a\nA\n+\nI\n", "@b c\r\nAC \r\nG\r\n+b c\r\n@\r\n+I\r\n\xEF\xBB\xBF@d\nT\n+\nI",
         "a:A:I b:ACG:@+I d:T:I "}};
    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        const char *head = examples[i][0], *tail = examples[i][1];
        for (size_t before = 0; before <= strlen(tail); before++) {
            const char *padding = repeated("\n", WINDOW - strlen(head) - before);
            cr_expect_str_eq(read_text(formatted("%s%s%s", head, padding, tail)), examples[i][2]);
        }
    }
}

Test(streams, lines_may_be_longer_than_the_window)
{
    const char *letters = repeated("ACGT", WINDOW), *qualities = repeated("@+I!", WINDOW);
    const char *fasta = formatted(">a\n;%s\n%s\n", letters, letters);
    const char *fastq = formatted("@a\n%s\n+\n%s\n", letters, qualities);
    const char *sam = formatted("a\t4\t*\t0\t0\t*\t*\t0\t0\t%s\t%s\n", letters, qualities);
    cr_expect(strcmp(read_text(fasta), formatted("a:%s ", letters)) == 0);
    cr_expect(strcmp(read_text(fastq), formatted("a:%s:%s ", letters, qualities)) == 0);
    cr_expect(strcmp(read_text(sam), formatted("a:%s:%s ", letters, qualities)) == 0);
}

Test(streams, utf16_of_either_byte_order)
{
    static const char big[] = "\xFE\xFF\0>\x03\xB1\0\r\0\n\0A\0C";
    static const char little[] = "\xFF\xFE>\0\x3E\xD8\xEC\xDD\n\0A\0C\0";
    const reading plain = {0};
    cr_expect_str_eq(read_path(file_with("a", big, sizeof big - 1), plain), "\xCE\xB1:AC ");
    cr_expect_str_eq(read_path(compressed_file("wg", little, sizeof little - 1), plain),
                     "\xF0\x9F\xA7\xAC:AC ");
    expect_refusal(read_path(file_with("a", little, sizeof little - 2), plain),
                   "line 2: truncated or invalid UTF-16");
}
