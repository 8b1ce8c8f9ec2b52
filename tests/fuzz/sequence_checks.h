/* Beyond surviving any bytes, a sequence reader must give the same records however it comes to read
 * them: in one block or one at a time, with all that can be kept or without, or as a region. */
#ifndef FUZZ_SEQUENCE_CHECKS_H
#define FUZZ_SEQUENCE_CHECKS_H

#include "io/sequences/source.h"
#include "memory_file.h"
#include "require.h"

#define HTS_ALLOW_UNALIGNED 0 /* a tag's numbers lie at any address */
#include <htslib/hts_log.h>
#include <htslib/sam.h>

typedef struct read_outcome {
    adiag_status status;
    adiag_error error;
    uint64_t digest;
    char first_name[64], first_letters[8];
} read_outcome;

static inline void mix(read_outcome *self, const char *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        self->digest = self->digest * 1000003 + (uint8_t)bytes[i];
    self->digest = self->digest * 31 + size;
}

static inline void check_extras(const sequence_block *block, size_t index)
{
    REQUIRE(!block->descriptions || !strpbrk(block->descriptions[index], "\t\r\n"));
    if (!block->sam)
        return;
    kstring_t shown = KS_INITIALIZE;
    const uint8_t *tag = block->sam[index].tags, *end = tag + block->sam[index].tags_size;
    while (tag < end)
        REQUIRE((tag = sam_format_aux1(tag, tag[2], tag + 3, end, &shown)) != NULL);
    for (size_t i = 0; i < shown.l; i++)
        REQUIRE((uint8_t)shown.s[i] >= ' ');
    ks_free(&shown);
}

static inline void take_block(read_outcome *self, const sequence_block *block)
{
    for (size_t i = 0; i < block->count; i++) {
        const adiag_sequence *record = &block->sequences[i];
        const char *name = block->names[i], *qualities = block->qualities[i];
        REQUIRE(*name && !strpbrk(name, " \t\r\n"));
        for (size_t k = 0; k < record->length; k++) {
            const char letter = record->letters[k];
            REQUIRE((letter >= 'A' && letter <= 'Z') || letter == '*');
            REQUIRE(!qualities || (qualities[k] >= '!' && qualities[k] <= '~'));
        }
        mix(self, name, strlen(name));
        mix(self, block->unmasked ? block->unmasked[i] : record->letters, record->length);
        check_extras(block, i);
        mix(self, qualities, qualities ? record->length : 0);
        if (block->first + i == 0 && strlen(name) < sizeof self->first_name) {
            snprintf(self->first_name, sizeof self->first_name, "%s", name);
            snprintf(self->first_letters, sizeof self->first_letters, "%.*s", (int)record->length,
                     record->letters);
        }
    }
}

static inline read_outcome read_all(const char *path, sequence_options options,
                                    size_t block_records)
{
    read_outcome self = {0};
    sequence_source *source;
    sequence_block block = {0};
    self.status = sequences_open(path, &options, &source, &self.error);
    while (self.status == ADIAG_OK) {
        self.status = sequences_read(source, block_records, SIZE_MAX, &block, &self.error);
        if (block.count == 0)
            break;
        take_block(&self, &block);
    }
    REQUIRE(self.status == ADIAG_OK || self.status == ADIAG_ERROR_MEMORY ||
            strstr(self.error.message, path));
    sequence_block_free(&block);
    sequences_close(source);
    return self;
}

static inline void check_region(const char *path, const read_outcome *whole)
{
    char region[sizeof whole->first_name + 8];
    snprintf(region, sizeof region, "{%s}:2-7", whole->first_name);
    const read_outcome part = read_all(path, (sequence_options){.region = region}, 1);
    if (strlen(whole->first_letters) > 1 && !strchr(whole->first_name, '{'))
        REQUIRE(part.status == ADIAG_OK && !strcmp(part.first_letters, whole->first_letters + 1));
}

/* Checks a file of the bytes, after a start that picks the format. */
static inline read_outcome check_sequences(const char *start, size_t start_size,
                                           const uint8_t *data, size_t size)
{
    hts_set_log_level(HTS_LOG_OFF);
    const memory_file file = memory_file_create(start, start_size);
    memory_file_append(&file, data, size);
    const sequence_options all = {
        .mask_lowercase = true, .keep_descriptions = true, .keep_sam_fields = true};
    const read_outcome whole = read_all(file.path, (sequence_options){0}, SIZE_MAX);
    const read_outcome singly = read_all(file.path, all, 1);
    REQUIRE(whole.status == singly.status);
    if (whole.status != ADIAG_OK) {
        REQUIRE(strcmp(whole.error.message, singly.error.message) == 0);
    } else {
        REQUIRE(whole.digest == singly.digest);
        check_region(file.path, &whole);
    }
    close(file.descriptor);
    return whole;
}

#endif
