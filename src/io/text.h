/* A stream as UTF-8 text. UTF-16 and UTF-32 are converted, the byte order mark is dropped, CRLF and
 * CR become '\n', and the last line gets the '\n' that it may lack. */
#ifndef IO_TEXT_H
#define IO_TEXT_H

#include "io/stream.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

enum { TEXT_PADDING = 64 };

/* A window on the text. Take lines from it, or move `next` and count `line` directly. */
typedef struct text {
    char *next, *end;             /* not yet read; TEXT_PADDING zero bytes follow */
    uint64_t line;                /* the line that `next` is in, from 1 */
    const char *name;             /* the stream's */
    struct text_decoder *decoder; /* NULL for a text that is all in the window */
} text;

/* The stream stays the caller's, and must outlive the text. */
adiag_status text_open(text *self, stream *input, adiag_error *error);
/* Also safe on a zeroed text, and after a failure to open. */
void text_close(text *self);

/* Makes the window at least `count` bytes long, or all that is left. The window may move. */
adiag_status text_need(text *self, size_t count, adiag_error *error);

/* The next line, without its '\n' and without the byte order mark of a file joined on; NULL at the
 * end. It lies in the window, still followed by the '\n', and its number is self->line - 1. A
 * line of more than `limit` bytes is an ADIAG_ERROR_LIMIT. */
adiag_status text_line(text *self, size_t limit, char **line, size_t *length, adiag_error *error);

static inline adiag_status text_skip_line(text *self, adiag_error *error)
{
    return text_line(self, SIZE_MAX / 4, &(char *){0}, &(size_t){0}, error);
}

/* The share of what the stream has given that `next` has passed. */
double text_progress(const text *self);

#endif
