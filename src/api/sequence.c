/* The entry point of antidiag/sequence.h that has arguments to check. */
#include "api/arguments.h"
#include "core/guess.h"

static adiag_status check_sample(const adiag_sample *sample, adiag_error *error)
{
    TRY(require(sample, "a sample", error));
    TRY(require(sample->name, "a sample's name", error));
    if ((unsigned)sample->known > ADIAG_ALPHABET_PROTEIN)
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "unknown alphabet");
    return sample->count ? require(sample->sequences, "a sample's list", error) : ADIAG_OK;
}

adiag_status adiag_guess_alphabet(const adiag_sample *query, const adiag_sample *target,
                                  adiag_alphabet *guess, bool *doubtful, adiag_error *error)
{
    TRY(check_sample(query, error));
    TRY(check_sample(target, error));
    TRY(require(guess, "the place for the guess", error));
    bool unasked = false;
    return guess_alphabet(query, target, guess, doubtful ? doubtful : &unasked, error);
}
