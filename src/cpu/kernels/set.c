/* Gathers one build of the kernels for instruction_sets.c. */
#include "cpu/kernels/simd.h"

const instruction_set KERNEL(kernels) = {
    SIMD_NAME,
    VECTOR,
    WRAPS,
    BLOCK,
    KERNEL(fill_tile),
    KERNEL(raise_line),
    KERNEL(pool_columns),
    KERNEL(fill_group),
    KERNEL(live_rows),
    KERNEL(read_column),
    KERNEL(fill_coarse),
    KERNEL(scan_edits),
    KERNEL(fill_edit_strip),
    KERNEL(encode_masks),
    KERNEL(scan_words),
    KERNEL(fill_waves),
    KERNEL(matches_before),
};
