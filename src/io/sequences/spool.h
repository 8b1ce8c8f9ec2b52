/* A temporary file of parsed blocks, for reading a pipe twice. */
#ifndef IO_SEQUENCES_SPOOL_H
#define IO_SEQUENCES_SPOOL_H

#include "io/sequences/parser.h"

#include <stdio.h>

/* Starts as {0}. The file has no name, so nothing is left behind however the process ends. */
typedef struct spool {
    FILE *file;
    int failure; /* an errno, reported only if the spool turns out to be needed */
} spool;

void spool_write(spool *self, const sequence_block *block);
/* Goes to the first record. `input` is the name to report a failure under. */
adiag_status spool_rewind(spool *self, const char *input, adiag_error *error);
/* Gives the parser one record, or ends it. */
adiag_status spool_read(spool *self, parser *into, adiag_error *error);
void spool_close(spool *self);

#endif
