/* The png format: gathers the sequences and the paths of their alignments for a dot plot. */
#include "base/numbers.h"
#include "base/status.h"
#include "io/alignments/row.h"
#include "io/plots/dot_plot.h"

#include <htslib/khash_str2int.h>
#include <stdlib.h>

/* A path is kept as straight segments, which stray from it by at most the shorter sequence's length
 * over this: less than a pixel. */
enum { STRAY_DIVISOR = 2000 };

typedef struct gathered_plot {
    dot_plot plot;
    void *target_by_name; /* htslib's table; its keys belong to the plot */
    size_t query;         /* the number in its file of the last query on the plot */
} gathered_plot;

static adiag_status add_sequence(plot_axis *axis, const row_side *side, bool shown,
                                 adiag_error *error)
{
    TRY(RESERVE(axis->sequences, axis->count + 1, error));
    char *name = strdup(side->name);
    if (!name)
        return OUT_OF_MEMORY(error);
    axis->sequences.at[axis->count++] = (plot_sequence){
        .name = name, .offset = side->offset, .length = side->sequence.length, .shown = shown};
    return ADIAG_OK;
}

/* Of a database, only the targets with a hit are shown. */
static adiag_status add_targets(alignment_report *report, const sequence_block *targets,
                                adiag_error *error)
{
    if (!report->state)
        report->state = allocate_zeroed(1, sizeof(gathered_plot), error);
    gathered_plot *file = report->state;
    if (file && !file->target_by_name)
        file->target_by_name = khash_str2int_init();
    if (!file || !file->target_by_name)
        return OUT_OF_MEMORY(error);
    plot_axis *axis = &file->plot.targets;
    for (size_t i = 0; i < targets->count; i++) {
        const row_side target = row_side_of(targets, i);
        if (khash_str2int_has_key(file->target_by_name, target.name))
            return FAIL(error, ADIAG_ERROR_INPUT,
                        "a dot plot cannot tell apart two targets named '%.200s'; rename one or "
                        "choose another format",
                        target.name);
        TRY(add_sequence(axis, &target, !report->search, error));
        if (khash_str2int_inc(file->target_by_name, axis->sequences.at[axis->count - 1].name) < 0)
            return OUT_OF_MEMORY(error);
    }
    return ADIAG_OK;
}

/* Adds the segment that ends at `to`, and starts the next there. */
static adiag_status end_segment(dot_plot *plot, plot_segment *segment, plot_point to,
                                adiag_error *error)
{
    segment->to = to;
    if (!byte_buffer_append(&plot->segments, segment, sizeof *segment))
        return OUT_OF_MEMORY(error);
    segment->from = to;
    return ADIAG_OK;
}

/* A gap that is too long to hide in a segment shows as a break. */
static adiag_status add_path(dot_plot *plot, const report_row *row, uint32_t target,
                             adiag_error *error)
{
    const adiag_alignment *found = row->alignment;
    const int64_t most_stray =
        (int64_t)(MIN(row->query.sequence.length, row->target.sequence.length) / STRAY_DIVISOR);
    const int32_t direction = found->reverse ? -1 : 1;
    plot_point at = {(int32_t)found->target_start,
                     (int32_t)(found->reverse ? found->query_end : found->query_start)};
    plot_segment segment = {.query = (uint32_t)(plot->queries.count - 1),
                            .target = target & INT32_MAX,
                            .reverse = found->reverse,
                            .from = at};
    int64_t stray = 0;
    for (size_t i = 0; i < found->cigar_length; i++) {
        const adiag_run run = found->cigar[i];
        const int32_t across = run.op == 'I' ? 0 : (int32_t)run.length;
        const int32_t up = run.op == 'D' ? 0 : (int32_t)run.length;
        const plot_point next = {at.target + across, at.query + direction * up};
        stray += across - up;
        if (llabs(stray) > most_stray) {
            if (at.target > segment.from.target)
                TRY(end_segment(plot, &segment, at, error));
            segment.from = next;
            stray = 0;
        }
        at = next;
    }
    return at.target > segment.from.target ? end_segment(plot, &segment, at, error) : ADIAG_OK;
}

static adiag_status gather(alignment_report *report, const report_row *row, adiag_error *error)
{
    gathered_plot *file = report->state;
    dot_plot *plot = &file->plot;
    if (plot->queries.count == 0 || row->query.number != file->query)
        TRY(add_sequence(&plot->queries, &row->query, true, error));
    file->query = row->query.number;
    int target = 0;
    if (!row->target.name ||
        khash_str2int_get(file->target_by_name, row->target.name, &target) != 0)
        return ADIAG_OK;
    plot->targets.sequences.at[target].shown = true;
    if (!row->alignment)
        return ADIAG_OK;
    plot->alignments[row->alignment->reverse]++;
    row_records records;
    adiag_status status = cut_into_records(report, row, false, &records, error);
    for (size_t i = 0; status == ADIAG_OK && i < records.count; i++)
        status = add_path(plot, &records.at[i], (uint32_t)target, error);
    adiag_results_free(records.storage);
    return status;
}

static adiag_status write_plot(alignment_report *report, adiag_error *error)
{
    gathered_plot *file = report->state;
    char *bytes = NULL;
    size_t size;
    FILE *out = open_memstream(&bytes, &size);
    if (!out)
        return OUT_OF_MEMORY(error);
    adiag_status status = dot_plot_write(out, &file->plot, report->scoring, error);
    const bool failed = ferror(out);
    if (fclose(out) != 0 || failed || !bytes)
        status = OUT_OF_MEMORY(error);
    if (status == ADIAG_OK)
        status = report_write(report, bytes, size, error);
    free(bytes);
    return status;
}

static void free_file(void *state)
{
    gathered_plot *file = state;
    khash_str2int_destroy(file->target_by_name);
    dot_plot_free(&file->plot);
    free(file);
}

const report_format png_report = {.name = "png",
                                  .binary = true,
                                  .omits_empty = true,
                                  .shows_unaligned_queries = true,
                                  .targets = add_targets,
                                  .gather = gather,
                                  .end = write_plot,
                                  .free = free_file};
