/* Aligned FASTA in the coordinates of one target: the target, then a row of its length for each
 * query. Letters that have no column of their own are left out and counted. */
#include "base/numbers.h"
#include "base/printable.h"
#include "io/alignments/row.h"

static struct {
    size_t width;
    byte_buffer record; /* the header line and the row of the target, then of each query in turn */
    size_t query;       /* the number of the query in the record; SIZE_MAX for the target */
    long long insertions, inserted_letters;
} file;

/* Returns the row, which is yet to be filled. */
static char *start_record(const alignment_report *report, const char *name)
{
    file.record.size = 0;
    char *out = byte_buffer_room(&file.record, strlen(name) * ESCAPE_GROWTH + file.width + 3);
    out = put_char(put_name(put_char(out, '>'), report, name), '\n');
    text_commit(&file.record, put_char(out + file.width, '\n'));
    return out;
}

static void add_target(alignment_report *report, const sequence_block *targets)
{
    if (report->target_count > 1)
        report->out->quit(ADIAG_ERROR_INPUT,
                          "the msa format is for one target, and there are more; choose one with "
                          "--target-region NAME");
    file.width = targets->sequences[0].length;
    file.query = SIZE_MAX;
    memcpy(start_record(report, targets->names[0]), targets->sequences[0].letters, file.width);
}

static void fill_columns(const adiag_alignment *alignment, const char *gapped)
{
    char *row = file.record.bytes + file.record.size - 1 - file.width;
    size_t column = alignment->target_start;
    for (size_t i = 0; i < alignment->cigar_length; gapped += alignment->cigar[i++].length) {
        const adiag_run run = alignment->cigar[i];
        if (run.op == 'I') {
            file.insertions++;
            file.inserted_letters += run.length;
            continue;
        }
        for (size_t done = 0, count = 0; done < run.length; done += count, column += count) {
            column %= file.width; /* round a circle */
            count = MIN(run.length - done, file.width - column);
            if (run.op != 'D')
                memcpy(row + column, gapped + done, count);
        }
    }
}

static void gather(alignment_report *report, const report_row *row)
{
    if (row->query.number != file.query) {
        report_write(report, file.record.bytes, file.record.size);
        memset(start_record(report, row->query.name), '-', file.width);
        file.query = row->query.number;
    }
    if (!row->alignment)
        return;
    char *gapped =
        byte_buffer_room(&report->own_page.scratch, adiag_count_columns(row->alignment).all);
    adiag_gapped_query(row->alignment, &row->query.sequence, gapped);
    fill_columns(row->alignment, gapped);
}

static void add_placement(alignment_report *report, const adiag_placement *placement,
                          row_side query, const sequence_block *targets)
{
    (void)targets;
    report_row row = {.query = query};
    row.query.sequence = placement->letters;
    for (size_t part = 0; part == 0 || row.alignment; part++) {
        const adiag_alignment *found = row.alignment = adiag_results_get(placement->parts, part);
        gather(report, &row);
        /* An inversion has its columns, though the part around it counts it as inserted. */
        if (found && found->role == ADIAG_ROLE_SECONDARY) {
            file.insertions--;
            file.inserted_letters -= (long long)(found->query_end - found->query_start);
        }
    }
}

static void end(alignment_report *report)
{
    const long long count = file.insertions, letters = file.inserted_letters;
    if (count > 0)
        report_warn(
            report,
            "msa has only the target's columns, and leaves out %lld insertion%s (%lld letter%s)",
            count, count == 1 ? "" : "s", letters, letters == 1 ? "" : "s");
    report_write(report, file.record.bytes, file.record.size);
}

const report_format msa_report = {.name = "msa",
                                  .shows_unaligned_queries = true,
                                  .targets = add_target,
                                  .gather = gather,
                                  .placement = add_placement,
                                  .end = end};
