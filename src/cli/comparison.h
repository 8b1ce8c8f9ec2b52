/* What align and search share: their options, and the run from the command line to the pipeline. */
#ifndef CLI_COMPARISON_H
#define CLI_COMPARISON_H

#include "cli/common_options.h"
#include "pipeline/pipeline.h"

/* Starts as {0}. */
typedef struct comparison_options {
    common_options common;
    input_settings pair;
    pipeline_settings wanted;
    bool strand_given, paired, all_vs_all;
    uint32_t part, parts; /* of the queries, from 1; 0 for all of them */
} comparison_options;

/* An argp child whose input is a comparison_options. It brings the common and the pair options. */
extern const struct argp comparison_argp;

/* Settles the defaults, refuses options that contradict each other, runs the pipeline and returns
 * the exit status. */
int run_comparison(comparison_options *self, pipeline_driver drive);

#endif
