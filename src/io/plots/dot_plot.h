/* A dot plot of alignments: the targets end to end along the bottom, the queries up the side, and
 * a line for each alignment, in the colour of its strand. */
#ifndef IO_PLOTS_DOT_PLOT_H
#define IO_PLOTS_DOT_PLOT_H

#include "io/arrays/picture.h"

typedef struct plot_sequence {
    char *name;            /* the plot's own */
    size_t offset, length; /* of a region in its record, or 0 and the whole */
    bool shown;
    size_t start; /* on its axis; dot_plot_draw sets it */
} plot_sequence;

typedef LIST(plot_sequence) plot_axis;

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

/* Starts as {0}. */
typedef struct dot_plot {
    plot_axis queries, targets;
    byte_buffer segments; /* an array of plot_segment, which grows without a second copy */
    size_t alignments[2]; /* forward and reverse */
} dot_plot;

/* Free its bytes. */
raster dot_plot_draw(dot_plot *plot, const adiag_scoring *scoring);

#endif
