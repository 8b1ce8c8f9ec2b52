/* Drawing on a colour raster, and the style that the plots share. Whatever falls outside the raster
 * is left out. */
#ifndef IO_PLOTS_CANVAS_H
#define IO_PLOTS_CANVAS_H

#include "io/arrays/picture.h"

enum { GLYPH_WIDTH = 8, GLYPH_HEIGHT = 13, PAD = 12, LINE = 18, TICK = 5 }; /* pixels */
enum { INK = 0x202020 };
enum { CAPTION_CHARACTERS = 100 };

typedef uint32_t rgb; /* 0xRRGGBB */

typedef struct pixel_box {
    int x, y, width, height;
} pixel_box;

typedef struct canvas_point {
    double x, y;
} canvas_point;

typedef struct caption {
    char text[CAPTION_CHARACTERS + 1];
} caption;

#define CAPTION(into, ...) snprintf((into).text, sizeof((into).text), __VA_ARGS__)

static inline int text_width(const char *text)
{
    return (int)strlen(text) * GLYPH_WIDTH;
}

/* For ticks: the least of 1, 2, 5, 10, 20, ... that is at least `least`. */
int64_t round_interval(double least);

/* All white. Free its bytes. */
raster canvas_create(int width, int height);

void canvas_fill(const raster *self, pixel_box area, rgb colour);

/* The line's ends are the centres of a square pen. */
void canvas_line(const raster *self, int from_x, int from_y, int to_x, int to_y, int pen,
                 rgb colour);

/* A line with smooth edges and round ends, so that even the shortest shows as a dot. */
void canvas_stroke(const raster *self, canvas_point from, canvas_point to, rgb colour);

/* The point of a text's box that is given. Text that runs upwards is turned about it. */
typedef enum text_anchor {
    TOP_LEFT,
    TOP_CENTRE,
    RIGHT_CENTRE,
    UPWARDS /* by the top centre */
} text_anchor;

/* In ink. Anything but ASCII is drawn as '?'. */
void canvas_text(const raster *self, int x, int y, text_anchor anchor, const char *text);

#endif
