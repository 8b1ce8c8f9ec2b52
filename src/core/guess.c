/* Telling DNA from protein. Each input gets a verdict from its letters, with a strength, and where
 * the two differ the stronger wins. docs/scoring.md has the rule in full. */
#include "base/numbers.h"
#include "base/status.h"

enum {
    /* A third of a protein's letters are ones that DNA cannot have, so under 1% of peptides this
     * long have none. */
    TELLING_LETTERS = 12,
    SURE_LETTERS = 30,
    /* So many kinds of such letters, in one place of so many, are no slip of the hand. */
    TELLING_KINDS = 3,
    TELLING_RARITY = 50
};

/* What a letter adds to a sum of two counts. Above those, each letter that DNA cannot have sets a
 * bit of its own. */
enum { COUNT_BITS = 20 };
_Static_assert(ADIAG_SAMPLE_LETTERS < 1 << COUNT_BITS, "a count must fit its bits");
#define BASE(letter) [letter] = 1, [(letter) + 'a' - 'A'] = 1
#define KIND(kind) (UINT64_C(1) << COUNT_BITS | UINT64_C(1) << (2 * COUNT_BITS + (kind)))
#define RESIDUE(letter, kind) [letter] = KIND(kind), [(letter) + 'a' - 'A'] = KIND(kind)
static const uint64_t letter_terms[256] = {
    BASE('A'),       BASE('C'),       BASE('G'),       BASE('T'),       BASE('U'),
    BASE('N'),       BASE('X'),       RESIDUE('I', 0), RESIDUE('E', 1), RESIDUE('F', 2),
    RESIDUE('J', 3), RESIDUE('L', 4), RESIDUE('O', 5), RESIDUE('P', 6), RESIDUE('Q', 7),
    RESIDUE('Z', 8), ['*'] = KIND(9)};
enum { ONLY_I = 1 }; /* which in a primer is inosine */

typedef struct letter_census {
    size_t letters;
    size_t bases;    /* A, C, G, T, U, N and X */
    size_t residues; /* letters that DNA cannot have; the rest are ambiguity codes */
    unsigned kinds;  /* of residues */
} letter_census;

static letter_census take_census(const adiag_sample *sample)
{
    size_t letters = 0;
    uint64_t sum = 0;
    uint64_t seen = 0;
    for (size_t index = 0; index < sample->count && letters < ADIAG_SAMPLE_LETTERS; index++) {
        const adiag_sequence *next = &sample->sequences[index];
        const size_t length = next->letters ? MIN(next->length, ADIAG_SAMPLE_LETTERS - letters) : 0;
        for (size_t at = 0; at < length; at++) {
            sum += letter_terms[(uint8_t)next->letters[at]];
            seen |= letter_terms[(uint8_t)next->letters[at]];
        }
        letters += length;
    }
    const uint64_t mask = (1 << COUNT_BITS) - 1;
    return (letter_census){letters, sum & mask, sum >> COUNT_BITS & mask,
                           (unsigned)(seen >> 2 * COUNT_BITS)};
}

/* How far an input's letters bear out its alphabet. */
typedef enum evidence {
    EVIDENCE_NONE,  /* too few letters, which could be either */
    EVIDENCE_MIXED, /* enough, but odd for both alphabets */
    EVIDENCE_GOOD,  /* plain bases, though few */
    EVIDENCE_CLEAR
} evidence;

typedef struct sample_verdict {
    adiag_alphabet kind; /* AUTO without letters */
    evidence strength;
} sample_verdict;

static sample_verdict judge(const adiag_sample *sample)
{
    if (sample->known != ADIAG_ALPHABET_AUTO)
        return (sample_verdict){sample->known, EVIDENCE_CLEAR};
    const letter_census seen = take_census(sample);
    const bool telling = seen.letters >= TELLING_LETTERS;
    const bool mostly_bases = 4 * seen.bases >= 3 * seen.letters;
    const bool many_residues = seen.residues * TELLING_RARITY >= seen.letters;
    if (seen.letters == 0)
        return (sample_verdict){ADIAG_ALPHABET_AUTO, EVIDENCE_NONE};
    if (mostly_bases ? many_residues && __builtin_popcount(seen.kinds) >= TELLING_KINDS
                     : seen.kinds > ONLY_I)
        return (sample_verdict){ADIAG_ALPHABET_PROTEIN, EVIDENCE_CLEAR};
    if (mostly_bases && !many_residues && telling)
        return (sample_verdict){ADIAG_ALPHABET_DNA,
                                seen.letters >= SURE_LETTERS ? EVIDENCE_CLEAR : EVIDENCE_GOOD};
    const bool dna = mostly_bases || (telling && seen.kinds == 0 && 2 * seen.bases >= seen.letters);
    return (sample_verdict){dna ? ADIAG_ALPHABET_DNA : ADIAG_ALPHABET_PROTEIN,
                            telling ? EVIDENCE_MIXED : EVIDENCE_NONE};
}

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
    bool unasked;
    doubtful = doubtful ? doubtful : &unasked;
    const sample_verdict first = judge(query);
    const sample_verdict second = judge(target);
    *doubtful = false;
    if (first.kind == second.kind || first.kind == ADIAG_ALPHABET_AUTO ||
        second.kind == ADIAG_ALPHABET_AUTO) {
        const bool protein =
            first.kind == ADIAG_ALPHABET_PROTEIN || second.kind == ADIAG_ALPHABET_PROTEIN;
        *guess = protein ? ADIAG_ALPHABET_PROTEIN : ADIAG_ALPHABET_DNA;
        *doubtful = MAX(first.strength, second.strength) == EVIDENCE_MIXED;
        return ADIAG_OK;
    }

    const bool query_is_dna = first.kind == ADIAG_ALPHABET_DNA;
    const evidence for_dna = query_is_dna ? first.strength : second.strength;
    const evidence for_protein = query_is_dna ? second.strength : first.strength;
    *guess = for_dna > for_protein ? ADIAG_ALPHABET_DNA : ADIAG_ALPHABET_PROTEIN;
    if (for_dna == EVIDENCE_CLEAR && for_protein == EVIDENCE_CLEAR)
        *guess = query_is_dna ? ADIAG_ALPHABET_DNA_PROTEIN : ADIAG_ALPHABET_PROTEIN_DNA;
    else /* only a peptide as short as GATTACA is an everyday case */
        *doubtful = for_dna != EVIDENCE_NONE || for_protein != EVIDENCE_CLEAR;
    return ADIAG_OK;
}
