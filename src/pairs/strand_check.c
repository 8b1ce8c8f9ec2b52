#include "pairs/strand_check.h"

#include "base/numbers.h"
#include "base/status.h"
#include "pairs/pairs.h"

#include <string.h>

enum {
    SAMPLED_PAIRS = 32,
    SAMPLED_WORDS = 256,
    WORD_SLOTS = 4096,
    SCREENED_LETTERS = 1 << 22, /* of targets, in all */
    /* A short word finds distant relatives too, where scoring will sort out the false alarms. */
    SHORT_WORD = 11,
    LONG_WORD = 16,
    TELLING_WORDS = 8
};
static const double small_pair = 1e6; /* cells */
static const double largest_scored_pair = 1e8;

typedef struct sampled_word {
    uint32_t bases;
    uint8_t strands; /* a bit for each strand of the query that has it, until it is met */
    bool used;
} sampled_word;

/* Open addressing. */
static sampled_word *slot_of(sampled_word *table, uint32_t bases)
{
    size_t slot = bases * UINT32_C(0x9e3779b1) / (UINT32_MAX / WORD_SLOTS + 1);
    while (table[slot].used && table[slot].bases != bases)
        slot = (slot + 1) % WORD_SLOTS;
    return &table[slot];
}

/* Enters words from all along both strands of the query, and returns how many from each. */
static size_t sample_words(const alphabet *letters, adiag_sequence query, size_t word,
                           sampled_word *table)
{
    const size_t starts = query.length - word + 1;
    size_t count = 0;
    for (size_t start = 0; start < starts; start += DIVIDE_UP(starts, SAMPLED_WORDS)) {
        uint32_t strands[2] = {0, 0};
        size_t at = 0;
        for (uint8_t code;
             at < word && (code = letters->code[(uint8_t)query.letters[start + at]]) < DNA_N;
             at++) {
            strands[0] = strands[0] << 2 | code;
            strands[1] |= (uint32_t)(3 - code) << 2 * at;
        }
        count += at == word;
        for (unsigned strand = 0; at == word && strand < 2; strand++) {
            sampled_word *slot = slot_of(table, strands[strand]);
            *slot = (sampled_word){strands[strand], (uint8_t)(slot->strands | 1U << strand), true};
        }
    }
    return count;
}

/* Whether the target has clearly more of the reverse strand's words. Takes the letters that it
 * reads from `budget`, and stops as soon as the forward strand is well ahead. */
static bool shares_reverse_words(const alphabet *letters, adiag_sequence query,
                                 adiag_sequence target, size_t word, size_t *budget)
{
    sampled_word table[WORD_SLOTS];
    memset(table, 0, sizeof table);
    word = MIN(word, query.length);
    const size_t sampled = sample_words(letters, query, word, table);
    const uint32_t mask = (uint32_t)((UINT64_C(1) << 2 * word) - 1);
    size_t shared[2] = {0, 0};
    uint32_t bases = 0;
    size_t at = 0;
    for (size_t known = 0;
         at < MIN(target.length, *budget) && shared[0] < 2 * shared[1] + TELLING_WORDS; at++) {
        const uint8_t code = letters->code[(uint8_t)target.letters[at]];
        known = code < DNA_N ? known + 1 : 0;
        bases = (bases << 2 | (code & 3)) & mask;
        sampled_word *slot = slot_of(table, bases);
        if (slot->strands && known >= word) {
            shared[0] += slot->strands & 1;
            shared[1] += slot->strands >> 1;
            slot->strands = 0;
        }
    }
    *budget -= at;
    return shared[1] >= 2 * shared[0] + MIN(DIVIDE_UP(sampled + 1, 2), TELLING_WORDS);
}

/* Of unrelated pairs half score higher on the reverse strand, so the more are sampled, the larger a
 * lead must be. Chance scores vary by about one mismatch in local mode, and else with the root of
 * the length. */
static double telling_lead(const call *self, const adiag_alignment *row, size_t sampled)
{
    const scoring_scheme *scheme = &self->scoring->scheme;
    const size_t length =
        MIN(self->batch.queries[row->query].length, self->batch.targets[row->target].length);
    return unscaled(self->scoring, scheme->highest - scheme->lowest) * log((double)sampled) *
           (scheme->local ? 1 : 1 + sqrt((double)length) / 4);
}

static adiag_status score_both_strands(call *self, adiag_alignment *rows, size_t count,
                                       size_t sampled, adiag_strand_hint *hint, adiag_error *error)
{
    monitor silent = {0};
    self->monitor = &silent;
    TRY(align_rows(self, &(adiag_results){.alignments = rows, .count = count},
                   (row_request){.known = KNOWN_STRAND}, error));
    context_count_cells(self->context, 0, (double)silent.done);
    for (const adiag_alignment *row = rows; row < rows + count && !hint->found; row += 2)
        if (row[1].score > row[0].score + telling_lead(self, row, sampled))
            *hint =
                (adiag_strand_hint){true, {row->query, row->target}, row[0].score, row[1].score};
    return ADIAG_OK;
}

adiag_status check_strand(call *self, adiag_strand_hint *hint, adiag_error *error)
{
    const size_t sampled = MIN(self->pair_count, SAMPLED_PAIRS);
    adiag_alignment rows[2 * SAMPLED_PAIRS];
    size_t count = 0;
    size_t budget = SCREENED_LETTERS;
    for (size_t index = 0; index < sampled; index++) {
        /* The steps differ, so that they do not all meet one target, or every second read. */
        const size_t step = self->pair_count / sampled;
        const adiag_pair which =
            pair_of_batch(&self->batch, index * step + index * (index + 1) / 2 % step);
        const double cells = pair_cells(self, which.query, which.target);
        if (cells > small_pair) {
            const bool scored = cells <= largest_scored_pair;
            if (budget == 0 ||
                !shares_reverse_words(&self->scoring->alphabet, self->batch.queries[which.query],
                                      self->batch.targets[which.target],
                                      scored ? SHORT_WORD : LONG_WORD, &budget))
                continue;
            if (!scored) {
                *hint = (adiag_strand_hint){true, which, NAN, NAN};
                return ADIAG_OK;
            }
            budget = 0; /* one such pair is dear enough */
        }
        for (int strand = 0; strand < 2; strand++)
            rows[count++] =
                (adiag_alignment){.query = which.query, .target = which.target, .reverse = strand};
    }
    return score_both_strands(self, rows, count, sampled, hint, error);
}
