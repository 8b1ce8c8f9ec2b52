/* Telling DNA from protein by the letters of the two inputs. */
#ifndef CORE_GUESS_H
#define CORE_GUESS_H

#include <antidiag/sequence.h>

adiag_status guess_alphabet(const adiag_sample *query, const adiag_sample *target,
                            adiag_alphabet *guess, bool *doubtful, adiag_error *error);

#endif
