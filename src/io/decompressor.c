/* gzip, xz, bzip2 and zstd, each by its own library. Members may follow one another, and zeros may
 * follow a member, as tape and some servers pad it. Anything else there is damage, which zlib's
 * gzread and libarchive would pass over. */
#include "base/numbers.h"
#include "io/byte_buffer.h"
#include "io/stream.h"

#include <bzlib.h>
#include <lzma.h>
#include <stdlib.h>
#include <zlib.h>
#include <zstd.h>

typedef enum step_result { DAMAGED, IN_MEMBER, MEMBER_ENDED } step_result;

/* Decodes from `in` to `out`, and moves both on. */
typedef step_result codec(decompressor *self);

struct decompressor {
    hFILE *file;
    codec *step;
    bool in_member;
    uint8_t *in, *in_end, *out, *out_end;
    z_stream gzip;
    lzma_stream xz;
    bz_stream bzip2;
    ZSTD_DCtx *zstd;
    uint8_t input[1 << 16];
};

static step_result step_gzip(decompressor *self)
{
    enum { WITH_HEADER = MAX_WBITS + 16 };
    z_stream *z = &self->gzip;
    if (!self->in_member && (z->state ? inflateReset(z) : inflateInit2(z, WITH_HEADER)) != Z_OK)
        return DAMAGED;
    z->next_in = self->in, z->avail_in = (unsigned)(self->in_end - self->in);
    z->next_out = self->out, z->avail_out = (unsigned)(self->out_end - self->out);
    const int result = inflate(z, Z_NO_FLUSH);
    self->in = z->next_in, self->out = z->next_out;
    return result == Z_OK ? IN_MEMBER : result == Z_STREAM_END ? MEMBER_ENDED : DAMAGED;
}

static step_result step_xz(decompressor *self)
{
    lzma_stream *z = &self->xz;
    if (!self->in_member && lzma_stream_decoder(z, UINT64_MAX, 0) != LZMA_OK)
        return DAMAGED;
    z->next_in = self->in, z->avail_in = (size_t)(self->in_end - self->in);
    z->next_out = self->out, z->avail_out = (size_t)(self->out_end - self->out);
    const lzma_ret result = lzma_code(z, LZMA_RUN);
    self->in = self->in_end - z->avail_in, self->out = z->next_out;
    return result == LZMA_OK ? IN_MEMBER : result == LZMA_STREAM_END ? MEMBER_ENDED : DAMAGED;
}

static step_result step_bzip2(decompressor *self)
{
    bz_stream *z = &self->bzip2;
    if (!self->in_member && BZ2_bzDecompressInit(z, 0, false) != BZ_OK)
        return DAMAGED;
    z->next_in = (char *)self->in, z->avail_in = (unsigned)(self->in_end - self->in);
    z->next_out = (char *)self->out, z->avail_out = (unsigned)(self->out_end - self->out);
    const int result = BZ2_bzDecompress(z);
    self->in = (uint8_t *)z->next_in, self->out = (uint8_t *)z->next_out;
    if (result == BZ_STREAM_END && BZ2_bzDecompressEnd(z) == BZ_OK)
        return MEMBER_ENDED;
    return result == BZ_OK ? IN_MEMBER : DAMAGED;
}

static step_result step_zstd(decompressor *self)
{
    enum { LONGEST_WINDOW = 31 }; /* genome collections are packed with --long=31 */
    if (!self->zstd) {
        self->zstd = must_have(ZSTD_createDCtx());
        ZSTD_DCtx_setParameter(self->zstd, ZSTD_d_windowLogMax, LONGEST_WINDOW);
    }
    ZSTD_inBuffer in = {self->in, (size_t)(self->in_end - self->in), 0};
    ZSTD_outBuffer out = {self->out, (size_t)(self->out_end - self->out), 0};
    const size_t result = ZSTD_decompressStream(self->zstd, &out, &in);
    self->in += in.pos, self->out += out.pos;
    return ZSTD_isError(result) ? DAMAGED : result ? IN_MEMBER : MEMBER_ENDED;
}

static codec *find_codec(const char *magic)
{
    static const struct {
        const char *magic;
        codec *step;
    } codecs[] = {{"\x1F\x8B", step_gzip},
                  {"\3757zXZ", step_xz},
                  {"BZh", step_bzip2},
                  {"\x28\xB5\x2F\xFD", step_zstd},
                  {"P*M\x18", step_zstd}}; /* pzstd starts with a frame to skip */
    for (size_t i = 0; i < COUNT_OF(codecs); i++)
        if (strncmp(magic, codecs[i].magic, strlen(codecs[i].magic)) == 0)
            return codecs[i].step;
    return NULL;
}

bool is_compressed(const char *magic)
{
    return find_codec(magic) != NULL;
}

decompressor *decompressor_open(hFILE *file, const char *magic)
{
    decompressor *self = must_have(calloc(1, sizeof *self));
    self->file = file;
    self->step = find_codec(magic);
    return self;
}

void decompressor_close(decompressor *self)
{
    if (!self)
        return;
    inflateEnd(&self->gzip);
    lzma_end(&self->xz);
    BZ2_bzDecompressEnd(&self->bzip2);
    ZSTD_freeDCtx(self->zstd);
    free(self);
}

ssize_t decompressor_read(decompressor *self, void *buffer, size_t size)
{
    uint8_t *const start = buffer;
    for (self->out = start, self->out_end = start + size; self->out < self->out_end;) {
        if (self->in == self->in_end) {
            const ssize_t count = hread(self->file, self->input, sizeof self->input);
            if (count < 0)
                return -1;
            if (count == 0 && !self->in_member)
                break;
            self->in = self->input, self->in_end = self->input + count;
        }
        if (!self->in_member && *self->in == 0) {
            self->in++;
            continue;
        }
        const uint8_t *in = self->in, *out = self->out;
        const step_result result = self->step(self);
        self->in_member = result == IN_MEMBER;
        if (result == DAMAGED || (self->in_member && in == self->in && out == self->out))
            return -1;
    }
    return self->out - start;
}
