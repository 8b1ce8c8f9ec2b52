#include "shortcuts/seeds.h"

#include "base/numbers.h"
#include "base/status.h"
#include "shortcuts/chain.h"

#include <string.h>

enum {
    EMPTY_SLOT = -0x01010102, /* every byte is 0xfe */
    SHORTEST_SEED = 6,
    LONGEST_SEED = 16,
    WORDS_PER_LETTER = 10, /* possible seeds for each letter of the target, at least */
    FILTER_BITS = 3,       /* the filter has so many more than the table */
    SCANNED_AT_ONCE = 1024
};

/* A word's masks fit 64 bits: the first eight in the low halves of the bytes, and the last eight,
 * which may overlap them, in the high halves. */
typedef struct word_shape {
    uint64_t kept;
    int32_t second;
} word_shape;

static word_shape shape_of(int32_t length)
{
    return (word_shape){0x0f0f0f0f0f0f0f0fULL >> 8 * MAX(8 - length, 0), MAX(length - 8, 0)};
}

static inline uint64_t word_at(word_shape shape, const uint8_t *masks)
{
    uint64_t first = 0, last = 0;
    memcpy(&first, masks, sizeof first);
    memcpy(&last, masks + shape.second, sizeof last);
    return (first & shape.kept) | (last & shape.kept) << 4;
}

static inline uint32_t hash_of(uint64_t word)
{
    return (uint32_t)((word ^ word >> 29) * 0x9e3779b97f4a7c15 >> 32);
}

/* Whether each half byte has exactly one bit set. */
static bool is_plain(word_shape shape, uint64_t word)
{
    const uint64_t ones = (shape.kept & 0x0101010101010101) * 0x11, less = word - ones;
    return !((word & less) | (less & ~word & ones << 3));
}

/* The word's slot, or the empty one where it would go. */
static inline seed_slot *slot_for(const seed_table *table, uint32_t hash)
{
    const uint32_t last = (1U << table->bits) - 1;
    uint32_t at = hash >> (32 - table->bits);
    while (table->slots[at].hash != hash && table->slots[at].place != EMPTY_SLOT)
        at = (at + 1) & last;
    return &table->slots[at];
}

static int table_bits(int32_t words)
{
    return 64 - __builtin_clzll(2 * (uint64_t)words + 1);
}

static seed_table empty_table(seed_slot *slots, int bits)
{
    return (seed_table){memset(slots, 0xfe, sizeof *slots << bits), bits};
}

int32_t seed_length_for(const shortcut_setting *setting, int32_t n)
{
    const int bits = 64 - __builtin_clzll((uint64_t)n * WORDS_PER_LETTER);
    return setting->forced.seed_length ? setting->forced.seed_length
                                       : MIN(MAX((bits + 1) / 2, SHORTEST_SEED), LONGEST_SEED);
}

size_t target_index_slots(int32_t n)
{
    return (size_t)1 << table_bits(n);
}

seed_table index_target(const uint8_t *target, int32_t n, int32_t length, seed_slot *slots)
{
    enum { AHEAD = 16 };
    const word_shape shape = shape_of(length);
    const seed_table table = empty_table(slots, table_bits(n));
    for (int32_t place = 0; place <= n - length; place++) {
        __builtin_prefetch(
            &slots[hash_of(word_at(shape, target + place + AHEAD)) >> (32 - table.bits)]);
        const uint32_t hash = hash_of(word_at(shape, target + place));
        seed_slot *slot = slot_for(&table, hash);
        *slot = (seed_slot){hash, slot->place == EMPTY_SLOT ? place : SEED_REPEATED};
    }
    return table;
}

size_t seed_bytes(int32_t m, int32_t length)
{
    const int32_t seeds = m / length + 1;
    return (size_t)seeds * (sizeof(seed_tally) + sizeof(chain_link)) +
           ((sizeof(seed_slot) + (1 << FILTER_BITS)) << table_bits(seeds));
}

/* Most words are no seed, which a byte of the filter tells without a branch. */
static void scan_target(const mask_pair *whole, int32_t length, const seed_table *table,
                        const uint8_t *filter)
{
    const word_shape shape = shape_of(length);
    const int shift = 32 - MIN(table->bits + FILTER_BITS, 32);
    const uint8_t *target = whole->target;
    for (int32_t first = 0; first <= whole->n - length; first += SCANNED_AT_ONCE) {
        int32_t passed[SCANNED_AT_ONCE];
        size_t count = 0;
        const int32_t end = MIN(first + SCANNED_AT_ONCE, whole->n - length + 1);
#pragma GCC unroll 4
        for (int32_t place = first; place < end; place++) {
            passed[count] = place;
            count += filter[hash_of(word_at(shape, target + place)) >> shift];
        }
        for (size_t at = 0; at < count; at++) {
            seed_slot *slot = slot_for(table, hash_of(word_at(shape, target + passed[at])));
            const int32_t before = slot->place;
            slot->place = before == SEED_ABSENT  ? passed[at]
                          : before == EMPTY_SLOT ? before
                                                 : SEED_REPEATED;
        }
    }
}

static adiag_status scan_for_seeds(shortcut_space *space, const mask_pair *whole,
                                   const seed_list *seeds, seed_table *table, adiag_error *error)
{
    const int bits = table_bits(seeds->count), filter_bits = MIN(bits + FILTER_BITS, 32);
    TRY(RESERVE(space->slots, (size_t)1 << bits, error));
    TRY(RESERVE(space->filter, (size_t)1 << filter_bits, error));
    *table = empty_table(space->slots.at, bits);
    uint8_t *filter = memset(space->filter.at, 0, (size_t)1 << filter_bits);
    const word_shape shape = shape_of(seeds->length);
    for (int32_t seed = 0; seed < seeds->count - 1; seed++) {
        const uint32_t hash = hash_of(word_at(shape, whole->query + seed * seeds->length));
        *slot_for(table, hash) = (seed_slot){hash, SEED_ABSENT};
        filter[hash >> (32 - filter_bits)] = 1;
    }
    scan_target(whole, seeds->length, table, filter);
    return ADIAG_OK;
}

adiag_status find_seeds(shortcut_space *space, const mask_pair *whole, const seed_table *index,
                        seed_list *found, adiag_error *error)
{
    const int32_t length = seed_length_for(space->setting, whole->n), count = whole->m / length + 1;
    TRY(RESERVE(space->seeds, (size_t)count, error));
    *found = (seed_list){space->seeds.at, count, length};
    seed_table table;
    if (index)
        table = *index;
    else
        TRY(scan_for_seeds(space, whole, found, &table, error));

    const word_shape shape = shape_of(length);
    for (int32_t seed = 0; seed < count; seed++) {
        const uint8_t *masks = whole->query + seed * length;
        const uint64_t word = word_at(shape, masks);
        seed_tally tally = {.place = SEED_REPEATED};
        if (seed < count - 1 && is_plain(shape, word)) {
            const int32_t place = slot_for(&table, hash_of(word))->place;
            tally.place = place == EMPTY_SLOT ? SEED_ABSENT : place;
        } else {
            for (int32_t at = 0; at < MIN(length, whole->m - seed * length); at++)
                if (!(masks[at] & BASES))
                    tally.ambiguous++;
        }
        found->at[seed] = tally;
    }
    return ADIAG_OK;
}
