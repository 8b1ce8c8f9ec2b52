/* The formats sam and bam. */
#include "io/alignments/sam.h"

#include "base/status.h"

static adiag_status write_header(alignment_report *report, adiag_error *error)
{
    const char *text;
    TRY(finish_sam_header(report, &text, error));
    return report_write(report, text, strlen(text), error);
}

const report_format sam_report = {.name = "sam",
                                  .dna_only = true,
                                  .marks_primary = true,
                                  .maps_reads = true,
                                  .targets = add_sam_targets,
                                  .begin = write_header,
                                  .row = add_sam_records,
                                  .before_page = join_mates,
                                  .end = write_lone_mates,
                                  .free = free_sam_header};

const report_format bam_report = {.name = "bam",
                                  .dna_only = true,
                                  .binary = true,
                                  .bgzf = true,
                                  .marks_primary = true,
                                  .maps_reads = true,
                                  .targets = add_sam_targets,
                                  .begin = write_bam_header,
                                  .row = add_sam_records,
                                  .before_page = join_mates,
                                  .end = write_lone_mates,
                                  .free = free_sam_header};
