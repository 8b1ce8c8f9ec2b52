/* The png format: gathers the sequences and the paths of their alignments for a dot plot. */
#include "base/numbers.h"
#include "io/alignments/row.h"
#include "io/plots/dot_plot.h"

#include <htslib/khash_str2int.h>
#include <stdlib.h>

/* A path is kept as straight segments, which stray from it by at most the shorter sequence's length
 * over this: less than a pixel. */
enum { STRAY_DIVISOR = 2000 };

static dot_plot plot;
static void *target_names; /* htslib's table; its keys belong to the plot */
static size_t last_query;  /* the number in its file of the last one on the plot */

static const char *add_sequence(plot_axis *axis, const row_side *side, bool shown)
{
    char *name = must_have(strdup(side->name));
    GROW(*axis, axis->count + 1);
    axis->at[axis->count++] = (plot_sequence){
        .name = name, .offset = side->offset, .length = side->sequence.length, .shown = shown};
    return name;
}

/* Of a database, only the targets with a hit are shown. */
static void add_targets(alignment_report *report, const sequence_block *targets)
{
    if (!target_names)
        target_names = must_have(khash_str2int_init());
    for (size_t i = 0; i < targets->count; i++) {
        const row_side target = row_side_of(targets, i);
        if (khash_str2int_has_key(target_names, target.name))
            report->out->quit(
                ADIAG_ERROR_INPUT,
                "a dot plot cannot tell apart two targets named '%.200s'; rename one or "
                "choose another format",
                target.name);
        must(khash_str2int_inc(target_names,
                               add_sequence(&plot.targets, &target, !report->search)) >= 0);
    }
}

static void add_segment(plot_segment segment)
{
    if (segment.to.target > segment.from.target)
        byte_buffer_append(&plot.segments, &segment, sizeof segment);
}

/* A gap that is too long to hide in a segment shows as a break. */
static void add_path(const alignment_report *report, const row_record *record, report_page *page)
{
    (void)report, (void)page;
    const report_row *row = &record->row;
    const adiag_alignment *found = row->alignment;
    const int64_t most_stray =
        (int64_t)(MIN(row->query.sequence.length, row->target.sequence.length) / STRAY_DIVISOR);
    const int32_t direction = found->reverse ? -1 : 1;
    const plot_point start = {(int32_t)found->target_start,
                              (int32_t)(found->reverse ? found->query_end : found->query_start)};
    plot_segment segment = {(uint32_t)(plot.queries.count - 1), row->target.number & INT32_MAX,
                            found->reverse, start, start};
    int64_t stray = 0;
    for (size_t i = 0; i < found->cigar_length; i++) {
        const adiag_run run = found->cigar[i];
        const int32_t across = run.op == 'I' ? 0 : (int32_t)run.length;
        const int32_t up = run.op == 'D' ? 0 : (int32_t)run.length;
        const plot_point next = {segment.to.target + across, segment.to.query + direction * up};
        stray += across - up;
        if (llabs(stray) > most_stray) {
            add_segment(segment);
            segment.from = next;
            stray = 0;
        }
        segment.to = next;
    }
    add_segment(segment);
}

static void gather(alignment_report *report, const report_row *row)
{
    if (plot.queries.count == 0 || row->query.number != last_query)
        add_sequence(&plot.queries, &row->query, true);
    last_query = row->query.number;
    if (row->target.name)
        plot.targets.at[row->target.number].shown = true;
    if (row->alignment) {
        plot.alignments[row->alignment->reverse]++;
        for_each_record(report, row, add_path, NULL);
    }
}

static void write_plot(alignment_report *report)
{
    const raster image = dot_plot_draw(&plot, report->scoring);
    png_file_encode(&image, &report->own_page.text);
    free(image.bytes);
}

const report_format png_report = {.name = "png",
                                  .binary = true,
                                  .omits_empty = true,
                                  .shows_unaligned_queries = true,
                                  .targets = add_targets,
                                  .gather = gather,
                                  .end = write_plot};
