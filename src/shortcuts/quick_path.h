/* A real alignment along a chain of seeds, found in linear time and usually close to the best. Its
 * score bounds the optimum, and the anchors are proven on it. */
#ifndef SHORTCUTS_QUICK_PATH_H
#define SHORTCUTS_QUICK_PATH_H

#include "core/slice.h"
#include "shortcuts/chain.h"

typedef struct quick_path {
    int32_t i, j; /* where it starts */
    const adiag_run *first, *end;
    int64_t score;
} quick_path;

/* The letters behind a pair's masks, for one that has irregular ones. */
typedef struct letter_pair {
    slice query, target;
} letter_pair;

/* `irregular` is NULL if the masks tell every score. The runs last until the next call. */
adiag_status find_quick_path(shortcut_space *space, const mask_pair *whole, const chain_link *last,
                             const letter_pair *irregular, quick_path *found, adiag_error *error);

#endif
