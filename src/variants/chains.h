/* From a query's seeds to its parts, each of which lies in order on one strand of a contig.
 *
 * The best path along the query may jump anywhere, and so gives every stretch its best place. It is
 * cut into pieces that keep near one diagonal. The best chain of pieces, with gaps of any size, is
 * taken; the others lose the letters that it speaks for; and so on.
 *
 *     query       AAAAAA bbbb CCCCCC DDD EEEEEE        b is inverted, and D a second copy of A
 *     reference   AAAAAA BBBB CCCCCC     EEEEEE        one chain, ACE, with an event in each gap
 */
#ifndef VARIANTS_CHAINS_H
#define VARIANTS_CHAINS_H

#include "variants/reference.h"

enum {
    STRUCTURAL = 50, /* an event of so many bases has a type */
    LONGEST_SPELLED =
        10000 /* a longer stretch that is inverted or has moved is a part of its own */
};

typedef struct query_part {
    size_t first, end;     /* its seeds, which do not overlap */
    int64_t before, after; /* letters of the query on either side that have no other place */
    bool spelled;          /* it is an inversion that another part's record spells out */
} query_part;

/* A query's first turn round a circle, and a place in it where nothing happens, or 0. */
typedef struct circle_turn {
    int64_t start, end, cut;
} circle_turn;

/* Starts as {0}. A part's positions on a circle start in the first lap, and may run on. */
typedef struct layout {
    segment_list seeds;
    segment_list inversions, symbols; /* those that are spelled out, and the longer ones */
    GROWABLE(query_part) parts;
    size_t part_count;
    int64_t breaks; /* if above 0, the places between parts that no record explains */
    circle_turn turn;
} layout;

adiag_status lay_out(const reference *on, const segment_list *seeds, int64_t length, layout *result,
                     adiag_error *error);
void layout_free(layout *self);

#endif
