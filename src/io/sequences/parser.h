/* What the readers of the formats share. A reader calls record_begin with a name, adds letters and
 * qualities, and calls record_end. The parser keeps in its block the part that a region asks for. A
 * new format needs a reader, and a branch in parser_start. */
#ifndef IO_SEQUENCES_PARSER_H
#define IO_SEQUENCES_PARSER_H

#include "io/scanner.h"
#include "io/sequences/letters.h"
#include "io/sequences/source.h"

#include <htslib/kstring.h>

enum { HEADER_LIMIT = 1 << 20 };

/* ---- Regions, as samtools writes them ---- */

/* A name may itself hold a colon, so it takes the records to tell what NAME:FROM-TO means. */
typedef struct sequence_region {
    adiag_sequence whole; /* the name of a record to take whole; its letters are NULL for none */
    adiag_sequence part;  /* the name of a record to cut, likewise */
    size_t from, to;      /* from 0 and half-open; `to` is SIZE_MAX for the end */
    const char *flaw;     /* why what follows the last colon is no range, or NULL */
} sequence_region;

typedef enum region_match { REGION_OTHER, REGION_WHOLE, REGION_PART } region_match;

void region_parse(sequence_region *self, const char *text);
region_match region_matches(const sequence_region *self, const char *name);

/* Restarts the input where the PATH.fai of `samtools faidx`, with PATH.gzi for BGZF, says that the
 * region's record has its header. That is only a hint: an index can be stale. False when the index
 * does not help, and the input may then be anywhere. */
bool faidx_seek(const sequence_region *region, const char *path, scanner *in);

/* ---- The parser ---- */

/* What a source warns of once, at the first record that gives cause. */
typedef enum input_warning {
    WARNED_PLACEHOLDER,
    WARNED_WORDS,
    WARNED_DOT,
    WARNED_TAG
} input_warning;

typedef struct parser parser;

/* Reads one record, and moves to the next or to the end. */
typedef void record_reader(parser *self);

struct parser {
    record_reader *read_record;
    scanner in;
    const char *bare_name; /* for letters that have no header */
    sequence_options options;
    sequence_region region;   /* if the options have one */
    adiag_alphabet in_force;  /* ADIAG_ALPHABET_AUTO while it is being judged */
    adiag_alphabet declared;  /* by the format or the first record; else ADIAG_ALPHABET_AUTO */
    byte_buffer *read_groups; /* takes a SAM header's, unless it is NULL */
    sequence_block *block;
    size_t records; /* begun so far, kept or not */
    bool ended;
    region_match found; /* how the region has been met so far */
    unsigned warned;    /* a bit for each input_warning */
    bool
        mate_due; /* the last read is the first of a pair, so no part of the file should end here */

    struct open_record {
        record_entry entry;
        region_match match;
        adiag_alphabet alphabet;
        size_t seen;     /* letters, kept or not */
        size_t from, to; /* the part to keep */
        size_t tags_start;
    } record;

    byte_buffer scratch;
    /* For htslib to decode BAM, and to turn tags from text into BAM's encoding and back. */
    struct bam1_t *bam;
    struct sam_hdr_t *sam_header;
    kstring_t sam_line;
};

record_reader read_fasta, read_bare, read_fastq, read_sam, read_bam, read_flat_file, read_abif;

/* Whether a line starts as a SAM record does: name, flag, reference, position, mapping quality. */
bool is_sam_record(const char *line);
void read_sam_header(parser *self);
void read_bam_header(parser *self);

/* These add to the record the tags of a SAM line or of self->bam that do not describe the old
 * alignment. A read that is `clipped` hard, or cut by a region, loses its base modifications, which
 * count from its start. */
void keep_sam_tags(parser *self, const char *tags, const char *end, bool clipped);
void keep_bam_tags(parser *self, bool clipped);

/* Whether a line opens a GenBank or an EMBL record. If so, gives the alphabet that it states, or
 * ADIAG_ALPHABET_AUTO. */
bool is_flat_file_record(const char *line, adiag_alphabet *stated);

#define ABIF_MAGIC "ABIF" /* its terminator is the high byte of the version */

/* Detects the format, picks read_record, and moves to the first record. */
void parser_start(parser *self);
/* Frees what the readers have allocated. */
void parser_stop(parser *self);

/* Skips white space, blank lines included, so that the text is at its end or at something. */
void skip_space(scanner *in);

/* Takes the line that starts at a '>' or '@', and begins the record that it names. */
void parser_header(parser *self);
void record_begin(parser *self, const char *name, size_t length);
/* Adds words to the record's description, if those are kept. */
void record_describe(parser *self, const char *words, size_t length);
const char *record_name(const parser *self);
/* Its qualities, if it has any, are the last in the block: one for each letter seen. */
void record_end(parser *self, bool has_qualities);

/* Room for `count` bytes and the overshoot of the copies in io/sequences/letters.h. */
static inline char *field_room(byte_buffer *field, size_t count)
{
    return byte_buffer_room(field, count + WINDOW_PADDING);
}

/* Counts the letters written to the room of the block's, and keeps those that are wanted. */
void record_commit_letters(parser *self, size_t count);
/* Adds the run of letters that starts at a place in the window, and gives its length. */
size_t record_add_letters(parser *self, const char *at, letter_rules rules);

/* For the byte that follows the record's letters so far. */
void parser_refuse_letter(parser *self, uint64_t line, char byte);
/* True the first time that it is asked about a warning, in a record that is kept. */
bool parser_is_first(parser *self, input_warning warning);

typedef struct byte_name {
    char text[32];
} byte_name;

/* Such as "'?'", "a tab" or "byte 0x1B". */
byte_name name_byte(char byte);

#endif
