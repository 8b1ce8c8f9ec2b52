#include "io/text.h"

#include "base/numbers.h"
#include "base/status.h"
#include "io/byte_buffer.h"

#include <errno.h>
#include <iconv.h>
#include <inttypes.h>
#include <stdlib.h>

enum { READ_SIZE = 128 << 10 }; /* small enough to be parsed while it is still in the cache */

typedef struct text_decoder {
    stream *input;
    byte_buffer window;
    uint64_t produced;
    const char *encoding; /* NULL for UTF-8, which needs no converter */
    iconv_t converter;
    byte_buffer undecoded;
    bool after_cr, in_line, ended;
} text_decoder;

static const char *wide_encoding(const char *head, size_t count)
{
    if (count >= 4 && (!memcmp(head, "\xFF\xFE\0\0", 4) || !memcmp(head, "\0\0\xFE\xFF", 4)))
        return "UTF-32";
    if (count >= 2 && (!memcmp(head, "\xFF\xFE", 2) || !memcmp(head, "\xFE\xFF", 2)))
        return "UTF-16";
    return NULL;
}

/* Converts up to READ_SIZE bytes' worth. A character cut by the end of a read waits for the next.
 */
static adiag_status read_converted(text_decoder *self, char *fresh, size_t *size, bool *valid,
                                   adiag_error *error)
{
    enum { WANTED = READ_SIZE / 2 };
    char *room = byte_buffer_room(&self->undecoded, WANTED);
    if (!room)
        return OUT_OF_MEMORY(error);
    size_t count;
    TRY(stream_read(self->input, room, WANTED, &count, error));
    self->ended = count < WANTED;
    char *in = self->undecoded.bytes;
    size_t left = self->undecoded.size + count, space = READ_SIZE;
    *valid = iconv(self->converter, &in, &left, &fresh, &space) != (size_t)-1 ||
             (errno == EINVAL && !self->ended);
    memmove(self->undecoded.bytes, in, left);
    self->undecoded.size = left;
    *size = READ_SIZE - space;
    return ADIAG_OK;
}

/* Works in place and returns the new size. */
static size_t unify_line_ends(text_decoder *self, char *fresh, size_t size)
{
    const char *in = fresh, *end = fresh + size;
    char *out = fresh;
    while (in < end) {
        in += self->after_cr && *in == '\n';
        const char *cr = memchr(in, '\r', (size_t)(end - in));
        const size_t run = (size_t)((cr ? cr : end) - in);
        if (out != in)
            memmove(out, in, run);
        in += run;
        out += run;
        self->after_cr = cr != NULL;
        if (cr) {
            *out++ = '\n';
            in++;
        }
    }
    return (size_t)(out - fresh);
}

static adiag_status refuse_encoding(const text *self, adiag_error *error)
{
    uint64_t line = self->line;
    for (const char *c = self->next; c < self->end; c++)
        line += *c == '\n';
    return FAIL(error, ADIAG_ERROR_FORMAT, "%s: line %" PRIu64 ": truncated or invalid %s text",
                self->name, line, self->decoder->encoding);
}

static adiag_status refill(text *self, adiag_error *error)
{
    text_decoder *decoder = self->decoder;
    byte_buffer *window = &decoder->window;
    window->size = (size_t)(self->end - self->next);
    if (self->next != window->bytes)
        memmove(window->bytes, self->next, window->size);
    char *fresh = byte_buffer_room(window, READ_SIZE + 1 + TEXT_PADDING);
    self->next = window->bytes;
    self->end = window->bytes + window->size;
    if (!fresh)
        return OUT_OF_MEMORY(error);

    size_t size;
    bool valid = true;
    if (decoder->encoding) {
        TRY(read_converted(decoder, fresh, &size, &valid, error));
    } else {
        TRY(stream_read(decoder->input, fresh, READ_SIZE, &size, error));
        decoder->ended = size < READ_SIZE;
    }
    size = unify_line_ends(decoder, fresh, size);
    if (size)
        decoder->in_line = fresh[size - 1] != '\n';
    if (decoder->ended && decoder->in_line && valid)
        fresh[size++] = '\n';
    decoder->produced += size;
    self->end += size;
    memset(self->end, 0, TEXT_PADDING);
    return valid ? ADIAG_OK : refuse_encoding(self, error);
}

/* The padding makes it safe to look past the end. */
static char *after_mark(char *start)
{
    const size_t size = sizeof BYTE_ORDER_MARK - 1;
    return memcmp(start, BYTE_ORDER_MARK, size) == 0 ? start + size : start;
}

adiag_status text_open(text *self, stream *input, adiag_error *error)
{
    text_decoder *decoder = calloc(1, sizeof *decoder);
    *self = (text){.line = 1, .name = stream_name(input), .decoder = decoder};
    if (!decoder || !byte_buffer_room(&decoder->window, READ_SIZE + 1 + TEXT_PADDING))
        return OUT_OF_MEMORY(error);
    decoder->input = input;
    self->next = self->end = decoder->window.bytes;

    size_t count;
    const char *head = stream_peek(input, &count);
    const char *encoding = wide_encoding(head, count);
    if (encoding) {
        decoder->converter = iconv_open("UTF-8", encoding);
        if ((intptr_t)decoder->converter == -1)
            return FAIL(error, ADIAG_ERROR_INPUT, "%s: cannot convert from %s: %s", self->name,
                        encoding, strerror(errno));
        decoder->encoding = encoding;
    }
    TRY(refill(self, error));
    self->next = after_mark(self->next);
    return ADIAG_OK;
}

void text_close(text *self)
{
    text_decoder *decoder = self->decoder;
    if (decoder) {
        if (decoder->encoding)
            iconv_close(decoder->converter);
        free(decoder->window.bytes);
        free(decoder->undecoded.bytes);
        free(decoder);
    }
    *self = (text){0};
}

adiag_status text_need(text *self, size_t count, adiag_error *error)
{
    while ((size_t)(self->end - self->next) < count && self->decoder && !self->decoder->ended)
        TRY(refill(self, error));
    return ADIAG_OK;
}

adiag_status text_line(text *self, size_t limit, char **line, size_t *length, adiag_error *error)
{
    size_t size = 0; /* bytes known to hold no line end */
    char *stop;
    while (!(stop = memchr(self->next + size, '\n', (size_t)(self->end - self->next) - size))) {
        size = (size_t)(self->end - self->next);
        if (size <= limit)
            TRY(text_need(self, size + 1, error));
        if (self->next + size == self->end)
            break;
    }
    if (stop)
        size = (size_t)(stop - self->next);
    if (size > limit)
        return FAIL(error, ADIAG_ERROR_LIMIT,
                    "%s: line %" PRIu64 ": the line is longer than the limit of %zu bytes",
                    self->name, self->line, limit);
    *line = NULL;
    *length = 0;
    if (stop || size) {
        *line = after_mark(self->next);
        *length = size - (size_t)(*line - self->next);
        self->next += size + (stop != NULL);
        self->line++;
    }
    return ADIAG_OK;
}

double text_progress(const text *self)
{
    if (!self->decoder || !self->decoder->produced)
        return 1;
    return 1 - (double)(self->end - self->next) / (double)self->decoder->produced;
}
