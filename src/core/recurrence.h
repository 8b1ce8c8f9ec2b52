/* What follows from a scheme without filling a matrix. Rows i are query letters and columns j
 * target letters, from 1; row and column 0 are the borders. */
#ifndef CORE_RECURRENCE_H
#define CORE_RECURRENCE_H

#include "core/engine.h"

/* E and F on the borders: below every real score, with room to subtract a penalty. */
enum { UNREACHABLE = INT32_MIN + 2 * SCHEME_MAX_VALUE };

/* The tie rule's move in H, as ADIAG_SHOW_TRACE numbers it. */
enum { MOVE_STOP, MOVE_DIAGONAL, MOVE_E, MOVE_F };

static inline bool is_free(const scheme *rules, uint32_t ends)
{
    return (rules->free_ends & ends) == ends;
}

static inline int32_t gap_score(const scheme *rules, int32_t letters)
{
    return letters ? -(rules->open + letters * rules->extend) : 0;
}

/* H[i][0] */
static inline int32_t left_border(const scheme *rules, int32_t i)
{
    return is_free(rules, ADIAG_FREE_QUERY_START) ? 0 : gap_score(rules, i);
}

/* H[0][j] */
static inline int32_t top_border(const scheme *rules, int32_t j)
{
    return is_free(rules, ADIAG_FREE_TARGET_START) ? 0 : gap_score(rules, j);
}

/* The first row in which an alignment of m by n letters may end in column j; past m for none. */
static inline int32_t first_end_row(const scheme *rules, int32_t m, int32_t n, int32_t j)
{
    if (rules->local || (j == n && is_free(rules, ADIAG_FREE_QUERY_END)))
        return 0;
    return j == n || is_free(rules, ADIAG_FREE_TARGET_END) ? m : m + 1;
}

static inline int tie_rule_move(const scheme *rules, int32_t h, int32_t diagonal, int32_t e)
{
    if (rules->local && h == 0)
        return MOVE_STOP;
    return h == diagonal ? MOVE_DIAGONAL : h == e ? MOVE_E : MOVE_F;
}

static inline char column_op(const scheme *rules, uint8_t query, uint8_t target)
{
    return query == target && query < rules->identities ? '=' : 'X';
}

/* Whether every H of such a pair is within SCHEME_MAX_SCORE. */
bool scores_fit(const scheme *rules, size_t m, size_t n);

/* The scheme that gives the same score with the query and the target swapped. */
scheme mirror_of(const scheme *rules);

/* Whether an optimal alignment of any query can be sure to leave out most of a long target. */
bool has_reach(const scheme *rules);

/* For such a scheme, the most target letters in an optimal alignment of m query letters. */
uint64_t reach(const scheme *rules, size_t m);

/* Whether the mode permits an alignment of no columns, which scores 0. */
bool may_be_empty(const scheme *rules);

/* The alignment of a pair in which m or n is 0: nothing, or the one gap that it puts in `run`. */
path border_path(const scheme *rules, int32_t m, int32_t n, adiag_run *run);

#endif
