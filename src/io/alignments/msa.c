/* Aligned FASTA in the coordinates of one target: the target, then a row of its length for each
 * query. Letters that have no column of their own are left out and counted. */
#include "base/printable.h"
#include "base/status.h"
#include "io/alignments/row.h"

#include <stdlib.h>

typedef struct msa_file {
    size_t width;
    byte_buffer record; /* the header line and the row of the target, then of each query in turn */
    size_t query;       /* the number of the query in the record; SIZE_MAX for the target */
    double *scores;     /* for each column, that of the alignment that filled it, or NaN */
    size_t insertions, inserted_letters, overlapped_columns;
} msa_file;

/* Returns the row, which is yet to be filled, or NULL. */
static char *start_record(const alignment_report *report, const char *name)
{
    msa_file *file = report->state;
    file->record.size = 0;
    char *out = byte_buffer_room(&file->record, strlen(name) * ESCAPE_GROWTH + file->width + 3);
    if (!out)
        return NULL;
    out = put_char(put_name(put_char(out, '>'), report, name), '\n');
    text_commit(&file->record, put_char(out + file->width, '\n'));
    return out;
}

static adiag_status add_target(alignment_report *report, const sequence_block *targets,
                               adiag_error *error)
{
    if (report->target_count > 1)
        return FAIL(error, ADIAG_ERROR_INPUT,
                    "the msa format is for one target, and there are more; choose one with "
                    "--target-region NAME");
    if (targets->count == 0)
        return ADIAG_OK;
    msa_file *file = report->state = allocate_zeroed(1, sizeof(*file), error);
    if (!file)
        return ADIAG_ERROR_MEMORY;
    file->width = targets->sequences[0].length;
    file->query = SIZE_MAX;
    file->scores = allocate(file->width, sizeof(*file->scores), error);
    char *row = start_record(report, targets->names[0]);
    if (!file->scores || !row)
        return OUT_OF_MEMORY(error);
    if (file->width > 0)
        memcpy(row, targets->sequences[0].letters, file->width);
    return ADIAG_OK;
}

/* Where two alignments of a query meet one column, the higher score has it. */
static void fill_columns(msa_file *file, const adiag_alignment *alignment, const char *gapped)
{
    char *row = file->record.bytes + file->record.size - 1 - file->width;
    size_t column = alignment->target_start;
    for (size_t i = 0; i < alignment->cigar_length; gapped += alignment->cigar[i++].length) {
        const adiag_run run = alignment->cigar[i];
        if (run.op == 'I') {
            file->insertions++;
            file->inserted_letters += run.length;
            continue;
        }
        for (size_t k = 0; k < run.length; k++, column++) {
            column -= column >= file->width ? file->width : 0; /* round a circle */
            const bool filled = !isnan(file->scores[column]);
            file->overlapped_columns += filled;
            if (!filled || alignment->score > file->scores[column]) {
                row[column] = gapped[k];
                file->scores[column] = alignment->score;
            }
        }
    }
}

static adiag_status gather(alignment_report *report, const report_row *row, adiag_error *error)
{
    msa_file *file = report->state;
    if (row->query.number != file->query) {
        TRY(report_write(report, file->record.bytes, file->record.size, error));
        char *letters = start_record(report, row->query.name);
        if (!letters)
            return OUT_OF_MEMORY(error);
        memset(letters, '-', file->width);
        for (size_t i = 0; i < file->width; i++)
            file->scores[i] = NAN;
        file->query = row->query.number;
    }
    if (!row->alignment)
        return ADIAG_OK;
    char *gapped =
        byte_buffer_room(&report->own_page.scratch, adiag_count_columns(row->alignment).all);
    if (!gapped)
        return OUT_OF_MEMORY(error);
    adiag_gapped_query(row->alignment, &row->query.sequence, gapped);
    fill_columns(file, row->alignment, gapped);
    return ADIAG_OK;
}

static const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

static adiag_status end(alignment_report *report, adiag_error *error)
{
    const msa_file *file = report->state;
    if (file->insertions > 0)
        report_warn(
            report,
            "msa has only the target's columns, and leaves out %zu insertion%s (%zu letter%s)",
            file->insertions, plural(file->insertions), file->inserted_letters,
            plural(file->inserted_letters));
    if (file->overlapped_columns > 0)
        report_warn(
            report,
            "msa has one row for a query, and leaves out %zu column%s where its alignments overlap",
            file->overlapped_columns, plural(file->overlapped_columns));
    return report_write(report, file->record.bytes, file->record.size, error);
}

static void free_file(void *state)
{
    msa_file *file = state;
    free(file->record.bytes);
    free(file->scores);
    free(file);
}

const report_format msa_report = {.name = "msa",
                                  .shows_unaligned_queries = true,
                                  .targets = add_target,
                                  .gather = gather,
                                  .end = end,
                                  .free = free_file};
