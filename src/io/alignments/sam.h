/* What SAM and BAM share: sam_header.c and sam_record.c build htslib's header and records, which
 * sam.c writes as text and bam.c in binary. The report's state is the header. */
#ifndef IO_ALIGNMENTS_SAM_H
#define IO_ALIGNMENTS_SAM_H

#include "io/alignments/row.h"

enum { SAM_MAX_RUN = (1 << 28) - 1 }; /* letters in one operation of a CIGAR */

/* Refuses a name that the specification bars. */
adiag_status check_query_name(const char *name, adiag_error *error);
adiag_status add_sam_targets(alignment_report *report, const sequence_block *targets,
                             adiag_error *error);
/* Adds the @PG line and returns the header's text, or NULL when memory is out. */
const char *finish_sam_header(const alignment_report *report);
void free_sam_header(void *header);

/* Fills page->sam.record, with every tag but ZS. */
adiag_status make_sam_record(const alignment_report *report, const report_row *row,
                             report_page *page, adiag_error *error);

#endif
