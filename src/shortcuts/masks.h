/* The letters and costs that the shortcuts work with.
 *
 * A letter becomes a mask of the bases that it matches, so two letters match if their masks share a
 * bit. N is 0 where it matches nothing, and 15 as a wildcard. The proofs need every match to score
 * the same, and every mismatch too. A letter that breaks this is marked irregular; its pair then
 * gets no proof, only a quick path whose real score bounds the fill. */
#ifndef SHORTCUTS_MASKS_H
#define SHORTCUTS_MASKS_H

#include "core/scoring.h"

enum { QUERY_SIDE, TARGET_SIDE, REVERSED_QUERY_SIDE };

enum {
    BASES = 0x0f,
    /* By side, so that the marks of two letters never look like a match. */
    IRREGULAR_QUERY = 0x10,
    IRREGULAR_TARGET = 0x20,
    SEVERAL_IN_TARGET = 0x40, /* a wildcard, which a seed cannot be looked up against */
    MASK_MARGIN = 80          /* readable bytes before and after a sequence's masks */
};

/* A match scores `match`, a mismatch -`mismatch`, and a gap of k letters -(open + k * extend). */
typedef struct uniform_scores {
    int32_t match, mismatch, open, extend;
} uniform_scores;

/* The same as costs, C(i, j) = (match * (i + j) - 2 * H(i, j)) / unit, under which a match is free.
 * `skip` is for a letter that a free end leaves out. */
typedef struct wave_costs {
    int32_t mismatch, open, extend, skip, unit;
} wave_costs;

typedef struct mask_scheme {
    uniform_scores scores;
    wave_costs costs;
    uint8_t masks[3][32]; /* by side, and by the low five bits of a letter */
} mask_scheme;

/* Where no letter is regular, as in proteins, the masks and scores are stand-ins that serve to find
 * a path. */
void mask_scheme_init(mask_scheme *self, const adiag_scoring *scoring);

/* Part of a pair's matrix, and the mode in which it is aligned. */
typedef struct mask_pair {
    const uint8_t *query, *target;
    int32_t m, n;
    uint32_t free_ends;
    bool local;
} mask_pair;

enum {
    FREE_STARTS = ADIAG_FREE_QUERY_START | ADIAG_FREE_TARGET_START,
    FREE_ENDS = ADIAG_FREE_QUERY_END | ADIAG_FREE_TARGET_END
};

/* The rows after i and the columns after j, with both corners fixed. */
static inline mask_pair mask_rectangle(const mask_pair *whole, int32_t i, int32_t j, int32_t m,
                                       int32_t n)
{
    return (mask_pair){whole->query + i, whole->target + j, m, n, 0, false};
}

static inline int64_t cost_of_score(const mask_scheme *self, const mask_pair *part, int64_t score)
{
    return (self->scores.match * ((int64_t)part->m + part->n) - 2 * score) / self->costs.unit;
}

static inline int64_t score_of_cost(const mask_scheme *self, const mask_pair *part, int64_t cost)
{
    return (self->scores.match * ((int64_t)part->m + part->n) - cost * self->costs.unit) / 2;
}

#endif
