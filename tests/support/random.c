#include "support/random.h"

#include "support/harness.h"

#include <stdio.h>
#include <string.h>

/* SplitMix64. */
size_t random_between(random_source *self, size_t low, size_t high)
{
    uint64_t bits = self->state += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return low + (bits ^ (bits >> 31)) % (high - low + 1);
}

void random_letters(random_source *self, const char *alphabet, char *letters, size_t length)
{
    const size_t last = strlen(alphabet) - 1;
    for (size_t at = 0; at < length; at++)
        letters[at] = alphabet[random_between(self, 0, last)];
}

void repetitive_letters(random_source *self, const char *alphabet, char *letters, size_t length)
{
    const size_t period = random_between(self, 1, 4);
    for (size_t at = 0; at < length; at++)
        if (at < period || random_between(self, 0, 30) == 0)
            letters[at] = alphabet[random_between(self, 0, 1)];
        else
            letters[at] = letters[at - period];
}

void related_letters(random_source *self, const char *alphabet, adiag_sequence model,
                     size_t percent, char *letters, size_t length)
{
    random_letters(self, alphabet, letters, length);
    size_t at = length > model.length ? random_between(self, 0, length - model.length) : 0;
    size_t from = model.length > length ? random_between(self, 0, model.length - length) : 0;
    while (at < length && from < model.length) {
        const size_t change =
            random_between(self, 0, 99) < percent ? random_between(self, 1, 4) : 0;
        const size_t gap =
            change && random_between(self, 0, 7) == 0 ? random_between(self, 2, 12) : 1;
        if (change == 0)
            letters[at] = model.letters[from];
        at += change == 1 ? 0 : change == 2 ? gap : 1;
        from += change == 2 ? 0 : change == 1 ? gap : 1;
    }
}

adiag_scoring *scoring_in_mode(adiag_scoring_options options, size_t mode)
{
    options.mode = mode == MODE_LOCAL ? ADIAG_MODE_LOCAL : ADIAG_MODE_GLOBAL;
    options.free_ends = mode == MODE_LOCAL ? 0 : (unsigned)mode;
    adiag_scoring *scoring = NULL;
    MUST(adiag_scoring_create(&options, &scoring, &error));
    return scoring;
}

adiag_scoring *dna_scoring(size_t mode, double match, double mismatch, double open, double extend)
{
    adiag_scoring_options options = ADIAG_SCORING_OPTIONS_INIT;
    options.alphabet = ADIAG_ALPHABET_DNA;
    options.match = match;
    options.mismatch = mismatch;
    options.gap_open = open;
    options.gap_extend = extend;
    return scoring_in_mode(options, mode);
}

static adiag_scoring *lopsided_matrix(random_source *self, size_t mode)
{
    static const char letters[] = "ACGTN";
    const int lowest = random_between(self, 0, 3) ? -6 : 0;
    char text[256] = "A C G T N";
    char *end = text + strlen(text);
    for (const char *row = letters; *row; row++) {
        end += sprintf(end, "\n%c", *row);
        for (const char *column = letters; *column; column++)
            end += sprintf(end, " %d",
                           lowest + (int)random_between(self, 0, 7) + (row == column ? 4 : 0));
    }
    adiag_scoring_options options = ADIAG_SCORING_OPTIONS_INIT;
    options.matrix_text = text;
    options.gap_open = (double)random_between(self, 0, 8);
    options.gap_extend = (double)random_between(self, 0, 3);
    return scoring_in_mode(options, mode);
}

static adiag_scoring *preset_scoring(const char *preset, adiag_alphabet alphabet, size_t mode)
{
    adiag_scoring_options options = ADIAG_SCORING_OPTIONS_INIT;
    options.preset = preset;
    options.alphabet = alphabet;
    return scoring_in_mode(options, mode);
}

adiag_scoring *random_dna_scoring(random_source *self, size_t mode)
{
    /* The highest match, mismatch, opening and extension, and a divisor for them. */
    static const size_t ranges[][5] = {{2, 2, 2, 1, 1},
                                       {5, 6, 12, 4, 1},
                                       {5, 6, 12, 4, 1},
                                       {140, 140, 140, 40, 1},
                                       {3000, 3000, 9000, 900, 100}};
    const size_t kind = random_between(self, 0, 8);
    if (kind == 5)
        return lopsided_matrix(self, mode);
    if (kind > 5)
        return preset_scoring(adiag_preset_name(random_between(self, 0, 5)), ADIAG_ALPHABET_DNA,
                              mode);
    double values[4];
    for (size_t at = 0; at < 4; at++)
        values[at] = (double)random_between(self, 0, ranges[kind][at]) / (double)ranges[kind][4];
    return dna_scoring(mode, values[0], values[1], values[2], values[3]);
}

adiag_scoring *random_scoring(random_source *self, size_t mode)
{
    static const char *const presets[] = {"blast", "blast", "water", "ssearch", "textbook"};
    const size_t kind = random_between(self, 0, 17);
    if (kind < 5)
        return preset_scoring(presets[kind], ADIAG_ALPHABET_PROTEIN, mode);
    if (kind > 5)
        return random_dna_scoring(self, mode);
    adiag_scoring_options options = ADIAG_SCORING_OPTIONS_INIT;
    options.matrix = "PAM30";
    options.gap_open = (double)random_between(self, 0, 12);
    options.gap_extend = (double)random_between(self, 0, 3);
    return scoring_in_mode(options, mode);
}

adiag_scoring *random_edit_scoring(random_source *self)
{
    adiag_scoring_options options = ADIAG_SCORING_OPTIONS_INIT;
    const size_t kind = random_between(self, 0, 6);
    options.preset = "edit";
    options.alphabet = kind == 0 ? ADIAG_ALPHABET_PROTEIN : ADIAG_ALPHABET_DNA;
    options.wildcards = kind <= ADIAG_WILDCARDS_BOTH ? (adiag_wildcards)kind : ADIAG_WILDCARDS_NONE;
    options.mismatch = options.gap_extend = (double)random_between(self, 1, 3);
    return scoring_in_mode(options, random_between(self, 0, 3) * ADIAG_FREE_TARGET_START);
}

const char *random_alphabet(random_source *self, const adiag_scoring *scoring)
{
    const adiag_scoring_values *values = adiag_scoring_describe(scoring);
    const size_t kind = random_between(self, 0, 3);
    if (kind == 0)
        return values->letters;
    if (values->alphabet == ADIAG_ALPHABET_PROTEIN)
        return "ARNDCQEGHILKMFPSTWYV";
    return kind == 1 ? "ACGTacgtuN" : "ACGT";
}
