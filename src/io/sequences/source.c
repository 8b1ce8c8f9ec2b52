#include "io/sequences/source.h"

#include "base/numbers.h"
#include "base/status.h"
#include "io/sequences/letters.h"
#include "io/sequences/sam_keeper.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

/* The bytes of names and tags that a record may have before they count as letters of its block. */
enum { TEXT_PER_RECORD = 64 };

struct sequence_source {
    const char *path; /* NULL for a literal */
    const char *name;
    char bare_name[NAME_MAX + 1];
    stream *input;
    byte_buffer literal;
    sequence_options options;
    sequence_region region;
    adiag_sample sample; /* of no letters if the format declares the alphabet */
    GROWABLE(adiag_sequence) sampled;
    char first_letters[ADIAG_SAMPLE_LETTERS]; /* as they are written, never masked */
    parser parser;
    sam_keeper keeper;
    size_t given; /* records, in this pass */
    size_t letters_given, letters_masked;
    size_t part_letters; /* no record starts after so many; SIZE_MAX for the whole input */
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
                            .in_force = self->parser.in_force,
                            .bare_name = self->bare_name,
                            .options = &self->options,
                            .keeper = self->options.keep_sam_fields ? &self->keeper : NULL,
                            .region = self->options.region ? &self->region : NULL};
    self->given = self->letters_given = self->letters_masked = 0;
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

adiag_status sequences_rewind(sequence_source *self, adiag_error *error)
{
    self->options.warn = NULL; /* all has been said once */
    if (self->input)
        TRY(stream_restart(self->input, 0, error));
    return start_pass(self, error);
}

/* ---- Opening ---- */

/* A pipe cannot be read again, so the sampled text is held. Where headers take most of it, sampling
 * stops after ENOUGH_TEXT bytes, or after MOST_TEXT if there has been no letter yet. */
enum { ENOUGH_TEXT = 1 << 20, MOST_TEXT = 64 << 20 };

/* Parses the window alone, with a copy of the parser, so that nothing is used up. */
static adiag_status sample_window(sequence_source *self, bool is_whole, size_t *taken,
                                  adiag_error *error)
{
    const sequence_options silent = {0};
    sequence_block block = {0};
    parser copy = self->parser;
    copy.text.decoder = NULL;
    copy.options = &silent;
    copy.region = NULL;
    copy.keeper = NULL;
    parser_open_block(&copy, &block);
    adiag_status status = ADIAG_OK;
    *taken = self->sample.count = 0;
    while (status == ADIAG_OK && !copy.ended && *taken < ADIAG_SAMPLE_LETTERS) {
        block.count = block.storage.names.size = 0; /* only the letters are wanted */
        status = RESERVE(self->sampled, self->sample.count + 1, error);
        if (status == ADIAG_OK)
            status = copy.read_record(&copy, error);
        const size_t added = MIN(block.storage.letters.size, ADIAG_SAMPLE_LETTERS) - *taken;
        if (added)
            self->sampled.at[self->sample.count++] = (adiag_sequence){
                memcpy(self->first_letters + *taken, block.storage.letters.bytes + *taken, added),
                added};
        *taken += added;
    }
    const bool cut_by_window = !is_whole && copy.text.end - copy.text.next < LONGEST_BLANK;
    parser_stop(&copy);
    sequence_block_free(&block);
    return cut_by_window && status == ADIAG_ERROR_FORMAT ? ADIAG_OK : status;
}

/* Looks ahead of a parser that is at its first record. */
static adiag_status take_sample(sequence_source *self, adiag_error *error)
{
    text *ahead = &self->parser.text;
    self->sample = (adiag_sample){self->name, .known = self->parser.declared};
    for (size_t bytes = ADIAG_SAMPLE_LETTERS, letters; !self->parser.declared; bytes *= 2) {
        TRY(text_need(ahead, bytes, error));
        const bool is_whole = (size_t)(ahead->end - ahead->next) < bytes;
        TRY(sample_window(self, is_whole, &letters, error));
        if (is_whole || letters == ADIAG_SAMPLE_LETTERS ||
            bytes >= (letters ? ENOUGH_TEXT : MOST_TEXT))
            break;
    }
    self->sample.sequences = self->sampled.at;
    return adiag_guess_alphabet(&self->sample, &self->sample, &self->parser.in_force, NULL, error);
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
        status = take_sample(self, error);
    self->keeper.has_header = true;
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
    if (is_pipe(self) && options->rewindable && !options->region)
        stream_keep_copy(self->input);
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
    sam_keeper_free(&self->keeper);
    stream_close(self->input);
    free(self->literal.bytes);
    free(self->sampled.at);
    free(self);
}

const char *sequences_name(const sequence_source *self)
{
    return self->name;
}

const char *sequences_read_groups(const sequence_source *self)
{
    return self->keeper.read_groups.size ? self->keeper.read_groups.bytes : "";
}

const adiag_sample *sequences_sample(const sequence_source *self)
{
    return &self->sample;
}

void sequences_set_alphabet(sequence_source *self, adiag_alphabet alphabet)
{
    self->parser.in_force = alphabet;
}

/* ---- Reading ---- */

/* Whether the region's record was read from where the index points. The parser counts the letters
 * itself, so gaps in the record or a stale index cannot change the result. */
static bool read_indexed(sequence_source *self, sequence_block *block)
{
    adiag_error ignored;
    parser *reader = &self->parser;
    reset_parser(self);
    parser_open_block(&self->parser, block);
    reader->read_record = read_fasta;
    reader->ended = faidx_seek(&self->region, self->path, self->input) &&
                    text_open(&reader->text, self->input, &ignored) == ADIAG_OK &&
                    *reader->text.next == '>' && read_fasta(reader, &ignored) == ADIAG_OK &&
                    block->count == 1;
    return reader->ended;
}

/* Without an index all of the input is read, so that damage or a second match is noticed. */
static adiag_status read_region(sequence_source *self, sequence_block *block, adiag_error *error)
{
    parser *reader = &self->parser;
    if (reader->read_record == read_fasta && !is_pipe(self) && faidx_is_current(self->path)) {
        if (read_indexed(self, block))
            return ADIAG_OK;
        const sequence_options options = self->options;
        TRY(sequences_rewind(self, error));
        self->options = options;
        parser_open_block(&self->parser, block);
    }
    while (!reader->ended)
        TRY(reader->read_record(reader, error));
    if (block->count)
        return ADIAG_OK;
    const sequence_region *region = &self->region;
    const adiag_sequence name = region->part.letters ? region->part : region->whole;
    return FAIL(error, ADIAG_ERROR_INPUT, "%s: no sequence is named '%.*s'%s%s", self->name,
                (int)MIN(name.length, 200), name.letters, region->flaw ? ", and " : "",
                region->flaw ? region->flaw : "");
}

static adiag_status read_records(sequence_source *self, const fill_limits *limits,
                                 adiag_error *error)
{
    parser *reader = &self->parser;
    const bool has_fast_path =
        (reader->read_record == read_fasta || reader->read_record == read_fastq) &&
        !self->options.mask_lowercase && !self->options.keep_descriptions;
    while (!reader->ended && !sequence_block_is_full(reader->block, limits)) {
        TRY(reader->read_record(reader, error));
        if (has_fast_path)
            read_fast_path(reader, limits);
    }
    if (reader->ended && reader->records == 0)
        return FAIL(error, ADIAG_ERROR_FORMAT, "%s: no sequences", self->name);
    return ADIAG_OK;
}

static adiag_status read_block(sequence_source *self, const fill_limits *limits,
                               sequence_block *block, adiag_error *error)
{
    parser_open_block(&self->parser, block);
    TRY(self->parser.region && !self->parser.ended ? read_region(self, block, error)
                                                   : read_records(self, limits, error));
    const bool is_sam =
        self->parser.read_record == read_sam || self->parser.read_record == read_bam;
    TRY(sequence_block_close(block, self->options.keep_descriptions,
                             self->options.keep_sam_fields && is_sam, error));
    if (!self->options.mask_lowercase)
        return ADIAG_OK;
    return sequence_block_mask(block, self->parser.in_force == ADIAG_ALPHABET_DNA ? 'N' : 'X',
                               &self->letters_masked, error);
}

/* At the end of a pass. FASTA drops digits, so a file of qualities would pass for empty records. */
static void warn_if_blank(const sequence_source *self)
{
    if (self->letters_given == 0 && self->input && !self->options.region)
        parser_warn(&self->parser, "%s: none of its records has any letters", self->name);
    if (self->letters_given > 0 && self->letters_masked == self->letters_given)
        parser_warn(
            &self->parser,
            "%s: all of its letters are in lower case, so --mask lowercase leaves none to align",
            self->name);
    else if (self->letters_masked && self->options.wildcards)
        parser_warn(&self->parser,
                    "%s: --mask turns its lower-case letters into N, and as a wildcard N matches "
                    "every base",
                    self->name);
}

/* What must still be read to get past so many letters, without parting a read from its mate. */
static size_t letters_before(const sequence_source *self, size_t end)
{
    return MAX(end - MIN(self->letters_given, end), (size_t)self->parser.mate_due);
}

adiag_status sequences_read(sequence_source *self, size_t max_records, size_t max_letters,
                            sequence_block *block, adiag_error *error)
{
    const size_t left = letters_before(self, self->part_letters);
    const bool had_ended = self->parser.ended;
    const bool unbounded =
        max_records > SIZE_MAX / 2 / TEXT_PER_RECORD || max_letters > SIZE_MAX / 2;
    const fill_limits limits = {max_records, MIN(max_letters, left),
                                unbounded ? SIZE_MAX : max_letters + max_records * TEXT_PER_RECORD};
    const adiag_status status = read_block(self, &limits, block, error);
    if (status != ADIAG_OK) {
        block->count = block->letters = 0;
        return status;
    }
    block->first = self->given;
    self->given += block->count;
    self->letters_given += block->letters;
    if (self->parser.ended && !had_ended)
        warn_if_blank(self);
    block->last = self->parser.ended || !letters_before(self, self->part_letters);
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
    if (self->input)
        stream_drop_copy(self->input);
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
    if (is_pipe(self) || self->options.region)
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "%s: a %s cannot be taken in parts", self->name,
                    is_pipe(self) ? "pipe" : "region");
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
    if (!self->input || is_pipe(self))
        return self->input ? -1 : 0;
    return stream_progress(self->input) * text_progress(&self->parser.text);
}
