/* The numbers, names and spans that the output formats share. A row is written through a bare
 * pointer into room reserved for its longest form: each put_ function returns the end of what it
 * wrote. */
#ifndef IO_ALIGNMENTS_ROW_H
#define IO_ALIGNMENTS_ROW_H

#include "base/digits.h"
#include "io/alignments/report.h"

/* Room for any row's numbers and labels. */
enum { ROW_FIXED_ROOM = 1024 };
/* The most bytes that a byte of a name takes once it is escaped. */
enum { NAME_GROWTH = sizeof("\\u0000") - 1 };

/* 1-based and inclusive, in the whole record; 0 and 0 for an alignment of no columns. */
typedef struct row_span {
    size_t first, last;
} row_span;

static inline adiag_fraction row_identity(const alignment_report *report, const report_row *row)
{
    return adiag_identity(row->alignment, report->identity_of, row->query.sequence.length,
                          row->target.sequence.length);
}

static inline adiag_record record_of(const row_side *side)
{
    return (adiag_record){side->name, side->sequence, side->offset, side->length};
}

static inline uint8_t row_mapq(const alignment_report *report, const report_row *row)
{
    return report->mapq == OWN_MAPPING_QUALITY ? row->alignment->mapping_quality
                                               : (uint8_t)report->mapq;
}

row_span query_span(const report_row *row);
row_span target_span(const report_row *row);
/* In a search, over all the targets; else over this one. NaN for a scoring without statistics. */
adiag_statistics row_statistics(const alignment_report *report, const report_row *row);

/* The letters as the input has them, before any was masked. */
static inline adiag_sequence unmasked(const row_side *side)
{
    return (adiag_sequence){side->unmasked ? side->unmasked : side->sequence.letters,
                            side->sequence.length};
}

/* Hands each record of a row over. A format that maps reads gets them by SAM's rule: the letters
 * are unmasked, and only equal bases match. */
void for_each_record(const alignment_report *report, const report_row *row, record_taker *take,
                     report_page *page);

/* Room for the row's numbers, its escaped names and `size` bytes more. */
char *row_reserve(byte_buffer *text, const report_row *row, size_t size);

static inline size_t cigar_room(const adiag_alignment *alignment)
{
    return alignment->cigar_length * ADIAG_RUN_BYTES;
}

/* A tab and a number. */
static inline char *put_field(char *out, uint64_t count)
{
    return put_count(put_char(out, '\t'), count);
}

/* As it was read, but with control codes escaped on a terminal. */
char *put_name(char *out, const alignment_report *report, const char *name);
/* The same in a table, where no reader may take it for a formula or for the start of a quotation.
 */
char *put_cell(char *out, const alignment_report *report, const char *text);
/* Encodes these characters, and all but printable ASCII. */
char *put_percent_encoded(char *out, const char *text, const char *characters);
/* A tab and the ZS tag of SAM and PAF, if the score has decimals. */
char *put_exact_score_tag(char *out, double score);

#endif
