#include "core/guess.h"

#include "base/numbers.h"
#include "base/status.h"

enum { SURE_LETTERS = 30 }; /* fewer may look like DNA by chance */

typedef struct sample_verdict {
    adiag_alphabet kind;
    bool sure;
} sample_verdict;

/* DNA is at least three quarters plain bases. */
static sample_verdict judge(const adiag_sample *sample)
{
    if (sample->known != ADIAG_ALPHABET_AUTO)
        return (sample_verdict){sample->known, true};
    static const bool is_base[256] = {
        ['a'] = 1, ['c'] = 1, ['g'] = 1, ['t'] = 1, ['u'] = 1, ['n'] = 1, ['x'] = 1};
    size_t letters = 0;
    size_t bases = 0;
    for (size_t index = 0; index < sample->count && letters < ADIAG_SAMPLE_LETTERS; index++) {
        const adiag_sequence *next = &sample->sequences[index];
        const size_t length = MIN(next->length, ADIAG_SAMPLE_LETTERS - letters);
        for (size_t at = 0; at < length; at++)
            bases += is_base[(uint8_t)next->letters[at] | ('a' - 'A')];
        letters += length;
    }
    return (sample_verdict){4 * bases < 3 * letters ? ADIAG_ALPHABET_PROTEIN : ADIAG_ALPHABET_DNA,
                            letters >= SURE_LETTERS};
}

adiag_status guess_alphabet(const adiag_sample *query, const adiag_sample *target,
                            adiag_alphabet *guess, bool *doubtful, adiag_error *error)
{
    const sample_verdict first = judge(query);
    const sample_verdict second = judge(target);
    const bool query_is_dna = first.kind == ADIAG_ALPHABET_DNA;
    *doubtful = first.kind != second.kind;
    *guess = query_is_dna ? second.kind : first.kind;
    if (*doubtful && (query_is_dna ? first.sure : second.sure))
        return FAIL(error, ADIAG_ERROR_INPUT, "%s looks like DNA but %s like protein",
                    (query_is_dna ? query : target)->name, (query_is_dna ? target : query)->name);
    return ADIAG_OK;
}
