/* A DP matrix as a heat map. The first cell is at the top left, as in the text form.
 *
 *     title
 *     scoring
 *                 target
 *             |    |    |    |
 *       q  -- +--------------+  +-+ --
 *       u     |     plot     |  | |      scale
 *       .  -- +--------------+  +-+ --
 *             legend
 */
#include "io/plots/canvas.h"
#include "io/plots/shown_matrix.h"

#include <stdlib.h>

enum { PLOT_MAX = 720, PLOT_MIN = 200, CELL_MAX = 40 }; /* pixels */
enum { SCALE_WIDTH = 16 };
enum { LETTERED_CELL = GLYPH_HEIGHT }; /* from this size on, the axes show the letters */
enum { UNREACHED = 0xc8c8c8, PATH = 0xe8112d };

typedef struct axis {
    const adiag_record *side;
    bool vertical;
    size_t first, last, step; /* of the rectangle */
    int cells, cell_size;
    int start; /* the plot's first pixel */
} axis;

typedef struct heat_map {
    const shown_matrix *matrix;
    raster image;
    axis down, across;
    pixel_box plot;
    double lowest, highest;
} heat_map;

void heat_map_fit(adiag_window *area)
{
    area->row_step = DIVIDE_UP(area->last_row - area->first_row + 1, PLOT_MAX);
    area->column_step = DIVIDE_UP(area->last_column - area->first_column + 1, PLOT_MAX);
}

/* ---- Colours ---- */

/* Each stop is lighter than the one before, so the order survives in grey. None is near the path's
 * red. */
static rgb shade(double share)
{
    static const rgb stops[] = {0x10143c, 0x234a86, 0x1f8a96, 0x6cc478, 0xf7f3b0};
    const size_t spans = COUNT_OF(stops) - 1;
    const double at = share * (double)spans;
    const size_t below = MIN((size_t)at, spans - 1);
    rgb colour = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        const double from = stops[below] >> shift & 0xff, to = stops[below + 1] >> shift & 0xff;
        colour |= (rgb)(from + (to - from) * (at - (double)below) + 0.5) << shift;
    }
    return colour;
}

static void find_range(heat_map *self)
{
    self->lowest = INFINITY;
    self->highest = -INFINITY;
    for (int k = 0; k < self->down.cells * self->across.cells; k++) {
        const double value = self->matrix->values[k];
        self->lowest = isfinite(value) ? MIN(self->lowest, value) : self->lowest;
        self->highest = MAX(self->highest, value);
    }
    if (self->matrix->area.show == ADIAG_SHOW_TRACE)
        self->lowest = 0, self->highest = 3;
    self->lowest = isfinite(self->lowest) ? self->lowest : 0;
    self->highest = fmax(self->highest, self->lowest + 1);
}

/* ---- Layout ---- */

static int label_width(const axis *self)
{
    return text_width(matrix_cell_text((double)(self->side->offset + self->last)).digits);
}

static int letter_room(const axis *self)
{
    return self->step == 1 && self->cell_size >= LETTERED_CELL ? LINE : 0;
}

/* Cells are square, unless that would leave the plot a sliver. */
static void size_cells(axis *down, axis *across)
{
    const int square = MIN(CELL_MAX, PLOT_MAX / MAX(down->cells, across->cells));
    down->cell_size = MAX(square, DIVIDE_UP(PLOT_MIN, down->cells));
    across->cell_size = MAX(square, DIVIDE_UP(PLOT_MIN, across->cells));
}

static void lay_out(heat_map *self)
{
    const shown_matrix *matrix = self->matrix;
    const adiag_window *area = &matrix->area;
    self->down = (axis){&matrix->query, true,           area->first_row,
                        area->last_row, area->row_step, .cells = (int)value_rows(area)};
    self->across = (axis){&matrix->target,    false,
                          area->first_column, area->last_column,
                          area->column_step,  .cells = (int)value_columns(area)};
    size_cells(&self->down, &self->across);
    self->across.start =
        PAD + LINE + label_width(&self->down) + 2 * TICK + letter_room(&self->down);
    self->down.start = PAD + 5 * LINE + letter_room(&self->across);
    self->plot = (pixel_box){self->across.start, self->down.start,
                             self->across.cells * self->across.cell_size,
                             self->down.cells * self->down.cell_size};
}

static int centre_of(const axis *self, size_t cell)
{
    return self->start + (int)cell * self->cell_size + self->cell_size / 2;
}

/* ---- Drawing ---- */

static void draw_cells(const heat_map *self)
{
    const double *value = self->matrix->values;
    pixel_box cell = {0, self->plot.y, self->across.cell_size, self->down.cell_size};
    for (; cell.y < self->plot.y + self->plot.height; cell.y += cell.height)
        for (cell.x = self->plot.x; cell.x < self->plot.x + self->plot.width;
             cell.x += cell.width, value++)
            canvas_fill(&self->image, cell,
                        isfinite(*value)
                            ? shade((*value - self->lowest) / (self->highest - self->lowest))
                            : UNREACHED);
}

static void draw_path(const heat_map *self)
{
    path_crossing *crossings = matrix_cross_rows(self->matrix);
    int last_x = 0, last_y = 0; /* 0 before the path's start */
    for (size_t row = 0; row < (size_t)self->down.cells; row++) {
        for (size_t column = crossings[row].start; column < crossings[row].end; column++) {
            const int x = centre_of(&self->across, column), y = centre_of(&self->down, row);
            canvas_line(&self->image, last_x ? last_x : x, last_y ? last_y : y, x, y, 2, PATH);
            last_x = x;
            last_y = y;
        }
    }
    free(crossings);
}

/* Writes a label `gap` pixels outside the plot, centred on a place along the axis. */
static void label_axis(const heat_map *self, const axis *along, int at, int gap, const char *text)
{
    if (along->vertical)
        canvas_text(&self->image, self->plot.x - gap, at, RIGHT_CENTRE, text);
    else
        canvas_text(&self->image, at, self->plot.y - gap - GLYPH_HEIGHT, TOP_CENTRE, text);
}

/* Ticks count letters of the whole record. */
static void draw_axis(const heat_map *self, const axis *along)
{
    const int room = letter_room(along), spacing = MAX(label_width(along) + 2 * PAD, 4 * LINE);
    const size_t interval =
        (size_t)round_interval((double)spacing * (double)along->step / along->cell_size);
    const size_t origin = along->side->offset + along->first;
    for (size_t place = ROUND_UP(origin, interval); place - origin <= along->last - along->first;
         place += interval) {
        const int at = centre_of(along, (place - origin) / along->step);
        canvas_fill(&self->image,
                    along->vertical ? (pixel_box){self->plot.x - room - TICK, at, TICK, 1}
                                    : (pixel_box){at, self->plot.y - room - TICK, 1, TICK},
                    INK);
        label_axis(self, along, at, room + TICK + 3, matrix_cell_text((double)place).digits);
    }
    for (size_t index = MAX(along->first, 1); room && index <= along->last; index++) {
        const char letter[] = {along->side->sequence.letters[index - 1], '\0'};
        label_axis(self, along, centre_of(along, index - along->first), 4, letter);
    }
}

static void draw_names(const heat_map *self)
{
    const pixel_box plot = self->plot;
    caption name;
    CAPTION(name, "%.*s", plot.width / GLYPH_WIDTH, self->across.side->name);
    canvas_text(&self->image, plot.x + plot.width / 2, PAD + 5 * LINE / 2, TOP_CENTRE, name.text);
    CAPTION(name, "%.*s", plot.height / GLYPH_WIDTH, self->down.side->name);
    canvas_text(&self->image, PAD, plot.y + plot.height / 2, UPWARDS, name.text);
}

static cell_text scale_label(const heat_map *self, double value)
{
    static const cell_text moves[] = {{"stop"}, {"diagonal"}, {"E"}, {"F"}};
    return self->matrix->area.show == ADIAG_SHOW_TRACE ? moves[(int)value]
                                                       : matrix_cell_text(value);
}

static int scale_room(const heat_map *self)
{
    const bool trace = self->matrix->area.show == ADIAG_SHOW_TRACE;
    const int low = text_width(scale_label(self, self->lowest).digits);
    const int high = text_width(scale_label(self, trace ? 1 : self->highest).digits);
    return 2 * PAD + SCALE_WIDTH + 2 * TICK + MAX(low, high) + PAD;
}

static void draw_scale(const heat_map *self)
{
    const int x = self->plot.x + self->plot.width + 2 * PAD, span = self->plot.height - 1;
    const int bottom = self->plot.y + span;
    const double range = self->highest - self->lowest;
    for (int up = 0; up <= span; up++)
        canvas_fill(&self->image, (pixel_box){x, bottom - up, SCALE_WIDTH, 1},
                    shade((double)up / span));
    const int64_t interval = round_interval(range * 3 * LINE / span);
    for (int64_t value = (int64_t)ceil(self->lowest / (double)interval) * interval;
         (double)value <= self->highest; value += interval) {
        const int y = bottom - (int)lround(((double)value - self->lowest) / range * span);
        canvas_fill(&self->image, (pixel_box){x + SCALE_WIDTH, y, TICK, 1}, INK);
        canvas_text(&self->image, x + SCALE_WIDTH + 2 * TICK, y - GLYPH_HEIGHT / 2, TOP_LEFT,
                    scale_label(self, (double)value).digits);
    }
}

enum { TITLE, SCORING, PATH_LEGEND, POOLING, CAPTIONS };

static void write_captions(const heat_map *self, caption *lines)
{
    const shown_matrix *matrix = self->matrix;
    CAPTION(lines[TITLE], "%s", matrix_title(matrix->area.show));
    CAPTION(lines[SCORING], "%.*s", CAPTION_CHARACTERS,
            adiag_scoring_describe(matrix->scoring)->description);
    if (matrix->path && matrix->path->cigar_length > 0)
        CAPTION(lines[PATH_LEGEND], "Red: the best alignment, which scores %s.",
                matrix_cell_text(matrix->path->score).digits);
    if (self->down.step > 1 || self->across.step > 1)
        CAPTION(lines[POOLING], "Each point is the maximum of %zu x %zu cells.", self->down.step,
                self->across.step);
}

void heat_map_write(FILE *out, const shown_matrix *matrix)
{
    heat_map self = {.matrix = matrix};
    caption lines[CAPTIONS] = {0};
    lay_out(&self);
    find_range(&self);
    write_captions(&self, lines);
    const int bottom = self.plot.y + self.plot.height + PAD, height = bottom + 2 * LINE + PAD / 2;
    int width = self.plot.x + self.plot.width + scale_room(&self);
    for (int k = 0; k < CAPTIONS; k++)
        width = MAX(width, text_width(lines[k].text) + 2 * PAD);
    self.image = canvas_create(width, height);
    for (int k = 0; k < CAPTIONS; k++)
        canvas_text(&self.image, PAD,
                    k < PATH_LEGEND ? PAD + k * LINE : bottom + (k - PATH_LEGEND) * LINE, TOP_LEFT,
                    lines[k].text);
    draw_cells(&self);
    draw_path(&self);
    draw_axis(&self, &self.down);
    draw_axis(&self, &self.across);
    draw_names(&self);
    draw_scale(&self);
    png_file_write(out, &self.image);
    free(self.image.bytes);
}
