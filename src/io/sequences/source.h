/* Sequences from a file in any of the formats of docs/input.md, or from the command line, a block
 * at a time. A source serves one thread at a time; a block owns its memory and may go to any
 * thread. */
#ifndef IO_SEQUENCES_SOURCE_H
#define IO_SEQUENCES_SOURCE_H

#include "io/sequences/block.h"

typedef struct sequence_source sequence_source;

typedef struct sequence_options {
    const char *region;  /* NAME[:FROM-TO], which makes that the only record; NULL: all records */
    bool rewindable;     /* keep a temporary copy of what a pipe gives, unless a region is taken */
    int threads;         /* for BGZF */
    bool mask_lowercase; /* lower-case letters become N or X */
    bool keep_descriptions;
    bool keep_sam_fields;                          /* mate flags, tags and read groups */
    bool linear;                                   /* no record is marked circular */
    void (*warn)(void *user, const char *message); /* may be NULL */
    void *user;
} sequence_options;

/* Opens a local path or "-", and judges its alphabet. An input with no records is an error, here
 * or at the first read. The strings must outlive the source. */
adiag_status sequences_open(const char *path, const sequence_options *options,
                            sequence_source **source, adiag_error *error);
/* One record called `name`, whose letters are read as those of a FASTA record are. */
adiag_status sequences_literal(const char *name, const char *letters,
                               const sequence_options *options, sequence_source **source,
                               adiag_error *error);
void sequences_close(sequence_source *self);

/* What messages call it. */
const char *sequences_name(const sequence_source *self);
/* Under keep_sam_fields, the @RG lines of the header, each with its newline. Else "". */
const char *sequences_read_groups(const sequence_source *self);

/* Its first letters. */
const adiag_sample *sequences_sample(const sequence_source *self);
/* Call before the first read, which otherwise takes the source's own judged alphabet. Under
 * `wildcards` an N will match every base. */
void sequences_set_alphabet(sequence_source *self, adiag_alphabet alphabet, bool wildcards);

/* Fills the block until it has `max_records` records, or at least `max_letters` letters, or names,
 * descriptions and tags of more bytes than `max_letters` and 64 for each of `max_records`. Only a
 * block that is `last` can be empty. */
adiag_status sequences_read(sequence_source *self, size_t max_records, size_t max_letters,
                            sequence_block *block, adiag_error *error);
/* Goes back to the first record. A pipe must have been opened as rewindable. */
adiag_status sequences_rewind(sequence_source *self, adiag_error *error);
/* Stops keeping a copy of a pipe, once it is known that one pass will do. False for any other
 * input, which can still be rewound. */
bool sequences_forgo_rewind(sequence_source *self);

/* Before the first read, narrows a file to part `index`, from 0, of `count`: runs of whole records
 * with about as many letters each, which may be empty. It takes a pass over the file to count
 * them, and holds until a rewind. */
adiag_status sequences_keep_part(sequence_source *self, uint32_t index, uint32_t count,
                                 adiag_error *error);

/* Roughly the share of the input that has been read; NaN for a pipe, which has no size. */
double sequences_progress(const sequence_source *self);

#endif
