#include "io/sequences/parser.h"

#include "base/digits.h"
#include "base/numbers.h"
#include "base/words.h"

#include <htslib/sam.h>
#include <stdlib.h>

bool parser_is_first(parser *self, input_warning warning)
{
    if (self->record.match == REGION_OTHER || self->warned & 1U << warning)
        return false;
    self->warned |= 1U << warning;
    return true;
}

byte_name name_byte(char byte)
{
    byte_name name;
    if (byte == ' ' || byte == '\t')
        snprintf(name.text, sizeof name.text, "a %s", byte == ' ' ? "space" : "tab");
    else if (byte > ' ' && byte <= '~')
        snprintf(name.text, sizeof name.text, "'%c'", byte);
    else
        snprintf(name.text, sizeof name.text, "byte 0x%02X", (uint8_t)byte);
    return name;
}

void parser_refuse_letter(parser *self, uint64_t line, char byte)
{
    const adiag_alphabet alphabet = self->record.alphabet;
    const bool dna = alphabet == ADIAG_ALPHABET_DNA;
    const char *advice = "";
    if (dna && (byte | CASE_BIT) == 'i')
        advice = "; if I is inosine, write N for it";
    else if (dna && normal_letter(byte, ADIAG_ALPHABET_PROTEIN, false))
        advice = "; if this is protein, use --alphabet protein";
    scanner_refuse(&self->in, line, "%s at position %zu of %.100s is not a %s letter%s",
                   name_byte(byte).text, self->record.seen + 1, record_name(self),
                   dna                                  ? "DNA"
                   : alphabet == ADIAG_ALPHABET_PROTEIN ? "protein"
                                                        : "sequence",
                   advice);
}

void parser_stop(parser *self)
{
    free(self->scratch.bytes);
    bam_destroy1(self->bam);
    sam_hdr_destroy(self->sam_header);
    ks_free(&self->sam_line);
}

void skip_space(scanner *in)
{
    while (scanner_need(in, LONGEST_BLANK) && (*in->next == '\n' || blank_size(in->next))) {
        in->line += *in->next == '\n';
        in->next += *in->next == '\n' ? 1 : blank_size(in->next);
    }
}

void parser_header(parser *self)
{
    size_t length = 1;
    const char *line = scanner_line_within(&self->in, HEADER_LIMIT, "header", &length);
    line = line ? line : ">\n";
    const char *name = skip_blanks(line + 1), *stop = name, *end = line + length;
    while (stop < end && *stop && !blank_size(stop))
        stop++;
    record_begin(self, name, (size_t)(stop - name));
    if (stop == end)
        return;
    if (memchr(stop, '\0', (size_t)(end - stop)))
        scanner_refuse(&self->in, self->in.line - 1,
                       "a NUL byte in the header: is the file damaged?");
    self->record.entry.circular = *line == '>' && says_circular(stop, end);
    record_describe(self, stop, (size_t)(end - stop));
}

void record_describe(parser *self, const char *words, size_t length)
{
    if (!self->options.keep_descriptions)
        return;
    const char *end = words + strnlen(words, length);
    words = skip_blanks(words);
    while (words < end && is_blank(end[-1]))
        end--;
    if (words >= end)
        return;
    byte_buffer *names = &self->block->storage.names;
    if (names->size - self->record.entry.name_start > HEADER_LIMIT + 2)
        scanner_refuse(&self->in, self->in.line - 1,
                       "the description is longer than the limit of 1 MiB");
    char *out = byte_buffer_room(names, (size_t)(end - words) + 1);
    out--; /* onto the description's terminator, which follows the name's if it is empty */
    if (out[-1])
        *out++ = ' ';
    for (; words < end; words++)
        *out++ = (char)(is_blank(*words) ? ' ' : *words);
    *out++ = '\0';
    text_commit(names, out);
}

const char *record_name(const parser *self)
{
    return self->block->storage.names.bytes + self->record.entry.name_start;
}

/* Only the first record that fits the region is kept. */
static void match_region(parser *self)
{
    const region_match match = region_matches(&self->region, record_name(self));
    if (match != REGION_OTHER && match == self->found)
        scanner_warn(&self->in, 0,
                     "record %zu is also named %s; the region is taken from the first",
                     self->records, record_name(self));
    else if (match != REGION_OTHER && self->found != REGION_OTHER)
        scanner_refuse(&self->in, 0,
                       "the region %.200s is both a sequence's name and a part of another; write "
                       "{NAME} or {NAME}:FROM-TO",
                       self->options.region);
    self->record.match = self->found == REGION_OTHER ? match : REGION_OTHER;
    if (self->record.match == REGION_PART) {
        self->record.from = self->region.from;
        self->record.to = self->region.to;
    } else if (self->record.match == REGION_OTHER) {
        self->record.to = 0;
        self->record.alphabet = ADIAG_ALPHABET_AUTO;
    }
}

void record_begin(parser *self, const char *name, size_t length)
{
    struct block_storage *kept = &self->block->storage;
    self->records++;
    self->record = (struct open_record){.entry.name_start = kept->names.size,
                                        .match = REGION_WHOLE,
                                        .alphabet = self->in_force,
                                        .to = SIZE_MAX,
                                        .tags_start = kept->tags.size};
    char *out = field_room(&kept->names, length);
    out = length ? mempcpy(out, name, length) : put_count(out, self->records);
    out[0] = out[1] = '\0';
    text_commit(&kept->names, out + (self->options.keep_descriptions ? 2 : 1));
    if (self->options.region)
        match_region(self);
}

/* The room of a field holds `count` of the record's letters or qualities, from number `first` on.
 * Takes in those that are wanted, and counts them. */
static size_t keep_wanted(const struct open_record *record, byte_buffer *field, size_t first,
                          size_t count)
{
    const size_t from = MAX(record->from, first), to = MIN(record->to, first + count);
    if (from >= to)
        return 0;
    if (from > first)
        memmove(field->bytes + field->size, field->bytes + field->size + (from - first), to - from);
    field->size += to - from;
    return to - from;
}

void record_commit_letters(parser *self, size_t count)
{
    struct open_record *record = &self->record;
    record->entry.length +=
        (uint32_t)keep_wanted(record, &self->block->storage.letters, record->seen, count);
    record->seen += count;
    if (record->seen > ADIAG_MAX_LENGTH)
        scanner_refuse(&self->in, self->in.line,
                       "%.100s is longer than the limit of 2,000,000,000 letters",
                       record_name(self));
}

size_t record_add_letters(parser *self, const char *at, letter_rules rules)
{
    char *room = field_room(&self->block->storage.letters, (size_t)(self->in.end - at));
    const size_t count = copy_letters(room, at, self->record.alphabet, rules);
    record_commit_letters(self, count);
    return count;
}

static void end_region(parser *self)
{
    const struct open_record *record = &self->record;
    if (record->match == REGION_PART && record->from >= record->seen)
        scanner_refuse(
            &self->in, 0,
            "the region %.200s starts past the end of the sequence, which has %zu letters",
            self->options.region, record->seen);
    if (record->to > record->seen && record->to != SIZE_MAX)
        scanner_warn(&self->in, 0, "the region %s is cut at the end of the sequence, letter %zu",
                     self->options.region, record->seen);
    self->found = record->match;
    self->block->offset = record->from;
    self->block->whole_length = record->seen;
}

void record_end(parser *self, bool has_qualities)
{
    struct open_record *record = &self->record;
    struct block_storage *kept = &self->block->storage;
    if (self->in.status != ADIAG_OK)
        return;
    if (has_qualities) {
        kept->qualities.size -= record->seen;
        keep_wanted(record, &kept->qualities, 0, record->seen);
    }
    if (record->match == REGION_OTHER) {
        kept->names.size = record->entry.name_start;
        kept->tags.size = record->tags_start;
        return;
    }
    if (self->options.region)
        end_region(self);
    record->entry.tags_size = (uint32_t)(kept->tags.size - record->tags_start);
    record->entry.has_qualities = has_qualities;
    record->entry.circular &= !self->options.linear && record->entry.length == record->seen;
    byte_buffer_append(&kept->entries, &record->entry, sizeof record->entry);
    self->block->count++;
    self->block->letters += record->entry.length;
}
