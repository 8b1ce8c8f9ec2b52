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

adiag_status sequence_block_close(sequence_block *block, bool descriptions, bool sam,
                                  adiag_error *error)
{
    struct block_storage *kept = &block->storage;
    TRY(RESERVE(kept->sequences, block->count, error));
    TRY(RESERVE(kept->name_views, block->count, error));
    TRY(RESERVE(kept->quality_views, block->count, error));
    TRY(RESERVE(kept->description_views, descriptions ? block->count : 0, error));
    TRY(RESERVE(kept->sam, sam ? block->count : 0, error));
    TRY(RESERVE(kept->circular, block->count, error));
    if (!byte_buffer_room(&kept->letters, 0) || !byte_buffer_room(&kept->qualities, 0) ||
        !byte_buffer_room(&kept->tags, 0))
        return OUT_OF_MEMORY(error);
    const char *letter = kept->letters.bytes, *quality = kept->qualities.bytes;
    const uint8_t *tags = (const uint8_t *)kept->tags.bytes;
    for (size_t i = 0; i < block->count; i++) {
        const record_entry entry = kept->entries.at[i];
        const char *name = kept->names.bytes + entry.name_start;
        kept->sequences.at[i] = (adiag_sequence){letter, entry.length};
        kept->name_views.at[i] = name;
        kept->quality_views.at[i] = entry.has_qualities ? quality : NULL;
        kept->circular.at[i] = entry.circular;
        block->circular = entry.circular ? kept->circular.at : block->circular;
        if (descriptions)
            kept->description_views.at[i] = name + strlen(name) + 1;
        if (sam)
            kept->sam.at[i] = (read_fields){entry.flags, tags, entry.tags_size};
        letter += entry.length;
        quality += entry.has_qualities ? entry.length : 0;
        tags += entry.tags_size;
    }
    block->sequences = kept->sequences.at;
    block->names = kept->name_views.at;
    block->qualities = kept->quality_views.at;
    block->descriptions = descriptions ? kept->description_views.at : NULL;
    block->sam = sam ? kept->sam.at : NULL;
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
    free(block->storage.circular.at);
    *block = (sequence_block){0};
}
