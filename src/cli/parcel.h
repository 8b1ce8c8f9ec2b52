/* The outcome of one batch, with all that it takes to write it. */
#ifndef CLI_PARCEL_H
#define CLI_PARCEL_H

#include "cli/feed.h"
#include "cli/leaders.h"
#include "cli/pair_options.h"
#include "io/alignments/report.h"

/* Some consecutive records of a block. */
typedef struct slice {
    feed_block *block;
    size_t first, count;
} slice;

typedef struct parcel {
    slice sides[2];         /* QUERY and TARGET, which the alignments' indices count in */
    leaders *leaders;       /* the targets instead, after a search in pieces */
    adiag_results *results; /* by query; without them, the leaders' scores or nothing */
    /* For a query whose targets span several parcels: the number of its best one. */
    bool knows_primary;
    size_t primary;
} parcel;

/* What a row must reach; NaN lets all pass. */
typedef struct row_filter {
    double min_score, max_evalue;
} row_filter;

static inline slice whole_block(feed_block *block)
{
    return (slice){block, 0, block->records.count};
}

adiag_batch parcel_batch(const parcel *self);
size_t parcel_count(const parcel *self);
const adiag_alignment *parcel_alignment(const parcel *self, size_t index);
/* `query` counts in the parcel. A NULL alignment gives the row of an unmapped query. */
report_row parcel_row(const parcel *self, size_t query, const adiag_alignment *alignment);
/* Whether an alignment passes the filter and the format has a row for it. */
bool parcel_shows(const parcel *self, const adiag_alignment *alignment,
                  const alignment_report *report, const row_filter *filter);
/* Frees the results and the leaders; the blocks are only borrowed. */
void parcel_free(parcel *self);

#endif
