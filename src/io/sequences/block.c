#include "io/sequences/block.h"

#include "base/status.h"

#include <stdlib.h>

void sequence_block_empty(sequence_block *block)
{
    *block = (sequence_block){.storage = block->storage};
    block->storage.letters.size = block->storage.qualities.size = block->storage.names.size = 0;
}

adiag_status sequence_block_add(sequence_block *block, record_entry entry, adiag_error *error)
{
    TRY(RESERVE(block->storage.entries, block->count + 1, error));
    block->storage.entries.at[block->count++] = entry;
    block->letters += entry.length;
    return ADIAG_OK;
}

adiag_status sequence_block_close(sequence_block *block, adiag_error *error)
{
    TRY(RESERVE(block->storage.sequences, block->count, error));
    TRY(RESERVE(block->storage.name_views, block->count, error));
    TRY(RESERVE(block->storage.quality_views, block->count, error));
    if (!byte_buffer_room(&block->storage.letters, 0) ||
        !byte_buffer_room(&block->storage.qualities, 0))
        return OUT_OF_MEMORY(error);
    const char *letter = block->storage.letters.bytes, *quality = block->storage.qualities.bytes;
    for (size_t i = 0; i < block->count; i++) {
        const record_entry entry = block->storage.entries.at[i];
        block->storage.sequences.at[i] = (adiag_sequence){letter, entry.length};
        block->storage.name_views.at[i] = block->storage.names.bytes + entry.name_start;
        block->storage.quality_views.at[i] = entry.has_qualities ? quality : NULL;
        letter += entry.length;
        quality += entry.has_qualities ? entry.length : 0;
    }
    block->sequences = block->storage.sequences.at;
    block->names = block->storage.name_views.at;
    block->qualities = block->storage.quality_views.at;
    return ADIAG_OK;
}

void sequence_block_free(sequence_block *block)
{
    free(block->storage.letters.bytes);
    free(block->storage.qualities.bytes);
    free(block->storage.names.bytes);
    free(block->storage.entries.at);
    free(block->storage.sequences.at);
    free(block->storage.name_views.at);
    free(block->storage.quality_views.at);
    *block = (sequence_block){0};
}
