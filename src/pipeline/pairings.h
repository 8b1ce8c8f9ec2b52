/* The drivers of align, one for each way in which it pairs its sequences: every query with every
 * target, record i with record i (--paired), and each pair in one file (--all-vs-all). */
#ifndef PIPELINE_PAIRINGS_H
#define PIPELINE_PAIRINGS_H

#include "pipeline/pipeline.h"

adiag_status align_each_with_each(pipeline *self, adiag_error *error);
adiag_status align_paired(pipeline *self, adiag_error *error);
adiag_status align_all_vs_all(pipeline *self, adiag_error *error);

#endif
