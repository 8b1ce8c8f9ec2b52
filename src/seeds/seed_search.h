/* Counts the seeds of many queries in a call's targets, on all threads. It decides whether an index
 * repays its building, and of what:
 *
 *     all words           kept for later calls, if it fits the budget
 *     the queries' words  for few queries: two quick scans of the targets, and little memory
 *
 * Either is made for a part of the targets at a time if need be. */
#ifndef SEEDS_SEED_SEARCH_H
#define SEEDS_SEED_SEARCH_H

#include "seeds/seed_count.h"

typedef LIST(seeded_query) seeded_queries;
void seeded_queries_free(seeded_queries *self);

/* A task whose plan has a length of 0 afterwards has to be filled. `guessing` tells that most plans
 * are trials, whose gain is in doubt. */
adiag_status search_seeds(const seed_rules *rules, adiag_index *index, seeded_queries tasks,
                          bool guessing, adiag_error *error);

/* Sets the rules' word length for so many letters of queries. Call it before planning. */
void choose_index(seed_rules *rules, const adiag_index *index, double query_letters);

/* Joins the regions that overlap, so that one holds every optimal path to an end. Where the
 * target's ends are not free, a region is all of it. One in a circle's second lap is in the first
 * too. A task whose seeds have failed keeps none. */
void merge_regions(const call *owner, seeded_query *task);

/* Advances the call by cells that no engine is asked for. */
adiag_status count_as_skipped(const call *owner, double cells, adiag_error *error);

#endif
