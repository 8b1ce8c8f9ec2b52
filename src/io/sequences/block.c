#include "io/sequences/block.h"

#include <stdlib.h>

#define RESIZE(array, count) \
    ((moved = reallocarray(array, count, sizeof *(array))) && ((array) = moved))

static bool grow(sequence_block *block)
{
    const size_t capacity = block->storage.capacity + block->storage.capacity / 2 + 16;
    void *moved;
    if (!RESIZE(block->storage.entries, capacity) || !RESIZE(block->storage.sequences, capacity) ||
        !RESIZE(block->storage.name_views, capacity) ||
        !RESIZE(block->storage.quality_views, capacity))
        return false;
    block->storage.capacity = capacity;
    return true;
}

void sequence_block_empty(sequence_block *block)
{
    *block = (sequence_block){.storage = block->storage};
    block->storage.letters.size = block->storage.qualities.size = block->storage.names.size = 0;
}

bool sequence_block_add(sequence_block *block, record_entry entry)
{
    if (block->count == block->storage.capacity && !grow(block))
        return false;
    block->storage.entries[block->count++] = entry;
    block->letters += entry.length;
    return true;
}

bool sequence_block_close(sequence_block *block)
{
    if (!byte_buffer_room(&block->storage.letters, 0) ||
        !byte_buffer_room(&block->storage.qualities, 0))
        return false;
    const char *letter = block->storage.letters.bytes, *quality = block->storage.qualities.bytes;
    for (size_t i = 0; i < block->count; i++) {
        const record_entry entry = block->storage.entries[i];
        block->storage.sequences[i] = (adiag_sequence){letter, entry.length};
        block->storage.name_views[i] = block->storage.names.bytes + entry.name_start;
        block->storage.quality_views[i] = entry.has_qualities ? quality : NULL;
        letter += entry.length;
        quality += entry.has_qualities ? entry.length : 0;
    }
    block->sequences = block->storage.sequences;
    block->names = block->storage.name_views;
    block->qualities = block->storage.quality_views;
    return true;
}

void sequence_block_free(sequence_block *block)
{
    free(block->storage.letters.bytes);
    free(block->storage.qualities.bytes);
    free(block->storage.names.bytes);
    free(block->storage.entries);
    free(block->storage.sequences);
    free(block->storage.name_views);
    free(block->storage.quality_views);
    *block = (sequence_block){0};
}
