/* What the readers of the formats share. A reader calls record_begin with a name, writes letters
 * and qualities to the two field buffers, and calls record_end. The parser keeps in its block the
 * part that a region asks for. A new format needs a reader, and a branch in parser_start. */
#ifndef IO_SEQUENCES_PARSER_H
#define IO_SEQUENCES_PARSER_H

#include "io/sequences/region.h"
#include "io/sequences/source.h"
#include "io/text.h"

enum { HEADER_LIMIT = 1 << 20 };
/* Of a line that is held whole, such as a SAM record with its letters and qualities. */
#define LINE_LIMIT ((size_t)2 * ADIAG_MAX_LENGTH + HEADER_LIMIT)

/* The letters or the qualities of the record being read. */
typedef struct field_buffer {
    byte_buffer *buffer;
    size_t start;    /* where the record begins in the buffer */
    size_t seen;     /* kept or not */
    size_t from, to; /* the part to keep */
} field_buffer;

/* What a source warns of once, at the first record that gives cause. */
typedef enum input_warning {
    WARNED_PLACEHOLDER,
    WARNED_WORDS,
    WARNED_DOT,
    WARNED_TAG
} input_warning;

typedef struct parser parser;

/* Reads one record, or sets `ended`. */
typedef adiag_status record_reader(parser *self, adiag_error *error);

struct parser {
    record_reader *read_record;
    text text;
    stream *input;         /* NULL for a literal */
    const char *bare_name; /* for letters that have no header */
    const sequence_options *options;
    const sequence_region *region; /* NULL: every record, whole */
    adiag_alphabet in_force;       /* ADIAG_ALPHABET_AUTO while it is being judged */
    adiag_alphabet declared;       /* by the format or the first record; else ADIAG_ALPHABET_AUTO */
    struct sam_keeper *keeper;     /* NULL unless SAM's fields are kept */
    sequence_block *block;
    size_t records; /* begun so far, kept or not */
    bool ended;
    region_match found; /* how the region has been met so far */
    unsigned warned;    /* a bit for each input_warning */

    /* The record being read. */
    region_match match;
    adiag_alphabet alphabet;
    size_t name_start, tags_start;
    uint16_t flags;
    bool mate_due; /* it is the first of a pair, so no part of the file should end after it */
    bool circular;
    field_buffer letters, qualities;
    byte_buffer scratch;
    struct bam1_t *bam;
};

record_reader read_fasta, read_bare, read_fastq, read_sam, read_bam, read_flat_file, read_abif;

/* Reads records for as long as they suit it (fast_path.c), and leaves the next to those above. */
void read_fast_path(parser *self, const fill_limits *limits);

/* Whether a line starts as a SAM record does: name, flag, reference, position, mapping quality. */
bool is_sam_record(const char *line);
adiag_status read_sam_header(parser *self, adiag_error *error);
adiag_status read_bam_header(parser *self, adiag_error *error);

/* Whether a line opens a GenBank or an EMBL record. If so, gives the alphabet that it states, or
 * ADIAG_ALPHABET_AUTO. */
bool is_flat_file_record(const char *line, adiag_alphabet *stated);
/* Whether these bytes, which a zero follows, open an ABIF file. */
bool is_abif(const char *bytes);

/* Detects the format, picks read_record, and moves to the first record. */
adiag_status parser_start(parser *self, adiag_error *error);
/* Frees what the readers have allocated. */
void parser_stop(parser *self);

/* Empties the block and makes it the one to fill. */
void parser_open_block(parser *self, sequence_block *block);

/* For the binary formats: reads on until the scratch buffer has `size` bytes, or the input ends.
 * The buffer grows only as they arrive, whatever size a damaged file claims. */
adiag_status parser_fill_scratch(parser *self, size_t size, adiag_error *error);

/* Skips white space, blank lines included, so that the text is at its end or at something. */
adiag_status parser_skip_space(parser *self, adiag_error *error);
/* Takes the line that starts at a '>' or '@', and begins the record that it names. */
adiag_status parser_header(parser *self, adiag_error *error);
adiag_status record_begin(parser *self, const char *name, size_t length, adiag_error *error);
/* Adds words to the record's description, if those are kept. */
adiag_status record_describe(parser *self, const char *words, size_t length, adiag_error *error);
adiag_status record_end(parser *self, bool has_qualities, adiag_error *error);
/* A whole record at once. Its letters are normal already, and `qualities` may be NULL. */
adiag_status record_fill(parser *self, const char *letters, const char *qualities, size_t length,
                         adiag_error *error);
const char *record_name(const parser *self);

/* Room for `count` bytes and the overshoot of the copies in io/sequences/letters.h; NULL when
 * memory is out. */
static inline char *field_room(field_buffer *self, size_t count)
{
    return byte_buffer_room(self->buffer, count + TEXT_PADDING);
}
/* Counts the bytes written there, and keeps those that are wanted. */
void field_commit(field_buffer *self, size_t count);
/* The same for the letters, which have a limit. */
adiag_status record_commit_letters(parser *self, size_t count, adiag_error *error);

/* These name the input and the line, or for line 0 the record. */
adiag_status parser_refuse(const parser *self, uint64_t line, adiag_error *error,
                           const char *format, ...) __attribute__((format(printf, 4, 5)));
adiag_status parser_refuse_letter(const parser *self, uint64_t line, char byte, adiag_error *error);
/* True the first time that it is asked about a warning, in a record that is kept. */
bool parser_is_first(parser *self, input_warning warning);
void parser_warn(const parser *self, const char *format, ...) __attribute__((format(printf, 2, 3)));

typedef struct byte_name {
    char text[32];
} byte_name;

/* Such as "'?'", "a tab" or "byte 0x1B". */
byte_name name_byte(char byte);

#endif
