/* What the engine's kernels, in kernels/, take and give. Each instruction set has its own build.
 *
 * A lane of 1, 2 or 4 bytes holds H - offset. The offset makes the lane's lowest number stand for a
 * floor that no live H (pruning.h) falls below, so a value that is stopped there changes none. */
#ifndef CPU_KERNELS_H
#define CPU_KERNELS_H

#include "core/recurrence.h"
#include "cpu/cpu.h"
#include "cpu/mask_kernels.h"
#include "cpu/pruning.h"

enum { WIDEST_VECTOR = 64 };

/* Fills lanes past the end of a sequence. It never scores above 0. */
enum { PADDING = SCHEME_CODES - 1 };

/* One letter's scores against every code, a table for each of their bytes. */
typedef struct score_planes {
    uint8_t planes[4][SCHEME_CODES];
} score_planes;

/* Gap extensions that a tile may subtract from a lane's lowest value before it looks again. */
enum { CARRY_RUN = 8 };

/* A group's skew starts afresh after a block of columns, and after a period of rows. */
enum { NARROWEST_BLOCK = 4, WIDEST_BLOCK = 8, LONGEST_PERIOD = 32 };

/* The numbers that may stand for an H in a lane. Anything higher may have overflowed. */
typedef struct lane_limits {
    int32_t lowest, highest;
    int64_t range; /* negative if the lane cannot hold the scores and costs */
} lane_limits;

typedef struct score_tables {
    const scoring_scheme *scheme;
    int32_t codes;
    int32_t best_matches;  /* each code below this matches itself with the highest score */
    int32_t block, period; /* of a group; powers of two */
    lane_limits tiles[4 + 1], groups[2 + 1], coarse; /* by the bytes of a lane */

    /* All scores include the skew of a group's diagonal move, which is two gap extensions. */
    score_planes of[2][SCHEME_CODES]; /* by a letter's axis and code */

    /* When both letters differ from lane to lane, one shuffle can still score DNA: the exclusive or
     * of the letters' keys picks among eight scores, whose low and high bytes are in `keyed`. */
    uint8_t keys[2][SCHEME_CODES];
    uint8_t keyed[16];
    /* That is exact for query codes up to q if the target codes are below keyable[q]. */
    uint8_t keyable[SCHEME_CODES];
} score_tables;

/* For codes below `codes`. Borrows the scheme. */
void tables_init(score_tables *self, const scoring_scheme *scheme, int32_t codes,
                 const instruction_set *simd);

/* Lanes are written as vectors. */
typedef int16_t lane_16 __attribute__((may_alias));
typedef int32_t lane_32 __attribute__((may_alias));

static inline int32_t lane_get(int bytes, const void *lanes, size_t index)
{
    return bytes == 1   ? ((const int8_t *)lanes)[index]
           : bytes == 2 ? ((const lane_16 *)lanes)[index]
                        : ((const lane_32 *)lanes)[index];
}

enum { STRETCH = 16 }; /* columns in one call of the inter-sequence kernel */

/* Where a group that skips rows has kept a stretch. */
typedef struct kept_stretch {
    ptrdiff_t origin; /* bytes to where its first column would have its row 1 */
    size_t stride;
    interval rows;
} kept_stretch;

/* The H of a region as a kernel left them. Row r of a column is in vector r % height, at lane
 * r / height. Where a column spans lanes, the vector after it holds the F that enters each. */
typedef struct h_grid {
    dp_region part;
    uint8_t *cells;
    size_t vector, stride;         /* bytes to the next row, and to the next column */
    const kept_stretch *stretches; /* if not NULL, in place of the stride */
    int32_t height;                /* 0 in a group, whose lanes are pairs */
    int bytes;
    int32_t offset, extend;
} h_grid;

/* The H in one vector and lane of a striped column. */
static inline int32_t striped_at(const h_grid *kept, const uint8_t *column, size_t step,
                                 size_t lane)
{
    const int64_t own = lane_get(kept->bytes, column + step * kept->vector, lane);
    const int64_t entering =
        lane_get(kept->bytes, column + (size_t)kept->height * kept->vector, lane) -
        (int64_t)step * kept->extend;
    return (int32_t)(MAX(own, entering) + kept->offset);
}

/* For a cell inside the region, not on its sides. */
static inline int32_t grid_inside(const h_grid *kept, int32_t row, int32_t column)
{
    const size_t across = (size_t)(column - kept->part.start[COLUMNS] - 1);
    const uint8_t *cells = kept->cells + across * kept->stride;
    const uint32_t depth = (uint32_t)(row - kept->part.start[ROWS] - 1);
    if (kept->stretches) {
        const kept_stretch *stretch = &kept->stretches[across / STRETCH];
        const size_t inside = across % STRETCH * stretch->stride + depth * kept->vector;
        return lane_get(kept->bytes, kept->cells + (stretch->origin + (ptrdiff_t)inside), 0) +
               kept->offset;
    }
    if (!kept->height)
        return lane_get(kept->bytes, cells + depth * kept->vector, 0) + kept->offset;
    return striped_at(kept, cells, depth % (uint32_t)kept->height, depth / (uint32_t)kept->height);
}

static inline int32_t grid_at(const h_grid *kept, int32_t row, int32_t column)
{
    if (row == kept->part.start[ROWS])
        return boundary_at(&kept->part.sides[COLUMNS], column).h;
    if (column == kept->part.start[COLUMNS])
        return boundary_at(&kept->part.sides[ROWS], row).h;
    return grid_inside(kept, row, column);
}

/* ---- Striped: one tile of one pair, across all lanes ---- */

/* Each of the four lines starts with its corner. The gaps along the bottom are right only when the
 * rows are a multiple of WIDEST_VECTOR. */
typedef struct dp_tile {
    const score_tables *scores;
    const uint8_t *letters[2];
    int32_t size[2];
    const boundary_cell *left, *top;
    boundary_cell *right, *bottom;
    int bytes;
    int32_t offset;
    bool keep; /* leave every column at the start of the scratch, for a grid; all H must fit */
    bool watches_bottom; /* stop after the first column whose last cell is live */
    score_goal goal;     /* counted from the tile's corner */
    void *scratch;
    end_cell peak; /* in: a score to beat; out: the tile's best cell, if that is higher */
} dp_tile;

/* Vectors of scratch for columns of `height` vectors, of which `kept` stay. */
static inline size_t tile_vectors(const score_tables *scores, size_t height, size_t kept)
{
    return (height + 1) * (kept + (size_t)scores->codes + 4);
}

/* Returns the columns done: fewer than asked if the next could overflow the lanes, or need more
 * rows. */
typedef int32_t tile_kernel(dp_tile *self);

/* Raises the values of cells 0 to `last` to the floor, and returns their range. */
typedef interval line_raiser(boundary_cell *cells, int32_t last, int32_t floor);

/* Raises a kept column, counted from 0, to the greatest of `count` from it on, cell by cell. */
typedef void column_pooler(const h_grid *kept, int32_t first, int32_t count);

/* ---- Inter-sequence: a group of pairs, one to a lane ---- */

enum { SKEWS = LONGEST_PERIOD + WIDEST_BLOCK - 1, VECTORS_PER_SKEW = 4 };

/* Where a group's scores come from, the cheapest first. */
typedef enum score_source {
    ONE_QUERY, /* each column's scores against every code */
    KEYS,      /* one shuffle, if every pair is keyable */
    MIXED      /* each lane's own query profile, transposed */
} score_source;

typedef struct lane_group {
    const score_tables *scores;
    int bytes, count;
    const uint8_t *letters[2][WIDEST_VECTOR];
    int32_t lengths[2][WIDEST_VECTOR];
    score_source source;
    dp_region whole; /* holds every pair */
    int32_t offset;
    void *state;         /* of group_vectors; see kernels/inter_state.h */
    interval rows;       /* to fill in this stretch; the others read as the floor */
    int32_t rows_before; /* the last row that the stretch before filled */
    int32_t first_kept;  /* the H of the rows after this are written to `kept` */
    void *kept;
    size_t stride; /* vectors to the next column there */
    /* A group of 16 bits may take over half of one of 8, from that lane and after that column. */
    const struct lane_group *narrow;
    int first_lane;
    int32_t first_column;
    /* After a stretch: each lane's highest H so far, and up to the end of each block. */
    _Alignas(WIDEST_VECTOR) uint8_t peak[WIDEST_VECTOR];
    uint8_t peaks[STRETCH / NARROWEST_BLOCK][WIDEST_VECTOR];
} lane_group;

static inline size_t group_vectors(const score_tables *scores, score_source source, int32_t rows)
{
    const size_t each = 3 + (source == MIXED ? (size_t)(scores->block + scores->codes + 1) : 0);
    return (size_t)SKEWS * VECTORS_PER_SKEW + each * ROUND_UP((size_t)rows + 1, WIDEST_VECTOR);
}

/* Fills the stretch after `column`, first_column at first. Returns whether any lane's peak rose. */
typedef bool group_kernel(lane_group *self, int32_t column);

/* A lane's cell in row i of one column is live if i is at most last_row, H + i * rising is at least
 * its `above`, and H - i * falling at least its `below`: the two slopes of live_score. */
typedef struct live_test {
    int32_t rising, falling;
    int32_t last_row[WIDEST_VECTOR], above[WIDEST_VECTOR], below[WIDEST_VECTOR];
} live_test;

/* From the first to the last row that is live in any lane, in the last column filled. */
typedef interval live_row_finder(const lane_group *self, const live_test *test);

/* Copies the filled rows of the last column, with their corner, to each lane's line. A gap may come
 * out as high as the floor plus the cost of opening it. */
typedef void column_reader(const lane_group *self, boundary_cell *const lines[]);

/* ---- Coarse: one query, and a target to each lane of 8 bits ---- */

typedef struct coarse_group {
    const score_tables *scores;
    const uint8_t *query;
    int32_t rows, block, least;
    int32_t bonus; /* that a path earns as it enters a stretch; at most a gap's extension */
    void *state;   /* of coarse_state_bytes */
    const uint8_t *letters[WIDEST_VECTOR];
    _Alignas(WIDEST_VECTOR) uint8_t peak[WIDEST_VECTOR]; /* of the last stretch */
} coarse_group;

static inline size_t coarse_state_bytes(int32_t rows, int vector)
{
    return 2 * (size_t)rows * (size_t)vector;
}

/* Fills the stretch from `column` on, 0 at first. Returns whether any peak reaches `least`. */
typedef bool coarse_kernel(coarse_group *self, size_t column);

/* ---- A scan for edits: one query, and a target in each lane of BLOCK / 2 vectors ----
 *
 * It and the strip use the recurrence of Myers (1999), in which a word holds a bit for each of its
 * rows, and work in edits: a score is -unit * edits. */

enum {
    SCAN_ROWS = 16,    /* in a word */
    SCAN_COLUMNS = 16, /* in a stretch */
    MOST_SCAN_LANES = 128
};

/* The kernel's own memory for a word of the query. */
typedef struct scan_word {
    _Alignas(64) uint16_t rises[MOST_SCAN_LANES];
    uint16_t falls[MOST_SCAN_LANES], above[MOST_SCAN_LANES], bottom[MOST_SCAN_LANES];
    uint16_t matches[SCHEME_CODES]; /* of each code, after a 0 for no letter */
    int32_t live_until;             /* the column after which none of its cells is of interest */
} scan_word;

/* The places of its two bytes of `matches`. A lane of 0 has no letter. */
static inline uint16_t lane_letter(uint8_t code)
{
    return (uint16_t)(0x0302 + code * 0x0202);
}

typedef struct edit_scan {
    _Alignas(64) int16_t edits[MOST_SCAN_LANES]; /* each lane's, or some number above `most` */
    int16_t lengths[MOST_SCAN_LANES];
    const edit_costs *costs;
    const uint8_t *query;
    scan_word *words;
    uint16_t *text; /* the lanes of each column, in whole stretches */
    int32_t rows, columns, codes;
    int32_t most; /* edits that are of interest */
} edit_scan;

typedef void edit_scanner(edit_scan *self);

/* ---- A strip of one pair: a word in each lane, each a column behind the word above ---- */

enum { STRIP_ROWS = 32, STRIP_CHAINS = 2, MOST_STRIP_WORDS = 32 };

/* What is kept of a cell: whether it costs more than the cell to its left, or less, more than the
 * one above, and the same as the one before on its diagonal. */
enum { RISES_ACROSS, FALLS_ACROSS, RISES_DOWN, SAME_DIAGONALLY, STRIP_PLANES };

/* Where a word lies among so many, in a plane or in a code's matches. */
static inline int32_t strip_place(int32_t word, int32_t words)
{
    return word % STRIP_CHAINS * (words / STRIP_CHAINS) + word / STRIP_CHAINS;
}

/* Its left side rises by one in each row. */
typedef struct edit_strip {
    _Alignas(64) uint32_t matches[SCHEME_CODES][MOST_STRIP_WORDS];
    const uint8_t *target;
    int32_t codes, rows, columns;
    int8_t *steps;  /* from each column to the next: in the row above, and then in the last row */
    uint32_t *kept; /* if not NULL, gets the planes of each step, and `steps` is left as it is */
} edit_strip;

/* Reads up to MOST_STRIP_WORDS letters and steps past the columns. Returns the sum of the steps. */
typedef int32_t strip_filler(const edit_strip *self);

struct instruction_set {
    const char *name;
    int vector; /* bytes */
    bool wraps; /* in a tile's narrow lanes, which otherwise saturate */
    int block;  /* a group's columns that fit the registers */
    tile_kernel *fill_tile;
    line_raiser *raise_line;
    column_pooler *pool_columns;
    group_kernel *fill_group;
    live_row_finder *live_rows;
    column_reader *read_column;
    coarse_kernel *fill_coarse;
    edit_scanner *scan_edits;
    strip_filler *fill_edit_strip;
    mask_encoder *encode;
    word_scanner *scan_words;
    wave_filler *fill_waves;
    match_counter *matches_before;
};

extern const instruction_set kernels_sse41, kernels_avx2, kernels_avx512, kernels_avx512_intel,
    kernels_neon;

#endif
