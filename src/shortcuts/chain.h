/* Chains the seeds that occur once into the likeliest course of the alignment. It is a guess, on
 * which only speed depends. */
#ifndef SHORTCUTS_CHAIN_H
#define SHORTCUTS_CHAIN_H

#include "shortcuts/seeds.h"

/* Neighbouring seeds on one diagonal. Its first columns may overlap the link before. */
struct chain_link {
    int32_t i, j, length;
    int32_t previous; /* or -1 */
    int32_t covered;  /* letters in the chain that ends here */
    bool settled;     /* no better link before it is likely to have been missed */
    double cost;      /* of that chain, estimated */
};

/* `last` is the chain's last link among space->links, or NULL if no seed occurs once. */
adiag_status chain_seeds(shortcut_space *space, const mask_pair *whole, const seed_list *seeds,
                         const chain_link **last, adiag_error *error);

#endif
