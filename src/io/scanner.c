#include "io/scanner.h"

#include "base/numbers.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>

enum { READ_SIZE = 128 << 10 }; /* small enough to be parsed while it is still in the cache */

/* ---- Messages ---- */

__attribute__((format(printf, 3, 0))) static adiag_error compose(const scanner *self, uint64_t line,
                                                                 const char *format, va_list values)
{
    adiag_error said;
    const char *name = self->file.name.text;
    const size_t room = sizeof said.message;
    const int used =
        self->is_literal ? snprintf(said.message, room, "the %s given with --literal: ", name)
        : line ? snprintf(said.message, room, "%s: %s %" PRIu64 ": ", name, self->unit, line)
               : snprintf(said.message, room, "%s: ", name);
    vsnprintf(said.message + used, room - (size_t)used, format, values);
    return said;
}

void scanner_refuse(scanner *self, uint64_t line, const char *format, ...)
{
    if (self->status != ADIAG_OK)
        return;
    va_list values;
    va_start(values, format);
    self->error = compose(self, line, format, values);
    self->status = ADIAG_ERROR_FORMAT;
    va_end(values);
}

void scanner_warn(const scanner *self, uint64_t line, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    if (self->warn && self->status == ADIAG_OK)
        self->warn(self->user, compose(self, line, format, values).message);
    va_end(values);
}

adiag_status scanner_status(const scanner *self, adiag_error *error)
{
    if (self->status != ADIAG_OK)
        *error = self->error;
    return self->status;
}

/* ---- The window ---- */

/* Works in place and returns the new size. */
static size_t unify_line_ends(scanner *self, char *fresh, size_t size)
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

/* Takes in the bytes that have been put after the window's end. */
static void extend(scanner *self, size_t size)
{
    if (self->is_text) {
        size = unify_line_ends(self, self->end, size);
        self->in_line = size ? self->end[size - 1] != '\n' : self->in_line;
        if (self->ended && self->in_line && self->undecoded.size == 0)
            self->end[size++] = '\n';
    }
    self->produced += size;
    self->end += size;
    memset(self->end, 0, WINDOW_PADDING);
}

/* Moves what is unread to the start, and makes room for so many bytes after it. */
static char *make_room(scanner *self, size_t size)
{
    byte_buffer *window = &self->window;
    window->size = (size_t)(self->end - self->next);
    if (self->next != window->bytes)
        memmove(window->bytes, self->next, window->size);
    self->end = byte_buffer_room(window, size + 1 + WINDOW_PADDING);
    self->next = window->bytes;
    return self->end;
}

/* A character cut by the end of a read waits for the next. */
static void convert(scanner *self)
{
    char *in = self->undecoded.bytes;
    size_t space = 2 * self->undecoded.size;
    char *out = make_room(self, space);
    const bool valid =
        iconv(self->converter, &in, &self->undecoded.size, &out, &space) != (size_t)-1 ||
        (errno == EINVAL && !self->ended);
    memmove(self->undecoded.bytes, in, self->undecoded.size);
    extend(self, (size_t)(out - self->end));
    uint64_t line = self->line;
    for (const char *at = self->next; !valid && at < self->end; at++)
        line += *at == '\n';
    if (!valid)
        scanner_refuse(self, line, "truncated or invalid %s text", self->encoding);
}

void scanner_fill(scanner *self, size_t count)
{
    while ((size_t)(self->end - self->next) < count && !self->ended && self->status == ADIAG_OK) {
        char *room = self->encoding ? byte_buffer_room(&self->undecoded, READ_SIZE)
                                    : make_room(self, READ_SIZE);
        size_t size;
        self->status = stream_read(&self->file, room, READ_SIZE, &size, &self->error);
        self->ended = size < READ_SIZE;
        if (self->encoding) {
            self->undecoded.size += size;
            convert(self);
        } else {
            extend(self, size);
        }
    }
}

/* Passes a byte order mark. The padding makes it safe to look past the end. */
static char *after_mark(char *start)
{
    return memcmp(start, "\xEF\xBB\xBF", 3) == 0 ? start + 3 : start;
}

static const char *wide_encoding(const char *head, size_t count)
{
    if (count >= 4 && (!memcmp(head, "\xFF\xFE\0\0", 4) || !memcmp(head, "\0\0\xFE\xFF", 4)))
        return "UTF-32";
    return !memcmp(head, "\xFF\xFE", 2) || !memcmp(head, "\xFE\xFF", 2) ? "UTF-16" : NULL;
}

/* What is in the window is taken in once more. */
void scanner_start_text(scanner *self)
{
    const size_t size = scanner_need(self, HEAD_SIZE);
    const char *encoding = wide_encoding(self->next, size);
    self->is_text = true;
    self->end = self->next;
    self->produced -= size;
    if (!encoding) {
        extend(self, size);
    } else if ((intptr_t)(self->converter = iconv_open("UTF-8", encoding)) == -1) {
        scanner_refuse(self, 0, "cannot convert from %s: %s", encoding, strerror(errno));
    } else {
        self->encoding = encoding;
        byte_buffer_append(&self->undecoded, self->next, size);
        convert(self);
    }
    self->next = after_mark(self->next);
}

char *scanner_line_within(scanner *self, size_t limit, const char *what, size_t *length)
{
    const char *stop = NULL;
    size_t size = 0; /* bytes known to hold no line end */
    for (size_t held; !stop && size <= limit && (held = scanner_need(self, size + 1)) > size;) {
        stop = memchr(self->next + size, '\n', held - size);
        size = stop ? (size_t)(stop - self->next) : held;
    }
    if (size > limit)
        scanner_refuse(self, self->line, "the %s is longer than the limit of %zu MiB", what,
                       limit >> 20);
    if (self->status != ADIAG_OK || (!stop && size == 0))
        return NULL;
    char *line = after_mark(self->next);
    *length = size - (size_t)(line - self->next);
    self->next += size + (stop != NULL);
    self->line++;
    return line;
}

double scanner_progress(const scanner *self)
{
    const double unread = (double)(self->end - self->next) / (double)MAX(self->produced, 1);
    return stream_progress(&self->file) * (1 - unread);
}

/* ---- Opening ---- */

/* Keeps only the file, the window's memory and the way to warn. */
static void reset(scanner *self)
{
    if (self->encoding)
        iconv_close(self->converter);
    free(self->undecoded.bytes);
    *self = (scanner){.line = 1,
                      .unit = "line",
                      .warn = self->warn,
                      .user = self->user,
                      .file = self->file,
                      .window = self->window};
    self->window.size = 0;
    self->next = self->end = byte_buffer_room(&self->window, WINDOW_PADDING);
    extend(self, 0);
}

void scanner_open(scanner *self, const char *path, int threads)
{
    reset(self);
    self->status = stream_open(&self->file, path, threads, &self->error);
}

void scanner_open_literal(scanner *self, const char *role, const char *text)
{
    reset(self);
    self->file = (stream){input_name(role), .descriptor = -1};
    self->is_literal = self->is_text = self->ended = true;
    memcpy(make_room(self, strlen(text)), text, strlen(text));
    extend(self, strlen(text));
}

void scanner_restart(scanner *self, uint64_t offset)
{
    if (self->is_literal) {
        self->next = self->window.bytes;
    } else {
        reset(self);
        self->status = stream_restart(&self->file, offset, &self->error);
    }
}

void scanner_close(scanner *self)
{
    if (self->encoding)
        iconv_close(self->converter);
    stream_close(&self->file);
    free(self->undecoded.bytes);
    free(self->window.bytes);
}
