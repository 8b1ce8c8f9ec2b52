/* A sequence as masks or as codes, on either strand, a vector at a time. */
#ifndef SHORTCUTS_ENCODE_H
#define SHORTCUTS_ENCODE_H

#include "shortcuts/workspace.h"

/* Writes a sequence's masks, for one of mask_scheme's sides, and clears the margins around them.
 * Returns their union. */
uint8_t write_masks(const shortcut_setting *setting, int side, adiag_sequence letters,
                    uint8_t *masks);

/* Writes the codes that `encode` or `encode_reverse_complement` would, and returns the highest. If
 * all are below DNA_N, it returns only a bound that is below it too. `kernels` may be NULL. */
uint8_t write_codes(const shortcut_kernels *kernels, const alphabet *table, bool reverse,
                    adiag_sequence letters, uint8_t *codes);

#endif
