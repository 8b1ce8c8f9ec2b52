/* SAM and BAM as reads: the primary records, turned back to the strand that was sequenced.
 * htslib's readers are not used: they give no cause for a bad record, need a SAM header, which
 * `samtools view` leaves out, and allocate whatever a damaged BAM claims. */
#include "base/numbers.h"
#include "base/status.h"
#include "io/sequences/letters.h"
#include "io/sequences/sam_keeper.h"

#include <htslib/hts_endian.h>
#include <htslib/sam.h>
#include <stdlib.h>

enum { NAME = 0, FLAG = 1, CIGAR = 5, LETTERS = 9, QUALITIES = 10, FIELDS = 11 };
enum { NOT_PRIMARY = BAM_FSECONDARY | BAM_FSUPPLEMENTARY, NO_QUALITY = 0xFF };
enum { READ_FLAGS = BAM_FPAIRED | BAM_FREAD1 | BAM_FREAD2 | BAM_FQCFAIL | BAM_FDUP };

/* A read as it is stored, in memory that may be changed. */
typedef struct stored_read {
    char *letters; /* terminated */
    char *qualities;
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
    for (size_t i = 0; i < read->length; i++) {
        const char letter = normal_letter(read->letters[i], self->alphabet, true);
        if (read->letters[i] == '=')
            return parser_refuse(self, read->line, error,
                                 "%.100s has '=' for the bases that match its reference",
                                 record_name(self));
        if (!letter) {
            self->letters.seen = i;
            return parser_refuse_letter(self, read->line, read->letters + i, error);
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

static adiag_status begin_read(parser *self, const char *name, size_t length, adiag_error *error)
{
    size_t word = 0;
    while (word < length && name[word] && name[word] != '\n' && name[word] != '\r' &&
           !is_blank(name[word]))
        word++;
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

    TRY(begin_read(self, fields[NAME].letters, fields[NAME].length, error));
    read.length = is_absent(fields[LETTERS]) ? 0 : fields[LETTERS].length;
    const bool has_qualities = !is_absent(fields[QUALITIES]);
    if (has_qualities && fields[QUALITIES].length != read.length)
        return parser_refuse(self, read.line, error, "%.100s has %zu letters but %zu qualities",
                             record_name(self), read.length, fields[QUALITIES].length);
    if (!(read.letters = byte_buffer_room(&self->scratch, 2 * read.length + 1)))
        return OUT_OF_MEMORY(error);
    memcpy(read.letters, fields[LETTERS].letters, read.length);
    read.letters[read.length] = '\0';
    if (has_qualities)
        read.qualities =
            memcpy(read.letters + read.length + 1, fields[QUALITIES].letters, read.length);
    if (self->keeper) {
        const char *tags = fields[QUALITIES].letters + fields[QUALITIES].length;
        const bool clipped = memchr(fields[CIGAR].letters, 'H', fields[CIGAR].length) != NULL;
        TRY(keep_sam_tags(self, tags, (size_t)(line + length - tags),
                          !clipped && self->match == REGION_WHOLE, error));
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

/* Puts the next bytes in the scratch buffer. */
static adiag_status take_bytes(parser *self, size_t size, adiag_error *error)
{
    self->scratch.size = 0;
    TRY(parser_fill_scratch(self, size, error));
    return self->scratch.size < size ? refuse_bam(self, "truncated", error) : ADIAG_OK;
}

/* With `ended`, the stream may end in place of the number. */
static adiag_status take_number(parser *self, size_t *number, bool *ended, adiag_error *error)
{
    uint8_t bytes[4] = {0};
    size_t count;
    TRY(stream_read(self->input, bytes, sizeof bytes, &count, error));
    *number = le_to_u32(bytes);
    if (ended && count == 0)
        *ended = true;
    else if (count < sizeof bytes)
        return refuse_bam(self, "truncated", error);
    return ADIAG_OK;
}

adiag_status read_bam_header(parser *self, adiag_error *error)
{
    size_t size, references;
    TRY(take_bytes(self, 4, error)); /* the magic bytes */
    TRY(take_number(self, &size, NULL, error));
    TRY(take_bytes(self, size, error));
    if (self->keeper)
        TRY(keep_read_groups(self->keeper, self->scratch.bytes, size, error));
    TRY(take_number(self, &references, NULL, error));
    for (size_t i = 0; i < references; i++) {
        TRY(take_number(self, &size, NULL, error));
        TRY(take_bytes(self, size + 4, error)); /* a name and a length */
    }
    return ADIAG_OK;
}

/* A record has fixed fields, then its name, CIGAR, bases at two to a byte, qualities and tags. */
enum { AT_NAME_SIZE = 8, AT_CIGAR_COUNT = 12, AT_FLAGS = 14, AT_LENGTH = 16, AT_NAME = 32 };

static bool is_clipped_hard(const char *cigar, const char *end)
{
    return cigar < end &&
           (bam_cigar_op(*cigar) == BAM_CHARD_CLIP || bam_cigar_op(end[-4]) == BAM_CHARD_CLIP);
}

adiag_status read_bam(parser *self, adiag_error *error)
{
    size_t size;
    TRY(take_number(self, &size, &self->ended, error));
    if (self->ended)
        return ADIAG_OK;
    if (size < AT_NAME)
        return refuse_bam(self, "corrupt", error);
    TRY(take_bytes(self, size, error));
    const uint8_t *record = (const uint8_t *)self->scratch.bytes;
    stored_read read = {.length = le_to_u32(record + AT_LENGTH),
                        .flags = le_to_u16(record + AT_FLAGS)};
    const size_t name_size = record[AT_NAME_SIZE];
    const size_t at_bases = AT_NAME + name_size + (size_t)4 * le_to_u16(record + AT_CIGAR_COUNT);
    const size_t at_qualities = at_bases + DIVIDE_UP(read.length, 2);
    if (at_qualities + read.length > size)
        return refuse_bam(self, "corrupt", error);
    if (read.flags & NOT_PRIMARY)
        return ADIAG_OK;

    if (!(read.letters = byte_buffer_room(&self->scratch, read.length + 1)))
        return OUT_OF_MEMORY(error);
    read.letters[read.length] = '\0';
    char *bytes = self->scratch.bytes;
    TRY(begin_read(self, bytes + AT_NAME, name_size, error));
    if (self->keeper) {
        const size_t at_tags = at_qualities + read.length;
        const bool clipped = is_clipped_hard(bytes + AT_NAME + name_size, bytes + at_bases);
        TRY(keep_bam_tags(self, bytes + at_tags, size - at_tags,
                          !clipped && self->match == REGION_WHOLE, error));
    }
    const uint8_t *bases = (const uint8_t *)bytes + at_bases;
    for (size_t i = 0; i < read.length; i++)
        read.letters[i] = seq_nt16_str[bam_seqi(bases, i)];
    if (read.length && (uint8_t)bytes[at_qualities] != NO_QUALITY) {
        read.qualities = bytes + at_qualities;
        for (size_t i = 0; i < read.length; i++)
            read.qualities[i] = (char)((uint8_t)read.qualities[i] + '!');
    }
    return add_read(self, &read, error);
}
