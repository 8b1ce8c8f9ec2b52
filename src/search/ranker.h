/* The one ranker: it orders rows, and keeps each group's best targets. It is fed in any order, and
 * so serves a call's rounds and a database in pieces alike. */
#ifndef SEARCH_RANKER_H
#define SEARCH_RANKER_H

#include "core/candidate.h"
#include "runtime/call.h"

typedef enum row_verdict {
    ROW_PASSES,
    ROW_IN_DOUBT, /* it may fail once the database's size is known, so it takes no other's place */
    ROW_FAILS     /* and as its pair's best alignment it hides the lesser ones */
} row_verdict;

typedef struct ranked_row {
    size_t group;
    row_verdict verdict;
    const candidate *source;
    chance_terms terms; /* while in doubt */
    size_t index;       /* in `rows`; this and the next are the ranker's to set */
    double pair_best;
} ranked_row;

/* Rows compete within a group: a query, or in a list of pairs one pair. */
typedef struct ranking_rules {
    size_t top;      /* targets of a group */
    bool by_score;   /* targets go by their best row, and else in their order */
    bool one_row;    /* a target keeps only its best */
    bool has_lesser; /* and if that fails, its next */
} ranking_rules;

/* Starts as zeros but for its rules. */
typedef struct ranker {
    ranking_rules rules;
    adiag_results rows;     /* all that were added */
    LIST(ranked_row) order; /* those that are left */
    size_t settled;         /* how many those were after the last ranker_settle */
    bool hits_dropped;      /* all but each pair's best, for the budget */
} ranker;

ranking_rules rules_of(const call *owner);

/* To tell whether `top` cuts, one more target is ranked. That is spared where only the best is
 * asked for, since to show that a read has no second target takes a fill of them all. */
static inline size_t targets_wanted(ranking_rules rules)
{
    return rules.top + (rules.top > 1 && rules.top < ADIAG_TOP_ALL);
}

/* An entry for a row of the call that has passed the filter so far. */
ranked_row passing_row(const call *owner, size_t group, const adiag_alignment *row);

/* Copies the row. */
adiag_status ranker_add(ranker *self, ranked_row entry, const adiag_alignment *row,
                        adiag_error *error);

/* Puts the rows in their final order, and drops those of targets that are not wanted. Each group
 * that has all the targets wanted gets the score to reach its `top` in `cutoffs`, which may be
 * NULL. */
void ranker_settle(ranker *self, double *cutoffs);

void ranker_drop_failing(ranker *self);

/* Settles, and cuts to `top`. Empty results take over the rows, and `order` still has their
 * sources. */
void ranker_finish(ranker *self, adiag_results *results);

/* Frees the memory of the rows that were dropped. */
adiag_status ranker_compact(ranker *self, adiag_error *error);

void ranker_free(ranker *self);

/* SAM's roles, for rows in their final order: a query's first with its highest score is primary. */
adiag_status mark_roles(adiag_results *rows, size_t query_count, adiag_hits hits,
                        adiag_error *error);

#endif
