/* Samples for tests that call an engine directly. */
#ifndef SUPPORT_CODED_H
#define SUPPORT_CODED_H

#include "core/engine.h"
#include "support/sample.h"

/* A sample as engines take it; its memory is the sample's. */
typedef struct coded {
    job job;
    monitor monitor;
    span *queries, *targets;
} coded;
void encode_sample(sample *cases, coded *result);

/* An empty sample under a local scoring that allows a coarse fill. Every third turn has mismatches
 * that cost more than two gaps. */
sample coarse_sample_of(random_source *source, size_t turn);

/* Memory that lasts as long as the sample, filled with a pattern that no engine should leave. */
void *scratch(sample *cases, size_t count, size_t size);

#endif
