#include "reading.h"

#define HTS_ALLOW_UNALIGNED 0 /* a tag's numbers lie at any address */
#include <ftw.h>
#include <htslib/bgzf.h>
#include <htslib/hts_log.h>
#include <htslib/sam.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* Criterion runs each test in a process of its own. */
static char folder[] = "/tmp/antidiag-test-XXXXXX";
static bool has_folder;
static byte_buffer kept;

static void *keep(void *memory)
{
    cr_assert(memory);
    byte_buffer_append(&kept, &memory, sizeof memory);
    return memory;
}

char *formatted(const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return keep(length < 0 ? NULL : text);
}

char *repeated(const char *text, size_t count)
{
    char *result = keep(calloc(strlen(text) * count + 1, 1)), *end = result;
    for (size_t i = 0; i < count; i++)
        end = stpcpy(end, text);
    return result;
}

char *contents(const char *path, size_t *size)
{
    FILE *file = fopen(path, "r");
    cr_assert(file && fseek(file, 0, SEEK_END) == 0, "cannot read %s", path);
    *size = (size_t)ftell(file);
    char *bytes = keep(calloc(*size + 1, 1));
    cr_assert(fseek(file, 0, SEEK_SET) == 0 && fread(bytes, 1, *size, file) == *size);
    fclose(file);
    return bytes;
}

const char *file_with(const char *name, const void *bytes, size_t size)
{
    if (!has_folder)
        has_folder = mkdtemp(folder) != NULL;
    const char *path = formatted("%s/%s", folder, name);
    FILE *file = fopen(path, "w");
    cr_assert(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
    return path;
}

const char *file_of(const char *text)
{
    return file_with("in.fa", text, strlen(text));
}

const char *pipe_of(const char *text)
{
    int ends[2];
    cr_assert(pipe(ends) == 0 && write(ends[1], text, strlen(text)) == (ssize_t)strlen(text));
    close(ends[1]);
    return formatted("/dev/fd/%d", ends[0]);
}

const char *compressed_file(const char *mode, const void *bytes, size_t size)
{
    const char *path = file_with("in.fa.gz", "", 0);
    BGZF *file = bgzf_open(path, mode);
    cr_assert(file && bgzf_write(file, bytes, size) == (ssize_t)size && bgzf_close(file) == 0);
    return path;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

void forget_files(void)
{
    if (has_folder)
        nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    for (size_t i = 0; i < kept.size / sizeof(void *); i++)
        free(((void **)(void *)kept.bytes)[i]);
    free(kept.bytes);
}

static void show_sam_fields(FILE *out, const read_fields *fields)
{
    fprintf(out, "{%u", fields->flags);
    kstring_t shown = KS_INITIALIZE;
    const uint8_t *end = fields->tags + fields->tags_size;
    for (const uint8_t *tag = fields->tags; tag < end; shown.l = 0) {
        tag = sam_format_aux1(tag, tag[2], tag + 3, end, &shown);
        cr_assert(tag);
        fprintf(out, " %.*s", (int)shown.l, shown.s);
    }
    ks_free(&shown);
    fputc('}', out);
}

static void show_block(FILE *out, const sequence_block *block)
{
    for (size_t i = 0; i < block->count; i++) {
        const int length = (int)block->sequences[i].length;
        fputs(block->names[i], out);
        if (block->descriptions)
            fprintf(out, "(%s)", block->descriptions[i]);
        if (block->unmasked)
            fprintf(out, "<%.*s>", length, block->unmasked[i]);
        if (block->sam)
            show_sam_fields(out, &block->sam[i]);
        if (block->circular && block->circular[i])
            fputs("circular", out);
        if (block->whole_length)
            fprintf(out, "@%zu/%zu", block->offset, block->whole_length);
        fprintf(out, ":%.*s", length, block->sequences[i].letters);
        if (block->qualities[i])
            fprintf(out, ":%.*s", length, block->qualities[i]);
        fputc(' ', out);
    }
}

const char *read_rest(sequence_source *source, size_t block_records)
{
    char *shown;
    size_t size;
    FILE *out = open_memstream(&shown, &size);
    sequence_block block = {0};
    adiag_error error;
    adiag_status status;
    while ((status = sequences_read(source, block_records ? block_records : SIZE_MAX, SIZE_MAX,
                                    &block, &error)) == ADIAG_OK &&
           block.count)
        show_block(out, &block);
    sequence_block_free(&block);
    fclose(out);
    keep(shown);
    return status == ADIAG_OK ? shown : formatted("error: %s", error.message);
}

static void note_warning(void *user, const char *message)
{
    const char **warnings = user;
    *warnings = formatted("%s[%s] ", *warnings, strstr(message, ": ") + 2);
}

const char *read_path(const char *path, reading how)
{
    hts_set_log_level(HTS_LOG_OFF);
    const char *warnings = "";
    const sequence_options options = {.region = how.region,
                                      .threads = how.threads,
                                      .rewindable = true,
                                      .mask_lowercase = how.mask,
                                      .keep_descriptions = how.descriptions,
                                      .keep_sam_fields = how.sam,
                                      .warn = note_warning,
                                      .user = &warnings};
    sequence_source *source;
    adiag_error error;
    if (sequences_open(path, &options, &source, &error) != ADIAG_OK)
        return formatted("error: %s", error.message);
    if (how.alphabet != ADIAG_ALPHABET_AUTO)
        sequences_set_alphabet(source, how.alphabet, false);
    const char *result = read_rest(source, how.block_records);
    if (how.twice) {
        cr_assert_eq(sequences_rewind(source, &error), ADIAG_OK, "%s", error.message);
        cr_expect_str_eq(read_rest(source, how.block_records), result);
    }
    result = formatted("%s%s", sequences_read_groups(source), result);
    sequences_close(source);
    return strncmp(result, "error: ", 7) == 0 ? result : formatted("%s%s", warnings, result);
}

sequence_source *open_or_fail(const char *path, bool rewindable, const char *region)
{
    const sequence_options options = {.region = region, .rewindable = rewindable};
    sequence_source *source;
    adiag_error error;
    cr_assert_eq(sequences_open(path, &options, &source, &error), ADIAG_OK, "%s", error.message);
    return source;
}

void expect_refusal(const char *result, const char *cause)
{
    cr_expect(strncmp(result, "error: ", 7) == 0 && strstr(result, cause),
              "wanted an error with \"%s\", got \"%.300s\"", cause, result);
}
