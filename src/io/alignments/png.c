/* The png format, a dot plot: the targets end to end along the bottom, the queries up the side, and
 * a line for each alignment, in the colour of its strand.
 *
 *     scoring
 *        -- +--------------+
 *     q  -- |      \   /   |
 *     u  -- |    /   \     |
 *     .  -- |  /           |
 *           +--------------+
 *           |    |    |    |
 *                target
 *           legend
 *
 * An axis of one sequence has its name and its positions. One of several has a line between each
 * two, and the names that fit. */
#include "base/numbers.h"
#include "io/alignments/row.h"
#include "io/plots/canvas.h"

#include <htslib/khash_str2int.h>
#include <stdlib.h>

/* A path is kept as straight segments, which stray from it by at most the shorter sequence's length
 * over this: less than a pixel. */
enum { STRAY_DIVISOR = 2000 };

enum { SIDE_MAX = 720, SIDE_MIN = 240, TICK_SPACING = 80 }; /* pixels */
enum { LEGEND_STROKE = 28 };
enum { NAME_CHARACTERS = 24 }; /* of each of several queries */
enum { FRAME = 0x606060, BOUNDARY = 0xb4b4b4, GRID = 0xececec };

/* Blue and vermilion, which also a colour-blind reader tells apart. */
static const rgb strand_colours[] = {0x0067b0, 0xe05a00};

typedef struct plot_sequence {
    const char *name;
    size_t offset, length; /* of a region in its record, or 0 and the whole */
    bool shown;
    size_t start; /* on its axis, once all are known */
} plot_sequence;

/* An axis. Its sequences are gathered, and the rest is set when it is laid out. */
typedef struct plot_side {
    bool vertical;
    LIST(plot_sequence) sequences;
    size_t shown, letters;
    const plot_sequence *only; /* if one is shown */
    int size;
    double origin;          /* the pixel of the first letter's edge */
    int64_t interval, unit; /* of the ticks, in letters */
} plot_side;

/* Letters from the start of each sequence. */
typedef struct plot_point {
    int32_t target, query;
} plot_point;

/* Kept small, since a plot may hold millions. */
typedef struct plot_segment {
    uint32_t query, target : 31; /* indices into the axes */
    bool reverse : 1;
    plot_point from, to;
} plot_segment;

static struct {
    plot_side targets, queries;
    void *target_names;   /* htslib's table */
    size_t last_query;    /* its number in its file */
    byte_buffer segments; /* an array of plot_segment, which grows without a second copy */
    size_t alignments[2]; /* forward and reverse */
    raster image;
    pixel_box frame;
    bool protein;
} plot = {.queries.vertical = true};

/* ---- Gathering ---- */

static const char *add_sequence(plot_side *axis, const row_side *side, bool shown)
{
    const plot_sequence sequence = {must_have(strdup(side->name)), side->offset,
                                    side->sequence.length, shown, 0};
    must(APPEND(axis->sequences, sequence, NULL) == ADIAG_OK);
    return sequence.name;
}

/* Of a database, only the targets with a hit are shown. */
static void add_targets(alignment_report *report, const sequence_block *targets)
{
    if (!plot.target_names)
        plot.target_names = must_have(khash_str2int_init());
    for (size_t i = 0; i < targets->count; i++) {
        const row_side target = row_side_of(targets, i);
        if (khash_str2int_has_key(plot.target_names, target.name))
            report->out->quit(
                ADIAG_ERROR_INPUT,
                "a dot plot cannot tell apart two targets named '%.200s'; rename one or "
                "choose another format",
                target.name);
        must(khash_str2int_inc(plot.target_names,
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
    plot_segment segment = {(uint32_t)(plot.queries.sequences.count - 1),
                            row->target.number & INT32_MAX, found->reverse, start, start};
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
    if (plot.queries.sequences.count == 0 || row->query.number != plot.last_query)
        add_sequence(&plot.queries, &row->query, true);
    plot.last_query = row->query.number;
    if (row->target.name)
        plot.targets.sequences.at[row->target.number].shown = true;
    if (row->alignment) {
        plot.alignments[row->alignment->reverse]++;
        for_each_record(report, row, add_path, NULL);
    }
}

/* ---- Layout ---- */

static void line_up(plot_side *side)
{
    for (size_t i = 0; i < side->sequences.count; i++) {
        plot_sequence *sequence = &side->sequences.at[i];
        if (!sequence->shown)
            continue;
        sequence->start = side->letters;
        side->letters += sequence->length;
        side->only = side->shown++ == 0 ? sequence : NULL;
    }
}

/* Both axes have one scale, unless that would leave the plot a sliver. */
static void size_side(plot_side *side, size_t longest)
{
    side->size = MAX(SIDE_MIN, (int)(SIDE_MAX * side->letters / MAX(longest, 1)));
    side->interval = round_interval((double)side->letters * TICK_SPACING / side->size);
    side->unit = side->interval >= 1000000 ? 1000000 : side->interval >= 1000 ? 1000 : 1;
}

static double pixel_of(const plot_side *side, const plot_sequence *sequence, double letters)
{
    const double along =
        ((double)sequence->start + letters) * side->size / (double)MAX(side->letters, 1);
    return side->origin + (side->vertical ? -along : along);
}

static caption tick_label(const plot_side *side, size_t position)
{
    caption label;
    CAPTION(label, "%zu", position / (size_t)side->unit);
    return label;
}

/* The width of the widest label beside the plot. */
static int label_room(const plot_side *up)
{
    if (up->only)
        return text_width(tick_label(up, up->only->offset + up->only->length).text);
    size_t longest = 0;
    for (size_t i = 0; i < up->sequences.count; i++)
        longest = MAX(longest, strlen(up->sequences.at[i].name));
    return (int)MIN(longest, NAME_CHARACTERS) * GLYPH_WIDTH;
}

static void lay_out(void)
{
    line_up(&plot.targets);
    line_up(&plot.queries);
    const size_t longest = MAX(plot.targets.letters, plot.queries.letters);
    size_side(&plot.targets, longest);
    size_side(&plot.queries, longest);
    plot.frame = (pixel_box){PAD + LINE + label_room(&plot.queries) + 3 * TICK, PAD + LINE + PAD,
                             plot.targets.size, plot.queries.size};
    plot.targets.origin = plot.frame.x;
    plot.queries.origin = plot.frame.y + plot.frame.height;
}

/* ---- Drawing ---- */

/* A line across the plot, at a pixel of one of its axes. */
static void draw_rule(const plot_side *side, int at, rgb colour)
{
    const pixel_box frame = plot.frame;
    canvas_fill(&plot.image,
                side->vertical ? (pixel_box){frame.x, at, frame.width + 1, 1}
                               : (pixel_box){at, frame.y, 1, frame.height + 1},
                colour);
}

static void draw_label(const plot_side *side, int at, const char *text)
{
    const pixel_box frame = plot.frame;
    if (side->vertical)
        canvas_text(&plot.image, frame.x - 2 * TICK, at, RIGHT_CENTRE, text);
    else
        canvas_text(&plot.image, at, frame.y + frame.height + TICK + 4, TOP_CENTRE, text);
}

/* Ticks count letters of the whole record. */
static void draw_ticks(const plot_side *side)
{
    const plot_sequence *only = side->only;
    const pixel_box frame = plot.frame;
    const size_t interval = (size_t)side->interval;
    for (size_t position = ROUND_UP(only->offset, interval);
         position <= only->offset + only->length; position += interval) {
        const int at = (int)lround(pixel_of(side, only, (double)(position - only->offset)));
        draw_rule(side, at, GRID);
        canvas_fill(&plot.image,
                    side->vertical ? (pixel_box){frame.x - TICK, at, TICK, 1}
                                   : (pixel_box){at, frame.y + frame.height + 1, 1, TICK},
                    FRAME);
        draw_label(side, at, tick_label(side, position).text);
    }
}

/* A name that has too little room ends in "..". */
static caption fitted(const char *name, int characters)
{
    caption label;
    characters = MIN(characters, CAPTION_CHARACTERS);
    if (strlen(name) <= (size_t)characters)
        CAPTION(label, "%s", name);
    else
        CAPTION(label, "%.*s%s", MAX(characters - 2, 0), name, characters > 4 ? ".." : "");
    return label;
}

/* Boundaries that would run together are left out. */
static void draw_sequences(const plot_side *side)
{
    double last_rule = side->origin;
    for (size_t i = 0; i < side->sequences.count; i++) {
        const plot_sequence *sequence = &side->sequences.at[i];
        if (!sequence->shown)
            continue;
        const double from = pixel_of(side, sequence, 0),
                     to = pixel_of(side, sequence, (double)sequence->length);
        if (fabs(from - last_rule) >= TICK) {
            draw_rule(side, (int)lround(from), BOUNDARY);
            last_rule = from;
        }
        const int room = (int)fabs(to - from);
        const int characters = side->vertical ? NAME_CHARACTERS : room / GLYPH_WIDTH - 1;
        if (side->vertical ? room >= GLYPH_HEIGHT
                           : characters > 4 ||
                                 (characters > 0 && strlen(sequence->name) <= (size_t)characters))
            draw_label(side, (int)lround((from + to) / 2), fitted(sequence->name, characters).text);
    }
}

static void draw_title(const plot_side *side)
{
    const char *unit = side->unit == 1      ? ""
                       : side->unit == 1000 ? plot.protein ? " (thousands)" : " (kb)"
                       : plot.protein       ? " (millions)"
                                            : " (Mb)";
    caption title;
    if (side->only)
        CAPTION(title, "%.80s%s",
                fitted(side->only->name, (side->size - text_width(unit)) / GLYPH_WIDTH).text, unit);
    else
        CAPTION(title, "%zu %s, %zu letters", side->shown, side->vertical ? "queries" : "targets",
                side->letters);
    const pixel_box frame = plot.frame;
    if (side->vertical)
        canvas_text(&plot.image, PAD, frame.y + frame.height / 2, UPWARDS, title.text);
    else
        canvas_text(&plot.image, frame.x + frame.width / 2, frame.y + frame.height + PAD + LINE,
                    TOP_CENTRE, title.text);
}

static void draw_axes(void)
{
    const plot_side *sides[] = {&plot.targets, &plot.queries};
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        (sides[i]->only ? draw_ticks : draw_sequences)(sides[i]);
        draw_title(sides[i]);
    }
    draw_rule(&plot.targets, plot.frame.x, FRAME);
    draw_rule(&plot.targets, plot.frame.x + plot.frame.width, FRAME);
    draw_rule(&plot.queries, plot.frame.y, FRAME);
    draw_rule(&plot.queries, plot.frame.y + plot.frame.height, FRAME);
}

static canvas_point place_point(const plot_segment *segment, plot_point point)
{
    return (canvas_point){
        pixel_of(&plot.targets, &plot.targets.sequences.at[segment->target], (double)point.target),
        pixel_of(&plot.queries, &plot.queries.sequences.at[segment->query], (double)point.query)};
}

static bool coincide(canvas_point a, canvas_point b)
{
    return fabs(a.x - b.x) < 0.25 && fabs(a.y - b.y) < 0.25;
}

/* A repeat can give a million hits on a few hundred pixels, so a stroke that would only go over
 * its strand's last is skipped. */
static void draw_segments(void)
{
    canvas_point last_from[2] = {0}, last_to[2] = {0};
    const plot_segment *segments = (const void *)plot.segments.bytes;
    for (size_t i = 0; i < plot.segments.size / sizeof *segments; i++) {
        const plot_segment *segment = &segments[i];
        const canvas_point from = place_point(segment, segment->from),
                           to = place_point(segment, segment->to);
        if (coincide(from, last_from[segment->reverse]) && coincide(to, last_to[segment->reverse]))
            continue;
        last_from[segment->reverse] = from;
        last_to[segment->reverse] = to;
        canvas_stroke(&plot.image, from, to, strand_colours[segment->reverse]);
    }
}

static void draw_legend(int y)
{
    int x = plot.frame.x;
    for (int reverse = 0; reverse <= !plot.protein; reverse++) {
        const size_t count = plot.alignments[reverse];
        const char *strand = reverse ? "reverse" : "forward";
        caption entry;
        CAPTION(entry, "%zu %s", count,
                !plot.protein ? strand
                : count == 1  ? "alignment"
                              : "alignments");
        const double middle = y + GLYPH_HEIGHT / 2.0;
        canvas_stroke(&plot.image, (canvas_point){x, middle},
                      (canvas_point){x + LEGEND_STROKE, middle}, strand_colours[reverse]);
        x += LEGEND_STROKE + GLYPH_WIDTH;
        canvas_text(&plot.image, x, y, TOP_LEFT, entry.text);
        x += text_width(entry.text) + 2 * PAD;
    }
}

static void write_plot(alignment_report *report)
{
    const adiag_scoring_values *values = adiag_scoring_describe(report->scoring);
    lay_out();
    plot.protein = values->alphabet == ADIAG_ALPHABET_PROTEIN;
    const caption heading = fitted(values->description, CAPTION_CHARACTERS);
    const int legend = plot.frame.y + plot.frame.height + PAD + 2 * LINE + PAD / 2;
    const int width =
        plot.frame.x + MAX(plot.frame.width + 3 * PAD, text_width(heading.text) + PAD);
    plot.image = canvas_create(width, legend + GLYPH_HEIGHT + PAD);
    canvas_text(&plot.image, plot.frame.x, PAD, TOP_LEFT, heading.text);
    draw_axes();
    draw_legend(legend);
    draw_segments();
    png_file_encode(&plot.image, &report->own_page.text);
}

const report_format png_report = {.name = "png",
                                  .binary = true,
                                  .omits_empty = true,
                                  .shows_unaligned_queries = true,
                                  .targets = add_targets,
                                  .gather = gather,
                                  .end = write_plot};
