/* A scheme's scores laid out for byte shuffles, and the range that each lane width can hold. */
#include "core/alphabet.h"
#include "cpu/kernels.h"

enum { KEYED_SCORES = 8 };

static void set_score(score_planes *scores, int32_t code, int32_t score)
{
    for (int byte = 0; byte < 4; byte++)
        scores->planes[byte][code] = (uint8_t)((uint32_t)score >> 8 * byte);
}

/* ACGT are their own keys, so 0 is a match and 1 to 3 are mismatches. Any other letter against one
 * of those gives 4 to 7, and two such letters give 1. */
static void init_keys(score_tables *self, const scoring_scheme *scheme, int32_t codes)
{
    for (int code = 0; code < SCHEME_CODES; code++) {
        self->keys[ROWS][code] = (uint8_t)(code < DNA_N ? code : DNA_N);
        self->keys[COLUMNS][code] = (uint8_t)(code < DNA_N ? code : DNA_N + 1);
    }
    int32_t keyed[KEYED_SCORES];
    for (int key = 0; key < KEYED_SCORES; key++) {
        keyed[key] = key < DNA_N ? scheme->table[0][key] : scheme->table[DNA_N][0];
        if (key == 1 || key >= DNA_N) /* padding meets these */
            keyed[key] = MIN(keyed[key], 0);
        const uint32_t skewed = (uint32_t)(keyed[key] + 2 * scheme->extend);
        self->keyed[key] = (uint8_t)skewed;
        self->keyed[key + KEYED_SCORES] = (uint8_t)(skewed >> 8);
    }
    int32_t exact = codes;
    for (int32_t query = 0; query < codes; query++) {
        for (int32_t target = 0; target < exact; target++)
            if (scheme->table[query][target] !=
                keyed[self->keys[ROWS][query] ^ self->keys[COLUMNS][target]])
                exact = target;
        self->keyable[query] = (uint8_t)exact;
    }
}

/* The most that one move takes from an H. */
static int32_t deepest_fall(const scoring_scheme *scheme)
{
    return MAX(MAX(-scheme->lowest, 1), scheme->open + scheme->extend);
}

/* Of a lane whose highest number is `most`, with a margin at each end. */
static lane_limits limits_within(const scoring_scheme *scheme, int32_t most, int32_t below,
                                 int32_t above)
{
    const int32_t lowest = -most - 1 + below, highest = most - above;
    return (lane_limits){lowest, highest,
                         MAX(deepest_fall(scheme), scheme->highest) < most ? highest - lowest : -1};
}

static void init_limits(score_tables *self, const scoring_scheme *scheme, bool wrap)
{
    int32_t below = wrap ? MAX(deepest_fall(scheme), CARRY_RUN * scheme->extend) : 0;
    int32_t above = wrap ? MAX(scheme->highest, 1) : 1;
    self->tiles[1] = limits_within(scheme, INT8_MAX, below, above);
    self->tiles[2] = limits_within(scheme, INT16_MAX, below, above);
    self->tiles[4] =
        (lane_limits){-SCHEME_MAX_SCORE, SCHEME_MAX_SCORE, 2 * (int64_t)SCHEME_MAX_SCORE};
    /* A gap may open from a diagonal move that led below the floor. */
    below = MAX(-scheme->lowest, 1) + scheme->open + scheme->extend;
    above = MAX(scheme->highest, 1) + (self->period + self->block - 2) * scheme->extend;
    self->groups[1] = limits_within(scheme, INT8_MAX, below, above);
    self->groups[2] = limits_within(scheme, INT16_MAX, below, above);
    const int32_t blocked = scheme->open + (1 + COARSEST_BLOCK) * scheme->extend;
    self->coarse = limits_within(scheme, INT8_MAX, MAX(-scheme->lowest, blocked), scheme->highest);
}

void tables_init(score_tables *self, const scoring_scheme *scheme, int32_t codes,
                 const instruction_set *simd)
{
    *self = (score_tables){.scheme = scheme, .codes = codes, .block = simd->block};
    for (int32_t code = 0;
         code < scheme->identities && scheme->table[code][code] == scheme->highest; code++)
        self->best_matches++;
    /* A longer period saves time, and takes from the range of 8 bits. */
    self->period = LONGEST_PERIOD / (scheme->extend <= 1 ? 1 : scheme->extend == 2 ? 2 : 4);
    const int32_t skew = 2 * scheme->extend;
    for (int32_t code = 0; code < codes; code++) {
        for (int32_t other = 0; other < codes; other++) {
            set_score(&self->of[ROWS][code], other, scheme->table[code][other] + skew);
            set_score(&self->of[COLUMNS][code], other, scheme->table[other][code] + skew);
        }
        set_score(&self->of[ROWS][code], PADDING, skew - 1);
        set_score(&self->of[COLUMNS][code], PADDING, skew - 1);
    }
    /* Mixed scores take the code after the last for a padded target. */
    for (int32_t other = 0; other <= PADDING; other++)
        set_score(&self->of[COLUMNS][codes], other, skew - 1);
    init_limits(self, scheme, simd->wraps);
    init_keys(self, scheme, codes);
}
