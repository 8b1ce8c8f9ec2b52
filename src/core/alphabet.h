/* The DNA and protein alphabets: which letters they take, their complements, the small codes that
 * engines read in their place, and the genetic codes that lead from one to the other. */
#ifndef CORE_ALPHABET_H
#define CORE_ALPHABET_H

#include "core/scheme.h"

/* In the order of their codes. */
#define DNA_LETTERS "ACGTNRYSWKMBDHV"
#define PROTEIN_LETTERS "ARNDCQEGHILKMFPSTWYVXBZJUO*"

enum { DNA_N = 4, DNA_CODES = 15, AMINO_ACIDS = 20, NOT_A_LETTER = 0xff };

/* The bases that a letter stands for, in either case, as a bit for each one's code; 0 for what is
 * no letter of DNA. */
extern const uint8_t base_bits[256];
enum { ANY_BASE = 15 };

static inline unsigned bases_of(uint8_t code)
{
    return base_bits[(uint8_t)DNA_LETTERS[code]];
}

static inline bool is_ambiguous(uint8_t letter)
{
    return base_bits[letter] & (base_bits[letter] - 1);
}

/* In the same case. Any other byte stays as it is. */
char complement_of(char letter);

/* Whether a column of DNA is '=', with wildcards on these sides. Elsewhere an ambiguity code
 * matches only a wildcard N, whatever it scores. */
static inline bool codes_match(adiag_wildcards sides, uint8_t query, uint8_t target)
{
    const bool wild_query = sides & ADIAG_WILDCARDS_QUERY;
    const bool wild_target = sides & ADIAG_WILDCARDS_TARGET;
    if ((wild_query && query == DNA_N) || (wild_target && target == DNA_N))
        return true;
    return query < (wild_query ? DNA_CODES : DNA_N) && target < (wild_target ? DNA_CODES : DNA_N) &&
           bases_of(query) & bases_of(target);
}

typedef struct alphabet {
    adiag_alphabet kind;
    uint8_t code[256];       /* by letter, in either case; NOT_A_LETTER for a bad one */
    uint8_t complement[256]; /* the code of a DNA letter's complement; an amino acid's own */
} alphabet;

/* The upper-case letter that this one stands for, or '\0' for none. */
char canonical_letter(adiag_alphabet kind, char letter);

/* Admits the letters whose place in the alphabet is a set bit of `admitted`. Those at or past
 * `codes` share the last code. */
void alphabet_init(alphabet *self, adiag_alphabet kind, int32_t codes, uint32_t admitted);

/* A codon has four bits for each letter, with one for each base that it stands for. */
enum { CODONS = 1 << 12 };

static inline unsigned codon_of(uint8_t first, uint8_t second, uint8_t third)
{
    return (unsigned)(base_bits[first] << 8 | base_bits[second] << 4 | base_bits[third]);
}

/* Genetic codes go by NCBI's numbers. */
adiag_status check_genetic_code(size_t number, adiag_error *error);

/* Of the codon or of its reverse complement: '*' for a stop, and X if its letters leave it open. */
char amino_acid(unsigned genetic_code, unsigned codon, bool reverse);

#endif
