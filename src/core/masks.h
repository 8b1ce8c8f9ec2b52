/* A scoring as the shortcuts read it: letters as masks, and scores as costs.
 *
 * A letter becomes a mask of the bases that it matches, so two letters match if their masks share a
 * bit. N has no base, or as a wildcard all four. The proofs need every match to score
 * the same, and every mismatch too. A letter that breaks this is marked irregular; its pair then
 * gets no proof, only a quick path whose real score bounds the fill. */
#ifndef CORE_MASKS_H
#define CORE_MASKS_H

#include <antidiag/scoring.h>

enum { QUERY_SIDE, TARGET_SIDE, REVERSED_QUERY_SIDE };

enum {
    MASK_BASES = 0x0f,
    /* By side, so that the marks of two letters never look like a match. */
    IRREGULAR_QUERY = 0x10,
    IRREGULAR_TARGET = 0x20,
    SEVERAL_IN_TARGET = 0x40, /* a wildcard, which a seed cannot be looked up against */
    /* With wildcards on one side: on its N, and on the other side's ambiguity codes. */
    MASK_UNKNOWN = 0x80
};

/* A match scores `match`, a mismatch -`mismatch`, and a gap of k letters -(open + k * extend). */
typedef struct uniform_scores {
    int32_t match, mismatch, open, extend;
} uniform_scores;

/* The same as costs, C(i, j) = (match * (i + j) - 2 * H(i, j)) / unit, under which a match is free.
 * `skip` is for a letter that a free end leaves out. */
typedef struct wave_costs {
    int32_t mismatch, open, extend, skip, unit;
} wave_costs;

typedef struct mask_scheme {
    uniform_scores scores;
    wave_costs costs;
    uint8_t masks[3][32]; /* by side, and by the low five bits of a letter */
} mask_scheme;

/* Where no letter is regular, as in proteins, the masks and scores are stand-ins that serve to find
 * a path. The mode plays no part. */
void mask_scheme_init(mask_scheme *self, const adiag_scoring *scoring);

#endif
