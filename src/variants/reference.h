/* The targets as one text with an index of its words, and the exact matches of a query in it. */
#ifndef VARIANTS_REFERENCE_H
#define VARIANTS_REFERENCE_H

#include "core/word_hash.h"
#include "runtime/call.h"

enum { WORD_PADDING = 8 }; /* a word is read eight bytes at a time */

/* Ambiguous letters are in lower case, so that they equal none of a query's. A circle has a copy of
 * itself on either side. */
typedef struct contig {
    const char *letters;
    int64_t length;
    size_t target; /* in the batch */
    bool circular;
} contig;

typedef struct reference {
    contig *contigs;
    size_t count, letters;
    char *text;
    int32_t word; /* letters */
    word_shape shape;
    int bits;
    size_t step;            /* between the words in the index */
    uint32_t *first, *next; /* lists by hash of places in the text, in steps; 0 ends one */
    arena memory;
} reference;

/* Letters of a query and a contig that stand for each other. On the reverse strand the contig's
 * positions are negated, so that they too rise along the query. */
typedef struct segment {
    int64_t query, query_end, target, target_end;
    const contig *on;
    bool reverse;
} segment;

static inline int64_t query_length(segment area)
{
    return area.query_end - area.query;
}

static inline int64_t target_length(segment area)
{
    return area.target_end - area.target;
}

/* What lies after one and before the other. A length is negative where they overlap. */
static inline segment between(segment a, segment b)
{
    return (segment){a.query_end, b.query, a.target_end, b.target, a.on, a.reverse};
}

static inline segment moved(segment area, int64_t by)
{
    area.target += by;
    area.target_end += by;
    return area;
}

typedef struct segment_list {
    GROWABLE(segment);
    size_t count;
} segment_list;

adiag_status segment_add(segment_list *list, segment added, adiag_error *error);

/* Copies letters in upper case, with T for U. False if the scoring does not take one of them. */
bool copy_bases(const adiag_scoring *scoring, adiag_sequence from, bool ambiguous_in_lower_case,
                char *to);

/* Of `count` targets from `first` on. Free its memory even after a failure. */
adiag_status reference_init(reference *self, const call *owner, size_t first, size_t count,
                            adiag_error *error);

/* Lists matches that cannot be extended, along the query. Those that lie inside a longer one may be
 * passed over, so that the time goes by the differences and not by the repeats. */
adiag_status list_seeds(const reference *self, char *const strands[2], int64_t length,
                        adiag_strand allowed, segment_list *seeds, adiag_error *error);

#endif
