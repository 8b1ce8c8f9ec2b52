/* The bytes of a local file or of standard input, decompressed. A cut or corrupt stream is an
 * error, never an early end. io/scanner.h reads one. */
#ifndef IO_STREAM_H
#define IO_STREAM_H

#include "base/printable.h"

#include <antidiag/antidiag.h>
#include <htslib/bgzf.h>
#include <htslib/hfile.h>
#include <stdio.h>
#include <sys/stat.h>

typedef struct decompressor decompressor;

/* htslib inflates BGZF blocks, which it does faster than zlib and on threads. From the first member
 * that is not one, the decompressor takes the rest. */
typedef struct stream {
    short_path name;
    bool is_file, is_compressed;

    int descriptor; /* `file` owns a duplicate, so this one survives a restart */
    int threads;
    struct stat opened;
    off_t origin; /* standard input may be a file that is partly read */
    hFILE *file;
    off_t file_start; /* where it was opened */
    BGZF *blocks;     /* owns `file`, once there is one */
    decompressor *rest;
    size_t block_size, block_read;
    off_t after_block; /* while threads read ahead: the place in `file` after the block in hand */
    char magic[17];    /* the first bytes as they are stored, and a zero */
    bool may_thread;
    bool lacks_end; /* no end-of-file block has followed the last block */
    FILE *copy;
    int copy_failure; /* an errno, reported only if the copy turns out to be needed */
} stream;

/* What messages call an input: its path, shortened if need be, or "standard input" for "-". */
short_path input_name(const char *path);

/* BGZF is decompressed on up to `threads` threads. Close the stream after a failure too. */
adiag_status stream_open(stream *self, const char *path, int threads, adiag_error *error);
void stream_close(stream *self);

/* Gives fewer bytes than asked for only at the end. The size must fit in 32 bits. */
adiag_status stream_read(stream *self, char *buffer, size_t size, size_t *count,
                         adiag_error *error);

/* Before the first read: copies what a pipe gives to a nameless file, until stream_drop_copy. */
void stream_keep_copy(stream *self);
void stream_drop_copy(stream *self);
/* Starts afresh at a byte of the file as it is stored. A pipe gives way to its copy. */
adiag_status stream_restart(stream *self, uint64_t offset, adiag_error *error);
/* The share of a regular file that has been taken from the disk. */
double stream_progress(const stream *self);

/* ---- decompressor.c ---- */

bool is_compressed(const char *magic);
/* The file stays the caller's. */
decompressor *decompressor_open(hFILE *file, const char *magic);
void decompressor_close(decompressor *self);
/* Gives fewer bytes than asked for only at the end, and -1 after a failure. */
ssize_t decompressor_read(decompressor *self, void *buffer, size_t size);

#endif
