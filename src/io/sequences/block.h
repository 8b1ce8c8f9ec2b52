/* Some records of a sequence file in memory: the unit in which input is read and aligned. */
#ifndef IO_SEQUENCES_BLOCK_H
#define IO_SEQUENCES_BLOCK_H

#include "base/memory.h"
#include "io/byte_buffer.h"

/* The buffers move as they grow, so a block holds offsets and sizes until it is closed. */
typedef struct record_entry {
    size_t name_start;
    uint32_t length;
    bool has_qualities;
} record_entry;

/* Starts as {0}. Reading into a used block reuses its memory, which is much the quickest.
 * Letters are in upper case, and in DNA U has become T and X has become N. */
typedef struct sequence_block {
    size_t count;
    size_t letters; /* in all its records */
    size_t first;   /* records that the source gave before these */
    const adiag_sequence *sequences;
    const char *const *names;     /* any bytes but white space */
    const char *const *qualities; /* a character for each letter, unterminated; NULL for a record
                                     that has none */
    /* Where a region starts in its record, from 0, and that record's length. Else both are 0. */
    size_t offset, whole_length;
    struct {
        byte_buffer letters, qualities, names;
        GROWABLE(record_entry) entries;
        GROWABLE(adiag_sequence) sequences;
        GROWABLE(const char *) name_views, quality_views;
    } storage;
} sequence_block;

/* The length of record `index` before any region was cut from it. */
static inline size_t sequence_block_whole_length(const sequence_block *block, size_t index)
{
    return block->whole_length ? block->whole_length : block->sequences[index].length;
}

void sequence_block_free(sequence_block *block);

/* For the readers. They empty a block, append each record's bytes to its storage and add the
 * record, and close it, which points its arrays there. */
void sequence_block_empty(sequence_block *block);
adiag_status sequence_block_add(sequence_block *block, record_entry entry, adiag_error *error);
adiag_status sequence_block_close(sequence_block *block, adiag_error *error);

#endif
