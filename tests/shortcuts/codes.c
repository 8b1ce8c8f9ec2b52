#include "base/numbers.h"
#include "shortcuts/workspace.h"
#include "support/harness.h"
#include "support/random.h"

enum { LONGEST = 150, GUARD = 0x5a };

static void check_codes(const char *simd, const alphabet *table, bool reverse,
                        adiag_sequence letters)
{
    uint8_t codes[LONGEST + 1];
    codes[letters.length] = GUARD;
    const uint8_t bound = write_codes(instruction_set_named(simd), table,
                                      slice_between(&letters, 0, letters.length, reverse), codes);
    uint8_t highest = 0;
    for (size_t at = 0; at < letters.length; at++) {
        const uint8_t letter = (uint8_t)letters.letters[reverse ? letters.length - 1 - at : at];
        if (codes[at] != (reverse ? table->complement : table->code)[letter])
            fail_test("%s: byte %d at %zu of %zu", simd, letter, at, letters.length);
        highest = MAX(highest, codes[at]);
    }
    if (codes[letters.length] != GUARD || bound < highest || bound > MAX(highest, DNA_N - 1))
        fail_test("%s: %zu codes up to %d gave %d", simd, letters.length, highest, bound);
}

Test(codes, every_byte_is_encoded_as_the_table_says_at_every_place)
{
    alphabet dna, protein;
    alphabet_init(&dna, ADIAG_ALPHABET_DNA, DNA_CODES, UINT32_MAX);
    alphabet_init(&protein, ADIAG_ALPHABET_PROTEIN, sizeof PROTEIN_LETTERS - 1, UINT32_MAX);
    random_source source = {2};
    for (size_t turn = 0; turn < (size_t)256 * 40; turn++) {
        char text[LONGEST];
        const adiag_sequence letters = {text, random_between(&source, 1, LONGEST)};
        random_letters(&source, "ACGTacgt", text, letters.length);
        text[random_between(&source, 0, letters.length - 1)] = (char)(turn % 256);
        for (size_t at = 0; adiag_simd_name(at); at++) {
            check_codes(adiag_simd_name(at), &dna, false, letters);
            check_codes(adiag_simd_name(at), &dna, true, letters);
            check_codes(adiag_simd_name(at), &protein, false, letters);
        }
    }
}
