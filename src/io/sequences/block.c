#include "io/sequences/block.h"

#include "base/numbers.h"
#include "io/sequences/letters.h"

#include <stdlib.h>

enum { SEQUENCES, NAMES, QUALITIES, CIRCULAR, DESCRIPTIONS, SAM, UNMASKED };

/* An array with an element of this size for each record. */
static void *view(sequence_block *block, int which, size_t size)
{
    return byte_buffer_room(&block->storage.views[which], block->count * size);
}

void sequence_block_empty(sequence_block *block)
{
    *block = (sequence_block){.storage = block->storage};
    struct block_storage *kept = &block->storage;
    kept->letters.size = kept->qualities.size = kept->names.size = kept->tags.size =
        kept->entries.size = 0;
}

void sequence_block_close(sequence_block *block, bool has_descriptions, bool has_sam)
{
    struct block_storage *kept = &block->storage;
    adiag_sequence *sequences = view(block, SEQUENCES, sizeof *sequences);
    const char **names = view(block, NAMES, sizeof *names);
    const char **qualities = view(block, QUALITIES, sizeof *qualities);
    bool *circular = view(block, CIRCULAR, sizeof *circular);
    const char **descriptions =
        has_descriptions ? view(block, DESCRIPTIONS, sizeof *descriptions) : NULL;
    read_fields *sam = has_sam ? view(block, SAM, sizeof *sam) : NULL;
    const record_entry *entry = (const void *)kept->entries.bytes;
    const char *letter = byte_buffer_room(&kept->letters, 0) - kept->letters.size;
    const char *quality = byte_buffer_room(&kept->qualities, 0) - kept->qualities.size;
    const char *tags = byte_buffer_room(&kept->tags, 0) - kept->tags.size;
    for (size_t i = 0; i < block->count; i++, entry++) {
        sequences[i] = (adiag_sequence){letter, entry->length};
        names[i] = kept->names.bytes + entry->name_start;
        qualities[i] = entry->has_qualities ? quality : NULL;
        circular[i] = entry->circular;
        block->circular = entry->circular ? circular : block->circular;
        if (descriptions)
            descriptions[i] = names[i] + strlen(names[i]) + 1;
        if (sam)
            sam[i] = (read_fields){entry->flags, (const uint8_t *)tags, entry->tags_size};
        letter += entry->length;
        quality += entry->has_qualities ? entry->length : 0;
        tags += entry->tags_size;
    }
    block->sequences = sequences;
    block->names = names;
    block->qualities = qualities;
    block->descriptions = descriptions;
    block->sam = sam;
}

size_t sequence_block_mask(sequence_block *block, char unknown)
{
    const size_t size = block->letters;
    char *letters = block->storage.letters.bytes;
    char *real = byte_buffer_room(&block->storage.unmasked, size);
    size_t count = 0;
    for (size_t i = 0; i < size; i++) {
        const char letter = letters[i];
        real[i] = (char)(is_lower(letter) ? letter - CASE_BIT : letter);
        letters[i] = (char)(is_lower(letter) ? unknown : letter);
        count += is_lower(letter);
    }
    const char **unmasked = view(block, UNMASKED, sizeof *unmasked);
    for (size_t i = 0; i < block->count; i++)
        unmasked[i] = real + (block->sequences[i].letters - letters);
    block->unmasked = unmasked;
    return count;
}

void sequence_block_free(sequence_block *block)
{
    struct block_storage *kept = &block->storage;
    free(kept->letters.bytes);
    free(kept->qualities.bytes);
    free(kept->names.bytes);
    free(kept->tags.bytes);
    free(kept->unmasked.bytes);
    free(kept->entries.bytes);
    for (size_t i = 0; i < COUNT_OF(kept->views); i++)
        free(kept->views[i].bytes);
    *block = (sequence_block){0};
}
