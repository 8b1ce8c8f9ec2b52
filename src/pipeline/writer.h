/* Writes a batch of results while the next one is being aligned. On a thread of its own it picks
 * the rows, has all threads format pages of them, and writes the pages in order. */
#ifndef PIPELINE_WRITER_H
#define PIPELINE_WRITER_H

#include "base/workers.h"
#include "io/alignments/report.h"
#include "pipeline/inputs.h"
#include "pipeline/reader.h"

/* Copies of the targets that a search's hits name, so that a piece of the database can be dropped
 * as soon as it has been searched. Starts as {0}. The arrays are in the database's order. */
typedef struct kept_targets {
    GROWABLE(row_side) sides; /* with no block; a name starts the memory that its target owns */
    GROWABLE(adiag_sequence) sequences;
    GROWABLE(bool) circular;
    size_t count;
    bool has_circles;
    bool renumbered; /* rows count targets in these arrays, and not in the database */
} kept_targets;

/* Copies the piece's targets that the rows name, and drops the earlier ones that they do not. */
void keep_named_targets(kept_targets *self, const adiag_results *rows, const sequence_block *piece);
/* The target that a row names. */
const row_side *kept_target(const kept_targets *self, size_t target);
void kept_targets_free(kept_targets *self);

/* The alignments of one library call, with the records that it takes to write them. */
typedef struct result_batch {
    block_slice sides[2];      /* QUERY and TARGET, which the alignments' indices count in */
    const kept_targets *kept;  /* the targets instead, after a search in pieces */
    adiag_results *alignments; /* by query; may be NULL */
    bool paired;               /* query i meets only target i */
    bool unfinished;           /* a call with very many hits has more parts to give */
    bool lacks_primary;        /* the one query has that row, or its unaligned one, elsewhere */
} result_batch;

/* The index counts in the batch. */
static inline row_side result_side(const result_batch *self, int side, size_t index)
{
    if (side == TARGET && self->kept)
        return *kept_target(self->kept, index);
    return row_side_of(&self->sides[side].block->records, self->sides[side].first + index);
}

/* Whether a row's size is independent of its sequences' lengths. */
static inline bool has_small_rows(const adiag_align_options *how)
{
    return how->score_only || how->detail == ADIAG_DETAIL_TOTALS;
}

/* A place among a batch's rows, as the counts of what lies before it. */
typedef struct row_cursor {
    size_t rows, alignments, queries;
    const adiag_alignment *latest; /* that of the row before; NULL if its query had none */
} row_cursor;

typedef struct writer {
    invocation *run; /* has its thread */
    alignment_report *report;
    const adiag_align_options *how;
    workers *pool;
    report_page *pages; /* one for each thread */
    size_t rows_sent;
    size_t next_query; /* the number after that of the last query that has had a row */

    result_batch results;
    GROWABLE(row_cursor) cuts;  /* page k goes from cuts[k] to cuts[k + 1] */
    GROWABLE(report_row) parts; /* all the rows, under a split */
    bool closing;

    /* Threads take pages in order, and each writes its own when those before it are out. */
    pthread_mutex_t lock;
    pthread_cond_t turned;
    size_t turn;
} writer;

void writer_start(writer *self, invocation *run, alignment_report *report,
                  const adiag_align_options *how);
/* Takes over the alignments, and holds the blocks until they are written. */
void writer_send(writer *self, result_batch results);
/* After await_writer, writes what follows the last row, and frees the writer. */
void writer_end(writer *self);

#endif
