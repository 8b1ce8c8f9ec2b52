/* The output file. A regular file is written under a temporary name and renamed once it is whole;
 * standard output, a pipe or a device is written directly. */
#ifndef IO_OUTPUT_H
#define IO_OUTPUT_H

#include "base/printable.h"

#include <antidiag/antidiag.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/stat.h>

/* Starts as {0}, but for `quit`, which ends the run if the output cannot be written. */
typedef struct output {
    __attribute__((noreturn, format(printf, 2, 3))) void (*quit)(adiag_status, const char *, ...);
    FILE *file;      /* write freely: output_commit reports any failure */
    short_path name; /* what messages call it */
    bool terminal, colour;
    atomic_bool unfinished; /* a file may exist under the temporary name */
    char destination[PATH_MAX], temporary[PATH_MAX];
} output;

/* NULL and "-" are standard output. Refuses to overwrite one of the inputs, which are paths, "-"
 * or NULL. */
void output_open(output *self, const char *path, const char *const *inputs, size_t input_count);
/* Passes on what has been written, so that a failure ends a long run at once. */
void output_flush(output *self);
void output_write(output *self, const void *bytes, size_t size);
void output_commit(output *self);
/* Leaves what was there before, unless the output has been committed. Safe in a signal handler. */
void output_remove_temporary(output *self);

/* Whether a stream is a terminal that can colour and erase. */
bool takes_escapes(FILE *file);

/* ---- Names of files ---- */

typedef struct file_extension {
    char text[NAME_MAX + 1];
} file_extension;

/* Without its dot; "" if there is none or the path is NULL. `under_gzip` looks past a .gz. */
file_extension path_extension(const char *path, bool under_gzip);
bool is_gzip_path(const char *path);

/* "-" is standard input. False for NULL, and for a file that cannot be found. */
bool is_same_file(const char *path, const struct stat *file);

#endif
