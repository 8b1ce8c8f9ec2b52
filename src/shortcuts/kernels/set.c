/* One instruction set's kernels, by name. */
#include "shortcuts/kernels/lanes.h"

const shortcut_kernels KERNEL(shortcuts) = {SIMD_NAME, KERNEL(encode_masks), KERNEL(scan_words),
                                            KERNEL(fill_waves), KERNEL(matches_before)};
