#include "core/masks.h"

#include "base/numbers.h"
#include "core/scoring.h"

static const uniform_scores stand_in = {2, 3, 5, 2};

/* What a code scores a match against. */
static uint8_t mask_of(const adiag_scoring *scoring, int side, int code)
{
    const scoring_scheme *scheme = &scoring->scheme;
    const adiag_wildcards sides = scoring->values.wildcards;
    const bool one_sided = sides == ADIAG_WILDCARDS_QUERY || sides == ADIAG_WILDCARDS_TARGET;
    const bool wild = (sides == ADIAG_WILDCARDS_TARGET) == (side == TARGET_SIDE);
    uint8_t mask = one_sided && (wild ? code == DNA_N : code >= DNA_N) ? MASK_UNKNOWN : 0;
    for (int base = 0; base < DNA_N; base++) {
        const int32_t score =
            side == TARGET_SIDE ? scheme->table[base][code] : scheme->table[code][base];
        mask |= (uint8_t)((score == scheme->table[0][0]) << base);
    }
    return mask;
}

/* Whether the masks give a column its score, and also its op in the CIGAR. */
static bool agrees(const adiag_scoring *scoring, uint8_t masks[2][SCHEME_CODES], int query,
                   int target)
{
    const scoring_scheme *scheme = &scoring->scheme;
    const bool matches = masks[QUERY_SIDE][query] & masks[TARGET_SIDE][target];
    return scheme->table[query][target] == scheme->table[0][!matches] &&
           matches == codes_match(scoring->values.wildcards, (uint8_t)query, (uint8_t)target);
}

/* Fills in each code's masks. Returns a bit for each code that the masks score rightly against
 * itself and all such codes before it. */
static uint32_t find_regular_codes(const adiag_scoring *scoring, uint8_t masks[2][SCHEME_CODES])
{
    const scoring_scheme *scheme = &scoring->scheme;
    const int32_t match = scheme->table[0][0], mismatch = -scheme->table[0][1];
    if (scoring->alphabet.kind != ADIAG_ALPHABET_DNA || match < 0 || mismatch < 0 ||
        match + mismatch == 0 || match + scheme->extend == 0)
        return 0;
    uint32_t regular = 0;
    for (int code = 0; code < scheme->codes; code++) {
        masks[QUERY_SIDE][code] = mask_of(scoring, QUERY_SIDE, code);
        masks[TARGET_SIDE][code] = mask_of(scoring, TARGET_SIDE, code);
        bool fits = code >= DNA_N || masks[QUERY_SIDE][code] == 1 << code;
        regular |= 1U << code;
        for (int other = 0; other <= code; other++)
            fits &= !(regular >> other & 1) ||
                    (agrees(scoring, masks, code, other) && agrees(scoring, masks, other, code));
        if (!fits && code < DNA_N)
            return 0;
        regular ^= (uint32_t)!fits << code;
    }
    return regular;
}

static wave_costs costs_of(uniform_scores scores)
{
    const int32_t mismatch = 2 * (scores.match + scores.mismatch), open = 2 * scores.open;
    const int32_t extend = scores.match + 2 * scores.extend;
    const int32_t unit =
        common_divisor(common_divisor(mismatch, open), common_divisor(extend, scores.match));
    return (wave_costs){mismatch / unit, open / unit, extend / unit, scores.match / unit, unit};
}

void mask_scheme_init(mask_scheme *self, const adiag_scoring *scoring)
{
    const scoring_scheme *scheme = &scoring->scheme;
    const bool dna = scoring->alphabet.kind == ADIAG_ALPHABET_DNA;
    uint8_t by_code[2][SCHEME_CODES];
    const uint32_t regular = find_regular_codes(scoring, by_code);
    self->scores = regular ? (uniform_scores){scheme->table[0][0], -scheme->table[0][1],
                                              scheme->open, scheme->extend}
                           : stand_in;
    self->costs = costs_of(self->scores);
    for (int side = QUERY_SIDE; side <= REVERSED_QUERY_SIDE; side++) {
        const uint8_t *codes =
            side == REVERSED_QUERY_SIDE ? scoring->alphabet.complement : scoring->alphabet.code;
        const bool target = side == TARGET_SIDE;
        for (int letter = 0; letter < 32; letter++) {
            const uint8_t code = codes['@' + letter];
            uint8_t mask = target ? IRREGULAR_TARGET : IRREGULAR_QUERY;
            if (code != NOT_A_LETTER && regular >> code & 1)
                mask = by_code[target][code];
            else if (code < DNA_N || !dna) /* amino acids fall into four arbitrary classes */
                mask |= (uint8_t)(1 << code % DNA_N);
            const bool several = mask & MASK_BASES & ((mask & MASK_BASES) - 1);
            self->masks[side][letter] = mask | (target && several ? SEVERAL_IN_TARGET : 0);
        }
    }
}
