/* One query on its way to its variants. place.c lists the stages. */
#ifndef VARIANTS_PLACING_H
#define VARIANTS_PLACING_H

#include "variants/chains.h"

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

/* Here the contig is read forwards, and the query on the strand that matches it. */
typedef struct stretch {
    segment area;
    stretch_kind kind;
    size_t part;
    const adiag_alignment *path;
} stretch;

typedef struct stretch_list {
    GROWABLE(stretch);
    size_t count;
} stretch_list;

/* A segment of the layout as those of stretches are. */
static inline segment turned(segment area, int64_t length)
{
    return area.reverse ? (segment){length - area.query_end,
                                    length - area.query,
                                    -area.target_end,
                                    -area.target,
                                    area.on,
                                    true}
                        : area;
}

typedef struct placing {
    size_t query;
    const char *qualities; /* of the whole query, or NULL */
    /* The letters that are placed, and on a circle the one of them that is taken as the first. */
    int64_t start, length, rotation;
    char *strands[2];
    reference own; /* for a pair from a list */
    layout plan;
    stretch_list stretches;
    adiag_results rows; /* one for each part that passes the filter */
    GROWABLE(adiag_variant) variants;
    size_t variant_count;
    int64_t known, unplaced; /* letters other than N */
    int64_t uncovered;       /* of a circle that it covers for the most part */
    arena memory;
} placing;

/* stretches.c: cuts each part into its seeds and what lies between them. */
adiag_status list_stretches(const call *owner, placing *self, adiag_error *error);
/* Whether most of a stretch is one of the layout's inversions. */
bool is_inversion(const placing *self, segment area);
/* Tells the related letters from the others, and aligns them. Their paths lie in `paths`. */
adiag_status align_stretches(const call *owner, placing *queries, size_t count,
                             adiag_results *paths, adiag_error *error);
/* records.c: joins the stretches into rows, and reads the variants off them. */
adiag_status make_records(const call *owner, placing *self, adiag_error *error);

/* place.c: adiag_place, with its arguments checked. */
adiag_status place_queries(const call *owner, const char *const *qualities,
                           adiag_placement_visitor visit, void *user, adiag_error *error);

#endif
