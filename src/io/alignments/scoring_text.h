/* A scoring in words, for headings and messages, and the names of modes and free ends. */
#ifndef IO_ALIGNMENTS_SCORING_TEXT_H
#define IO_ALIGNMENTS_SCORING_TEXT_H

#include <antidiag/antidiag.h>

/* The modes from ADIAG_MODE_LOCAL on, and the ends by their bit in free_ends; NULL past the last.
 */
const char *mode_name(size_t index);
const char *end_name(size_t index);

typedef struct scoring_text {
    char line[512];
} scoring_text;

/* Such as "local, protein, BLOSUM62, a gap of k letters costs 11 + k". */
scoring_text describe_scoring(const adiag_scoring *scoring);

#endif
