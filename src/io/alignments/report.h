/* A report: alignments, written in one of the output formats. Any number of threads format rows at
 * once, each into its own page of bytes, and the pages are then written one at a time, in order.
 *
 *     report_add_targets ...  report_begin
 *     for each page:  report_add_row ...  report_seal_page  report_write_page
 *     report_end
 *
 * A format whose output depends on several rows, such as a sorted one, gathers them instead: a
 * page then only holds its rows, and the format sees them one by one when the page is written. A
 * run has one report, so such a format keeps what it has gathered in a static variable. */
#ifndef IO_ALIGNMENTS_REPORT_H
#define IO_ALIGNMENTS_REPORT_H

#include "io/alignments/columns.h"
#include "io/output.h"
#include "io/sequences/source.h"

#include <htslib/sam.h>

enum { UNKNOWN_MAPPING_QUALITY = 255, OWN_MAPPING_QUALITY = -1 };

typedef struct report_format report_format;

/* A query or a target. */
typedef struct row_side {
    const char *name;
    adiag_sequence sequence;            /* what was aligned: the record, or a region of it */
    size_t offset, length;              /* where the region starts, and the whole record's length */
    size_t number;                      /* in its file, from 0 */
    const char *description, *unmasked; /* or NULL, as in a block */
    const sequence_block *block;        /* for a query's qualities and SAM fields */
    size_t index;
} row_side;

/* Rows come query by query. What one points to must live until its page is written. */
typedef struct report_row {
    row_side query, target;
    /* NULL for a query with no alignment. The target is then {0}, unless the query had only one. */
    const adiag_alignment *alignment;
    bool secondary; /* not the query's highest score */
    /* If the query was split: the array of all its rows, in which this one lies. */
    const struct report_row *parts;
    size_t part_count;
} report_row;

/* One thread's formatted rows and scratch space. Starts as {0}. */
typedef struct report_page {
    byte_buffer text, scratch;
    byte_buffer held;    /* an array of rows, for a format that gathers */
    adiag_status status; /* of a row that the format cannot hold; told in the page's turn */
    adiag_error error;
    struct {
        bam1_t *record;
        kstring_t line;
        byte_buffer name;
        byte_buffer parts;               /* the entries for the SA tags of one query, */
        size_t next_query;               /* whose number is one less than this */
        LIST(struct kept_record *) kept; /* until they are joined with their mates */
    } sam;
} report_page;

/* The caller fills in the fields above the blank line and zeroes the rest. */
typedef struct alignment_report {
    const report_format *format;
    output *out;
    const adiag_scoring *scoring;
    bool score_only;
    bool compressed; /* as BGZF */
    bool search;     /* rows carry statistics, for the database as a whole */
    bool paired;
    column_list columns;
    double min_coverage, min_target_coverage; /* of a summary's line */
    adiag_identity_of identity_of;
    int mapq; /* of every row, or OWN_MAPPING_QUALITY */
    char *const *command_line;
    const char *read_groups; /* the queries' @RG lines */
    void (*warn)(void *user, const char *message);

    uint64_t target_count, target_letters;
    sam_hdr_t *header;        /* of SAM, and the contigs of VCF */
    GROWABLE(int) references; /* by a target's number, its place in that */
    size_t renamed;
    bool begun;
    report_page own_page; /* for what is not a row */
} alignment_report;

/* For a format that knows no circles, a row is two records if it crosses the origin, else one. */
typedef struct row_record {
    report_row row;
    const report_row *whole;
    adiag_role role;
    bool is_half;
} row_record;

typedef void record_taker(const alignment_report *report, const row_record *record,
                          report_page *page);

struct report_format {
    const char *name;          /* also an extension */
    const char *extensions[4]; /* further ones */

    /* What it needs of a run, and which options it follows. */
    bool allows_score_only, needs_statistics, dna_only, all_vs_all;
    bool binary;        /* not for a terminal */
    bool bgzf;          /* always compressed */
    bool has_columns;   /* follows `columns` */
    bool marks_primary; /* follows `secondary` and `mapq` */

    /* Which rows it has. */
    bool omits_empty;             /* none for an alignment of no columns */
    bool maps_reads;              /* a query has one primary row, or else an unmapped one */
    bool shows_unaligned_queries; /* a query with no alignment gets a row without one */

    /* A format has `row`, `record` or `gather`, and the rest may be NULL. One with `targets` needs
     * them all before its first row. */
    void (*targets)(alignment_report *, const sequence_block *);
    void (*begin)(alignment_report *);
    void (*row)(const alignment_report *, const report_row *, report_page *);
    record_taker *record;
    void (*gather)(alignment_report *, const report_row *);
    void (*before_page)(alignment_report *, report_page *); /* is written */
    /* DNA goes here instead, a query at a time, with all the targets in one block. */
    void (*placement)(alignment_report *, const adiag_placement *, row_side query,
                      const sequence_block *targets);
    /* Pages that can be filled only after the last row, and are then written as the others. */
    size_t (*closing_pages)(const alignment_report *);
    void (*closing_page)(const alignment_report *, size_t, report_page *);
    void (*end)(alignment_report *);
};

/* Each is defined in a file of this folder, and listed in report_format_at. */
extern const report_format pretty_report, tsv_report, blast6_report, paf_report, sam_report,
    bam_report, json_report, fasta_report, identity_matrix_report, vcf_report, msa_report,
    summary_report, png_report;

/* NULL past the last. */
const report_format *report_format_at(size_t index);
/* The format that a file name such as hits.paf or hits.paf.gz stands for, or NULL. */
const report_format *report_format_of_path(const char *path);

static inline row_side row_side_of(const sequence_block *block, size_t index)
{
    return (row_side){.name = block->names[index],
                      .sequence = block->sequences[index],
                      .offset = block->offset,
                      .length = sequence_block_whole_length(block, index),
                      .number = block->first + index,
                      .description = block->descriptions ? block->descriptions[index] : NULL,
                      .unmasked = block->unmasked ? block->unmasked[index] : NULL,
                      .block = block,
                      .index = index};
}

/* Whether the format has a row for such an alignment. */
bool report_shows(const alignment_report *self, const adiag_alignment *alignment);

/* Takes note of the next block of targets. */
void report_add_targets(alignment_report *self, const sequence_block *targets);
/* Writes what stands above the rows. */
void report_begin(alignment_report *self);

void report_add_row(const alignment_report *self, const report_row *row, report_page *page);
/* Makes a full page ready to be written, on the thread that formatted it. */
void report_seal_page(const alignment_report *self, report_page *page);
/* Writes a sealed page and empties it. */
void report_write_page(alignment_report *self, report_page *page);

/* Writes what stands below the rows, and frees the report. */
void report_end(alignment_report *self);
void report_page_free(report_page *page);

/* ---- For the formats ---- */

/* These add to the output, but not from `row` or `record`. */
void report_write(alignment_report *self, const void *bytes, size_t size);
void report_print(alignment_report *self, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void report_warn(const alignment_report *self, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#endif
