/* gzip, xz, bzip2 and zstd, each by its own library. Members may follow one another, and zeros may
 * follow a member, as tape and some servers pad it. Anything else there is damage, which zlib's
 * gzread and libarchive would pass over. */
#ifndef IO_DECOMPRESSOR_H
#define IO_DECOMPRESSOR_H

#include <htslib/hfile.h>
#include <stdbool.h>

typedef struct decompressor decompressor;

/* `magic` is a file's first bytes, with a zero after them. */
bool is_compressed(const char *magic);
/* The file stays the caller's. NULL when memory is out. */
decompressor *decompressor_open(hFILE *file, const char *magic);
void decompressor_close(decompressor *self);

/* Gives fewer bytes than asked for only at the end, and -1 after a failure. */
ssize_t decompressor_read(decompressor *self, void *buffer, size_t size);

#endif
