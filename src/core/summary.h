/* The coverage and identity of all the alignments of one pair. */
#ifndef CORE_SUMMARY_H
#define CORE_SUMMARY_H

#include "base/memory.h"
#include "core/columns.h"

typedef struct covered_span {
    size_t start, end;
} covered_span;

/* A list of spans, until that would be larger than a bit for each letter. */
typedef struct covered_spans {
    GROWABLE(covered_span) spans;
    size_t count;
    size_t merged;  /* how many were left when those that overlap were last joined */
    size_t length;  /* of the sequence */
    uint64_t *bits; /* NULL while there is a list */
    size_t bits_set;
} covered_spans;

/* Starts as zeros, but for the two lengths and `identity_of`. */
struct adiag_summary {
    covered_spans query, target;
    adiag_identity_of identity_of;
    identity_counts counts;
    adiag_summary_values values;
};

adiag_status summary_add(adiag_summary *self, const adiag_alignment *added, adiag_error *error);
const adiag_summary_values *summary_values(adiag_summary *self);

#endif
