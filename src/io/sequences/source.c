#include "io/sequences/source.h"

#include "base/numbers.h"
#include "base/status.h"
#include "io/sequences/faidx.h"
#include "io/sequences/sam_keeper.h"
#include "io/sequences/sample.h"
#include "io/sequences/spool.h"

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
    adiag_alphabet in_force;
    input_sample sample;
    parser parser;
    sam_keeper keeper;
    bool is_sam;  /* or BAM */
    size_t given; /* records, in this pass */
    size_t letters_given, letters_masked;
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

static adiag_status restart(sequence_source *self, adiag_error *error)
{
    self->options.warn = NULL; /* all has been said once */
    self->options.marked_circular = NULL;
    if (self->input)
        TRY(stream_restart(self->input, 0, error));
    return start_pass(self, error);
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
        status = sample_take(&self->sample, &self->parser, error);
    if (status == ADIAG_OK)
        status = sample_judge(&self->sample, &self->sample, &self->in_force, NULL, error);
    self->keeper.has_header = true;
    self->is_sam = self->parser.read_record == read_sam || self->parser.read_record == read_bam;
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
    sam_keeper_free(&self->keeper);
    spool_close(&self->spool);
    stream_close(self->input);
    free(self->literal.bytes);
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

adiag_status sequences_judge(const sequence_source *query, const sequence_source *target,
                             bool expects_dna, adiag_alphabet *alphabet, adiag_error *error)
{
    bool doubtful;
    TRY(sample_judge(&query->sample, &target->sample, alphabet, &doubtful, error));
    if (doubtful && expects_dna) {
        *alphabet = ADIAG_ALPHABET_DNA;
        return ADIAG_OK;
    }
    const bool is_dna = *alphabet == ADIAG_ALPHABET_DNA;
    if (doubtful)
        parser_warn(&query->parser,
                    "the letters could be DNA or protein, and are read as %s; if that is wrong, "
                    "give --alphabet %s",
                    is_dna ? "DNA" : "protein", is_dna ? "protein" : "dna");
    return ADIAG_OK;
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
        TRY(restart(self, error));
        self->options = options;
        open_block(self, block);
    }
    while (!reader->ended)
        TRY(reader->read_record(reader, error));
    return block->count ? ADIAG_OK : region_refuse_missing(&self->region, self->name, error);
}

static adiag_status read_records(sequence_source *self, const fill_limits *limits,
                                 adiag_error *error)
{
    parser *reader = &self->parser;
    const bool has_fast_path =
        (reader->read_record == read_fasta || reader->read_record == read_fastq) &&
        !self->options.mask_lowercase && !self->options.keep_descriptions;
    while (!reader->ended && !sequence_block_is_full(reader->block, limits)) {
        TRY(self->replaying ? spool_read(&self->spool, reader, error)
                            : reader->read_record(reader, error));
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
    open_block(self, block);
    if (self->parser.region && !self->parser.ended) {
        TRY(read_region(self, block, error));
        self->offset = block->offset;
        self->whole_length = block->whole_length;
    } else {
        TRY(read_records(self, limits, error));
    }
    TRY(sequence_block_close(block, error));
    if (self->options.keep_descriptions)
        TRY(sequence_block_describe(block, error));
    if (self->options.keep_sam_fields && self->is_sam)
        TRY(sequence_block_list_sam_fields(block, error));
    if (self->options.rewindable && is_pipe(self) && !self->replaying)
        spool_write(&self->spool, block); /* while the letters have their case */
    if (!self->options.mask_lowercase)
        return ADIAG_OK;
    return sequence_block_mask(block, self->in_force == ADIAG_ALPHABET_DNA ? 'N' : 'X',
                               &self->letters_masked, error);
}

/* At the end of a pass. FASTA drops digits, so a file of qualities would pass for empty records. */
static void warn_if_blank(const sequence_source *self)
{
    if (self->replaying)
        return;
    if (self->letters_given == 0 && self->input && !self->options.region)
        parser_warn(&self->parser, "%s: none of its records has any letters", self->name);
    if (self->letters_given > 0 && self->letters_masked == self->letters_given)
        parser_warn(
            &self->parser,
            "%s: all of its letters are in lower case, so --mask lowercase leaves none to align",
            self->name);
}

adiag_status sequences_read(sequence_source *self, size_t max_records, size_t max_letters,
                            sequence_block *block, adiag_error *error)
{
    const size_t left = self->part_letters - MIN(self->letters_given, self->part_letters);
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
    block->offset = self->offset;
    block->whole_length = self->whole_length;
    self->given += block->count;
    self->letters_given += block->letters;
    if (self->parser.ended && !had_ended)
        warn_if_blank(self);
    block->last = self->parser.ended || self->letters_given >= self->part_letters;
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
