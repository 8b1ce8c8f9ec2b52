#include "io/sequences/spool.h"

#include "base/status.h"
#include "io/sequences/letters.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

/* Followed by the name, the description, the tags, the letters and the qualities. */
typedef struct spooled_record {
    uint32_t name, description, tags, letters, flags, has_qualities;
} spooled_record;

static const char *temporary_folder(void)
{
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}

static FILE *create_file(void)
{
    char path[PATH_MAX];
    errno = ENAMETOOLONG;
    if (snprintf(path, sizeof path, "%s/antidiag-XXXXXX", temporary_folder()) >= (int)sizeof path)
        return NULL;
    const int descriptor = mkostemp(path, O_CLOEXEC);
    if (descriptor < 0)
        return NULL;
    unlink(path);
    FILE *file = fdopen(descriptor, "w+");
    if (!file)
        close(descriptor);
    return file;
}

static bool put(FILE *file, const void *bytes, size_t size)
{
    return size == 0 || fwrite_unlocked(bytes, 1, size, file) == size;
}

void spool_write(spool *self, const sequence_block *block)
{
    if (!self->failure && !self->file && !(self->file = create_file()))
        self->failure = errno;
    for (size_t i = 0; i < block->count && !self->failure; i++) {
        const adiag_sequence *sequence = &block->sequences[i];
        const char *description = block->descriptions ? block->descriptions[i] : "";
        const read_fields sam = block->sam ? block->sam[i] : (read_fields){0};
        const spooled_record record = {(uint32_t)strlen(block->names[i]),
                                       (uint32_t)strlen(description),
                                       (uint32_t)sam.tags_size,
                                       (uint32_t)sequence->length,
                                       sam.flags,
                                       block->qualities[i] != NULL};
        if (!put(self->file, &record, sizeof record) ||
            !put(self->file, block->names[i], record.name) ||
            !put(self->file, description, record.description) ||
            !put(self->file, sam.tags, record.tags) ||
            !put(self->file, sequence->letters, record.letters) ||
            (record.has_qualities && !put(self->file, block->qualities[i], record.letters))) {
            self->failure = errno;
            spool_close(self); /* gives the space back */
        }
    }
}

static adiag_status refuse(const char *input, int failure, adiag_error *error)
{
    return FAIL(error, ADIAG_ERROR_INPUT,
                "%s: it must be read twice, and the temporary copy in %s failed: %s; set TMPDIR, "
                "or give a file",
                input, temporary_folder(), strerror(failure));
}

adiag_status spool_rewind(spool *self, const char *input, adiag_error *error)
{
    if (!self->failure && fseeko(self->file, 0, SEEK_SET) != 0)
        self->failure = errno;
    return self->failure ? refuse(input, self->failure, error) : ADIAG_OK;
}

adiag_status spool_read(spool *self, parser *into, adiag_error *error)
{
    spooled_record record;
    if (fread(&record, sizeof record, 1, self->file) != 1) {
        into->ended = true;
        return ferror(self->file) ? refuse(into->text.name, errno, error) : ADIAG_OK;
    }
    const size_t text_size = (size_t)record.name + record.description + record.tags;
    const size_t size = text_size + (size_t)record.letters * (record.has_qualities ? 2 : 1);
    into->scratch.size = 0;
    char *name = byte_buffer_room(&into->scratch, size + LONGEST_BLANK);
    if (!name)
        return OUT_OF_MEMORY(error);
    if (fread(name, 1, size, self->file) != size)
        return refuse(into->text.name, EIO, error);
    const char *letters = name + text_size;
    TRY(record_begin(into, name, record.name, error));
    if (record.description)
        TRY(record_describe(into, name + record.name, record.description, error));
    into->flags = (uint16_t)record.flags;
    if (!byte_buffer_append(&into->block->storage.tags, letters - record.tags, record.tags))
        return OUT_OF_MEMORY(error);
    return record_fill(into, letters, record.has_qualities ? letters + record.letters : NULL,
                       record.letters, error);
}

void spool_close(spool *self)
{
    if (self->file)
        fclose(self->file);
    self->file = NULL;
}
