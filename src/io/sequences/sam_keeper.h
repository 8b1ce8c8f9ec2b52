/* What reads from SAM or BAM keep for a new alignment: their read groups, and the tags that do not
 * describe the old one. */
#ifndef IO_SEQUENCES_SAM_KEEPER_H
#define IO_SEQUENCES_SAM_KEEPER_H

#include "io/sequences/parser.h"

#include <htslib/kstring.h>

/* Starts as {0}. */
typedef struct sam_keeper {
    byte_buffer read_groups; /* terminated once it has any */
    bool has_header;         /* so a second pass adds none */
    /* For htslib to turn tags from text into BAM's encoding, and back. */
    struct sam_hdr_t *header;
    kstring_t line;
} sam_keeper;

void sam_keeper_free(sam_keeper *self);

/* Takes the @RG lines among some lines of a header. */
adiag_status keep_read_groups(sam_keeper *self, const char *lines, size_t size, adiag_error *error);

/* These add to the parser's record the tags of a SAM line or of a BAM record. A read that is
 * `clipped` hard, or cut by a region, loses its base modifications, which count from its start. */
adiag_status keep_sam_tags(parser *self, const char *tags, size_t size, bool clipped,
                           adiag_error *error);
adiag_status keep_bam_tags(parser *self, const struct bam1_t *record, bool clipped,
                           adiag_error *error);

#endif
