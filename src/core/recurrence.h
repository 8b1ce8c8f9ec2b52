/* What follows from a scheme without filling a matrix. Rows i are query letters and columns j
 * target letters, from 1; row and column 0 are the borders. */
#ifndef CORE_RECURRENCE_H
#define CORE_RECURRENCE_H

#include "core/engine.h"

/* E and F on the borders: below every real score, with room to subtract a penalty. */
enum { UNREACHABLE = INT32_MIN + 2 * SCHEME_MAX_VALUE };

/* The tie rule's move in H, as ADIAG_SHOW_TRACE numbers it. */
enum { MOVE_STOP, MOVE_DIAGONAL, MOVE_E, MOVE_F };

enum {
    QUERY_ENDS = ADIAG_FREE_QUERY_START | ADIAG_FREE_QUERY_END,
    TARGET_ENDS = ADIAG_FREE_TARGET_START | ADIAG_FREE_TARGET_END
};

/* Whether all of these ends are. */
static inline bool is_free(const scoring_scheme *scheme, uint32_t ends)
{
    return (scheme->free_ends & ends) == ends;
}

static inline bool is_glocal(const scoring_scheme *scheme)
{
    return scheme->free_ends == TARGET_ENDS;
}

/* Whether an alignment is the same in any part of the target that holds it. */
static inline bool has_places(const scoring_scheme *scheme)
{
    return scheme->local || is_glocal(scheme);
}

static inline int32_t gap_score(const scoring_scheme *scheme, int32_t letters)
{
    return letters ? -(scheme->open + letters * scheme->extend) : 0;
}

/* H[i][0] */
static inline int32_t left_border(const scoring_scheme *scheme, int32_t i)
{
    return is_free(scheme, ADIAG_FREE_QUERY_START) ? 0 : gap_score(scheme, i);
}

/* H[0][j] */
static inline int32_t top_border(const scoring_scheme *scheme, int32_t j)
{
    return is_free(scheme, ADIAG_FREE_TARGET_START) ? 0 : gap_score(scheme, j);
}

/* The first row in which an alignment of m by n letters may end in column j; past m for none. */
static inline int32_t first_end_row(const scoring_scheme *scheme, int32_t m, int32_t n, int32_t j)
{
    if (scheme->local || (j == n && is_free(scheme, ADIAG_FREE_QUERY_END)))
        return 0;
    return j == n || is_free(scheme, ADIAG_FREE_TARGET_END) ? m : m + 1;
}

static inline int tie_rule_move(const scoring_scheme *scheme, int32_t h, int32_t diagonal,
                                int32_t e)
{
    if (scheme->local && h == 0)
        return MOVE_STOP;
    return h == diagonal ? MOVE_DIAGONAL : h == e ? MOVE_E : MOVE_F;
}

static inline char column_op(const scoring_scheme *scheme, uint8_t query, uint8_t target)
{
    return query == target && query < scheme->identities ? '=' : 'X';
}

typedef struct edit_costs {
    int32_t unit;                   /* 0 unless the scheme is a multiple of the edit distance */
    uint32_t matches[SCHEME_CODES]; /* by query code, a bit for each target code that is free */
    bool free_start, free_end;      /* of the target; those of the query are never free */
} edit_costs;

edit_costs edit_costs_of(const scoring_scheme *scheme);

enum { EDIT_GAIN = 12 }; /* times as many cells a second, that the CPU then fills */

/* A coarse fill (docs/algorithm.md) bounds a local score from above, with one E and one F for each
 * block of so many cells. */
enum { FINEST_BLOCK = 4, COARSEST_BLOCK = 8 };
enum { SAFE_GOAL = 40 }; /* matches, which such a bound next to never reaches by chance */

static inline bool may_fill_coarsely(const job *work)
{
    const scoring_scheme *scheme = work->scheme;
    return work->prune && scheme->local && scheme->extend > 0 && scheme->lowest > -INT8_MAX &&
           scheme->highest + scheme->open + COARSEST_BLOCK * scheme->extend <= INT8_MAX;
}

/* Whether every H of such a pair is within SCHEME_MAX_SCORE. */
bool scores_fit(const scoring_scheme *scheme, size_t m, size_t n);

/* The scheme that gives the same score with the query and the target swapped. */
scoring_scheme mirror_of(const scoring_scheme *scheme);

/* Whether the query's length bounds the target letters in an optimal alignment. */
bool span_is_bounded(const scoring_scheme *scheme);

/* For such a scheme, the most target letters in an optimal alignment of m query letters. */
uint64_t longest_span(const scoring_scheme *scheme, size_t m);

/* Whether the mode permits an alignment of no columns, which scores 0. */
bool may_be_empty(const scoring_scheme *scheme);

/* The alignment of a pair in which m or n is 0: nothing, or the one gap that it puts in `run`. */
path border_path(const scoring_scheme *scheme, int32_t m, int32_t n, adiag_run *run);

#endif
