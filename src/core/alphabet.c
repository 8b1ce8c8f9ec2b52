#include "core/alphabet.h"

#include "base/numbers.h"
#include "base/status.h"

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

char complement_of(char letter)
{
    return (char)(letter + to_complement[(uint8_t)letter]);
}

void adiag_reverse_complement(const char *letters, size_t length, char *out)
{
    for (size_t left = 0, right = length; left < right--; left++) {
        const char first = letters[left];
        out[left] = complement_of(letters[right]);
        out[right] = complement_of(first);
    }
}

bool adiag_has_ambiguity_codes(const adiag_sequence *dna)
{
    for (size_t at = 0; at < dna->length; at++)
        if (is_ambiguous((uint8_t)dna->letters[at]) &&
            base_bits[(uint8_t)dna->letters[at]] != ANY_BASE)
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
    memcpy(self->complement, self->code, sizeof self->complement);
    for (int byte = 0; kind == ADIAG_ALPHABET_DNA && byte < 256; byte++)
        if (self->code[byte] != NOT_A_LETTER)
            self->complement[byte] = self->code[(uint8_t)complement_of((char)byte)];
}

/* From AAA, AAC, AAG and AAT to TTT. A codon that is a stop only at a gene's end, as in the codes
 * 27, 28 and 31, has its amino acid. */
static const char *const genetic_codes[] = {
    [1] = "KNKNTTTTRSRSIIMIQHQHPPPPRRRRLLLLEDEDAAAAGGGGVVVV*Y*YSSSS*CWCLFLF",
    [2] = "KNKNTTTT*S*SMIMIQHQHPPPPRRRRLLLLEDEDAAAAGGGGVVVV*Y*YSSSSWCWCLFLF",
    [3] = "KNKNTTTTRSRSMIMIQHQHPPPPRRRRTTTTEDEDAAAAGGGGVVVV*Y*YSSSSWCWCLFLF",
    [4] = "KNKNTTTTRSRSIIMIQHQHPPPPRRRRLLLLEDEDAAAAGGGGVVVV*Y*YSSSSWCWCLFLF",
    [5] = "KNKNTTTTSSSSMIMIQHQHPPPPRRRRLLLLEDEDAAAAGGGGVVVV*Y*YSSSSWCWCLFLF",
    [6] = "KNKNTTTTRSRSIIMIQHQHPPPPRRRRLLLLEDEDAAAAGGGGVVVVQYQYSSSS*CWCLFLF",
    [9] = "NNKNTTTTSSSSIIMIQHQHPPPPRRRRLLLLEDEDAAAAGGGGVVVV*Y*YSSSSWCWCLFLF",
    [10] = "KNKNTTTTRSRSIIMIQHQHPPPPRRRRLLLLEDEDAAAAGGGGVVVV*Y*YSSSSCCWCLFLF",
    [11] = "KNKNTTTTRSRSIIMIQHQHPPPPRRRRLLLLEDEDAAAAGGGGVVVV*Y*YSSSS*CWCLFLF",
    [12] = "KNKNTTTTRSRSIIMIQHQHPPPPRRRRLLSLEDEDAAAAGGGGVVVV*Y*YSSSS*CWCLFLF",
    [13] = "KNKNTTTTGSGSMIMIQHQHPPPPRRRRLLLLEDEDAAAAGGGGVVVV*Y*YSSSSWCWCLFLF",
    [14] = "NNKNTTTTSSSSIIMIQHQHPPPPRRRRLLLLEDEDAAAAGGGGVVVVYY*YSSSSWCWCLFLF",
    [15] = "KNKNTTTTRSRSIIMIQHQHPPPPRRRRLLLLEDEDAAAAGGGGVVVV*YQYSSSS*CWCLFLF",
    [16] = "KNKNTTTTRSRSIIMIQHQHPPPPRRRRLLLLEDEDAAAAGGGGVVVV*YLYSSSS*CWCLFLF",
    [21] = "NNKNTTTTSSSSMIMIQHQHPPPPRRRRLLLLEDEDAAAAGGGGVVVV*Y*YSSSSWCWCLFLF",
    [22] = "KNKNTTTTRSRSIIMIQHQHPPPPRRRRLLLLEDEDAAAAGGGGVVVV*YLY*SSS*CWCLFLF",
    [23] = "KNKNTTTTRSRSIIMIQHQHPPPPRRRRLLLLEDEDAAAAGGGGVVVV*Y*YSSSS*CWC*FLF",
    [24] = "KNKNTTTTSSKSIIMIQHQHPPPPRRRRLLLLEDEDAAAAGGGGVVVV*Y*YSSSSWCWCLFLF",
    [25] = "KNKNTTTTRSRSIIMIQHQHPPPPRRRRLLLLEDEDAAAAGGGGVVVV*Y*YSSSSGCWCLFLF",
    [26] = "KNKNTTTTRSRSIIMIQHQHPPPPRRRRLLALEDEDAAAAGGGGVVVV*Y*YSSSS*CWCLFLF",
    [27] = "KNKNTTTTRSRSIIMIQHQHPPPPRRRRLLLLEDEDAAAAGGGGVVVVQYQYSSSSWCWCLFLF",
    [28] = "KNKNTTTTRSRSIIMIQHQHPPPPRRRRLLLLEDEDAAAAGGGGVVVVQYQYSSSSWCWCLFLF",
    [29] = "KNKNTTTTRSRSIIMIQHQHPPPPRRRRLLLLEDEDAAAAGGGGVVVVYYYYSSSS*CWCLFLF",
    [30] = "KNKNTTTTRSRSIIMIQHQHPPPPRRRRLLLLEDEDAAAAGGGGVVVVEYEYSSSS*CWCLFLF",
    [31] = "KNKNTTTTRSRSIIMIQHQHPPPPRRRRLLLLEDEDAAAAGGGGVVVVEYEYSSSSWCWCLFLF",
    [32] = "KNKNTTTTRSRSIIMIQHQHPPPPRRRRLLLLEDEDAAAAGGGGVVVV*YWYSSSS*CWCLFLF",
    [33] = "KNKNTTTTSSKSIIMIQHQHPPPPRRRRLLLLEDEDAAAAGGGGVVVVYY*YSSSSWCWCLFLF",
};

#define BITS(letter, bits) [letter] = (bits), [(letter) + 'a' - 'A'] = (bits)
const uint8_t base_bits[256] = {
    BITS('A', 1),  BITS('C', 2),  BITS('G', 4), BITS('T', 8),  BITS('U', 8), BITS('R', 5),
    BITS('Y', 10), BITS('S', 6),  BITS('W', 9), BITS('K', 12), BITS('M', 3), BITS('B', 14),
    BITS('D', 13), BITS('H', 11), BITS('V', 7), BITS('N', 15), BITS('X', 15)};

adiag_status check_genetic_code(size_t number, adiag_error *error)
{
    if (number < COUNT_OF(genetic_codes) && genetic_codes[number])
        return ADIAG_OK;
    return FAIL(error, ADIAG_ERROR_ARGUMENT,
                "--genetic-code needs one of NCBI's numbers (1 to 6, 9 to 16, 21 to 33), not %zu",
                number);
}

char amino_acid(unsigned genetic_code, unsigned codon, bool reverse)
{
    char found = '\0';
    for (unsigned first = codon >> 8; first; first &= first - 1)
        for (unsigned second = codon >> 4 & 15; second; second &= second - 1)
            for (unsigned third = codon & 15; third; third &= third - 1) {
                const int a = __builtin_ctz(first), b = __builtin_ctz(second);
                const int c = __builtin_ctz(third);
                const char next = genetic_codes[genetic_code][reverse ? 63 - (16 * c + 4 * b + a)
                                                                      : 16 * a + 4 * b + c];
                if (found && next != found)
                    return 'X';
                found = next;
            }
    return found;
}
