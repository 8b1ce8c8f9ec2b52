/* What SAM and BAM share: sam_header.c and sam_record.c build htslib's header and records, which
 * htslib writes as text and bam.c in binary. The report's state is the header. */
#ifndef IO_ALIGNMENTS_SAM_H
#define IO_ALIGNMENTS_SAM_H

#include "io/alignments/row.h"

enum { SAM_MAX_RUN = (1 << 28) - 1 }; /* letters in one operation of a CIGAR */

/* Encodes these characters, and all but printable ASCII. Adds no terminator. */
char *put_percent_encoded(char *out, const char *text, const char *characters);
/* Puts a query's name in `room`, in a form that SAM can hold. */
adiag_status set_query_name(const alignment_report *report, const char *name, byte_buffer *room,
                            adiag_error *error);
/* Adds an @SQ line for each target that is not empty, to a header that is made if it is NULL. VCF
 * has the same rules for names; `format` is what a message calls the output. */
adiag_status add_references(alignment_report *report, sam_hdr_t **header, const char *format,
                            const sequence_block *targets, adiag_error *error);
adiag_status add_sam_targets(alignment_report *report, const sequence_block *targets,
                             adiag_error *error);
/* Adds the @RG and @PG lines, and gives the header's text. */
adiag_status finish_sam_header(const alignment_report *report, const char **text,
                               adiag_error *error);
void free_sam_header(void *header);

/* The SA tag of a record of the row, in page->scratch: the other records of its query. */
adiag_status list_other_parts(const alignment_report *report, const report_row *row,
                              const report_row *record, report_page *page, adiag_error *error);

/* Makes each record of a row. Among paired reads it is kept in the page, and otherwise encoded. */
adiag_status add_sam_records(const alignment_report *report, const report_row *row,
                             report_page *page, adiag_error *error);

adiag_status write_bam_header(alignment_report *report, adiag_error *error);
/* These append the record to the page, with the tag ZS if the score has decimals. */
adiag_status encode_record(const alignment_report *report, kept_record made, report_page *page,
                           adiag_error *error);
adiag_status encode_bam(bam1_t *record, double score, report_page *page, adiag_error *error);

/* Takes the records that a page has kept, and writes the pairs that they complete. */
adiag_status join_mates(alignment_report *report, report_page *page, adiag_error *error);
adiag_status write_lone_mates(alignment_report *report, adiag_error *error);

#endif
