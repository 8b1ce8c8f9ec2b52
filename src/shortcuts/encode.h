/* A slice as masks or as codes, a vector at a time. */
#ifndef SHORTCUTS_ENCODE_H
#define SHORTCUTS_ENCODE_H

#include "core/slice.h"
#include "shortcuts/workspace.h"

/* Writes the masks of a query or a target, and clears the margins around them. Returns their union.
 */
uint8_t write_masks(const shortcut_setting *setting, bool target, slice letters, uint8_t *masks);

/* Writes a slice's codes, NOT_A_LETTER for a bad letter, and returns the highest. If
 * all are below DNA_N, it returns only a bound that is below it too. `kernels` may be NULL. */
uint8_t write_codes(const shortcut_kernels *kernels, const alphabet *table, slice letters,
                    uint8_t *codes);

#endif
