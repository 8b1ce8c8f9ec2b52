/* SAM: the header and records of sam.h as text. */
#include "io/alignments/sam.h"

#include "base/status.h"

static adiag_status write_header(alignment_report *report, adiag_error *error)
{
    const char *text;
    TRY(finish_sam_header(report, &text, error));
    return report_write(report, text, strlen(text), error);
}

static adiag_status encode(const alignment_report *report, double score, report_page *page,
                           adiag_error *error)
{
    const int length = sam_format1(report->state, page->sam.record, &page->sam.line);
    char *out = length < 0 ? NULL : byte_buffer_room(&page->text, (size_t)length + ROW_FIXED_ROOM);
    if (!out)
        return OUT_OF_MEMORY(error);
    out = mempcpy(out, page->sam.line.s, (size_t)length);
    out = put_exact_score_tag(out, score); /* htslib would print only six digits of it */
    text_commit(&page->text, put_char(out, '\n'));
    return ADIAG_OK;
}

static adiag_status add_row(const alignment_report *report, const report_row *row,
                            report_page *page, adiag_error *error)
{
    return add_sam_records(report, row, encode, page, error);
}

const report_format sam_report = {.name = "sam",
                                  .dna_only = true,
                                  .marks_primary = true,
                                  .maps_reads = true,
                                  .targets = add_sam_targets,
                                  .begin = write_header,
                                  .row = add_row,
                                  .free = free_sam_header};
