/* The one ranker: it orders rows, keeps each query's best targets, and gives rows their roles. It
 * is fed in any order, and so serves a call's rounds and a database in pieces alike. */
#ifndef SEARCH_RANKING_H
#define SEARCH_RANKING_H

#include "core/candidate.h"
#include "runtime/call.h"

typedef struct ranked_row {
    size_t group, index; /* the index is in `rows` */
    double pair_best;
    const candidate *source;
} ranked_row;

/* Rows compete within a group: a query, or in a list of pairs one pair. */
typedef struct ranking_rules {
    size_t top;    /* targets of a group */
    bool by_score; /* targets go by their best row, and else in their order */
    bool one_row;  /* a target keeps only its best */
} ranking_rules;

/* Starts as zeros but for its rules. */
typedef struct ranker {
    ranking_rules rules;
    adiag_results rows;         /* all that were added */
    GROWABLE(ranked_row) order; /* those that are left */
    size_t count;
    size_t settled; /* what `count` was after the last ranker_settle */
} ranker;

ranking_rules rules_of(const call *owner);

/* To tell whether `top` cuts, one more target is ranked. That is spared where only the best is
 * asked for, since to show that a read has no second target takes a fill of them all. */
static inline size_t targets_wanted(ranking_rules rules)
{
    return rules.top + (rules.top > 1 && rules.top < ADIAG_TOP_ALL);
}

/* Copies the row. */
adiag_status ranker_add(ranker *self, size_t group, const adiag_alignment *row,
                        const candidate *source, adiag_error *error);

/* Puts the rows in their final order, and drops those of targets that are not wanted. Each group
 * that has all the targets wanted gets the score to reach its `top` in `cutoffs`, which may be
 * NULL. */
adiag_status ranker_settle(ranker *self, double *cutoffs, adiag_error *error);

/* Settles, and cuts to `top`. The results take over the CIGARs, and `order` still matches them. */
adiag_status ranker_finish(ranker *self, adiag_results *results, adiag_error *error);

/* Frees the memory of the rows that were dropped. */
adiag_status ranker_compact(ranker *self, adiag_error *error);

void ranker_free(ranker *self);

#endif
