/* For reading: the library's layout, in colour on a terminal. */
#include "io/alignments/row.h"

static void add_row(const alignment_report *report, const report_row *row, report_page *page)
{
    const adiag_pretty shown = {.scoring = report->scoring,
                                .alignment = row->alignment,
                                .query = record_of(&row->query),
                                .target = record_of(&row->target),
                                .statistics = report->search ? row_statistics(report, row)
                                                             : (adiag_statistics){NAN, NAN},
                                .identity_of = report->identity_of,
                                .score_only = report->score_only,
                                .colour = report->out->colour};
    char *out = byte_buffer_room(&page->text, adiag_pretty_room(&shown));
    text_commit(&page->text, out + adiag_pretty_text(&shown, out));
}

const report_format pretty_report = {.name = "pretty", .allows_score_only = true, .row = add_row};
