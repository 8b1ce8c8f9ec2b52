/* A report: alignments, written in one of the output formats. Any number of threads format rows at
 * once, each into its own page of bytes, and the pages are then written one at a time, in order. */
#ifndef IO_ALIGNMENTS_REPORT_H
#define IO_ALIGNMENTS_REPORT_H

#include "base/memory.h"
#include "io/alignments/scoring_text.h"
#include "io/output.h"
#include "io/sequences/source.h"

#include <htslib/sam.h>

typedef struct report_format report_format;

/* A query or a target. */
typedef struct row_side {
    const char *name;
    adiag_sequence sequence; /* what was aligned: the record, or a region of it */
    const char *qualities;   /* may be NULL */
    size_t offset, length;   /* where the region starts, and the whole record's length */
    size_t number;           /* in its file, from 0 */
} row_side;

typedef struct report_row {
    row_side query, target;
    const adiag_alignment *alignment; /* NULL, with no target, for an unmapped query */
    bool secondary;
} report_row;

/* One thread's formatted rows and scratch space. Starts as {0}. */
typedef struct report_page {
    byte_buffer text, scratch;
    struct {
        bam1_t *record;
        GROWABLE(uint32_t) runs;
        kstring_t line;
    } sam;
} report_page;

/* The caller fills in the first part and zeroes the rest. */
typedef struct alignment_report {
    const report_format *format;
    output *out;
    const adiag_scoring *scoring;
    bool score_only;
    bool compressed; /* as BGZF */
    bool search;     /* rows carry statistics, for the database as a whole */
    char *const *command_line;

    uint64_t target_count, target_letters;
    bool begun;
    report_page own_page; /* for what is not a row */
    void *state;          /* the format's own */
} alignment_report;

struct report_format {
    const char *name;          /* also an extension */
    const char *extensions[4]; /* further ones */
    bool allows_score_only;
    bool omits_empty; /* an alignment of no columns has no row */
    bool maps_reads;  /* a query has one primary row, or else an unmapped one */
    bool needs_statistics;
    /* Each may be NULL but `row`. A format with `targets` needs them all before its first row. */
    adiag_status (*targets)(alignment_report *, const sequence_block *, adiag_error *);
    adiag_status (*begin)(alignment_report *, adiag_error *);
    adiag_status (*row)(const alignment_report *, const report_row *, report_page *, adiag_error *);
    adiag_status (*end)(alignment_report *, adiag_error *);
    void (*free)(void *state); /* NULL: free() */
};

/* To add a format, define NAME_report in a file of this folder and list it here. */
#define REPORT_FORMATS(X) \
    X(pretty) X(tsv) X(blast6) X(paf) X(sam) X(bam) X(json) X(fasta) X(identity_matrix)
#define DECLARE_FORMAT(name) extern const report_format name##_report;
REPORT_FORMATS(DECLARE_FORMAT)

/* NULL past the last. */
const report_format *report_format_at(size_t index);
/* The format that a file name such as hits.paf or hits.paf.gz stands for, or NULL. */
const report_format *report_format_of_path(const char *path);
bool is_gzip_path(const char *path);

row_side row_side_of(const sequence_block *block, size_t index);
/* Whether the format has a row for such an alignment. */
bool report_shows(const alignment_report *self, const adiag_alignment *alignment);
/* In a search, over all the targets; else over this one. NaN for a scheme without statistics. */
double report_evalue(const alignment_report *self, const report_row *row);

/* Takes note of the next block of targets. */
adiag_status report_add_targets(alignment_report *self, const sequence_block *targets,
                                adiag_error *error);
/* Writes what stands above the rows, if that has not been done. */
adiag_status report_begin(alignment_report *self, adiag_error *error);

static inline adiag_status report_add_row(const alignment_report *self, const report_row *row,
                                          report_page *page, adiag_error *error)
{
    return self->format->row(self, row, page, error);
}

/* Makes a full page ready to be written, on the thread that formatted it. */
adiag_status report_seal_page(const alignment_report *self, report_page *page, adiag_error *error);
/* Writes a sealed page and empties it. */
adiag_status report_write_page(alignment_report *self, report_page *page, adiag_error *error);
/* For the formats themselves. */
adiag_status report_write(alignment_report *self, const void *bytes, size_t size,
                          adiag_error *error);
adiag_status report_end(alignment_report *self, adiag_error *error);

void report_free(alignment_report *self);
void report_page_free(report_page *page);

#endif
