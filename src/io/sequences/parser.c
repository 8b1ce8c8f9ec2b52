#include "io/sequences/parser.h"

#include "base/numbers.h"
#include "base/words.h"
#include "io/sequences/letters.h"

#include <htslib/sam.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

adiag_status parser_refuse(const parser *self, uint64_t line, adiag_error *error,
                           const char *format, ...)
{
    char *message = error->message;
    const char *name = self->text.name;
    if (!self->input)
        snprintf(message, sizeof error->message, "the %s given with --literal: ", name);
    else if (line)
        snprintf(message, sizeof error->message, "%s: line %" PRIu64 ": ", name, line);
    else
        snprintf(message, sizeof error->message, "%s: record %zu: ", name, self->records);
    const size_t used = strlen(message);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message + used, sizeof error->message - used, format, arguments);
    va_end(arguments);
    return ADIAG_ERROR_FORMAT;
}

bool parser_is_first(parser *self, input_warning warning)
{
    if (self->match == REGION_OTHER || self->warned & 1U << warning)
        return false;
    self->warned |= 1U << warning;
    return true;
}

void parser_warn(const parser *self, const char *format, ...)
{
    if (!self->options->warn)
        return;
    adiag_error warning;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(warning.message, sizeof warning.message, format, arguments);
    va_end(arguments);
    self->options->warn(self->options->user, warning.message);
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

adiag_status parser_refuse_letter(const parser *self, uint64_t line, char byte, adiag_error *error)
{
    const char *cause = "is not a sequence letter";
    if (self->alphabet == ADIAG_ALPHABET_DNA && (byte | CASE_BIT) == 'i')
        cause = "is not a DNA letter; if I is inosine, write N for it";
    else if (self->alphabet == ADIAG_ALPHABET_DNA &&
             normal_letter(byte, ADIAG_ALPHABET_PROTEIN, false))
        cause = "is not a DNA letter; if this is protein, use --alphabet protein";
    else if (self->alphabet == ADIAG_ALPHABET_PROTEIN)
        cause = "is not a protein letter";
    else if (self->alphabet == ADIAG_ALPHABET_DNA)
        cause = "is not a DNA letter";
    return parser_refuse(self, line, error, "%s at position %zu of %.100s %s", name_byte(byte).text,
                         self->letters.seen + 1, record_name(self), cause);
}

void parser_stop(parser *self)
{
    text_close(&self->text);
    free(self->scratch.bytes);
    bam_destroy1(self->bam);
}

void parser_open_block(parser *self, sequence_block *block)
{
    sequence_block_empty(block);
    self->block = block;
    self->letters.buffer = &block->storage.letters;
    self->qualities.buffer = &block->storage.qualities;
}

adiag_status parser_fill_scratch(parser *self, size_t size, adiag_error *error)
{
    while (self->scratch.size < size) {
        const size_t wanted = MIN(size - self->scratch.size, 1 << 16);
        char *room = byte_buffer_room(&self->scratch, wanted);
        if (!room)
            return OUT_OF_MEMORY(error);
        size_t count;
        TRY(stream_read(self->input, room, wanted, &count, error));
        self->scratch.size += count;
        if (count < wanted)
            break;
    }
    return ADIAG_OK;
}

adiag_status parser_skip_space(parser *self, adiag_error *error)
{
    text *in = &self->text;
    for (;;) {
        if (in->end - in->next < LONGEST_BLANK)
            TRY(text_need(in, LONGEST_BLANK, error));
        const size_t size = *in->next == '\n' ? 1 : blank_size(in->next);
        if (!size)
            return ADIAG_OK;
        in->line += *in->next == '\n';
        in->next += size;
    }
}

adiag_status parser_header(parser *self, adiag_error *error)
{
    const uint64_t number = self->text.line;
    char *line;
    size_t length;
    const adiag_status status = text_line(&self->text, HEADER_LIMIT, &line, &length, error);
    if (status == ADIAG_ERROR_LIMIT)
        (void)parser_refuse(self, number, error, "the header is longer than the limit of 1 MiB");
    TRY(status);
    const char *name = skip_blanks(line + 1), *stop = name, *end = line + length;
    while (stop < end && *stop && !blank_size(stop))
        stop++;
    if (stop < end && memchr(stop, '\0', (size_t)(end - stop)))
        return parser_refuse(self, number, error, "a NUL byte in the header: is the file damaged?");
    TRY(record_begin(self, name, (size_t)(stop - name), error));
    self->circular = *line == '>' && !self->options->linear && says_circular(stop, end);
    return record_describe(self, stop, (size_t)(end - stop), error);
}

adiag_status record_describe(parser *self, const char *words, size_t length, adiag_error *error)
{
    if (!self->options->keep_descriptions)
        return ADIAG_OK;
    const char *end = words + strnlen(words, length);
    words = skip_blanks(words);
    while (words < end && is_blank(end[-1]))
        end--;
    if (words >= end)
        return ADIAG_OK;
    byte_buffer *names = &self->block->storage.names;
    if (names->size - self->name_start > HEADER_LIMIT + 2)
        return parser_refuse(self, self->text.line - 1, error,
                             "the description is longer than the limit of 1 MiB");
    char *out = byte_buffer_room(names, (size_t)(end - words) + 1);
    if (!out)
        return OUT_OF_MEMORY(error);
    out--; /* onto the description's terminator, which follows the name's if it is empty */
    if (out[-1])
        *out++ = ' ';
    for (; words < end; words++)
        *out++ = (char)(is_blank(*words) ? ' ' : *words);
    *out++ = '\0';
    names->size = (size_t)(out - names->bytes);
    return ADIAG_OK;
}

const char *record_name(const parser *self)
{
    return self->block->storage.names.bytes + self->name_start;
}

/* Only the first record that fits the region is kept. */
static adiag_status match_region(parser *self, adiag_error *error)
{
    self->match = region_matches(self->region, record_name(self));
    if (self->match == REGION_OTHER || self->found == REGION_OTHER)
        return ADIAG_OK;
    if (self->match != self->found)
        return FAIL(error, ADIAG_ERROR_INPUT,
                    "%s: the region %.200s is both a sequence's name and a part of another; write "
                    "{NAME} or {NAME}:FROM-TO",
                    self->text.name, self->region->text);
    parser_warn(self, "%s: record %zu is also named %s; the region is taken from the first",
                self->text.name, self->records, record_name(self));
    self->match = REGION_OTHER;
    return ADIAG_OK;
}

static void field_begin(field_buffer *self, size_t from, size_t to)
{
    *self =
        (field_buffer){.buffer = self->buffer, .start = self->buffer->size, .from = from, .to = to};
}

adiag_status record_begin(parser *self, const char *name, size_t length, adiag_error *error)
{
    char number[24];
    self->records++;
    if (length == 0) {
        length = (size_t)snprintf(number, sizeof number, "%zu", self->records);
        name = number;
    }
    byte_buffer *names = &self->block->storage.names;
    self->name_start = names->size;
    self->tags_start = self->block->storage.tags.size;
    const size_t terminators = self->options->keep_descriptions ? 2 : 1;
    if (!byte_buffer_append(names, name, length) || !byte_buffer_append(names, "\0", terminators))
        return OUT_OF_MEMORY(error);

    self->match = REGION_WHOLE;
    if (self->region)
        TRY(match_region(self, error));
    const size_t from = self->match == REGION_PART ? self->region->from : 0;
    const size_t to = self->match == REGION_PART    ? self->region->to
                      : self->match == REGION_WHOLE ? SIZE_MAX
                                                    : 0;
    self->alphabet = self->match == REGION_OTHER ? ADIAG_ALPHABET_AUTO : self->in_force;
    field_begin(&self->letters, from, to);
    field_begin(&self->qualities, from, to);
    return ADIAG_OK;
}

static adiag_status end_region(parser *self, adiag_error *error)
{
    const size_t length = self->letters.seen;
    if (self->match == REGION_PART && self->region->from >= length)
        return FAIL(error, ADIAG_ERROR_INPUT,
                    "%s: the region %.200s starts past the end of the sequence, which has %zu "
                    "letters",
                    self->text.name, self->region->text, length);
    if (self->match == REGION_PART && self->region->to > length && self->region->to != SIZE_MAX)
        parser_warn(self, "%s: the region %s is cut at the end of the sequence, letter %zu",
                    self->text.name, self->region->text, length);
    self->found = self->match;
    self->block->offset = self->letters.from;
    self->block->whole_length = length;
    return ADIAG_OK;
}

adiag_status record_end(parser *self, bool has_qualities, adiag_error *error)
{
    sequence_block *block = self->block;
    if (self->match == REGION_OTHER) {
        block->storage.names.size = self->name_start;
        block->storage.tags.size = self->tags_start;
        return ADIAG_OK;
    }
    if (self->region)
        TRY(end_region(self, error));
    const size_t kept = block->storage.letters.size - self->letters.start;
    const record_entry entry = {
        self->name_start, (uint32_t)kept, (uint32_t)(block->storage.tags.size - self->tags_start),
        self->flags,      has_qualities,  self->circular && kept == self->letters.seen};
    return sequence_block_add(block, entry, error);
}

adiag_status record_fill(parser *self, const char *letters, const char *qualities, size_t length,
                         adiag_error *error)
{
    char *letter_room = field_room(&self->letters, length);
    char *quality_room = field_room(&self->qualities, qualities ? length : 0);
    if (!letter_room || !quality_room)
        return OUT_OF_MEMORY(error);
    memcpy(letter_room, letters, length);
    TRY(record_commit_letters(self, length, error));
    if (qualities) {
        memcpy(quality_room, qualities, length);
        field_commit(&self->qualities, length);
    }
    return record_end(self, qualities != NULL, error);
}

void field_commit(field_buffer *self, size_t count)
{
    const size_t first = MAX(self->from, self->seen), last = MIN(self->to, self->seen + count);
    if (first < last) {
        char *room = self->buffer->bytes + self->buffer->size;
        if (first > self->seen)
            memmove(room, room + (first - self->seen), last - first);
        self->buffer->size += last - first;
    }
    self->seen += count;
}

adiag_status record_commit_letters(parser *self, size_t count, adiag_error *error)
{
    field_commit(&self->letters, count);
    if (self->letters.seen <= ADIAG_MAX_LENGTH)
        return ADIAG_OK;
    (void)parser_refuse(self, self->text.line, error,
                        "%.100s is longer than the limit of 2,000,000,000 letters",
                        record_name(self));
    return ADIAG_ERROR_LIMIT;
}
