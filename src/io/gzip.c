#include "io/gzip.h"

#include "base/numbers.h"

#include <errno.h>
#include <limits.h>
#include <stdbool.h>
#include <stdlib.h>
#include <zlib.h>

enum { GZIP_WINDOW = MAX_WBITS + 16 }; /* how zlib is asked for gzip's header and checksum */

struct gzip_reader {
    hFILE *file;
    z_stream zlib;
    bool in_member;
    Bytef input[1 << 16];
};

gzip_reader *gzip_open(hFILE *file)
{
    gzip_reader *self = calloc(1, sizeof *self);
    if (!self || inflateInit2(&self->zlib, GZIP_WINDOW) != Z_OK) {
        free(self);
        return NULL;
    }
    self->file = file;
    return self;
}

void gzip_close(gzip_reader *self)
{
    if (self)
        inflateEnd(&self->zlib);
    free(self);
}

ssize_t gzip_read(gzip_reader *self, void *buffer, size_t size)
{
    z_stream *zlib = &self->zlib;
    size_t done = 0;
    while (done < size) {
        if (zlib->avail_in == 0) {
            const ssize_t count = hread(self->file, self->input, sizeof self->input);
            if (count < 0)
                return -1;
            if (count == 0 && !self->in_member)
                break;
            zlib->next_in = self->input;
            zlib->avail_in = (uInt)count;
        }
        if (!self->in_member && *zlib->next_in == 0) {
            zlib->next_in++;
            zlib->avail_in--;
            continue;
        }
        zlib->next_out = (Bytef *)buffer + done;
        zlib->avail_out = (uInt)MIN(size - done, UINT_MAX);
        const int result = inflate(zlib, Z_NO_FLUSH);
        done = (size_t)(zlib->next_out - (Bytef *)buffer);
        self->in_member = result == Z_OK;
        if (result != Z_OK && (result != Z_STREAM_END || inflateReset(zlib) != Z_OK)) {
            errno = result == Z_MEM_ERROR ? ENOMEM : 0;
            return -1;
        }
    }
    return (ssize_t)done;
}
