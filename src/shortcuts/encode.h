/* A sequence as masks, on either strand. */
#ifndef SHORTCUTS_ENCODE_H
#define SHORTCUTS_ENCODE_H

#include "shortcuts/workspace.h"

/* Writes a sequence's masks, for one of mask_scheme's sides, and clears the margins around them.
 * Returns their union. */
uint8_t write_masks(const shortcut_setting *setting, int side, adiag_sequence letters,
                    uint8_t *masks);

#endif
