#include "io/stream.h"

#include "base/numbers.h"
#include "base/status.h"
#include "io/printable.h"

#include <errno.h>
#include <fcntl.h>
#include <htslib/bgzf.h>
#include <htslib/hfile.h>
#include <htslib/hts.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    SHORTEST_GZIP = 18,        /* htslib passes anything shorter through as plain text */
    WORTH_THREADS = 256 << 10, /* compressed bytes */
    MOST_THREADS = 8           /* more than these outrun the parser */
};

struct stream {
    int descriptor; /* htslib owns a duplicate, so this one survives a restart */
    struct stat opened;
    off_t origin; /* standard input may be a file that is partly read */
    int threads;
    BGZF *blocks;
    htsFormat format;
    enum { THREADS_NOT_YET, THREADS_RUNNING, THREADS_NEVER } threading;
    char head[STREAM_PEEK + 1];
    size_t head_size, head_read;
    short_path name;
};

static adiag_status refuse_errno(const stream *self, adiag_error *error)
{
    if (errno == ENOMEM)
        return OUT_OF_MEMORY(error);
    return FAIL(error, ADIAG_ERROR_INPUT, "%s: %s", self->name.text, strerror(errno));
}

static adiag_status refuse_damage(const stream *self, const char *damage, adiag_error *error)
{
    return FAIL(error, ADIAG_ERROR_FORMAT, "%s: the compressed data is %s", self->name.text,
                damage);
}

static adiag_status refuse_compression(const stream *self, const char *name, const char *command,
                                       adiag_error *error)
{
    return FAIL(error, ADIAG_ERROR_FORMAT,
                "%s: %s compression is not supported; pipe it in with `%s FILE | antidiag ... -`",
                self->name.text, name, command);
}

static adiag_status detect_format(stream *self, hFILE *file, adiag_error *error)
{
    char magic[SHORTEST_GZIP];
    const ssize_t count = hpeek(file, magic, sizeof magic);
    if (count < 0)
        return refuse_errno(self, error);
    self->format.compression = no_compression;
    const bool failed = hts_detect_format(file, &self->format) < 0;
    switch (self->format.compression) {
    case bzip2_compression:
        return refuse_compression(self, "bzip2", "bzcat", error);
    case xz_compression:
        return refuse_compression(self, "xz", "xzcat", error);
    case zstd_compression:
        return refuse_compression(self, "zstd", "zstdcat", error);
    case razf_compression:
        return refuse_compression(self, "RAZF", "zcat", error);
    default:
        break;
    }
    if (failed)
        return refuse_errno(self, error);
    if (self->format.compression == gzip && count < SHORTEST_GZIP)
        return refuse_damage(self, "truncated", error);
    return ADIAG_OK;
}

static adiag_status read_compressed(stream *self, char *buffer, size_t size, size_t *count,
                                    adiag_error *error)
{
    BGZF *blocks = self->blocks;
    errno = 0;
    const ssize_t got = bgzf_read(blocks, buffer, size);
    if (got < 0 && (errno == ENOMEM || errno == EIO))
        return refuse_errno(self, error);
    /* On a bad block the threads drop their queue and leave, and reading goes on without them.
     * They also leave, with an error code but nothing lost, where plain gzip has been joined on. */
    const bool deserted = self->threading == THREADS_RUNNING && !blocks->mt;
    if (got < 0 || (deserted ? !blocks->is_gzip : blocks->errcode))
        return refuse_damage(self, "truncated or corrupt", error);
    if (blocks->no_eof_block)
        return refuse_damage(self, "truncated: BGZF's end-of-file block is missing", error);
    /* Threads are only a help, so a failure to start them is none of the stream's. */
    if (self->threading == THREADS_NOT_YET && blocks->block_address > WORTH_THREADS) {
        const bool started = bgzf_mt(blocks, self->threads, 0) == 0 && blocks->mt;
        self->threading = started ? THREADS_RUNNING : THREADS_NEVER;
    }
    *count = (size_t)got;
    return ADIAG_OK;
}

static adiag_status read_fresh(stream *self, char *buffer, size_t size, size_t *count,
                               adiag_error *error)
{
    if (self->blocks->is_compressed)
        return read_compressed(self, buffer, size, count, error);
    /* Going round the block buffer spares a copy. */
    const ssize_t got = hread(self->blocks->fp, buffer, size);
    if (got < 0)
        return refuse_errno(self, error);
    *count = (size_t)got;
    return ADIAG_OK;
}

static adiag_status start(stream *self, adiag_error *error)
{
    const int duplicate = fcntl(self->descriptor, F_DUPFD_CLOEXEC, 3);
    if (duplicate < 0)
        return refuse_errno(self, error);
    hFILE *file = hdopen(duplicate, "r");
    if (!file) {
        close(duplicate);
        return OUT_OF_MEMORY(error);
    }
    const adiag_status status = detect_format(self, file, error);
    if (status == ADIAG_OK)
        self->blocks = bgzf_hopen(file, "r");
    if (!self->blocks) {
        hclose_abruptly(file);
        return status == ADIAG_OK ? OUT_OF_MEMORY(error) : status;
    }
    /* Not on a pipe, where a thread that waits for input would hold up the close. */
    const bool parallel = self->format.compression == bgzf && stream_is_file(self);
    self->threading = parallel && self->threads > 1 ? THREADS_NOT_YET : THREADS_NEVER;
    self->head_read = 0;
    TRY(read_fresh(self, self->head, STREAM_PEEK, &self->head_size, error));
    self->head[self->head_size] = '\0';
    return ADIAG_OK;
}

/* Every failure was reported by the read that met it. */
static void stop(stream *self)
{
    if (!self->blocks)
        return;
    if (!self->blocks->mt)
        hclearerr(self->blocks->fp); /* or bgzf_close would return without freeing */
    (void)bgzf_close(self->blocks);
    self->blocks = NULL;
}

static adiag_status open_descriptor(stream *self, const char *path, adiag_error *error)
{
    self->descriptor = strcmp(path, "-") == 0 ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3)
                                              : open(path, O_RDONLY | O_CLOEXEC);
    if (self->descriptor < 0 && errno == ENOENT && strstr(path, "://"))
        return FAIL(error, ADIAG_ERROR_INPUT, "%s: only local files are read; download it first",
                    self->name.text);
    if (self->descriptor < 0 || fstat(self->descriptor, &self->opened) != 0)
        return refuse_errno(self, error);
    self->origin = stream_is_file(self) ? lseek(self->descriptor, 0, SEEK_CUR) : 0;
    return start(self, error);
}

adiag_status stream_open(const char *path, int threads, stream **opened, adiag_error *error)
{
    stream *self = calloc(1, sizeof *self);
    *opened = NULL;
    if (!self)
        return OUT_OF_MEMORY(error);
    self->name = shorten_path(strcmp(path, "-") == 0 ? "standard input" : path);
    self->threads = MIN(threads, MOST_THREADS);
    const adiag_status status = open_descriptor(self, path, error);
    if (status == ADIAG_OK)
        *opened = self;
    else
        stream_close(self);
    return status;
}

void stream_close(stream *self)
{
    if (!self)
        return;
    stop(self);
    if (self->descriptor >= 0)
        close(self->descriptor);
    free(self);
}

const char *stream_name(const stream *self)
{
    return self->name.text;
}

const char *stream_peek(const stream *self, size_t *count)
{
    *count = self->head_size;
    return self->head;
}

adiag_status stream_read(stream *self, void *buffer, size_t size, size_t *count, adiag_error *error)
{
    const size_t peeked = MIN(size, self->head_size - self->head_read);
    memcpy(buffer, self->head + self->head_read, peeked);
    self->head_read += peeked;
    size_t fresh = 0;
    if (peeked < size)
        TRY(read_fresh(self, (char *)buffer + peeked, size - peeked, &fresh, error));
    *count = peeked + fresh;
    return ADIAG_OK;
}

bool stream_is_file(const stream *self)
{
    return S_ISREG(self->opened.st_mode);
}

bool stream_is_compressed(const stream *self)
{
    return self->format.compression != no_compression;
}

adiag_status stream_restart(stream *self, uint64_t offset, adiag_error *error)
{
    stop(self);
    struct stat now;
    if (fstat(self->descriptor, &now) != 0 ||
        lseek(self->descriptor, self->origin + (off_t)offset, SEEK_SET) < 0)
        return refuse_errno(self, error);
    if (now.st_size != self->opened.st_size || now.st_mtim.tv_sec != self->opened.st_mtim.tv_sec ||
        now.st_mtim.tv_nsec != self->opened.st_mtim.tv_nsec)
        return FAIL(error, ADIAG_ERROR_INPUT, "%s: the file changed while it was being read",
                    self->name.text);
    return start(self, error);
}

double stream_progress(const stream *self)
{
    const off_t taken = lseek(self->descriptor, 0, SEEK_CUR);
    return taken < self->opened.st_size ? (double)taken / (double)self->opened.st_size : 1;
}
