/*     scoring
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
#include "io/plots/dot_plot.h"

#include "base/numbers.h"
#include "io/plots/canvas.h"

enum { SIDE_MAX = 720, SIDE_MIN = 240, TICK_SPACING = 80 }; /* pixels */
enum { LEGEND_STROKE = 28 };
enum { NAME_CHARACTERS = 24 }; /* of each of several queries */
enum { FRAME = 0x606060, BOUNDARY = 0xb4b4b4, GRID = 0xececec };

/* Blue and vermilion, which also a colour-blind reader tells apart. */
static const rgb strand_colours[] = {0x0067b0, 0xe05a00};

/* An axis as it is drawn. */
typedef struct plot_side {
    const plot_axis *axis;
    bool vertical;
    size_t shown, letters;
    const plot_sequence *only; /* if one is shown */
    int size;
    double origin;          /* the pixel of the first letter's edge */
    int64_t interval, unit; /* of the ticks, in letters */
} plot_side;

typedef struct plot_layout {
    raster image;
    plot_side across, up;
    pixel_box frame;
    bool protein;
} plot_layout;

/* ---- Layout ---- */

static plot_side line_up(plot_axis *axis, bool vertical)
{
    plot_side side = {.axis = axis, .vertical = vertical};
    for (size_t i = 0; i < axis->count; i++) {
        plot_sequence *sequence = &axis->at[i];
        if (!sequence->shown)
            continue;
        sequence->start = side.letters;
        side.letters += sequence->length;
        side.only = side.shown++ == 0 ? sequence : NULL;
    }
    return side;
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
    for (size_t i = 0; i < up->axis->count; i++)
        longest = MAX(longest, strlen(up->axis->at[i].name));
    return (int)MIN(longest, NAME_CHARACTERS) * GLYPH_WIDTH;
}

static plot_layout lay_out(dot_plot *plot)
{
    plot_layout self = {.across = line_up(&plot->targets, false),
                        .up = line_up(&plot->queries, true)};
    const size_t longest = MAX(self.across.letters, self.up.letters);
    size_side(&self.across, longest);
    size_side(&self.up, longest);
    self.frame = (pixel_box){PAD + LINE + label_room(&self.up) + 3 * TICK, PAD + LINE + PAD,
                             self.across.size, self.up.size};
    self.across.origin = self.frame.x;
    self.up.origin = self.frame.y + self.frame.height;
    return self;
}

/* ---- Drawing ---- */

/* A line across the plot, at a pixel of one of its axes. */
static void draw_rule(const plot_layout *self, const plot_side *side, int at, rgb colour)
{
    const pixel_box frame = self->frame;
    canvas_fill(&self->image,
                side->vertical ? (pixel_box){frame.x, at, frame.width + 1, 1}
                               : (pixel_box){at, frame.y, 1, frame.height + 1},
                colour);
}

static void draw_label(const plot_layout *self, const plot_side *side, int at, const char *text)
{
    const pixel_box frame = self->frame;
    if (side->vertical)
        canvas_text(&self->image, frame.x - 2 * TICK, at, RIGHT_CENTRE, text);
    else
        canvas_text(&self->image, at, frame.y + frame.height + TICK + 4, TOP_CENTRE, text);
}

/* Ticks count letters of the whole record. */
static void draw_ticks(const plot_layout *self, const plot_side *side)
{
    const plot_sequence *only = side->only;
    const pixel_box frame = self->frame;
    const size_t interval = (size_t)side->interval;
    for (size_t position = ROUND_UP(only->offset, interval);
         position <= only->offset + only->length; position += interval) {
        const int at = (int)lround(pixel_of(side, only, (double)(position - only->offset)));
        draw_rule(self, side, at, GRID);
        canvas_fill(&self->image,
                    side->vertical ? (pixel_box){frame.x - TICK, at, TICK, 1}
                                   : (pixel_box){at, frame.y + frame.height + 1, 1, TICK},
                    FRAME);
        draw_label(self, side, at, tick_label(side, position).text);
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
static void draw_sequences(const plot_layout *self, const plot_side *side)
{
    double last_rule = side->origin;
    for (size_t i = 0; i < side->axis->count; i++) {
        const plot_sequence *sequence = &side->axis->at[i];
        if (!sequence->shown)
            continue;
        const double from = pixel_of(side, sequence, 0),
                     to = pixel_of(side, sequence, (double)sequence->length);
        if (fabs(from - last_rule) >= TICK) {
            draw_rule(self, side, (int)lround(from), BOUNDARY);
            last_rule = from;
        }
        const int room = (int)fabs(to - from);
        const int characters = side->vertical ? NAME_CHARACTERS : room / GLYPH_WIDTH - 1;
        if (side->vertical ? room >= GLYPH_HEIGHT
                           : characters > 4 ||
                                 (characters > 0 && strlen(sequence->name) <= (size_t)characters))
            draw_label(self, side, (int)lround((from + to) / 2),
                       fitted(sequence->name, characters).text);
    }
}

static void draw_title(const plot_layout *self, const plot_side *side)
{
    const char *unit = side->unit == 1      ? ""
                       : side->unit == 1000 ? self->protein ? " (thousands)" : " (kb)"
                       : self->protein      ? " (millions)"
                                            : " (Mb)";
    caption title;
    if (side->only)
        CAPTION(title, "%.80s%s",
                fitted(side->only->name, (side->size - text_width(unit)) / GLYPH_WIDTH).text, unit);
    else
        CAPTION(title, "%zu %s, %zu letters", side->shown, side->vertical ? "queries" : "targets",
                side->letters);
    const pixel_box frame = self->frame;
    if (side->vertical)
        canvas_text(&self->image, PAD, frame.y + frame.height / 2, UPWARDS, title.text);
    else
        canvas_text(&self->image, frame.x + frame.width / 2, frame.y + frame.height + PAD + LINE,
                    TOP_CENTRE, title.text);
}

static void draw_axes(const plot_layout *self)
{
    const plot_side *sides[] = {&self->across, &self->up};
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        (sides[i]->only ? draw_ticks : draw_sequences)(self, sides[i]);
        draw_title(self, sides[i]);
    }
    draw_rule(self, &self->across, self->frame.x, FRAME);
    draw_rule(self, &self->across, self->frame.x + self->frame.width, FRAME);
    draw_rule(self, &self->up, self->frame.y, FRAME);
    draw_rule(self, &self->up, self->frame.y + self->frame.height, FRAME);
}

static canvas_point place_point(const plot_layout *self, const plot_segment *segment,
                                plot_point point)
{
    return (canvas_point){
        pixel_of(&self->across, &self->across.axis->at[segment->target], (double)point.target),
        pixel_of(&self->up, &self->up.axis->at[segment->query], (double)point.query)};
}

static bool coincide(canvas_point a, canvas_point b)
{
    return fabs(a.x - b.x) < 0.25 && fabs(a.y - b.y) < 0.25;
}

/* A repeat can give a million hits on a few hundred pixels, so a stroke that would only go over
 * its strand's last is skipped. */
static void draw_segments(const plot_layout *self, const dot_plot *plot)
{
    canvas_point last_from[2] = {0}, last_to[2] = {0};
    const plot_segment *segments = (const void *)plot->segments.bytes;
    for (size_t i = 0; i < plot->segments.size / sizeof *segments; i++) {
        const plot_segment *segment = &segments[i];
        const canvas_point from = place_point(self, segment, segment->from),
                           to = place_point(self, segment, segment->to);
        if (coincide(from, last_from[segment->reverse]) && coincide(to, last_to[segment->reverse]))
            continue;
        last_from[segment->reverse] = from;
        last_to[segment->reverse] = to;
        canvas_stroke(&self->image, from, to, strand_colours[segment->reverse]);
    }
}

static void draw_legend(const plot_layout *self, const dot_plot *plot, int y)
{
    int x = self->frame.x;
    for (int reverse = 0; reverse <= !self->protein; reverse++) {
        const size_t count = plot->alignments[reverse];
        const char *strand = reverse ? "reverse" : "forward";
        caption entry;
        CAPTION(entry, "%zu %s", count,
                !self->protein ? strand
                : count == 1   ? "alignment"
                               : "alignments");
        const double middle = y + GLYPH_HEIGHT / 2.0;
        canvas_stroke(&self->image, (canvas_point){x, middle},
                      (canvas_point){x + LEGEND_STROKE, middle}, strand_colours[reverse]);
        x += LEGEND_STROKE + GLYPH_WIDTH;
        canvas_text(&self->image, x, y, TOP_LEFT, entry.text);
        x += text_width(entry.text) + 2 * PAD;
    }
}

raster dot_plot_draw(dot_plot *plot, const adiag_scoring *scoring)
{
    const adiag_scoring_values *values = adiag_scoring_describe(scoring);
    plot_layout self = lay_out(plot);
    self.protein = values->alphabet == ADIAG_ALPHABET_PROTEIN;
    const caption heading = fitted(values->description, CAPTION_CHARACTERS);
    const int legend = self.frame.y + self.frame.height + PAD + 2 * LINE + PAD / 2;
    const int width =
        self.frame.x + MAX(self.frame.width + 3 * PAD, text_width(heading.text) + PAD);
    self.image = canvas_create(width, legend + GLYPH_HEIGHT + PAD);
    canvas_text(&self.image, self.frame.x, PAD, TOP_LEFT, heading.text);
    draw_axes(&self);
    draw_legend(&self, plot, legend);
    draw_segments(&self, plot);
    return self.image;
}
