/* Drawing on a colour raster. Whatever falls outside it is left out. */
#ifndef IO_PLOTS_CANVAS_H
#define IO_PLOTS_CANVAS_H

#include "io/arrays/picture.h"

enum { GLYPH_WIDTH = 8, GLYPH_HEIGHT = 13 };

typedef uint32_t rgb; /* 0xRRGGBB */

typedef struct rectangle {
    int x, y, width, height;
} rectangle;

void canvas_fill(const raster *self, rectangle area, rgb colour);

/* The line's ends are the centres of a square pen. */
void canvas_line(const raster *self, int from_x, int from_y, int to_x, int to_y, int pen,
                 rgb colour);

/* (x, y) is the top left of the first glyph as it is read. Anything but ASCII is drawn as '?'. */
void canvas_text(const raster *self, int x, int y, const char *text, bool upwards, rgb colour);

#endif
