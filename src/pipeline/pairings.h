/* The three ways in which align pairs its sequences, each cutting its work into batches. */
#ifndef PIPELINE_PAIRINGS_H
#define PIPELINE_PAIRINGS_H

#include "pipeline/pipeline.h"

adiag_status align_each_with_each(pipeline *self, adiag_error *error);
adiag_status align_in_step(pipeline *self, adiag_error *error);
adiag_status align_all_vs_all(pipeline *self, adiag_error *error);

#endif
