/* What SAM and BAM share. sam.c builds htslib's header and sam_record.c its records, mates.c tells
 * those of each other, and sam_encoding.c writes them. */
#ifndef IO_ALIGNMENTS_SAM_H
#define IO_ALIGNMENTS_SAM_H

#include "io/alignments/row.h"

enum { SAM_MAX_RUN = (1 << 28) - 1 }; /* letters in one operation of a CIGAR */
enum { BAM_MAX_RUNS = 65535 };

/* Adds an @SQ line to the report's header for each target that is not empty. VCF has the same rules
 * for names. */
void add_references(alignment_report *report, const sequence_block *targets);

record_taker add_sam_record;
/* The SA tag of a record, in page->scratch: the other records of its query. */
const char *list_other_parts(const alignment_report *report, const row_record *record,
                             report_page *page);

/* Adds a copy of a record to those that a page keeps. */
void keep_record(const bam1_t *record, double score, size_t query, report_page *page);
/* Takes the records that a page has kept, and writes the pairs that they complete. */
void join_mates(alignment_report *report, report_page *page);
void write_lone_mates(alignment_report *report);

void write_sam_header(alignment_report *report);
void encode_record(const alignment_report *report, const bam1_t *record, double score,
                   report_page *page);

#endif
