#include "io/sequences/block.h"

#include "base/status.h"
#include "io/sequences/letters.h"

#include <stdlib.h>

void sequence_block_empty(sequence_block *block)
{
    *block = (sequence_block){.storage = block->storage};
    block->storage.letters.size = block->storage.qualities.size = 0;
    block->storage.names.size = block->storage.tags.size = 0;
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

adiag_status sequence_block_describe(sequence_block *block, adiag_error *error)
{
    TRY(RESERVE(block->storage.description_views, block->count, error));
    for (size_t i = 0; i < block->count; i++)
        block->storage.description_views.at[i] = strchr(block->names[i], '\0') + 1;
    block->descriptions = block->storage.description_views.at;
    return ADIAG_OK;
}

adiag_status sequence_block_list_sam_fields(sequence_block *block, adiag_error *error)
{
    TRY(RESERVE(block->storage.sam, block->count, error));
    if (!byte_buffer_room(&block->storage.tags, 0))
        return OUT_OF_MEMORY(error);
    const uint8_t *tags = (const uint8_t *)block->storage.tags.bytes;
    for (size_t i = 0; i < block->count; i++) {
        const record_entry entry = block->storage.entries.at[i];
        block->storage.sam.at[i] = (read_fields){entry.flags, tags, entry.tags_size};
        tags += entry.tags_size;
    }
    block->sam = block->storage.sam.at;
    return ADIAG_OK;
}

adiag_status sequence_block_mask(sequence_block *block, char unknown, size_t *masked,
                                 adiag_error *error)
{
    TRY(RESERVE(block->storage.unmasked_views, block->count, error));
    const size_t size = block->letters;
    char *letters = block->storage.letters.bytes;
    char *real = byte_buffer_room(&block->storage.unmasked, size);
    if (!real)
        return OUT_OF_MEMORY(error);
    size_t count = 0;
    for (size_t i = 0; i < size; i++) {
        const char letter = letters[i];
        real[i] = (char)(is_lower(letter) ? letter - CASE_BIT : letter);
        letters[i] = (char)(is_lower(letter) ? unknown : letter);
        count += is_lower(letter);
    }
    *masked += count;
    for (size_t i = 0; i < block->count; i++)
        block->storage.unmasked_views.at[i] = real + (block->sequences[i].letters - letters);
    block->unmasked = block->storage.unmasked_views.at;
    return ADIAG_OK;
}

void sequence_block_free(sequence_block *block)
{
    free(block->storage.letters.bytes);
    free(block->storage.qualities.bytes);
    free(block->storage.names.bytes);
    free(block->storage.tags.bytes);
    free(block->storage.unmasked.bytes);
    free(block->storage.entries.at);
    free(block->storage.sequences.at);
    free(block->storage.name_views.at);
    free(block->storage.quality_views.at);
    free(block->storage.description_views.at);
    free(block->storage.unmasked_views.at);
    free(block->storage.sam.at);
    *block = (sequence_block){0};
}
