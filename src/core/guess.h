/* Telling DNA from protein. Each input gets a verdict from its letters, with a strength, and where
 * the two differ the stronger wins. docs/scoring.md has the rule in full. */
#ifndef CORE_GUESS_H
#define CORE_GUESS_H

#include <antidiag/sequence.h>

adiag_status guess_alphabet(const adiag_sample *query, const adiag_sample *target,
                            adiag_alphabet *guess, bool *doubtful, adiag_error *error);

#endif
