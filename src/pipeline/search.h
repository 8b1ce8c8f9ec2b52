/* The driver of search: each block of queries meets the database, a piece at a time. */
#ifndef PIPELINE_SEARCH_H
#define PIPELINE_SEARCH_H

#include "pipeline/pipeline.h"

adiag_status search_database(pipeline *self, adiag_error *error);

#endif
