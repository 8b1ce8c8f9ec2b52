/* Anchors: cells of a quick path that every optimal path is proven to pass through. They cut a pair
 * into rectangles that can be aligned one by one. The proof, in docs/algorithm.md, sets the
 * path's cost against the credits of the seeds that occur nowhere else. */
#ifndef SHORTCUTS_ANCHORS_H
#define SHORTCUTS_ANCHORS_H

#include "shortcuts/seeds.h"

typedef struct quick_path {
    int32_t i, j; /* where it starts */
    const adiag_run *first, *end;
    int64_t score;
} quick_path;

typedef struct seeded_pair {
    uniform_scores scores;
    mask_pair whole;
    seed_list seeds;
    quick_path quick;
} seeded_pair;

static inline int64_t quick_cost(const seeded_pair *self)
{
    return (int64_t)self->scores.match * self->whole.m - self->quick.score;
}

/* A score that no alignment passes, from the seeds that do not occur. */
int64_t score_ceiling(const seeded_pair *self);

/* Follows the chain that ends with `last`. `irregular` is the query and the target, or NULL if the
 * masks tell every score. The runs last until the next call. */
adiag_status find_quick_path(shortcut_space *space, seeded_pair *self, const chain_link *last,
                             const slice *irregular, adiag_error *error);

/* Marks the anchors among the seeds' boundaries. What follows needs that. */
void prove_anchors(const seeded_pair *self);

/* The part of the matrix between two anchors, or beyond the first or the last. */
typedef struct anchored_rectangle {
    int32_t i, j; /* its top left corner */
    mask_pair part;
    int64_t least_score;
    bool last;     /* in its pair */
    bool diagonal; /* its main diagonal is proven optimal */
} anchored_rectangle;

/* Gives the rectangles from the last to the first. `boundary` starts as the number of seeds, and is
 * 0 after the first. */
anchored_rectangle previous_rectangle(const seeded_pair *self, int32_t *boundary);

/* The columns that every optimal path keeps to, if it is proven to meet the quick one. They may lie
 * outside the target. */
bool find_columns_near(const seeded_pair *self, int64_t *start, int64_t *end);

/* On a circle the proofs hold round an endless target, in any lap. This says whether the quick
 * path's lap is the first with the best alignment, and the real target's ends take nothing from it.
 */
bool holds_on_circle(const seeded_pair *self);

#endif
