/* The png format: gathers the sequences and the paths of their alignments for a dot plot. */
#include "base/numbers.h"
#include "io/alignments/row.h"
#include "io/plots/dot_plot.h"

#include <htslib/khash_str2int.h>
#include <stdlib.h>

/* A path is kept as straight segments, which stray from it by at most the shorter sequence's length
 * over this: less than a pixel. */
enum { STRAY_DIVISOR = 2000 };

typedef struct gathered_plot {
    dot_plot plot;
    void *target_names; /* htslib's table; its keys belong to the plot */
    size_t query;       /* the number in its file of the last query on the plot */
} gathered_plot;

static const char *add_sequence(plot_axis *axis, const row_side *side, bool shown)
{
    char *name = must_have(strdup(side->name));
    GROW(axis->sequences, axis->count + 1);
    axis->sequences.at[axis->count++] = (plot_sequence){
        .name = name, .offset = side->offset, .length = side->sequence.length, .shown = shown};
    return name;
}

/* Of a database, only the targets with a hit are shown. */
static void add_targets(alignment_report *report, const sequence_block *targets)
{
    gathered_plot *file = report->state;
    if (!file) {
        file = report->state = must_have(calloc(1, sizeof *file));
        file->target_names = must_have(khash_str2int_init());
    }
    for (size_t i = 0; i < targets->count; i++) {
        const row_side target = row_side_of(targets, i);
        if (khash_str2int_has_key(file->target_names, target.name))
            report->out->quit(
                ADIAG_ERROR_INPUT,
                "a dot plot cannot tell apart two targets named '%.200s'; rename one or "
                "choose another format",
                target.name);
        must(khash_str2int_inc(file->target_names,
                               add_sequence(&file->plot.targets, &target, !report->search)) >= 0);
    }
}

static void add_segment(dot_plot *plot, plot_segment segment)
{
    if (segment.to.target > segment.from.target)
        byte_buffer_append(&plot->segments, &segment, sizeof segment);
}

/* A gap that is too long to hide in a segment shows as a break. */
static void add_path(const alignment_report *report, const row_record *record, report_page *page)
{
    (void)page;
    dot_plot *plot = &((gathered_plot *)report->state)->plot;
    const report_row *row = &record->row;
    const adiag_alignment *found = row->alignment;
    const int64_t most_stray =
        (int64_t)(MIN(row->query.sequence.length, row->target.sequence.length) / STRAY_DIVISOR);
    const int32_t direction = found->reverse ? -1 : 1;
    const plot_point start = {(int32_t)found->target_start,
                              (int32_t)(found->reverse ? found->query_end : found->query_start)};
    plot_segment segment = {(uint32_t)(plot->queries.count - 1), row->target.number & INT32_MAX,
                            found->reverse, start, start};
    int64_t stray = 0;
    for (size_t i = 0; i < found->cigar_length; i++) {
        const adiag_run run = found->cigar[i];
        const int32_t across = run.op == 'I' ? 0 : (int32_t)run.length;
        const int32_t up = run.op == 'D' ? 0 : (int32_t)run.length;
        const plot_point next = {segment.to.target + across, segment.to.query + direction * up};
        stray += across - up;
        if (llabs(stray) > most_stray) {
            add_segment(plot, segment);
            segment.from = next;
            stray = 0;
        }
        segment.to = next;
    }
    add_segment(plot, segment);
}

static void gather(alignment_report *report, const report_row *row)
{
    gathered_plot *file = report->state;
    dot_plot *plot = &file->plot;
    if (plot->queries.count == 0 || row->query.number != file->query)
        add_sequence(&plot->queries, &row->query, true);
    file->query = row->query.number;
    if (row->target.name)
        plot->targets.sequences.at[row->target.number].shown = true;
    if (row->alignment) {
        plot->alignments[row->alignment->reverse]++;
        for_each_record(report, row, add_path, NULL);
    }
}

static void write_plot(alignment_report *report)
{
    const raster image = dot_plot_draw(&((gathered_plot *)report->state)->plot, report->scoring);
    png_file_encode(&image, &report->own_page.text);
    free(image.bytes);
}

static void free_axis(plot_axis *axis)
{
    for (size_t i = 0; i < axis->count; i++)
        free(axis->sequences.at[i].name);
    free(axis->sequences.at);
}

static void free_file(void *state)
{
    gathered_plot *file = state;
    khash_str2int_destroy(file->target_names);
    free_axis(&file->plot.queries);
    free_axis(&file->plot.targets);
    free(file->plot.segments.bytes);
}

const report_format png_report = {.name = "png",
                                  .binary = true,
                                  .omits_empty = true,
                                  .shows_unaligned_queries = true,
                                  .targets = add_targets,
                                  .gather = gather,
                                  .end = write_plot,
                                  .free = free_file};
