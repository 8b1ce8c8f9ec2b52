/* A pair as masks (core/masks.h), and the way between its scores and its costs. */
#ifndef SHORTCUTS_MASK_PAIR_H
#define SHORTCUTS_MASK_PAIR_H

#include "core/masks.h"

enum { MASK_MARGIN = 80 }; /* readable bytes before and after a sequence's masks */

/* Part of a pair's matrix, and the mode in which it is aligned. */
typedef struct mask_pair {
    const uint8_t *query, *target;
    int32_t m, n;
    uint32_t free_ends;
    bool local;
} mask_pair;

/* Of the free ends, the two at the first cell and the two at the last. */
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
