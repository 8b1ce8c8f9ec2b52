/* Regions as samtools writes them. */
#ifndef IO_SEQUENCES_REGION_H
#define IO_SEQUENCES_REGION_H

#include "io/scanner.h"

/* A name may itself hold a colon, so it takes the records to tell what NAME:FROM-TO means. */
typedef struct sequence_region {
    adiag_sequence whole; /* the name of a record to take whole; its letters are NULL for none */
    adiag_sequence part;  /* the name of a record to cut, likewise */
    size_t from, to;      /* from 0 and half-open; `to` is SIZE_MAX for the end */
    const char *flaw;     /* why what follows the last colon is no range, or NULL */
} sequence_region;

typedef enum region_match { REGION_OTHER, REGION_WHOLE, REGION_PART } region_match;

void region_parse(sequence_region *self, const char *text);
region_match region_matches(const sequence_region *self, const char *name);

/* Restarts the input where the PATH.fai of `samtools faidx`, with PATH.gzi for BGZF, says that the
 * region's record has its header. That is only a hint: an index can be stale. False when the index
 * does not help, and the input may then be anywhere. */
bool faidx_seek(const sequence_region *region, const char *path, scanner *in);

#endif
