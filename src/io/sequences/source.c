#include "io/sequences/source.h"

#include "base/numbers.h"
#include "base/status.h"
#include "io/sequences/parser.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

/* The bytes of names and tags that a record may have before they count as letters of its block. */
enum { TEXT_PER_RECORD = 64 };

struct sequence_source {
    parser parser;
    const char *path; /* NULL for a literal */
    char bare_name[NAME_MAX + 1];
    byte_buffer read_groups;
    adiag_sample sample; /* of no letters if the format declares the alphabet */
    GROWABLE(adiag_sequence) sampled;
    char first_letters[ADIAG_SAMPLE_LETTERS]; /* as they are written, never masked */
    size_t given;                             /* records, in this pass */
    size_t letters_given, letters_masked;
    bool wildcards;
    size_t part_letters; /* no record starts after so many; SIZE_MAX for the whole input */
};

static bool is_pipe(const sequence_source *self)
{
    return self->path && !self->parser.in.file.is_file;
}

static void read_record(parser *reader)
{
    reader->read_record(reader);
    reader->ended = scanner_need(&reader->in, 1) == 0;
}

/* The input must be at its start. */
static void start_pass(sequence_source *self)
{
    parser *reader = &self->parser;
    reader->records = reader->warned = 0;
    reader->mate_due = false;
    reader->found = REGION_OTHER;
    reader->read_record = read_bare;
    if (self->path)
        parser_start(reader);
    reader->ended = self->path && scanner_need(&reader->in, 1) == 0;
    reader->read_groups = NULL;
    self->given = self->letters_given = self->letters_masked = 0;
    self->part_letters = SIZE_MAX;
}

adiag_status sequences_rewind(sequence_source *self, adiag_error *error)
{
    self->parser.in.warn = NULL; /* all has been said once */
    scanner_restart(&self->parser.in, 0);
    start_pass(self);
    return scanner_status(&self->parser.in, error);
}

/* ---- Opening ---- */

/* A pipe cannot be read again, so the sampled text is held. Where headers take most of it, sampling
 * stops after ENOUGH_TEXT bytes, or after MOST_TEXT if there has been no letter yet. */
enum { ENOUGH_TEXT = 1 << 20, MOST_TEXT = 64 << 20 };

/* Parses the window alone, with a copy of the parser, so that nothing is used up. Counts the
 * letters. */
static size_t sample_window(sequence_source *self)
{
    scanner *in = &self->parser.in;
    sequence_block block = {0};
    parser copy = {self->parser.read_record, *in, self->bare_name, .block = &block};
    copy.in.ended = true;
    copy.in.warn = NULL;
    size_t taken = self->sample.count = 0;
    while (!copy.ended && taken < ADIAG_SAMPLE_LETTERS) {
        sequence_block_empty(&block);
        read_record(&copy);
        const size_t added = MIN(block.storage.letters.size, ADIAG_SAMPLE_LETTERS - taken);
        GROW(self->sampled, self->sample.count + 1);
        if (added)
            self->sampled.at[self->sample.count++] = (adiag_sequence){
                memcpy(self->first_letters + taken, block.storage.letters.bytes, added), added};
        taken += added;
    }
    const bool cut_by_window = !in->ended && copy.in.end - copy.in.next < LONGEST_BLANK;
    if (!cut_by_window)
        in->status = scanner_status(&copy.in, &in->error);
    parser_stop(&copy);
    sequence_block_free(&block);
    return taken;
}

/* Looks ahead of a parser that is at its first record. */
static void take_sample(sequence_source *self)
{
    scanner *in = &self->parser.in;
    self->sample = (adiag_sample){sequences_name(self), .known = self->parser.declared};
    for (size_t bytes = ADIAG_SAMPLE_LETTERS; !self->sample.known && scanner_need(in, bytes);
         bytes *= 2) {
        const size_t letters = sample_window(self);
        if (in->ended || letters == ADIAG_SAMPLE_LETTERS ||
            bytes >= (letters ? ENOUGH_TEXT : MOST_TEXT))
            break;
    }
    self->sample.sequences = self->sampled.at;
}

static sequence_source *create(const char *bare_name, const sequence_options *options)
{
    sequence_source *self = must_have(calloc(1, sizeof *self));
    for (size_t i = 0; bare_name[i] && i < NAME_MAX; i++)
        self->bare_name[i] = (char)((uint8_t)bare_name[i] <= ' ' ? '_' : bare_name[i]);
    self->parser = (parser){.in = {.warn = options->warn, .user = options->user},
                            .bare_name = self->bare_name,
                            .options = *options,
                            .read_groups = options->keep_sam_fields ? &self->read_groups : NULL};
    if (options->region)
        region_parse(&self->parser.region, options->region);
    return self;
}

static adiag_status finish_opening(sequence_source *self, sequence_source **source,
                                   adiag_error *error)
{
    start_pass(self);
    take_sample(self);
    adiag_status status = scanner_status(&self->parser.in, error);
    if (status == ADIAG_OK)
        status =
            adiag_guess_alphabet(&self->sample, &self->sample, &self->parser.in_force, NULL, error);
    *source = status == ADIAG_OK ? self : NULL;
    if (status != ADIAG_OK)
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
    self->path = path;
    scanner_open(&self->parser.in, path, options->threads);
    if (is_pipe(self) && options->rewindable && !options->region)
        stream_keep_copy(&self->parser.in.file);
    return finish_opening(self, source, error);
}

adiag_status sequences_literal(const char *name, const char *letters,
                               const sequence_options *options, sequence_source **source,
                               adiag_error *error)
{
    sequence_source *self = create(name, options);
    scanner_open_literal(&self->parser.in, name, letters);
    return finish_opening(self, source, error);
}

void sequences_close(sequence_source *self)
{
    if (!self)
        return;
    parser_stop(&self->parser);
    scanner_close(&self->parser.in);
    free(self->read_groups.bytes);
    free(self->sampled.at);
    free(self);
}

const char *sequences_name(const sequence_source *self)
{
    return self->parser.in.file.name.text;
}

const char *sequences_read_groups(const sequence_source *self)
{
    return self->read_groups.size ? self->read_groups.bytes : "";
}

const adiag_sample *sequences_sample(const sequence_source *self)
{
    return &self->sample;
}

void sequences_set_alphabet(sequence_source *self, adiag_alphabet alphabet, bool wildcards)
{
    self->parser.in_force = alphabet;
    self->wildcards = wildcards;
}

/* ---- Reading ---- */

/* Reads the region's record from where the index points, or else goes back to the start. The parser
 * counts the letters itself, so gaps in the record or a stale index cannot change the result. */
static void read_indexed(sequence_source *self)
{
    parser *reader = &self->parser;
    if (faidx_seek(&reader->region, self->path, &reader->in)) {
        scanner_start_text(&reader->in);
        if (*reader->in.next == '>')
            read_fasta(reader);
    }
    reader->ended = reader->block->count == 1 && reader->in.status == ADIAG_OK;
    if (!reader->ended) {
        void (*warn)(void *, const char *) = reader->in.warn;
        sequence_block_empty(reader->block);
        sequences_rewind(self, &(adiag_error){0});
        reader->in.warn = warn;
    }
}

/* Without an index all of the input is read, so that damage or a second match is noticed. */
static void read_region(sequence_source *self)
{
    parser *reader = &self->parser;
    if (reader->read_record == read_fasta && !is_pipe(self) && strcmp(self->path, "-") != 0)
        read_indexed(self);
    while (!reader->ended)
        read_record(reader);
    const sequence_region *region = &reader->region;
    const adiag_sequence name = region->part.letters ? region->part : region->whole;
    if (reader->block->count == 0)
        scanner_refuse(&reader->in, 0, "no sequence is named '%.*s'%s%s",
                       (int)MIN(name.length, 200), name.letters, region->flaw ? ", and " : "",
                       region->flaw ? region->flaw : "");
}

static void read_records(parser *reader, size_t max_records, size_t max_letters, size_t max_text)
{
    const sequence_block *block = reader->block;
    while (!reader->ended && block->count < max_records && block->letters < max_letters &&
           block->storage.names.size + block->storage.tags.size < max_text)
        read_record(reader);
    if (reader->ended && reader->records == 0)
        scanner_refuse(&reader->in, 0, "no sequences");
}

/* At the end of a pass. FASTA drops digits, so a file of qualities would pass for empty records. */
static void warn_if_blank(const sequence_source *self)
{
    const parser *reader = &self->parser;
    if (self->letters_given == 0 && self->path && !reader->options.region)
        scanner_warn(&reader->in, 0, "none of its records has any letters");
    if (self->letters_given > 0 && self->letters_masked == self->letters_given)
        scanner_warn(
            &reader->in, 0,
            "all of its letters are in lower case, so --mask lowercase leaves none to align");
    else if (self->letters_masked && self->wildcards)
        scanner_warn(
            &reader->in, 0,
            "--mask turns its lower-case letters into N, and as a wildcard N matches every base");
}

/* What must still be read to get past so many letters, without parting a read from its mate. */
static size_t letters_before(const sequence_source *self, size_t end)
{
    return MAX(end - MIN(self->letters_given, end), (size_t)self->parser.mate_due);
}

adiag_status sequences_read(sequence_source *self, size_t max_records, size_t max_letters,
                            sequence_block *block, adiag_error *error)
{
    parser *reader = &self->parser;
    const size_t left = letters_before(self, self->part_letters);
    const bool had_ended = reader->ended;
    const bool unbounded =
        max_records > SIZE_MAX / 2 / TEXT_PER_RECORD || max_letters > SIZE_MAX / 2;
    sequence_block_empty(reader->block = block);
    if (reader->options.region && !reader->ended)
        read_region(self);
    else
        read_records(reader, max_records, MIN(max_letters, left),
                     unbounded ? SIZE_MAX : max_letters + max_records * TEXT_PER_RECORD);
    if (reader->in.status != ADIAG_OK) {
        sequence_block_empty(block);
        return scanner_status(&reader->in, error);
    }
    const bool is_sam = reader->read_record == read_sam || reader->read_record == read_bam;
    sequence_block_close(block, reader->options.keep_descriptions,
                         reader->options.keep_sam_fields && is_sam);
    if (reader->options.mask_lowercase)
        self->letters_masked +=
            sequence_block_mask(block, reader->in_force == ADIAG_ALPHABET_DNA ? 'N' : 'X');
    block->first = self->given;
    self->given += block->count;
    self->letters_given += block->letters;
    if (reader->ended && !had_ended)
        warn_if_blank(self);
    block->last = reader->ended || !letters_before(self, self->part_letters);
    return ADIAG_OK;
}

/* Passes the records that start within the first so many letters. */
static adiag_status skip_to(sequence_source *self, size_t letters, adiag_error *error)
{
    sequence_block block = {0};
    adiag_status status = ADIAG_OK;
    while (status == ADIAG_OK && !self->parser.ended && letters_before(self, letters))
        status = sequences_read(self, 1 << 16, MIN(letters_before(self, letters), 1 << 20), &block,
                                error);
    sequence_block_free(&block);
    return status;
}

bool sequences_forgo_rewind(sequence_source *self)
{
    stream_drop_copy(&self->parser.in.file);
    return is_pipe(self);
}

/* total * index / count, without overflow. */
static size_t part_start(size_t total, uint32_t index, uint32_t count)
{
    return total / count * index + total % count * index / count;
}

adiag_status sequences_keep_part(sequence_source *self, uint32_t index, uint32_t count,
                                 adiag_error *error)
{
    if (is_pipe(self) || self->parser.options.region)
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "%s: a %s cannot be taken in parts",
                    sequences_name(self), is_pipe(self) ? "pipe" : "region");
    TRY(skip_to(self, SIZE_MAX, error));
    const size_t total = self->letters_given + 1; /* empty records may start at the very end */
    TRY(sequences_rewind(self, error));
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
    return !self->path ? 0 : is_pipe(self) ? (double)NAN : scanner_progress(&self->parser.in);
}
