/* A window on an input, through which every reader takes it: as bytes, or as UTF-8 text.
 *
 * As in stdio, a failure is kept. From the first one on, the input seems to have ended and nothing
 * more is said, so a reader need not pass it up: its caller asks scanner_status at the end. */
#ifndef IO_SCANNER_H
#define IO_SCANNER_H

#include "io/byte_buffer.h"
#include "io/stream.h"

#include <iconv.h>

#define PRINTS_FROM(position) __attribute__((format(printf, position, (position) + 1)))

enum { WINDOW_PADDING = 64, HEAD_SIZE = 4096 /* the bytes that a format is told by */ };

/* Take lines from it, or move `next` and count `line` directly. */
typedef struct scanner {
    char *next, *end; /* not yet read; WINDOW_PADDING zero bytes follow */
    uint64_t line;    /* the one that `next` is in, from 1 */
    const char *unit; /* "line", unless a reader counts something else there */
    bool is_literal;
    bool ended;                                    /* nothing follows the window */
    void (*warn)(void *user, const char *message); /* may be NULL */
    void *user;
    adiag_status status;
    adiag_error error;
    stream file; /* a literal has only its name */

    byte_buffer window, undecoded;
    uint64_t produced;
    bool is_text, after_cr, in_line;
    const char *encoding; /* NULL for UTF-8, which needs no converter */
    iconv_t converter;
} scanner;

/* As stream_open. A scanner starts as {0}, but for `warn` and `user`. */
void scanner_open(scanner *self, const char *path, int threads);
/* Text from the command line, which messages call by its role. */
void scanner_open_literal(scanner *self, const char *role, const char *text);
void scanner_close(scanner *self);
/* As stream_restart. The input is bytes again, and a failure is forgotten. */
void scanner_restart(scanner *self, uint64_t offset);

/* From here on UTF-16 and UTF-32 are converted, the byte order mark is dropped, CRLF and CR become
 * '\n', and the last line gets the '\n' that it may lack. */
void scanner_start_text(scanner *self);

/* The slow part of scanner_need. */
void scanner_fill(scanner *self, size_t count);

/* Makes the window at least `count` bytes long, or all that is left, and gives its length. It may
 * move, and grows only as the bytes arrive, whatever size a damaged file claims. */
static inline size_t scanner_need(scanner *self, size_t count)
{
    if ((size_t)(self->end - self->next) < count)
        scanner_fill(self, count);
    return self->status == ADIAG_OK ? (size_t)(self->end - self->next) : 0;
}

/* The next bytes, which stay valid until more are needed, or NULL if there are too few. */
static inline char *scanner_take(scanner *self, size_t size)
{
    if (scanner_need(self, size) < size || self->status != ADIAG_OK)
        return NULL;
    self->next += size;
    return self->next - size;
}

/* The next line, without the byte order mark of a file joined on; NULL at the end. It lies in the
 * window, followed by its '\n', and its number is self->line - 1. One of more than `limit` bytes is
 * refused, and called `what`. */
char *scanner_line_within(scanner *self, size_t limit, const char *what, size_t *length);

/* With room for a SAM record of the most letters, and their qualities. */
static inline char *scanner_line(scanner *self, size_t *length)
{
    return scanner_line_within(self, (size_t)4 << 30, "line", length);
}

/* These name the input, and the line unless it is 0. */
void scanner_refuse(scanner *self, uint64_t line, const char *format, ...) PRINTS_FROM(3);
void scanner_warn(const scanner *self, uint64_t line, const char *format, ...) PRINTS_FROM(3);
adiag_status scanner_status(const scanner *self, adiag_error *error);

/* The share of a regular file that `next` has passed. */
double scanner_progress(const scanner *self);

#endif
