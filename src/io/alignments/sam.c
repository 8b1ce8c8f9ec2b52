/* SAM: the header and records of sam.h as text. */
#include "io/alignments/sam.h"

#include "base/status.h"

static adiag_status write_header(alignment_report *report, adiag_error *error)
{
    const char *text = finish_sam_header(report);
    return text ? report_write(report, text, strlen(text), error) : OUT_OF_MEMORY(error);
}

static adiag_status add_row(const alignment_report *report, const report_row *row,
                            report_page *page, adiag_error *error)
{
    TRY(make_sam_record(report, row, page, error));
    const int length = sam_format1(report->state, page->sam.record, &page->sam.line);
    char *out = length < 0 ? NULL : byte_buffer_room(&page->text, (size_t)length + ROW_FIXED_ROOM);
    if (!out)
        return OUT_OF_MEMORY(error);
    out = mempcpy(out, page->sam.line.s, (size_t)length);
    if (row->alignment) /* htslib would print only six digits of it */
        out = put_exact_score_tag(out, row->alignment->score);
    text_commit(&page->text, put_char(out, '\n'));
    return ADIAG_OK;
}

const report_format sam_report = {.name = "sam",
                                  .maps_reads = true,
                                  .targets = add_sam_targets,
                                  .begin = write_header,
                                  .row = add_row,
                                  .free = free_sam_header};
