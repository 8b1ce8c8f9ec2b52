/* The integer recurrence that an engine computes. Plain data: kernels read it too. */
#ifndef CORE_SCHEME_H
#define CORE_SCHEME_H

#include <antidiag/antidiag.h>

/* Letters are coded from 0, the common ones first: ACGT, N and the other IUPAC codes, or the twenty
 * amino acids, X and the rest. At most 27 codes are used, so engines may pad with the others. */
enum { SCHEME_CODES = 32 };

/* No score or penalty, scaled to an integer, is larger than this. */
enum { SCHEME_MAX_VALUE = 1000000 };

/* An engine is given only pairs whose every H lies within plus or minus this, which leaves room to
 * add a few scores or penalties in 32 bits. */
enum { SCHEME_MAX_SCORE = INT32_MAX - 8 * SCHEME_MAX_VALUE };

typedef struct scoring_scheme {
    int32_t table[SCHEME_CODES][SCHEME_CODES]; /* [query code][target code], 0 where unused */
    int32_t highest, lowest;                   /* bounds on the table: highest >= 0 >= lowest */
    int32_t open, extend;                      /* a gap of k letters costs open + k * extend */
    int32_t codes;                             /* codes in use */
    int32_t identities;                        /* equal codes below this are '=', the rest 'X' */
    uint32_t free_ends;                        /* ADIAG_FREE_ flags; all four in local mode */
    bool local;
} scoring_scheme;

#endif
