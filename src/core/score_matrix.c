#include "core/score_matrix.h"

#include "base/numbers.h"
#include "base/words.h"
#include "core/alphabet.h"

#include <string.h>

/* Some matrices are longer than the strings that C11 promises. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Woverlength-strings"
static const struct {
    const char *name, *text;
} builtins[] = {
#include "matrices.inc"
};
#pragma GCC diagnostic pop

const char *adiag_matrix_name(size_t index)
{
    return index < COUNT_OF(builtins) ? builtins[index].name : NULL;
}

const char *matrix_text(size_t index)
{
    return builtins[index].text;
}

bool to_hundredths(double number, int32_t *hundredths)
{
    const double whole = round(number * 100);
    if (!(fabs(whole) <= SCHEME_MAX_VALUE) || fabs(number * 100 - whole) > 1e-6)
        return false;
    *hundredths = (int32_t)whole;
    return true;
}

/* The file's own table, with rows in the order of its columns. */
typedef struct matrix_parser {
    const char *name;
    const char *next; /* in the text */
    int line;
    char word[32]; /* the last one read, made printable and cut short */
    char letters[SCHEME_CODES];
    bool has_row[SCHEME_CODES];
    int32_t scores[SCHEME_CODES][SCHEME_CODES];
    adiag_error *error;
} matrix_parser;

#define FAIL_AT_LINE(self, format, ...)                                                        \
    FAIL((self)->error, ADIAG_ERROR_INPUT, "%s: line %d: " format, (self)->name, (self)->line, \
         __VA_ARGS__)

/* False at the end of the line, which a comment also is. Spreadsheets and R put words in quotes,
 * and a table from a paper has the typeset minus, U+2212. */
static bool next_word(matrix_parser *self)
{
    static const char typeset_minus[] = "\xe2\x88\x92";
    self->next += strspn(self->next, " \t,;\"");
    const bool typeset = strncmp(self->next, typeset_minus, strlen(typeset_minus)) == 0;
    self->next += typeset ? strlen(typeset_minus) - 1 : 0; /* its last byte becomes the '-' */
    const size_t length = strcspn(self->next, " \t,;\"\r\n#");
    const size_t kept = MIN(length, sizeof self->word - 1);
    for (size_t at = 0; at < kept; at++) {
        const char byte = (char)(typeset && at == 0 ? '-' : self->next[at]);
        self->word[at] = (char)(byte > ' ' && byte <= '~' ? byte : '?');
    }
    self->word[kept] = '\0';
    if (kept < length)
        self->word[kept - 1] = '~';
    self->next += length;
    return length > 0;
}

/* Reads the first word of the next line that has one. */
static bool start_line(matrix_parser *self)
{
    while (!next_word(self)) {
        self->next += strcspn(self->next, "\r\n");
        if (!*self->next)
            return false;
        self->next += strncmp(self->next, "\r\n", 2) == 0 ? 2 : 1;
        self->line++;
    }
    return true;
}

static char word_as_letter(const matrix_parser *self)
{
    return (char)(self->word[1] ? '\0' : canonical_letter(ADIAG_ALPHABET_PROTEIN, self->word[0]));
}

static bool word_as_score(const matrix_parser *self, int32_t *hundredths)
{
    double number = 0;
    return read_number("", self->word, &number, NULL) == ADIAG_OK &&
           to_hundredths(number, hundredths);
}

static adiag_status read_header(matrix_parser *self)
{
    if (!start_line(self))
        return FAIL(self->error, ADIAG_ERROR_INPUT, "%s: there is no matrix in it", self->name);
    size_t count = 0;
    do {
        const char letter = word_as_letter(self);
        if (!letter)
            return FAIL_AT_LINE(self, "expected the columns' letters, found '%s'", self->word);
        if (strchr(self->letters, letter))
            return FAIL_AT_LINE(self, "two columns are named %c", letter);
        self->letters[count++] = letter;
    } while (next_word(self));
    return ADIAG_OK;
}

static adiag_status read_row(matrix_parser *self)
{
    const char letter = word_as_letter(self);
    const char *column = letter ? strchr(self->letters, letter) : NULL;
    if (!column)
        return FAIL_AT_LINE(self, "a row starts with one of the columns' letters, not '%s'",
                            self->word);
    const ptrdiff_t row = column - self->letters;
    if (self->has_row[row])
        return FAIL_AT_LINE(self, "two rows are named %c", letter);
    self->has_row[row] = true;

    const size_t wanted = strlen(self->letters);
    size_t count = 0;
    for (; next_word(self); count++)
        if (count < wanted && !word_as_score(self, &self->scores[row][count]))
            return FAIL_AT_LINE(self, "'%s' is not a score up to 10000 with at most two decimals",
                                self->word);
    if (count != wanted)
        return FAIL_AT_LINE(self, "row %c has %zu scores for %zu columns", letter, count, wanted);
    return ADIAG_OK;
}

static bool is_nucleotide(const char *letters)
{
    return strchr(letters, 'A') && strchr(letters, 'C') && strchr(letters, 'G') &&
           strpbrk(letters, "TU") && !strpbrk(letters, "EFIJLOPQZ");
}

/* The file's row for a letter, for its other spelling, or for the unknown letter; else -1. */
static ptrdiff_t row_for(const matrix_parser *self, bool dna, char letter)
{
    const char choices[] = {letter, (char)(dna && letter == 'T' ? 'U' : letter), dna ? 'N' : 'X',
                            'X'};
    for (size_t choice = 0; choice < sizeof choices; choice++) {
        const char *found = strchr(self->letters, choices[choice]);
        if (found)
            return found - self->letters;
    }
    return -1;
}

static void arrange_by_code(const matrix_parser *self, score_matrix *parsed)
{
    const bool dna = is_nucleotide(self->letters);
    const char *letters = dna ? DNA_LETTERS : PROTEIN_LETTERS;
    *parsed = (score_matrix){.alphabet = dna ? ADIAG_ALPHABET_DNA : ADIAG_ALPHABET_PROTEIN};
    for (size_t query = 0; letters[query]; query++) {
        const ptrdiff_t row = row_for(self, dna, letters[query]);
        if (row < 0)
            continue;
        parsed->scored |= 1U << query;
        for (size_t target = 0; letters[target]; target++) {
            const ptrdiff_t column = row_for(self, dna, letters[target]);
            parsed->hundredths[query][target] = column < 0 ? 0 : self->scores[row][column];
        }
    }
}

adiag_status matrix_parse(const char *text, const char *name, score_matrix *parsed,
                          adiag_error *error)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    matrix_parser self = {.name = name, .next = text, .line = 1, .error = error};
    if (strncmp(text, byte_order_mark, strlen(byte_order_mark)) == 0)
        self.next += strlen(byte_order_mark);
    TRY(read_header(&self));
    while (start_line(&self))
        TRY(read_row(&self));
    for (size_t row = 0; self.letters[row]; row++)
        if (!self.has_row[row])
            return FAIL_AT_LINE(&self, "the matrix ends without a row for %c", self.letters[row]);
    arrange_by_code(&self, parsed);
    return ADIAG_OK;
}
