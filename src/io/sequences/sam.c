/* SAM and BAM as reads: the primary records, turned back to the strand that was sequenced.
 * htslib's SAM reader is not used: it gives no cause for a bad record, and needs a header, which
 * `samtools view` leaves out. */
#define HTS_ALLOW_UNALIGNED 0 /* a count lies at any address */
#include "io/sequences/parser.h"

#include <errno.h>
#include <htslib/hts_endian.h>
#include <htslib/sam.h>
#include <stdlib.h>

enum { NAME = 0, FLAG = 1, CIGAR = 5, LETTERS = 9, QUALITIES = 10, FIELDS = 11 };
enum { NOT_PRIMARY = BAM_FSECONDARY | BAM_FSUPPLEMENTARY, NO_QUALITY = 0xFF };
enum { READ_FLAGS = BAM_FPAIRED | BAM_FREAD1 | BAM_FREAD2 | BAM_FQCFAIL | BAM_FDUP };

#define WORD sizeof(uint32_t)

static void begin_read(parser *self, const char *name, unsigned flags)
{
    const size_t word = strcspn(name, " \t\v\f\r\n");
    record_begin(self, name, word == 1 && *name == '*' ? 0 : word);
    self->record.entry.flags = flags & READ_FLAGS;
    self->block->has_mates |= flags & BAM_FPAIRED;
    self->mate_due = flags & BAM_FREAD1 && !self->mate_due;
}

/* White space or a zero follows the letters and the qualities, which may be NULL. */
static void end_read(parser *self, adiag_sequence read, const char *qualities, bool reversed)
{
    scanner *in = &self->in;
    struct block_storage *kept = &self->block->storage;
    const letter_rules rules = {.in_read = true, .keeps_case = self->options.mask_lowercase};
    char *letters = field_room(&kept->letters, read.length);
    const size_t count =
        read.length ? copy_letters(letters, read.letters, self->record.alphabet, rules) : 0;
    if (reversed)
        adiag_reverse_complement(letters, count, letters);
    record_commit_letters(self, count);
    if (count < read.length && read.letters[count] == '=')
        scanner_refuse(in, in->line - 1, "%.100s has '=' for the bases that match its reference",
                       record_name(self));
    else if (count < read.length)
        parser_refuse_letter(self, in->line - 1, read.letters[count]);
    if (qualities) {
        char *marks = field_room(&kept->qualities, read.length);
        if (copy_visible(marks, qualities) < read.length)
            scanner_refuse(in, in->line - 1, "%.100s has a quality outside 0 to 93",
                           record_name(self));
        for (size_t i = 0; reversed && i < read.length; i++)
            marks[i] = qualities[read.length - 1 - i];
        kept->qualities.size += read.length;
    }
    record_end(self, qualities != NULL);
}

/* Takes the @RG lines among some lines of a header, and keeps them terminated. */
static void keep_read_groups(byte_buffer *groups, const char *lines, size_t size)
{
    const char *end = lines + strnlen(lines, size);
    for (const char *stop; groups && lines < end; lines = stop + 1) {
        stop = memchr(lines, '\n', (size_t)(end - lines));
        stop = stop ? stop : end;
        if (strncmp(lines, "@RG\t", 4) == 0) {
            byte_buffer_append(groups, lines, (size_t)(stop - lines));
            text_commit(groups, stpcpy(byte_buffer_room(groups, sizeof "\n"), "\n"));
        }
    }
}

/* ---- SAM ---- */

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

static void add_line(parser *self, const char *line, size_t length)
{
    scanner *in = &self->in;
    adiag_sequence fields[FIELDS];
    const size_t count = split_fields(line, length, fields);
    if (count < FIELDS) {
        scanner_refuse(in, in->line - 1,
                       "a SAM record has 11 tab-separated fields or more, and this has %zu", count);
        return;
    }
    const unsigned long flags = strtoul(fields[FLAG].letters, NULL, 10);
    if (after_number(fields[FLAG].letters) != fields[FLAG].letters + fields[FLAG].length ||
        flags > UINT16_MAX)
        scanner_refuse(in, in->line - 1, "the SAM flag is not a number of 16 bits");
    if (flags & NOT_PRIMARY)
        return;

    begin_read(self, fields[NAME].letters, (unsigned)flags);
    const adiag_sequence read = is_absent(fields[LETTERS]) ? (adiag_sequence){0} : fields[LETTERS];
    const adiag_sequence qualities = fields[QUALITIES];
    if (!is_absent(qualities) && qualities.length != read.length) {
        scanner_refuse(in, in->line - 1, "%.100s has %zu letters but %zu qualities",
                       record_name(self), read.length, qualities.length);
        return;
    }
    if (self->options.keep_sam_fields)
        keep_sam_tags(self, qualities.letters + qualities.length, line + length,
                      memchr(fields[CIGAR].letters, 'H', fields[CIGAR].length) != NULL);
    end_read(self, read, is_absent(qualities) ? NULL : qualities.letters, flags & BAM_FREVERSE);
}

/* Careless conversions from FASTQ leave the '@' on a name, which makes no header of it. */
static bool is_header_line(const char *line)
{
    return *line == '@' && !is_sam_record(line);
}

void read_sam_header(parser *self)
{
    scanner *in = &self->in;
    const char *line;
    size_t length;
    while (scanner_need(in, HEAD_SIZE) && is_header_line(in->next) &&
           (line = scanner_line(in, &length))) {
        keep_read_groups(self->read_groups, line, length);
        skip_space(in);
    }
}

void read_sam(parser *self)
{
    size_t length;
    const char *line = scanner_line(&self->in, &length);
    if (line && !is_header_line(line) && skip_blanks(line) != line + length)
        add_line(self, line, length);
}

/* ---- BAM ---- */

static char *take_bytes(parser *self, size_t size)
{
    char *bytes = scanner_take(&self->in, size);
    if (!bytes)
        scanner_refuse(&self->in, 0, "the BAM data is truncated, after %zu reads", self->records);
    return bytes;
}

static size_t take_count(parser *self)
{
    const char *word = take_bytes(self, WORD);
    return word ? le_to_u32((const uint8_t *)word) : 0;
}

/* The magic bytes, a counted text, and a count of references: each a counted name and a length. */
void read_bam_header(parser *self)
{
    take_bytes(self, WORD);
    const size_t text_size = take_count(self);
    const char *text = take_bytes(self, text_size);
    if (text)
        keep_read_groups(self->read_groups, text, text_size);
    for (size_t left = take_count(self); left > 0 && self->in.status == ADIAG_OK; left--)
        take_bytes(self, take_count(self) + WORD);
}

/* bam_read1 is given the record as the block in hand, which the window's padding keeps from running
 * out. So BAM is opened, checked and copied as any other input is. */
static bool take_record(parser *self)
{
    scanner *in = &self->in;
    scanner_need(in, WORD);
    const size_t size = WORD + le_to_u32((const uint8_t *)in->next);
    BGZF block = {.uncompressed_block = take_bytes(self, size), .block_length = (int)(size + 1)};
    if (!self->bam)
        self->bam = must_have(bam_init1());
    errno = 0;
    if (!block.uncompressed_block || size >= INT_MAX || bam_read1(&block, self->bam) < 0)
        scanner_refuse(in, 0, "the BAM data is corrupt, after %zu reads", self->records);
    must(errno != ENOMEM);
    return in->status == ADIAG_OK;
}

void read_bam(parser *self)
{
    if (!take_record(self) || self->bam->core.flag & NOT_PRIMARY)
        return;
    const bam1_t *record = self->bam;
    begin_read(self, bam_get_qname(record), record->core.flag);
    self->in.line++;
    const uint32_t *runs = bam_get_cigar(record), count = record->core.n_cigar;
    if (self->options.keep_sam_fields)
        keep_bam_tags(self, count && (bam_cigar_op(runs[0]) == BAM_CHARD_CLIP ||
                                      bam_cigar_op(runs[count - 1]) == BAM_CHARD_CLIP));
    const size_t length = (size_t)record->core.l_qseq;
    const uint8_t *bases = bam_get_seq(record), *stored = bam_get_qual(record);
    char *letters = field_room(&self->scratch, 2 * length), *qualities = letters + length + 1;
    for (size_t i = 0; i < length; i++) {
        letters[i] = seq_nt16_str[bam_seqi(bases, i)];
        qualities[i] = (char)(stored[i] + '!');
    }
    letters[length] = qualities[length] = '\0';
    end_read(self, (adiag_sequence){letters, length},
             length && stored[0] != NO_QUALITY ? qualities : NULL, bam_is_rev(record));
}
