/* What the kernels for the edit distance take and give. They use the recurrence of Myers (1999),
 * in which a word holds a bit for each of its rows, and work in edits: a score is -unit * edits. */
#ifndef CPU_EDIT_KERNELS_H
#define CPU_EDIT_KERNELS_H

#include "core/recurrence.h"

/* ---- A scan: one query, and a target in each lane of BLOCK / 2 vectors ---- */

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
    _Alignas(
        64) int16_t edits[MOST_SCAN_LANES]; /* each lane's result, or some number above `most` */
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

#endif
