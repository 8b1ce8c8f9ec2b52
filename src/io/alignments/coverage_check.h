/* In a VCF an unaligned letter has no record, just as a perfect one, so the wrong clone looks
 * right. This counts the queries that have many such letters other than N, for one warning. */
#ifndef IO_ALIGNMENTS_COVERAGE_CHECK_H
#define IO_ALIGNMENTS_COVERAGE_CHECK_H

#include "io/alignments/report.h"

/* Starts as {0}. */
typedef struct coverage_check {
    size_t query, letters, unaligned; /* the query in hand: its number from 1, and its counts */
    char name[100];
    size_t poorly_covered;
    char first[160]; /* what to say of the first of those */
} coverage_check;

void note_coverage(coverage_check *self, const report_row *row);
/* After the last row. */
void warn_of_coverage(const alignment_report *report, coverage_check *self);

#endif
