/* What reads from SAM or BAM keep for a new alignment: their read groups, and the tags that do not
 * describe the old one. */
#ifndef IO_SEQUENCES_SAM_KEEPER_H
#define IO_SEQUENCES_SAM_KEEPER_H

#include "io/sequences/parser.h"

/* Starts as {0}. */
typedef struct sam_keeper {
    byte_buffer read_groups; /* terminated once it has any */
    bool has_header;         /* so a second pass adds none */
    /* For htslib to turn a tag from text into BAM's encoding. */
    struct sam_hdr_t *header;
    struct bam1_t *record;
    byte_buffer line;
} sam_keeper;

void sam_keeper_free(sam_keeper *self);

/* Takes the @RG lines among some lines of a header. */
adiag_status keep_read_groups(sam_keeper *self, const char *lines, size_t size, adiag_error *error);

/* These add to the parser's record the tags of a SAM line or of a BAM record. A read that is not
 * `whole` loses its base modifications, which are counted from its first base. */
adiag_status keep_sam_tags(parser *self, const char *tags, size_t size, bool whole,
                           adiag_error *error);
adiag_status keep_bam_tags(parser *self, const char *tags, size_t size, bool whole,
                           adiag_error *error);

#endif
