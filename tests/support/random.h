/* Seeded random numbers, sequences and scorings. */
#ifndef SUPPORT_RANDOM_H
#define SUPPORT_RANDOM_H

#include <antidiag/antidiag.h>

/* Starts as {seed}. */
typedef struct random_source {
    uint64_t state;
} random_source;

/* From low to high, both included. */
size_t random_between(random_source *self, size_t low, size_t high);

void random_letters(random_source *self, const char *alphabet, char *letters, size_t length);

/* Runs and short repeats of two letters, which are full of ties. */
void repetitive_letters(random_source *self, const char *alphabet, char *letters, size_t length);

/* A copy of the model with about `percent` in a hundred letters changed, added or dropped, cut or
 * padded at random to its length. */
void related_letters(random_source *self, const char *alphabet, adiag_sequence model,
                     size_t percent, char *letters, size_t length);

/* The global mode under each set of free ends is numbered by its flags, and the local mode next. */
enum { MODE_GLOBAL = 0, MODE_GLOCAL = 12, MODE_SEMI_GLOBAL = 15, MODE_LOCAL = 16, MODE_COUNT = 17 };

/* All of these end the test on failure; the caller frees the scoring. */
adiag_scoring *scoring_in_mode(adiag_scoring_options options, size_t mode);
adiag_scoring *dna_scoring(size_t mode, double match, double mismatch, double open, double extend);

/* Usual and odd ones: zero penalties, decimals, large values, a matrix that is not symmetric. */
adiag_scoring *random_scoring(random_source *self, size_t mode);
adiag_scoring *random_dna_scoring(random_source *self, size_t mode);

/* A multiple of the edit distance, for either alphabet and with any wildcards. Its mode frees no
 * end of the query. */
adiag_scoring *random_edit_scoring(random_source *self);

/* Letters to draw from under a scoring: the common ones, or now and then all. */
const char *random_alphabet(random_source *self, const adiag_scoring *scoring);

#endif
