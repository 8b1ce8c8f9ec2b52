/* One query on its way to its variants. place.c lists the stages. */
#ifndef VARIANTS_PLACING_H
#define VARIANTS_PLACING_H

#include "base/status.h"
#include "core/word_hash.h"
#include "runtime/call.h"

#include <stdlib.h>
#include <string.h>

enum {
    WORD_PADDING = 8, /* a word is read eight bytes at a time */
    SURE_SEED = 20,
    LONGEST_END = 500,      /* that is aligned beyond the last seed */
    STRUCTURAL = 50,        /* an event of so many bases has a type */
    LONGEST_SPELLED = 10000 /* a longer stretch that is inverted or has moved is a part */
};

/* Ambiguous letters are in lower case, so that they equal none of a query's. A circle is followed
 * by a copy of itself, and is read as a line of its own length from `start` on. */
typedef struct contig {
    const char *letters;
    int64_t start, length;
    size_t target; /* in the batch */
    bool circular;
} contig;

/* The targets as one text, with an index of its words. */
typedef struct reference {
    contig *contigs;
    size_t count, letters;
    char *text;
    int32_t word; /* letters */
    word_shape shape;
    int bits;
    size_t step;            /* between the words in the index */
    uint32_t *first, *next; /* lists by hash of places in the text, in steps; 0 ends one */
} reference;

/* Letters of a query and a contig that stand for each other. On the reverse strand the contig's
 * positions are negated, so that they too rise along the query. */
typedef struct segment {
    int64_t query, query_end, target, target_end;
    const contig *on;
    bool reverse;
} segment;

typedef LIST(segment) segment_list;

typedef enum stretch_kind {
    STRETCH_SAME,
    STRETCH_GAPLESS,
    STRETCH_REPLACED, /* unrelated letters: one event */
    STRETCH_RELATED,  /* to be aligned under the call's scoring */
    /* Not yet known to be either. Of a head or a tail, only the inner end is fixed. */
    STRETCH_INNER,
    STRETCH_HEAD,
    STRETCH_TAIL
} stretch_kind;

typedef struct stretch {
    segment area; /* turned */
    stretch_kind kind;
    const adiag_alignment *path;
} stretch;

typedef struct query_part {
    segment area;      /* the letters that it speaks for */
    size_t first, end; /* its seeds, which do not overlap */
    bool spelled;      /* it is an inversion inside another part, whose record spells it out */
    LIST(stretch);     /* which tile its area */
} query_part;

typedef struct placing {
    const call *owner;
    adiag_pair pair;       /* with a target only if the batch lists pairs */
    const char *qualities; /* of the whole query, or NULL */
    const reference *on;
    reference own; /* for a pair from a list */
    /* The letters that are placed, and on a circle the one of them that is taken as the first. */
    int64_t start, length, rotation;
    char *strands[2];
    contig circle;               /* that it lies on, opened at a place that suits it */
    segment turn;                /* its first, if it goes round more than once */
    segment best;                /* from end to end of the best chain, whose seeds come first */
    segment_list seeds, symbols; /* a symbol is an inversion that is too long to spell */
    LIST(query_part) parts;
    LIST(struct edit) edits;
    LIST(adiag_variant) variants;
    adiag_results rows;      /* one for each part that passes the filter */
    bool disordered;         /* no record tells how the parts follow each other */
    int64_t known, unplaced; /* letters other than N */
    growable scratch;
    arena memory;
} placing;

static inline int64_t query_length(segment area)
{
    return area.query_end - area.query;
}

static inline int64_t target_length(segment area)
{
    return area.target_end - area.target;
}

static inline bool same_strand(segment a, segment b)
{
    return a.on == b.on && a.reverse == b.reverse;
}

/* What lies after one and before the other. A length is negative where they overlap. */
static inline segment between(segment a, segment b)
{
    return (segment){a.query_end, b.query, a.target_end, b.target, a.on, a.reverse};
}

/* With the contig's positions as one strand counts them. */
static inline segment seen_from(segment area, bool reverse)
{
    const segment other = {area.query,   area.query_end, -area.target_end,
                           -area.target, area.on,        reverse};
    return area.reverse == reverse ? area : other;
}

/* With the contig read forwards, and the query on the strand that matches it; or back again. */
static inline segment turned(const placing *self, segment area)
{
    const int64_t from = self->length - area.query_end, to = self->length - area.query;
    return area.reverse ? (segment){from, to, -area.target_end, -area.target, area.on, true} : area;
}

/* All of the query and of an area's contig, on its strand. */
static inline segment whole_box(const placing *self, segment area)
{
    const int64_t start = area.on->start, end = start + area.on->length;
    return seen_from((segment){0, self->length, start, end, area.on, false}, area.reverse);
}

static inline int64_t shared_query(segment a, segment b)
{
    return MAX(MIN(a.query_end, b.query_end) - MAX(a.query, b.query), 0);
}

static inline int64_t shared_target(segment a, segment b)
{
    b = seen_from(b, a.reverse);
    return a.on == b.on ? MAX(MIN(a.target_end, b.target_end) - MAX(a.target, b.target), 0) : 0;
}

static inline int64_t modulo(int64_t at, int64_t length)
{
    return (at % length + length) % length;
}

/* Copies letters in upper case, but for ambiguous ones if `marked`, and with T for U. False if the
 * scoring does not take one of them. */
bool copy_bases(const call *owner, const char *from, size_t count, bool marked, char *to);
/* Of `count` targets from `first` on. */
adiag_status reference_init(reference *self, const call *owner, size_t first, size_t count,
                            arena *memory, adiag_error *error);

/* The stages, from reference.c, chains.c, stretches.c and records.c. */
adiag_status list_seeds(placing *self, adiag_error *error);
adiag_status lay_out(placing *result, adiag_error *error);
adiag_status list_stretches(const placing *self, query_part *part, adiag_error *error);
adiag_status align_stretches(placing *queries, size_t count, adiag_results *paths,
                             adiag_error *error);
adiag_status make_records(void *queries, size_t number, int worker, adiag_error *error);
/* Whether most of a stretch is a spelled inversion. */
bool is_inversion(const placing *self, segment area);

/* adiag_place, with its arguments checked. */
adiag_status place_queries(const call *owner, const char *const *qualities,
                           adiag_placement_visitor visit, void *user, adiag_error *error);

#endif
