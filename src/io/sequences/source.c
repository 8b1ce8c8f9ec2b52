#include "io/sequences/source.h"

#include "base/numbers.h"
#include "base/status.h"
#include "io/sequences/letters.h"
#include "io/sequences/parser.h"
#include "io/sequences/spool.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

enum { SAMPLE_BYTES = 64 << 20 }; /* text that is held to find the sample, at most */

struct sequence_source {
    const char *path; /* NULL for a literal */
    const char *name;
    char bare_name[NAME_MAX + 1];
    stream *input;
    byte_buffer literal;
    sequence_options options;
    sequence_region region;
    adiag_alphabet in_force;
    adiag_sample sample; /* of first_letters, for the alphabet's guess */
    adiag_sequence sampled;
    char first_letters[ADIAG_SAMPLE_LETTERS];
    parser parser;
    size_t given; /* records, in this pass */
    size_t letters_given;
    size_t part_letters; /* no record starts after so many; SIZE_MAX for the whole input */
    spool spool;
    bool replaying;
    size_t offset, whole_length; /* the region's, which the spool does not hold */
};

static bool is_pipe(const sequence_source *self)
{
    return self->input && !stream_is_file(self->input);
}

static void reset_parser(sequence_source *self)
{
    parser_stop(&self->parser);
    self->parser = (parser){.text.name = self->name,
                            .input = self->input,
                            .bare_name = self->bare_name,
                            .options = &self->options,
                            .region = self->options.region ? &self->region : NULL};
    self->given = self->letters_given = 0;
    self->part_letters = SIZE_MAX;
}

/* The stream must be at its start. */
static adiag_status start_pass(sequence_source *self, adiag_error *error)
{
    reset_parser(self);
    if (self->input)
        return parser_start(&self->parser, error);
    self->parser.read_record = read_bare;
    self->parser.text.next = self->literal.bytes;
    self->parser.text.end = self->literal.bytes + self->literal.size;
    return ADIAG_OK;
}

static adiag_status restart(sequence_source *self, adiag_error *error)
{
    self->options.warn = NULL; /* all has been said once */
    if (self->input)
        TRY(stream_restart(self->input, 0, error));
    return start_pass(self, error);
}

/* Parses the window alone, with a copy of the parser, so that nothing is used up. */
static adiag_status sample_window(const parser *original, bool is_whole, sequence_block *sample,
                                  adiag_error *error)
{
    const sequence_options silent = {0};
    parser trial = *original;
    trial.text.decoder = NULL;
    trial.options = &silent;
    trial.region = NULL;
    parser_open_block(&trial, sample);
    adiag_status status = ADIAG_OK;
    while (status == ADIAG_OK && !trial.ended && sample->letters < ADIAG_SAMPLE_LETTERS)
        status = trial.read_record(&trial, error);
    const bool cut_by_window = !is_whole && trial.text.end - trial.text.next < LONGEST_BLANK;
    parser_stop(&trial);
    return cut_by_window && status == ADIAG_ERROR_FORMAT ? ADIAG_OK : status;
}

static adiag_status take_sample(parser *from, sequence_block *sample, adiag_error *error)
{
    for (size_t bytes = ADIAG_SAMPLE_LETTERS;; bytes *= 2) {
        TRY(text_need(&from->text, bytes, error));
        const bool is_whole = (size_t)(from->text.end - from->text.next) < bytes;
        TRY(sample_window(from, is_whole, sample, error));
        if (is_whole || sample->storage.letters.size >= ADIAG_SAMPLE_LETTERS ||
            bytes >= SAMPLE_BYTES)
            return ADIAG_OK;
    }
}

static adiag_status judge_alphabet(sequence_source *self, adiag_error *error)
{
    const bool is_bam = self->parser.read_record == read_bam;
    sequence_block first = {0};
    const adiag_status status = is_bam ? ADIAG_OK : take_sample(&self->parser, &first, error);
    self->sampled = (adiag_sequence){self->first_letters,
                                     MIN(first.storage.letters.size, ADIAG_SAMPLE_LETTERS)};
    if (self->sampled.length)
        memcpy(self->first_letters, first.storage.letters.bytes, self->sampled.length);
    sequence_block_free(&first);
    TRY(status);
    self->sample = (adiag_sample){self->name, &self->sampled, 1,
                                  is_bam ? ADIAG_ALPHABET_DNA : ADIAG_ALPHABET_AUTO};
    return sequences_judge(self, self, &self->in_force, error);
}

static sequence_source *create(const char *bare_name, const sequence_options *options)
{
    sequence_source *self = calloc(1, sizeof *self);
    if (!self)
        return NULL;
    for (size_t i = 0; bare_name[i] && i < NAME_MAX; i++)
        self->bare_name[i] = (char)((uint8_t)bare_name[i] <= ' ' ? '_' : bare_name[i]);
    self->options = *options;
    if (options->region)
        region_parse(&self->region, options->region);
    return self;
}

static adiag_status finish_opening(sequence_source *self, adiag_status status,
                                   sequence_source **source, adiag_error *error)
{
    if (status == ADIAG_OK)
        status = start_pass(self, error);
    if (status == ADIAG_OK)
        status = judge_alphabet(self, error);
    if (status == ADIAG_OK)
        *source = self;
    else
        sequences_close(self);
    return status;
}

adiag_status sequences_open(const char *path, const sequence_options *options,
                            sequence_source **source, adiag_error *error)
{
    *source = NULL;
    if (*path && !path[strspn(path, "ACDEFGHIKLMNPQRSTUVWXY")] && access(path, F_OK) != 0)
        return FAIL(error, ADIAG_ERROR_INPUT,
                    "%.200s: no such file; if this is a sequence, add --literal", path);
    sequence_source *self = create(strcmp(path, "-") == 0 ? "stdin" : basename(path), options);
    if (!self)
        return OUT_OF_MEMORY(error);
    self->path = path;
    const adiag_status status = stream_open(path, options->threads, &self->input, error);
    if (status == ADIAG_OK)
        self->name = stream_name(self->input);
    return finish_opening(self, status, source, error);
}

adiag_status sequences_literal(const char *name, const char *letters,
                               const sequence_options *options, sequence_source **source,
                               adiag_error *error)
{
    *source = NULL;
    sequence_source *self = create(name, options);
    if (!self)
        return OUT_OF_MEMORY(error);
    self->name = name;
    const size_t length = strlen(letters);
    char *copy = byte_buffer_room(&self->literal, length + TEXT_PADDING);
    if (copy) {
        memset(copy + length, 0, TEXT_PADDING);
        for (size_t i = 0; i < length; i++)
            copy[i] = (char)(letters[i] == '\r' ? '\n' : letters[i]);
        self->literal.size = length;
    }
    return finish_opening(self, copy ? ADIAG_OK : OUT_OF_MEMORY(error), source, error);
}

void sequences_close(sequence_source *self)
{
    if (!self)
        return;
    parser_stop(&self->parser);
    spool_close(&self->spool);
    stream_close(self->input);
    free(self->literal.bytes);
    free(self);
}

const char *sequences_name(const sequence_source *self)
{
    return self->name;
}

adiag_status sequences_judge(const sequence_source *query, const sequence_source *target,
                             adiag_alphabet *alphabet, adiag_error *error)
{
    adiag_error cause;
    const adiag_status status =
        adiag_guess_alphabet(&query->sample, &target->sample, alphabet, NULL, &cause);
    if (status == ADIAG_OK)
        return ADIAG_OK;
    return FAIL(error, status, "%s; if they are of one kind, say which with --alphabet",
                cause.message);
}

void sequences_set_alphabet(sequence_source *self, adiag_alphabet alphabet)
{
    self->in_force = alphabet;
}

static void open_block(sequence_source *self, sequence_block *block)
{
    self->parser.in_force = self->in_force;
    parser_open_block(&self->parser, block);
}

/* Whether the region's record was read from where the index points. The parser counts the letters
 * itself, so gaps in the record or a stale index cannot change the result. */
static bool read_indexed(sequence_source *self, sequence_block *block)
{
    adiag_error ignored;
    parser *reader = &self->parser;
    reset_parser(self);
    open_block(self, block);
    reader->ended = region_seek(&self->region, self->path, self->input) &&
                    text_open(&reader->text, self->input, &ignored) == ADIAG_OK &&
                    *reader->text.next == '>' && read_fasta(reader, &ignored) == ADIAG_OK &&
                    block->count == 1;
    return reader->ended;
}

/* Without an index all of the input is read, so that damage or a second match is noticed. */
static adiag_status read_region(sequence_source *self, sequence_block *block, adiag_error *error)
{
    parser *reader = &self->parser;
    if (reader->read_record == read_fasta && !is_pipe(self) && region_has_index(self->path)) {
        if (read_indexed(self, block))
            return ADIAG_OK;
        const sequence_options options = self->options;
        TRY(restart(self, error));
        self->options = options;
        open_block(self, block);
    }
    while (!reader->ended)
        TRY(reader->read_record(reader, error));
    return block->count ? ADIAG_OK : region_refuse_missing(&self->region, self->name, error);
}

static adiag_status read_records(sequence_source *self, size_t max_records, size_t max_letters,
                                 adiag_error *error)
{
    parser *reader = &self->parser;
    const sequence_block *block = reader->block;
    const bool is_fastx = reader->read_record == read_fasta || reader->read_record == read_fastq;
    while (!reader->ended && block->count < max_records && block->letters < max_letters) {
        TRY(self->replaying ? spool_read(&self->spool, reader, error)
                            : reader->read_record(reader, error));
        if (is_fastx)
            read_fast_path(reader, max_records, max_letters);
    }
    if (reader->ended && reader->records == 0)
        return FAIL(error, ADIAG_ERROR_FORMAT, "%s: no sequences", self->name);
    return ADIAG_OK;
}

static adiag_status read_block(sequence_source *self, size_t max_records, size_t max_letters,
                               sequence_block *block, adiag_error *error)
{
    open_block(self, block);
    if (self->parser.region && !self->parser.ended) {
        TRY(read_region(self, block, error));
        self->offset = block->offset;
        self->whole_length = block->whole_length;
    } else {
        TRY(read_records(self, max_records, max_letters, error));
    }
    return sequence_block_close(block, error);
}

/* At the end of a pass. FASTA drops digits, so a file of qualities would pass for empty records. */
static void warn_if_blank(const sequence_source *self)
{
    if (self->letters_given == 0 && self->input && !self->options.region && !self->replaying)
        parser_warn(&self->parser, "%s: none of its records has any letters", self->name);
}

adiag_status sequences_read(sequence_source *self, size_t max_records, size_t max_letters,
                            sequence_block *block, adiag_error *error)
{
    const size_t left = self->part_letters - MIN(self->letters_given, self->part_letters);
    const bool had_ended = self->parser.ended;
    const adiag_status status = read_block(self, max_records, MIN(max_letters, left), block, error);
    if (status != ADIAG_OK) {
        block->count = block->letters = 0;
        return status;
    }
    block->first = self->given;
    block->offset = self->offset;
    block->whole_length = self->whole_length;
    self->given += block->count;
    self->letters_given += block->letters;
    if (self->parser.ended && !had_ended)
        warn_if_blank(self);
    if (self->options.rewindable && is_pipe(self) && !self->replaying)
        spool_write(&self->spool, block);
    return ADIAG_OK;
}

/* Passes the records that start within the first so many letters. */
static adiag_status skip_to(sequence_source *self, size_t letters, adiag_error *error)
{
    sequence_block block = {0};
    adiag_status status = ADIAG_OK;
    while (status == ADIAG_OK && !self->parser.ended && self->letters_given < letters)
        status = sequences_read(self, 1 << 16, MIN(letters - self->letters_given, 1 << 20), &block,
                                error);
    sequence_block_free(&block);
    return status;
}

adiag_status sequences_rewind(sequence_source *self, adiag_error *error)
{
    if (!is_pipe(self))
        return restart(self, error);
    if (!self->options.rewindable)
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "%s: a pipe cannot be read twice", self->name);
    if (!self->replaying)
        TRY(skip_to(self, SIZE_MAX, error));
    TRY(spool_rewind(&self->spool, self->name, error));
    reset_parser(self);
    self->parser.region = NULL;
    self->replaying = true;
    return ADIAG_OK;
}

void sequences_forgo_rewind(sequence_source *self)
{
    if (self->replaying)
        return;
    self->options.rewindable = false;
    spool_close(&self->spool);
}

/* total * index / count, without overflow. */
static size_t part_start(size_t total, uint32_t index, uint32_t count)
{
    return total / count * index + total % count * index / count;
}

adiag_status sequences_keep_part(sequence_source *self, uint32_t index, uint32_t count,
                                 adiag_error *error)
{
    if (is_pipe(self) || self->options.region)
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "%s: a %s cannot be taken in parts", self->name,
                    is_pipe(self) ? "pipe" : "region");
    TRY(skip_to(self, SIZE_MAX, error));
    const size_t total = self->letters_given + 1; /* empty records may start at the very end */
    TRY(restart(self, error));
    TRY(skip_to(self, part_start(total, index, count), error));
    const size_t end = part_start(total, index + 1, count);
    self->part_letters = end - MIN(self->letters_given, end);
    self->given = self->letters_given = 0;
    return ADIAG_OK;
}

double sequences_progress(const sequence_source *self)
{
    if (self->parser.ended || self->letters_given >= self->part_letters)
        return 1;
    if (self->part_letters != SIZE_MAX)
        return (double)self->letters_given / (double)self->part_letters;
    if (!self->input || is_pipe(self))
        return self->input ? -1 : 0;
    return stream_progress(self->input) * text_progress(&self->parser.text);
}
