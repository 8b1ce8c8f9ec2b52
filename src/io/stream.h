/* The bytes of a local file or of standard input, decompressed. A cut or corrupt stream is an
 * error, never an early end. io/text.h reads a stream as text. */
#ifndef IO_STREAM_H
#define IO_STREAM_H

#include <antidiag/antidiag.h>

typedef struct stream stream;

enum { STREAM_PEEK = 4096 };

/* "-" is standard input, and any other path is a local one. BGZF is decompressed on up to `threads`
 * threads. */
adiag_status stream_open(const char *path, int threads, stream **opened, adiag_error *error);
void stream_close(stream *self);

/* What messages call it: the path, shortened if need be, or "standard input". */
const char *stream_name(const stream *self);
/* The first STREAM_PEEK bytes, or all of a shorter stream, to tell the format by. A zero follows
 * them. They are still to be read, and stay valid until the stream is closed. */
const char *stream_peek(const stream *self, size_t *count);
/* Gives fewer bytes than asked for only at the end. */
adiag_status stream_read(stream *self, void *buffer, size_t size, size_t *count,
                         adiag_error *error);

bool stream_is_file(const stream *self);
bool stream_is_compressed(const stream *self);
/* Before the first read: copies what a pipe gives to a nameless file, until stream_drop_copy. */
void stream_keep_copy(stream *self);
void stream_drop_copy(stream *self);
/* Starts afresh at a byte of the file as it is stored. A pipe gives way to its copy. */
adiag_status stream_restart(stream *self, uint64_t offset, adiag_error *error);
/* The share of a regular file that has been taken from the disk. */
double stream_progress(const stream *self);

#endif
