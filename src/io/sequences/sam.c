/* SAM and BAM as reads: the primary records, turned back to the strand that was sequenced.
 * htslib's SAM reader is not used: it gives no cause for a bad record, and needs a header, which
 * `samtools view` leaves out. */
#include "base/numbers.h"
#include "base/status.h"
#include "io/sequences/letters.h"
#include "io/sequences/sam_keeper.h"

#include <errno.h>
#include <htslib/bgzf.h>
#include <htslib/hts_endian.h>
#include <htslib/sam.h>
#include <stdlib.h>

enum { NAME = 0, FLAG = 1, CIGAR = 5, LETTERS = 9, QUALITIES = 10, FIELDS = 11 };
enum { NOT_PRIMARY = BAM_FSECONDARY | BAM_FSUPPLEMENTARY, NO_QUALITY = 0xFF };
enum { READ_FLAGS = BAM_FPAIRED | BAM_FREAD1 | BAM_FREAD2 | BAM_FQCFAIL | BAM_FDUP };

#define WORD sizeof(uint32_t)

/* A read as it is stored, in memory that may be changed. */
typedef struct stored_read {
    char *letters, *qualities;
    size_t length;
    unsigned flags;
    uint64_t line;
} stored_read;

static void reverse(char *bytes, size_t count)
{
    for (size_t i = 0; i < count / 2; i++) {
        const char first = bytes[i];
        bytes[i] = bytes[count - 1 - i];
        bytes[count - 1 - i] = first;
    }
}

static adiag_status add_read(parser *self, const stored_read *read, adiag_error *error)
{
    const bool reversed = read->flags & BAM_FREVERSE;
    const bool masking = self->options->mask_lowercase;
    self->flags = read->flags & READ_FLAGS;
    self->block->has_mates |= read->flags & BAM_FPAIRED;
    self->mate_due = read->flags & BAM_FREAD1 && !self->mate_due;
    for (size_t i = 0; i < read->length; i++) {
        const char letter = normal_letter(read->letters[i], self->alphabet, true);
        if (read->letters[i] == '=')
            return parser_refuse(self, read->line, error,
                                 "%.100s has '=' for the bases that match its reference",
                                 record_name(self));
        if (!letter) {
            self->letters.seen = i;
            return parser_refuse_letter(self, read->line, read->letters[i], error);
        }
        if (read->qualities && (read->qualities[i] < '!' || read->qualities[i] > '~'))
            return parser_refuse(self, read->line, error, "%.100s has a quality outside 0 to 93",
                                 record_name(self));
        read->letters[i] =
            (char)(masking && is_lower(read->letters[i]) ? letter | CASE_BIT : letter);
    }
    if (reversed)
        adiag_reverse_complement(read->letters, read->length, read->letters);
    if (reversed && read->qualities)
        reverse(read->qualities, read->length);
    return record_fill(self, read->letters, read->qualities, read->length, error);
}

static adiag_status begin_read(parser *self, const char *name, adiag_error *error)
{
    const size_t word = strcspn(name, " \t\v\f\r\n");
    return record_begin(self, name, word == 1 && *name == '*' ? 0 : word, error);
}

static const char *after_field(const char *at)
{
    return at ? after_run(at + strcspn(at, "\t\n"), "\t") : NULL;
}

bool is_sam_record(const char *line)
{
    const char *reference = after_run(after_number(after_field(line)), "\t");
    const char *quality = after_run(after_number(after_field(reference)), "\t");
    return after_run(after_number(quality), "\t") && strncmp(line, "@CO\t", 4) != 0;
}

static size_t split_fields(const char *line, size_t length, adiag_sequence fields[FIELDS])
{
    const char *end = line + length;
    for (size_t count = 0;;) {
        const char *tab = memchr(line, '\t', (size_t)(end - line));
        fields[count++] = (adiag_sequence){line, (size_t)((tab ? tab : end) - line)};
        if (!tab || count == FIELDS)
            return count;
        line = tab + 1;
    }
}

static bool is_absent(adiag_sequence field)
{
    return field.length == 1 && *field.letters == '*';
}

static adiag_status add_line(parser *self, const char *line, size_t length, adiag_error *error)
{
    stored_read read = {.line = self->text.line - 1};
    adiag_sequence fields[FIELDS];
    const size_t count = split_fields(line, length, fields);
    if (count < FIELDS)
        return parser_refuse(self, read.line, error,
                             "a SAM record has 11 tab-separated fields or more, and this has %zu",
                             count);
    const size_t digits = strspn(fields[FLAG].letters, "0123456789");
    const unsigned long flags = strtoul(fields[FLAG].letters, NULL, 10);
    if (digits == 0 || digits != fields[FLAG].length || flags > UINT16_MAX)
        return parser_refuse(self, read.line, error, "the SAM flag is not a number of 16 bits");
    read.flags = (unsigned)flags;
    if (read.flags & NOT_PRIMARY)
        return ADIAG_OK;

    TRY(begin_read(self, fields[NAME].letters, error));
    read.length = is_absent(fields[LETTERS]) ? 0 : fields[LETTERS].length;
    const bool has_qualities = !is_absent(fields[QUALITIES]);
    if (has_qualities && fields[QUALITIES].length != read.length)
        return parser_refuse(self, read.line, error, "%.100s has %zu letters but %zu qualities",
                             record_name(self), read.length, fields[QUALITIES].length);
    if (!(read.letters = byte_buffer_room(&self->scratch, 2 * read.length)))
        return OUT_OF_MEMORY(error);
    memcpy(read.letters, fields[LETTERS].letters, read.length);
    if (has_qualities)
        read.qualities = memcpy(read.letters + read.length, fields[QUALITIES].letters, read.length);
    if (self->keeper) {
        const char *tags = fields[QUALITIES].letters + fields[QUALITIES].length;
        const bool clipped = memchr(fields[CIGAR].letters, 'H', fields[CIGAR].length) != NULL;
        TRY(keep_sam_tags(self, tags, (size_t)(line + length - tags), clipped, error));
    }
    return add_read(self, &read, error);
}

/* Careless conversions from FASTQ leave the '@' on a name, which makes no header of it. */
static bool is_header_line(const char *line)
{
    return *line == '@' && !is_sam_record(line);
}

adiag_status read_sam_header(parser *self, adiag_error *error)
{
    for (;;) {
        TRY(parser_skip_space(self, error));
        TRY(text_need(&self->text, STREAM_PEEK, error));
        if (!is_header_line(self->text.next))
            return ADIAG_OK;
        char *line;
        size_t length;
        TRY(text_line(&self->text, LINE_LIMIT, &line, &length, error));
        if (self->keeper)
            TRY(keep_read_groups(self->keeper, line, length, error));
    }
}

adiag_status read_sam(parser *self, adiag_error *error)
{
    char *line;
    size_t length;
    TRY(text_line(&self->text, LINE_LIMIT, &line, &length, error));
    self->ended = !line;
    if (!line || is_header_line(line) || skip_blanks(line) == line + length)
        return ADIAG_OK;
    return add_line(self, line, length, error);
}

static adiag_status refuse_bam(const parser *self, const char *damage, adiag_error *error)
{
    return FAIL(error, ADIAG_ERROR_FORMAT, "%s: the BAM data is %s, after %zu reads",
                self->text.name, damage, self->records);
}

/* Reads on until the scratch buffer has so many bytes. */
static adiag_status take_bytes(parser *self, size_t size, adiag_error *error)
{
    TRY(parser_fill_scratch(self, size, error));
    return self->scratch.size < size ? refuse_bam(self, "truncated", error) : ADIAG_OK;
}

static size_t count_at(const parser *self, size_t offset)
{
    return le_to_u32((const uint8_t *)self->scratch.bytes + offset);
}

/* The magic bytes, a counted text, and a count of references: each a counted name and a length. */
adiag_status read_bam_header(parser *self, adiag_error *error)
{
    TRY(take_bytes(self, 2 * WORD, error));
    const size_t text_size = count_at(self, WORD);
    TRY(take_bytes(self, 3 * WORD + text_size, error));
    if (self->keeper)
        TRY(keep_read_groups(self->keeper, self->scratch.bytes + 2 * WORD, text_size, error));
    for (size_t left = count_at(self, 2 * WORD + text_size); left > 0; left--) {
        self->scratch.size = 0;
        TRY(take_bytes(self, WORD, error));
        TRY(take_bytes(self, 2 * WORD + count_at(self, 0), error));
    }
    return ADIAG_OK;
}

/* bam_read1 is given the record as the block in hand, which the buffer's spare byte keeps from
 * running out. So BAM is opened, checked and copied as any other stream is. */
static adiag_status take_record(parser *self, adiag_error *error)
{
    TRY(take_bytes(self, WORD, error));
    TRY(take_bytes(self, WORD + count_at(self, 0), error));
    if (!self->bam && !(self->bam = bam_init1()))
        return OUT_OF_MEMORY(error);
    BGZF block = {.uncompressed_block = self->scratch.bytes,
                  .block_length = (int)(self->scratch.size + 1)};
    errno = 0;
    if (self->scratch.size < INT_MAX && bam_read1(&block, self->bam) >= 0)
        return ADIAG_OK;
    return errno == ENOMEM ? OUT_OF_MEMORY(error) : refuse_bam(self, "corrupt", error);
}

adiag_status read_bam(parser *self, adiag_error *error)
{
    self->scratch.size = 0;
    TRY(parser_fill_scratch(self, WORD, error));
    self->ended = self->scratch.size == 0;
    if (self->ended)
        return ADIAG_OK;
    TRY(take_record(self, error));
    bam1_t *record = self->bam;
    stored_read read = {.letters = self->scratch.bytes, /* the record was longer than they are */
                        .length = (size_t)record->core.l_qseq,
                        .flags = record->core.flag};
    if (read.flags & NOT_PRIMARY)
        return ADIAG_OK;

    TRY(begin_read(self, bam_get_qname(record), error));
    if (self->keeper) {
        const uint32_t *runs = bam_get_cigar(record), count = record->core.n_cigar;
        const bool clipped = count && (bam_cigar_op(runs[0]) == BAM_CHARD_CLIP ||
                                       bam_cigar_op(runs[count - 1]) == BAM_CHARD_CLIP);
        TRY(keep_bam_tags(self, record, clipped, error));
    }
    const uint8_t *bases = bam_get_seq(record);
    uint8_t *qualities = bam_get_qual(record);
    read.qualities = read.length && qualities[0] != NO_QUALITY ? (char *)qualities : NULL;
    for (size_t i = 0; i < read.length; i++) {
        read.letters[i] = seq_nt16_str[bam_seqi(bases, i)];
        qualities[i] += '!';
    }
    return add_read(self, &read, error);
}
