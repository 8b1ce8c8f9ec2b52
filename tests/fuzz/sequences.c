/* Beyond surviving any bytes, the sequence reader must give the same records however it comes to
 * read them: by the fast path or one at a time, across the edge of a window, or as a region. */
#include "io/sequences/source.h"
#include "memory_file.h"
#include "require.h"

#include <htslib/hts_log.h>

typedef struct read_outcome {
    adiag_status status;
    adiag_error error;
    uint64_t digest;
    char first_name[64], first_letters[8];
} read_outcome;

static void mix(read_outcome *self, const char *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        self->digest = self->digest * 1000003 + (uint8_t)bytes[i];
    self->digest = self->digest * 31 + size;
}

static void take_block(read_outcome *self, const sequence_block *block)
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
        mix(self, record->letters, record->length);
        mix(self, qualities, qualities ? record->length : 0);
        if (block->first + i == 0 && strlen(name) < sizeof self->first_name) {
            snprintf(self->first_name, sizeof self->first_name, "%s", name);
            snprintf(self->first_letters, sizeof self->first_letters, "%.*s", (int)record->length,
                     record->letters);
        }
    }
}

static read_outcome read_all(const char *path, const char *region, size_t block_records)
{
    read_outcome self = {0};
    const sequence_options options = {.region = region};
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

/* A comment in front moves the edge of the first window, 128 KiB in, into the data. */
static read_outcome read_across_edge(const uint8_t *data, size_t size)
{
    static char comment[128 << 10];
    const size_t length = sizeof comment - (data[size - 1] * 257U + data[size / 2]) % size % 65536;
    memset(comment, '#', length);
    comment[length - 1] = '\n';
    const memory_file file = memory_file_create(comment, length);
    memory_file_append(&file, data, size);
    const read_outcome result = read_all(file.path, NULL, SIZE_MAX);
    close(file.descriptor);
    return result;
}

static void check_region(const char *path, const read_outcome *whole)
{
    char region[sizeof whole->first_name + 8];
    snprintf(region, sizeof region, "{%s}:2-7", whole->first_name);
    const read_outcome part = read_all(path, region, 1);
    if (strlen(whole->first_letters) > 1 && !strchr(whole->first_name, '{'))
        REQUIRE(part.status == ADIAG_OK && !strcmp(part.first_letters, whole->first_letters + 1));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    hts_set_log_level(HTS_LOG_OFF);
    const memory_file file = memory_file_create(data, size);
    const read_outcome whole = read_all(file.path, NULL, SIZE_MAX),
                       singly = read_all(file.path, NULL, 1);
    REQUIRE(whole.status == singly.status);
    if (whole.status != ADIAG_OK) {
        REQUIRE(strcmp(whole.error.message, singly.error.message) == 0);
    } else {
        REQUIRE(whole.digest == singly.digest);
        check_region(file.path, &whole);
    }
    if (size && (*data == '>' || *data == '@')) {
        const read_outcome moved = read_across_edge(data, size);
        REQUIRE(moved.status == whole.status);
        REQUIRE(moved.status != ADIAG_OK || moved.digest == whole.digest);
    }
    close(file.descriptor);
    return 0;
}
