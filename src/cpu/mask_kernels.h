/* What the kernels of src/shortcuts take and give. They read letters as masks (core/masks.h). */
#ifndef CPU_MASK_KERNELS_H
#define CPU_MASK_KERNELS_H

#include "base/memory.h"
#include "base/monitor.h"
#include "core/masks.h"
#include "core/word_hash.h"

enum { MASK_MARGIN = 80 }; /* readable bytes before and after a sequence's masks */

/* Part of a pair's matrix, and the mode in which it is aligned. */
typedef struct mask_pair {
    const uint8_t *query, *target;
    int32_t m, n;
    uint32_t free_ends;
    bool local;
} mask_pair;

/* Of the free ends, the two at the first cell and the two at the last. */
enum {
    FREE_STARTS = ADIAG_FREE_QUERY_START | ADIAG_FREE_TARGET_START,
    FREE_ENDS = ADIAG_FREE_QUERY_END | ADIAG_FREE_TARGET_END
};

/* The rows after i and the columns after j, with both corners fixed. */
static inline mask_pair mask_rectangle(const mask_pair *whole, int32_t i, int32_t j, int32_t m,
                                       int32_t n)
{
    return (mask_pair){whole->query + i, whole->target + j, m, n, 0, false};
}

/* Writes each letter's mask from a table of mask_scheme, and returns the union of them all. What is
 * not a letter gets the table's first entry. */
typedef uint8_t mask_encoder(const uint8_t *table, const char *letters, size_t length,
                             uint8_t *masks);

enum { SCANNED_AT_ONCE = 1024 };

typedef struct word_scan {
    word_shape shape;
    const uint8_t *filter; /* a bit for each hash's top `filter_bits`, and 3 bytes more; or NULL */
    int filter_bits;
} word_scan;

typedef struct found_word {
    uint32_t hash;
    int32_t place;
} found_word;

/* Lists and counts the words that start at the first `places` masks and pass the filter. `found`
 * has room for one more than SCANNED_AT_ONCE. */
typedef size_t word_scanner(const word_scan *scan, const uint8_t *masks, int32_t places,
                            found_word *found);

/* For one cost s: on each diagonal d = j - i from `low` to `high`, the furthest row i with
 * C(i, j) <= s. That is cell rows + d. The same for paths that end in a gap are at `deletions`
 * and `insertions`, for a few waves. */
typedef struct cost_wave {
    int32_t rows, deletions, insertions;
    int32_t low, high;
    int32_t total;      /* the least cost of an alignment that ends in this wave, or INT32_MAX */
    bool moves, in_gap; /* some path, and some path that ends in a gap, may cost exactly s */
} cost_wave;

/* Starts as {0} and keeps its memory from one use to the next. */
typedef struct wave_store {
    GROWABLE(cost_wave) waves; /* by cost, after `before` that hold nothing */
    int32_t before;
    GROWABLE(int32_t) cells;
} wave_store;

typedef struct wave_search {
    mask_pair part;
    wave_costs costs;
    int32_t most_cost;
    bool by_pace; /* give up once the pace so far predicts more than most_cost */
    size_t budget;
    wave_store *store;
    monitor *monitor;

    bool found;
    int32_t total, end_i,
        end_j;    /* of the best alignment, with the letters that its ends leave out */
    bool gave_up; /* by pace or for the budget, so one may exist within most_cost all the same */
    int32_t wave_count; /* these two measure the work done */
    int64_t cell_count;
} wave_search;

typedef adiag_status wave_filler(wave_search *self, adiag_error *error);

/* The matches that end at cell (i, j), up to `most`. */
typedef int32_t match_counter(const mask_pair *part, int32_t i, int32_t j, int32_t most);

/* The cost of the letters that are left out if an alignment ends at a cell; -1 if it may not. */
static inline int64_t cost_of_ending(const mask_pair *part, int32_t skip, int32_t i, int32_t j)
{
    const bool may_end =
        part->local ||
        (i == part->m && (j == part->n || part->free_ends & ADIAG_FREE_TARGET_END)) ||
        (j == part->n && part->free_ends & ADIAG_FREE_QUERY_END);
    return i >= 0 && may_end ? (int64_t)skip * (part->m - i + part->n - j) : -1;
}

#endif
