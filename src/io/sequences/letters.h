/* The bytes of sequences and qualities. The copies run 16 bytes at a time and stop at the first
 * byte that needs a closer look, such as a line end or the zeros after a text's window. They may
 * read and write up to 16 bytes past it. */
#ifndef IO_SEQUENCES_LETTERS_H
#define IO_SEQUENCES_LETTERS_H

#include <antidiag/antidiag.h>
#include <string.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

typedef uint8_t byte_vector __attribute__((vector_size(16)));
typedef int8_t byte_mask __attribute__((vector_size(16)));

enum { CASE_BIT = 'a' - 'A' };

/* How many lanes are set before the first that is not. */
static inline size_t leading_lanes(byte_mask mask)
{
#ifdef __SSE2__
    return (size_t)__builtin_ctz(~(unsigned)_mm_movemask_epi8((__m128i)mask));
#else
    _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "lane 0 must be the low byte");
    uint64_t halves[2];
    memcpy(halves, &mask, sizeof halves);
    if (~halves[0])
        return (size_t)__builtin_ctzll(~halves[0]) / 8;
    return ~halves[1] ? 8 + (size_t)__builtin_ctzll(~halves[1]) / 8 : sizeof mask;
#endif
}

/* Copies a run of the common letters as normal_letter gives them, and returns its length. */
static inline size_t copy_common_letters(char *out, const char *in, adiag_alphabet alphabet)
{
    for (size_t done = 0;; done += sizeof(byte_vector)) {
        byte_vector letters;
        memcpy(&letters, in + done, sizeof letters);
        letters &= (uint8_t)~CASE_BIT;
        byte_mask common;
        if (alphabet == ADIAG_ALPHABET_DNA) {
            letters += (byte_vector)(letters == 'U'); /* adds -1, and T is the letter before U */
            common = (letters == 'A') | (letters == 'C') | (letters == 'G') | (letters == 'T') |
                     (letters == 'N');
        } else {
            common = letters - 'A' <= 'Z' - 'A';
        }
        memcpy(out + done, &letters, sizeof letters);
        const size_t run = leading_lanes(common);
        if (run < sizeof letters)
            return done + run;
    }
}

/* Copies a run of '!' to '~', of which qualities and most names are made. */
static inline size_t copy_visible(char *out, const char *in)
{
    for (size_t done = 0;; done += sizeof(byte_vector)) {
        byte_vector bytes;
        memcpy(&bytes, in + done, sizeof bytes);
        memcpy(out + done, &bytes, sizeof bytes);
        const size_t run = leading_lanes(bytes - '!' <= '~' - '!');
        if (run < sizeof bytes)
            return done + run;
    }
}

/* The letter that a byte stands for, or 0 if it is none. ADIAG_ALPHABET_AUTO takes the letters of
 * both alphabets. `in_read` is for formats in which '.' is a base that was not called. */
static inline char normal_letter(char byte, adiag_alphabet alphabet, bool in_read)
{
    const char letter = (char)(byte & ~CASE_BIT);
    if (byte == '.')
        return in_read && alphabet != ADIAG_ALPHABET_PROTEIN ? 'N' : '\0';
    if (byte == '*')
        return alphabet == ADIAG_ALPHABET_DNA ? '\0' : '*';
    if (letter < 'A' || letter > 'Z')
        return '\0';
    if (alphabet != ADIAG_ALPHABET_DNA)
        return letter;
    static const char bases[] = "ABCD\0\0GH\0\0K\0MN\0\0\0RSTTVWNY\0";
    return bases[letter - 'A'];
}

static inline bool is_lower(char byte)
{
    return byte >= 'a' && byte <= 'z';
}

static inline bool is_letter(char byte)
{
    return is_lower((char)(byte | CASE_BIT));
}

static inline bool is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

typedef struct letter_rules {
    bool in_read;    /* as for normal_letter */
    bool keeps_case; /* for masking */
} letter_rules;

/* Copies a run of any letters as normal_letter gives them, and returns its length. */
static inline size_t copy_letters(char *out, const char *in, adiag_alphabet alphabet,
                                  letter_rules rules)
{
    size_t count = copy_common_letters(out, in, alphabet);
    while (in[count] > ' ' && (out[count] = normal_letter(in[count], alphabet, rules.in_read)))
        count += 1 + copy_common_letters(out + count + 1, in + count + 1, alphabet);
    for (size_t i = 0; rules.keeps_case && i < count; i++)
        out[i] = (char)(out[i] | (is_lower(in[i]) ? CASE_BIT : 0));
    return count;
}

static inline bool is_blank(char byte)
{
    return byte == ' ' || byte == '\t' || byte == '\v' || byte == '\f';
}

/* The size of the white space that starts here, or 0. Web pages and word processors leave
 * no-break and zero-width spaces, and joining files leaves byte order marks. */
static inline size_t blank_size(const char *at)
{
    if ((uint8_t)*at < 0x80)
        return is_blank(*at);
    if (memcmp(at, "\xC2\xA0", 2) == 0)
        return 2;
    return memcmp(at, "\xEF\xBB\xBF", 3) == 0 || memcmp(at, "\xE2\x80\x8B", 3) == 0 ? 3 : 0;
}

enum { LONGEST_BLANK = 3 };

static inline const char *skip_blanks(const char *at)
{
    for (size_t size; (size = blank_size(at));)
        at += size;
    return at;
}

/* These pass one or more of the characters, or give NULL. They take NULL, so that they nest. */
static inline const char *after_run(const char *at, const char *characters)
{
    const size_t count = at ? strspn(at, characters) : 0;
    return count ? at + count : NULL;
}

static inline const char *after_number(const char *at)
{
    return after_run(at, "0123456789");
}

#endif
