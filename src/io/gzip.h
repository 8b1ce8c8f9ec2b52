/* Inflates gzip members, one after another, to the end of a file. Zeros may follow a member, as
 * tape and some servers pad it. htslib's reader takes those for damage, and zlib's gzread would
 * pass over anything that follows. */
#ifndef IO_GZIP_H
#define IO_GZIP_H

#include <htslib/hfile.h>

typedef struct gzip_reader gzip_reader;

/* The file stays the caller's. NULL when memory is out. */
gzip_reader *gzip_open(hFILE *file);
void gzip_close(gzip_reader *self);

/* Gives fewer bytes than asked for only at the end. After a failure it is -1, and errno is 0 if the
 * data is truncated or corrupt. */
ssize_t gzip_read(gzip_reader *self, void *buffer, size_t size);

#endif
