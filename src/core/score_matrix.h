/* Substitution matrices in NCBI's format, and the built-in ones. */
#ifndef CORE_SCORE_MATRIX_H
#define CORE_SCORE_MATRIX_H

#include "core/scheme.h"

/* Rows and columns are in the order of the alphabet's codes. A letter that the file lacks has the
 * scores of X, or of N in DNA. */
typedef struct score_matrix {
    adiag_alphabet alphabet;
    uint32_t scored; /* a bit for each code that has scores */
    int32_t hundredths[SCHEME_CODES][SCHEME_CODES];
} score_matrix;

/* Of the built-in matrix that adiag_matrix_name names. */
const char *matrix_text(size_t index);

/* `name` is for error messages. */
adiag_status matrix_parse(const char *text, const char *name, score_matrix *parsed,
                          adiag_error *error);

/* False for a number past 10,000 or with more than two decimals. */
bool to_hundredths(double number, int32_t *hundredths);

#endif
