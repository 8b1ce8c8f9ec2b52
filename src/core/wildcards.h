/* Engines write '=' only for equal bases. Under wildcards an ambiguity code also matches each base
 * that it stands for, so the columns are labelled again afterwards. */
#ifndef CORE_WILDCARDS_H
#define CORE_WILDCARDS_H

#include "core/columns.h"
#include "core/results.h"

/* Gives `row`, the pair's alignment of DNA or a copy of it, the CIGAR that has wildcards on these
 * sides. New runs go into `keeper`. */
adiag_status label_matches(const aligned_pair *aligned, adiag_wildcards sides,
                           adiag_results *keeper, adiag_alignment *row, adiag_error *error);

/* Of a labelled alignment. Without wildcards only mismatches count, so that a gap is always an
 * edit. */
adiag_unknown count_unknown(const aligned_pair *aligned);

/* So many ambiguous letters in a row are a gap in an assembly, and no slip of a base call. */
enum { MISSING_RUN = 4 };
bool has_missing_piece(slice dna);

#endif
