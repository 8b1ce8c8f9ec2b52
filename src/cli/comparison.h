/* A run of align or search: from their options to the pipeline, and the advice that follows it. */
#ifndef CLI_COMPARISON_H
#define CLI_COMPARISON_H

#include "cli/comparison_options.h"
#include "pipeline/pipeline.h"

/* Returns the exit status. */
int run_comparison(comparison_options *options, pipeline_driver drive);

#endif
