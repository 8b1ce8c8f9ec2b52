/* A scheme's scores laid out for byte shuffles, and the range that each lane width can hold. */
#ifndef CPU_TABLES_H
#define CPU_TABLES_H

#include "core/scheme.h"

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

/* For codes below `codes`, tiles whose narrow lanes wrap or saturate, and groups with blocks of
 * so many columns. Borrows the scheme. */
void tables_init(score_tables *self, const scoring_scheme *scheme, int32_t codes, bool wrap,
                 int32_t block);

#endif
