/* Some records of a sequence file in memory: the unit in which input is read and aligned. */
#ifndef IO_SEQUENCES_BLOCK_H
#define IO_SEQUENCES_BLOCK_H

#include "io/byte_buffer.h"

/* The tags of base modifications, which hold only while a read keeps its first base. Each name is
 * followed by a '*', for any type. */
#define MODIFICATION_TAGS "MM*ML*MN*Mm*Ml*"

/* What a read from SAM or BAM keeps for a new alignment. */
typedef struct read_fields {
    uint16_t flags;      /* those that describe the read: paired, first, last, failed, duplicate */
    const uint8_t *tags; /* in BAM's encoding, and checked */
    size_t tags_size;
} read_fields;

/* The buffers move as they grow, so a block holds offsets and sizes until it is closed. */
typedef struct record_entry {
    size_t name_start; /* a description, if they are kept, follows the name's terminator */
    uint32_t length, tags_size;
    uint16_t flags;
    bool has_qualities, circular;
} record_entry;

/* Starts as {0}. Reading into a used block reuses its memory, which is much the quickest.
 * Letters are in upper case, and in DNA U has become T and X has become N. */
typedef struct sequence_block {
    size_t count;
    size_t letters; /* in all its records */
    size_t first;   /* records that the source gave before these */
    bool last;      /* the source is known to have no more */
    bool has_mates; /* some read from SAM or BAM is one of a pair */
    const adiag_sequence *sequences;
    const char *const *names;     /* any bytes but white space */
    const char *const *qualities; /* a character for each letter, unterminated; NULL for a record
                                     that has none */
    const bool *circular;         /* whole records that say so; NULL if there is none */
    /* These three are NULL unless sequence_options asks for them. */
    const char *const *descriptions; /* "" for none; any bytes but tabs and line ends */
    const char *const *unmasked;     /* the letters as they were before masking, unterminated */
    const read_fields *sam;          /* also NULL unless the input is SAM or BAM */
    /* Where a region starts in its record, from 0, and that record's length. Else both are 0. */
    size_t offset, whole_length;
    struct block_storage {
        byte_buffer letters, qualities, names, tags, unmasked;
        byte_buffer entries;  /* an array of record_entry */
        byte_buffer views[7]; /* the arrays above */
    } storage;
} sequence_block;

/* The length of record `index` before any region was cut from it. */
static inline size_t sequence_block_whole_length(const sequence_block *block, size_t index)
{
    return block->whole_length ? block->whole_length : block->sequences[index].length;
}

void sequence_block_free(sequence_block *block);

/* For the readers. They empty a block, append each record's bytes and its entry to the storage, and
 * close it, which points its arrays there. */
void sequence_block_empty(sequence_block *block);
void sequence_block_close(sequence_block *block, bool descriptions, bool sam);
/* After closing: replaces the lower-case letters by `unknown`, and counts them. */
size_t sequence_block_mask(sequence_block *block, char unknown);

#endif
