#include "core/alphabet.h"

#include "base/numbers.h"

#include <string.h>

static const char *letters_of(adiag_alphabet kind)
{
    return kind == ADIAG_ALPHABET_DNA ? DNA_LETTERS : PROTEIN_LETTERS;
}

char canonical_letter(adiag_alphabet kind, char letter)
{
    if (letter >= 'a' && letter <= 'z')
        letter = (char)(letter - 'a' + 'A');
    if (kind == ADIAG_ALPHABET_DNA && letter == 'U')
        return 'T';
    if (kind == ADIAG_ALPHABET_DNA && letter == 'X')
        return 'N';
    return (char)(strchr(letters_of(kind), letter) ? letter : '\0');
}

/* What to add to a letter, in either case, to make its complement. */
#define COMPLEMENT(letter, other) \
    [letter] = (other) - (letter), [(letter) + 'a' - 'A'] = (other) - (letter)
static const int8_t to_complement[256] = {
    COMPLEMENT('A', 'T'), COMPLEMENT('C', 'G'), COMPLEMENT('G', 'C'), COMPLEMENT('T', 'A'),
    COMPLEMENT('U', 'A'), COMPLEMENT('R', 'Y'), COMPLEMENT('Y', 'R'), COMPLEMENT('K', 'M'),
    COMPLEMENT('M', 'K'), COMPLEMENT('B', 'V'), COMPLEMENT('V', 'B'), COMPLEMENT('D', 'H'),
    COMPLEMENT('H', 'D')};

static char complement(char letter)
{
    return (char)(letter + to_complement[(uint8_t)letter]);
}

void adiag_reverse_complement(const char *letters, size_t length, char *out)
{
    for (size_t left = 0, right = length; left < right--; left++) {
        const char first = letters[left];
        out[left] = complement(letters[right]);
        out[right] = complement(first);
    }
}

bool adiag_has_ambiguity_codes(const adiag_sequence *dna)
{
    static const bool is_code[256] = {['r'] = 1, ['y'] = 1, ['s'] = 1, ['w'] = 1, ['k'] = 1,
                                      ['m'] = 1, ['b'] = 1, ['d'] = 1, ['h'] = 1, ['v'] = 1};
    for (size_t at = 0; at < dna->length; at++)
        if (is_code[(uint8_t)dna->letters[at] | ('a' - 'A')])
            return true;
    return false;
}

void alphabet_init(alphabet *self, adiag_alphabet kind, int32_t codes, uint32_t admitted)
{
    const char *letters = letters_of(kind);
    self->kind = kind;
    for (int byte = 0; byte < 256; byte++) {
        const char letter = canonical_letter(kind, (char)byte);
        const ptrdiff_t place = strchr(letters, letter) - letters;
        const bool known = letter && (admitted >> place & 1);
        self->code[byte] = known ? (uint8_t)MIN(place, codes - 1) : NOT_A_LETTER;
    }
    memset(self->complement, NOT_A_LETTER, sizeof self->complement);
    for (int byte = 0; kind == ADIAG_ALPHABET_DNA && byte < 256; byte++)
        if (self->code[byte] != NOT_A_LETTER)
            self->complement[byte] = self->code[(uint8_t)complement((char)byte)];
}

void encode(const alphabet *self, const char *letters, size_t length, uint8_t *codes)
{
#pragma GCC unroll 8
    for (size_t at = 0; at < length; at++)
        codes[at] = self->code[(uint8_t)letters[at]];
}

void encode_reverse_complement(const alphabet *self, const char *letters, size_t length,
                               uint8_t *codes)
{
    for (size_t at = 0; at < length; at++)
        codes[at] = self->complement[(uint8_t)letters[length - 1 - at]];
}
