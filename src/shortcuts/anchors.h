/* Anchors: cells of a quick path that every optimal path is proven to pass through. They cut a pair
 * into rectangles that can be aligned one by one. The proof, in docs/algorithm.md, sets the
 * path's cost against the credits of the seeds that occur nowhere else. */
#ifndef SHORTCUTS_ANCHORS_H
#define SHORTCUTS_ANCHORS_H

#include "shortcuts/quick_path.h"

/* A score that no alignment passes, from the seeds that do not occur. */
int64_t score_ceiling(const uniform_scores *scores, const mask_pair *whole, const seed_list *seeds);

/* Marks the anchors among the seeds' boundaries. */
void prove_anchors(const uniform_scores *scores, const mask_pair *whole, const quick_path *quick,
                   const seed_list *seeds);

/* The part of the matrix between two anchors, or beyond the first or the last. */
typedef struct anchored_rectangle {
    int32_t i, j; /* its top left corner */
    mask_pair part;
    int64_t least_score;
    bool diagonal; /* its main diagonal is proven optimal */
} anchored_rectangle;

/* Gives the rectangles from the last to the first. `boundary` starts as the number of seeds, and is
 * 0 after the first. */
anchored_rectangle previous_rectangle(const uniform_scores *scores, const mask_pair *whole,
                                      const seed_list *seeds, int32_t *boundary);

/* After prove_anchors: the columns that every optimal path keeps to, if it is proven to meet the
 * quick one. They may lie outside the target. */
bool find_columns_near(const uniform_scores *scores, const mask_pair *whole,
                       const quick_path *quick, const seed_list *seeds, int64_t *start,
                       int64_t *end);

/* For a pair with no anchor, after prove_anchors: drops the target's free ends as far as every
 * optimal path is proven to keep near the quick one. */
void crop_to_path(const uniform_scores *scores, const quick_path *quick, const seed_list *seeds,
                  anchored_rectangle *whole);

/* On a circle the proofs hold round an endless target, in any lap. This says whether the quick
 * path's lap is the first with the best alignment, and the real target's ends take nothing from it.
 */
bool holds_on_circle(const uniform_scores *scores, const mask_pair *whole, const quick_path *quick,
                     const seed_list *seeds);

#endif
