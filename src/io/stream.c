#include "io/stream.h"

#include "base/numbers.h"
#include "base/status.h"
#include "io/byte_buffer.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    WORTH_THREADS = 256 << 10, /* compressed bytes */
    MOST_THREADS = 8           /* more than these outrun the parser */
};

/* BGZF is gzip in small members, called blocks, and ends with this empty one. */
static const char bgzf_end[] = "\x1F\x8B\x08\x04\0\0\0\0\0\xFF\x06\0"
                               "BC\x02\0\x1B\0\x03\0\0\0\0\0\0\0\0\0";
enum { BGZF_END_SIZE = sizeof bgzf_end - 1, AT_EXTRA = 10, AT_SUBFIELD = 12, AT_BLOCK_SIZE = 16 };

short_path input_name(const char *path)
{
    return shorten_path(strcmp(path, "-") == 0 ? "standard input" : path);
}

static adiag_status refuse_errno(const stream *self, adiag_error *error)
{
    must(errno != ENOMEM);
    return FAIL(error, ADIAG_ERROR_INPUT, "%s: %s", self->name.text, strerror(errno));
}

static adiag_status refuse_damage(const stream *self, const char *damage, adiag_error *error)
{
    return FAIL(error, ADIAG_ERROR_FORMAT, "%s: the compressed data is %s", self->name.text,
                damage);
}

/* For a failure that left errno at 0, unless the system was the cause. */
static adiag_status refuse_inflating(const stream *self, adiag_error *error)
{
    return errno == ENOMEM || errno == EIO ? refuse_errno(self, error)
                                           : refuse_damage(self, "truncated or corrupt", error);
}

/* Every failure was reported by the read that met it. */
static void close_file(stream *self)
{
    decompressor_close(self->rest);
    if (self->blocks && !self->blocks->mt)
        hclearerr(self->file); /* or bgzf_close would return without freeing */
    if (self->blocks)
        (void)bgzf_close(self->blocks);
    else if (self->file)
        hclose_abruptly(self->file);
    self->rest = NULL;
    self->blocks = NULL;
    self->file = NULL;
}

/* A pipe is opened once, where it stands. */
static adiag_status open_file(stream *self, off_t offset, adiag_error *error)
{
    close_file(self);
    self->file_start = offset;
    if (self->is_file && lseek(self->descriptor, offset, SEEK_SET) < 0)
        return refuse_errno(self, error);
    const int duplicate = fcntl(self->descriptor, F_DUPFD_CLOEXEC, 3);
    if (duplicate < 0)
        return refuse_errno(self, error);
    self->file = must_have(hdopen(duplicate, "r"));
    return ADIAG_OK;
}

/* The threads stop at the end, at damage and at plain gzip, and what htslib does then depends on
 * its version. So the file is opened again after the last good block, to find out without them. */
static adiag_status next_threaded_block(stream *self, adiag_error *error)
{
    BGZF *blocks = self->blocks;
    if (bgzf_read_block(blocks) != 0 || !blocks->mt || blocks->block_length == 0)
        return open_file(self, self->file_start + self->after_block, error);
    self->block_size = (size_t)blocks->block_length;
    self->after_block = blocks->block_address + blocks->block_clength;
    return ADIAG_OK;
}

static adiag_status inflate_block(stream *self, adiag_error *error)
{
    if (!self->blocks)
        self->blocks = must_have(bgzf_hopen(self->file, "r"));
    self->lacks_end = true;
    self->after_block = htell(self->file);
    if (self->may_thread && self->after_block > WORTH_THREADS) {
        self->may_thread = false;
        /* Threads are only a help, so a failure to start them is none of the stream's. */
        if (bgzf_mt(self->blocks, self->threads, 0) == 0 && self->blocks->mt)
            return ADIAG_OK;
    }
    errno = 0;
    if (bgzf_read_block(self->blocks) != 0 || self->blocks->is_gzip)
        return refuse_inflating(self, error);
    self->block_size = (size_t)self->blocks->block_length;
    self->lacks_end = self->block_size > 0;
    return ADIAG_OK;
}

/* Takes one step: the next block, which may be empty, or the change to the decompressor. */
static adiag_status next_member(stream *self, adiag_error *error)
{
    self->block_size = self->block_read = 0;
    if (self->blocks && self->blocks->mt)
        return next_threaded_block(self, error);
    char head[BGZF_END_SIZE] = {0};
    const ssize_t count = hpeek(self->file, head, sizeof head);
    if (count < 0)
        return refuse_errno(self, error);
    if (count == BGZF_END_SIZE && memcmp(head, bgzf_end, sizeof head) == 0) {
        self->lacks_end = false;
        return hread(self->file, head, sizeof head) < 0 ? refuse_errno(self, error) : ADIAG_OK;
    }
    if (count == BGZF_END_SIZE && memcmp(head, bgzf_end, 4) == 0 &&
        memcmp(head + AT_EXTRA, bgzf_end + AT_EXTRA, AT_BLOCK_SIZE - AT_EXTRA) == 0)
        return inflate_block(self, error);
    if (self->lacks_end && head[0] == 0)
        return refuse_damage(self, "truncated: BGZF's end-of-file block is missing", error);
    self->rest = decompressor_open(self->file, self->magic);
    return ADIAG_OK;
}

static adiag_status read_blocks(stream *self, char *buffer, size_t size, size_t *count,
                                adiag_error *error)
{
    while (*count < size && !self->rest) {
        const size_t part = MIN(size - *count, self->block_size - self->block_read);
        if (part == 0) {
            TRY(next_member(self, error));
            continue;
        }
        memcpy(buffer + *count, (const char *)self->blocks->uncompressed_block + self->block_read,
               part);
        self->block_read += part;
        *count += part;
    }
    return ADIAG_OK;
}

adiag_status stream_read(stream *self, char *buffer, size_t size, size_t *count, adiag_error *error)
{
    *count = 0;
    if (self->is_compressed)
        TRY(read_blocks(self, buffer, size, count, error));
    errno = 0;
    const ssize_t rest = !self->is_compressed ? hread(self->file, buffer, size)
                         : self->rest
                             ? decompressor_read(self->rest, buffer + *count, size - *count)
                             : 0;
    if (rest < 0)
        return (self->rest ? refuse_inflating : refuse_errno)(self, error);
    *count += (size_t)rest;
    if (self->copy && fwrite(buffer, 1, *count, self->copy) != *count) {
        self->copy_failure = errno;
        stream_drop_copy(self); /* gives the space back */
    }
    return ADIAG_OK;
}

static adiag_status start(stream *self, uint64_t offset, adiag_error *error)
{
    TRY(open_file(self, self->origin + (off_t)offset, error));
    memset(self->magic, 0, sizeof self->magic);
    if (hpeek(self->file, self->magic, sizeof self->magic - 1) < 0)
        return refuse_errno(self, error);
    self->is_compressed = is_compressed(self->magic);
    if (self->is_compressed && strcmp(self->magic + AT_SUBFIELD, "RAZF") == 0)
        return refuse_damage(self, "RAZF; pipe it in with `zcat FILE | antidiag ... -`", error);
    /* Not on a pipe, where a thread that waits for input would hold up the close. */
    self->may_thread = self->threads > 1 && self->is_file;
    self->lacks_end = false;
    self->block_size = self->block_read = 0;
    return ADIAG_OK;
}

adiag_status stream_open(stream *self, const char *path, int threads, adiag_error *error)
{
    *self = (stream){input_name(path), .threads = MIN(threads, MOST_THREADS)};
    self->descriptor = strcmp(path, "-") == 0 ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3)
                                              : open(path, O_RDONLY | O_CLOEXEC);
    if (self->descriptor < 0 && errno == ENOENT && strstr(path, "://"))
        return FAIL(error, ADIAG_ERROR_INPUT, "%s: only local files are read; download it first",
                    self->name.text);
    if (self->descriptor < 0 || fstat(self->descriptor, &self->opened) != 0)
        return refuse_errno(self, error);
    self->is_file = S_ISREG(self->opened.st_mode);
    self->origin = self->is_file ? lseek(self->descriptor, 0, SEEK_CUR) : 0;
    return start(self, 0, error);
}

void stream_close(stream *self)
{
    close_file(self);
    stream_drop_copy(self);
    if (self->descriptor >= 0)
        close(self->descriptor);
}

static const char *temporary_folder(void)
{
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}

void stream_keep_copy(stream *self)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/antidiag-XXXXXX", temporary_folder());
    const int descriptor = mkostemp(path, O_CLOEXEC);
    if (descriptor < 0 || unlink(path) != 0 || !(self->copy = fdopen(descriptor, "w")))
        self->copy_failure = errno;
    if (descriptor >= 0 && !self->copy)
        close(descriptor);
}

void stream_drop_copy(stream *self)
{
    if (self->copy)
        fclose(self->copy);
    self->copy = NULL;
}

static adiag_status change_to_copy(stream *self, adiag_error *error)
{
    char rest[1 << 16];
    for (size_t count = 1; count && self->copy;)
        TRY(stream_read(self, rest, sizeof rest, &count, error));
    if (!self->copy && !self->copy_failure)
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "%s: a pipe cannot be read twice",
                    self->name.text);
    if (!self->copy || fflush(self->copy) != 0 ||
        dup3(fileno(self->copy), self->descriptor, O_CLOEXEC) < 0 ||
        fstat(self->descriptor, &self->opened) != 0)
        return FAIL(
            error, ADIAG_ERROR_INPUT,
            "%s: it must be read twice, and the temporary copy in %s failed: %s; set TMPDIR, "
            "or give a file",
            self->name.text, temporary_folder(), strerror(self->copy ? errno : self->copy_failure));
    stream_drop_copy(self);
    self->is_file = true;
    return ADIAG_OK;
}

adiag_status stream_restart(stream *self, uint64_t offset, adiag_error *error)
{
    if (!self->is_file)
        TRY(change_to_copy(self, error));
    struct stat now;
    if (fstat(self->descriptor, &now) != 0)
        return refuse_errno(self, error);
    if (now.st_size != self->opened.st_size ||
        memcmp(&now.st_mtim, &self->opened.st_mtim, sizeof now.st_mtim) != 0)
        return FAIL(error, ADIAG_ERROR_INPUT, "%s: the file changed while it was being read",
                    self->name.text);
    return start(self, offset, error);
}

double stream_progress(const stream *self)
{
    const off_t taken = lseek(self->descriptor, 0, SEEK_CUR);
    return taken < self->opened.st_size ? (double)taken / (double)self->opened.st_size : 1;
}
