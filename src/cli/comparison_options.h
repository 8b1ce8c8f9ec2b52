/* The options that align and search share. */
#ifndef CLI_COMPARISON_OPTIONS_H
#define CLI_COMPARISON_OPTIONS_H

#include "cli/common_options.h"
#include "pipeline/result_batch.h"

/* Starts as {0}. */
typedef struct comparison_options {
    common_options common;
    pair_options pair;
    adiag_align_options how;
    bool strand_given;
    row_filter filter;
    uint32_t part, parts;        /* of the queries, from 1; 0 for all of them */
    const report_format *format; /* NULL if nothing has chosen one */
    bool search, paired, all_vs_all;
} comparison_options;

/* An argp child whose input is a comparison_options. It brings the common and the pair options. */
extern const struct argp comparison_argp;

/* Gives the format its default and refuses options that contradict each other. */
void settle_comparison_options(comparison_options *self);

#endif
