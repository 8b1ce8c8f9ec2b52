#include "shortcuts/seeds.h"

#include "cpu/kernels.h"

#include <string.h>

enum {
    EMPTY_SLOT = -0x01010102, /* every byte is 0xfe */
    SHORTEST_SEED = 6,
    LONGEST_SEED = 16,
    WORDS_PER_LETTER = 10, /* possible seeds for each letter of the target, at least */
    FILTER_BITS = 4        /* the filter has so many more than the table */
};

/* Whether each half byte of a word's two halves has exactly one bit set. */
static bool is_plain(word_shape shape, uint64_t first, uint64_t last)
{
    const uint64_t ones = (shape.kept & 0x0101010101010101) * 0x11, word = first | last << 4;
    return !((word & (word - ones)) | ((word - ones) & ~word & ones << 3));
}

/* The word's slot, or the empty one where it would go. */
static inline found_word *slot_for(const seed_table *table, uint32_t hash)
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

static size_t seed_table_bytes(int32_t words)
{
    return ((sizeof(found_word) + (1 << FILTER_BITS) / 8) << table_bits(words)) + sizeof(uint64_t);
}

/* A table is made in three steps: it is emptied, gets its seeds if filtered, and meets a target. */
static seed_table empty_table(void *memory, int32_t words, bool filtered)
{
    const int bits = table_bits(words);
    const size_t slot_bytes = sizeof(found_word) << bits;
    uint8_t *filter = (uint8_t *)memory + slot_bytes;
    return (seed_table){.slots = memset(memory, 0xfe, slot_bytes),
                        .filter = filtered ? memset(filter, 0, seed_table_bytes(words) - slot_bytes)
                                           : NULL,
                        .bits = bits,
                        .filter_bits = MIN(bits + FILTER_BITS, 32)};
}

/* Long enough that few seeds occur by chance in so many letters. */
static int32_t seed_length_for(const shortcut_setting *setting, int32_t n)
{
    const int bits = 64 - __builtin_clzll((uint64_t)n * WORDS_PER_LETTER);
    return setting->forced.seed_length ? setting->forced.seed_length
                                       : MIN(MAX((bits + 1) / 2, SHORTEST_SEED), LONGEST_SEED);
}

static adiag_status note_occurrences(const shortcut_setting *setting, slice letters,
                                     const uint8_t *target, seed_table *table, adiag_error *error)
{
    const int32_t n = (int32_t)letters.length, length = seed_length_for(setting, n);
    const word_scan scan = {shape_of(length), table->filter, table->filter_bits};
    table->lap = letters.whole->length + (size_t)length <= letters.length
                     ? (int32_t)letters.whole->length
                     : n;
    const int32_t places = MIN(n - length + 1, table->lap); /* a second lap has no other words */
    const int32_t first_seen = table->filter ? SEED_ABSENT : EMPTY_SLOT;
    for (int32_t first = 0; first < places; first += SCANNED_AT_ONCE) {
        found_word words[SCANNED_AT_ONCE + 1];
        const size_t count = setting->kernels->scan_words(
            &scan, target + first, MIN(places - first, SCANNED_AT_ONCE), words);
        for (size_t at = 0; at < count; at++) {
            __builtin_prefetch(
                &table->slots[words[MIN(at + 16, count - 1)].hash >> (32 - table->bits)]);
            found_word *slot = slot_for(table, words[at].hash);
            const int32_t again = slot->place == EMPTY_SLOT ? EMPTY_SLOT : SEED_REPEATED;
            *slot = (found_word){words[at].hash,
                                 slot->place == first_seen ? first + words[at].place : again};
        }
        TRY(monitor_advance(setting->monitor, 0, error));
    }
    return ADIAG_OK;
}

size_t seed_bytes(const shortcut_setting *setting, const mask_pair *whole)
{
    const int32_t seeds = whole->m / seed_length_for(setting, whole->n) + 1;
    return (size_t)seeds * (sizeof(seed_tally) + sizeof(chain_link)) + seed_table_bytes(seeds);
}

/* Lists the query's seeds in the space, with no places yet. */
static adiag_status cut_seeds(shortcut_space *space, const mask_pair *whole, seed_list *seeds,
                              adiag_error *error)
{
    const int32_t length = seed_length_for(space->setting, whole->n), count = whole->m / length + 1;
    TRY(RESERVE(space->seeds, (size_t)count, error));
    *seeds = (seed_list){space->seeds.at, count, length, whole->n};
    const word_shape shape = shape_of(seeds->length);
    for (int32_t seed = 0; seed < seeds->count; seed++) {
        const uint8_t *masks = whole->query + seed * seeds->length;
        const uint64_t first = half_word(shape, masks),
                       last = half_word(shape, masks + shape.second);
        seed_tally *tally = &seeds->at[seed];
        *tally = (seed_tally){.place = SEED_ABSENT, .hash = hash_word(first, last)};
        if (seed < seeds->count - 1 && is_plain(shape, first, last))
            continue;
        tally->place = SEED_REPEATED;
        for (int32_t at = 0; at < MIN(seeds->length, whole->m - seed * seeds->length); at++)
            if (!(masks[at] & MASK_BASES))
                tally->ambiguous++;
    }
    return ADIAG_OK;
}

static void add_seeds(seed_table table, const seed_list *seeds)
{
    for (const seed_tally *seed = seeds->at, *end = seed + seeds->count; seed < end; seed++) {
        const uint32_t bit = seed->hash >> (32 - table.filter_bits);
        *slot_for(&table, seed->hash) = (found_word){seed->hash, SEED_ABSENT};
        table.filter[bit / 8] |= (uint8_t)(1 << bit % 8);
    }
}

/* Moves each place to the lap that is nearer the diagonal of the latest two seeds in a row. */
static void choose_laps(const seed_list *seeds, int32_t n)
{
    const int32_t lap = seeds->lap;
    bool following = false;
    int32_t diagonal = 0;
    for (int32_t at = 0; at < seeds->count; at++) {
        int32_t *place = &seeds->at[at].place;
        if (*place < 0)
            continue;
        if (following && *place - at * seeds->length < diagonal - lap / 2 &&
            *place + lap + seeds->length <= n)
            *place += lap;
        if (at > 0 && seeds->at[at - 1].place == *place - seeds->length) {
            following = true;
            diagonal = *place - at * seeds->length;
        }
    }
}

adiag_status find_seeds(shortcut_space *space, const mask_pair *whole, slice target,
                        const seed_table *index, seed_list *found, adiag_error *error)
{
    TRY(cut_seeds(space, whole, found, error));
    seed_table table = index ? *index : (seed_table){0};
    if (!index) {
        TRY(growable_renew(&space->table, seed_table_bytes(found->count), error));
        table = empty_table(space->table.data, found->count, true);
        add_seeds(table, found);
        TRY(note_occurrences(space->setting, target, whole->target, &table, error));
    }
    const int32_t unlisted = table.filter ? SEED_REPEATED : SEED_ABSENT;
    for (seed_tally *seed = found->at; seed < found->at + found->count; seed++) {
        const int32_t place = slot_for(&table, seed->hash)->place;
        if (seed->place != SEED_REPEATED)
            seed->place = place == EMPTY_SLOT ? unlisted : place;
    }
    found->lap = table.lap;
    if (found->lap < whole->n)
        choose_laps(found, whole->n);
    return ADIAG_OK;
}

/* ---- A shared target is encoded and indexed once ---- */

/* Where the queries are short beside it, the index holds only their seeds. */
shared_target shared_target_for(const shortcut_setting *setting, const adiag_batch *batch,
                                size_t query_letters, size_t length)
{
    const int32_t n = (int32_t)MIN(length, INT32_MAX);
    const size_t seeds =
        2 * (query_letters / (size_t)seed_length_for(setting, MAX(n, 1)) + batch->query_count);
    const bool few = seeds < (size_t)n / 4;
    const int32_t words = few ? (int32_t)seeds : n;
    return (shared_target){.lock = PTHREAD_MUTEX_INITIALIZER,
                           .batch = few ? batch : NULL,
                           .words = words,
                           .bytes = seed_table_bytes(words) + length + 2 * MASK_MARGIN};
}

static adiag_status encode_and_index(shared_target *self, shortcut_space *space, slice target,
                                     adiag_error *error)
{
    const int32_t n = (int32_t)target.length;
    TRY(growable_renew(&self->memory, self->bytes, error));
    uint8_t *masks = (uint8_t *)self->memory.data + seed_table_bytes(self->words) + MASK_MARGIN;
    self->marks = write_masks(space->setting, true, target, masks);
    self->masks = masks;
    self->index = empty_table(self->memory.data, self->words, self->batch);
    for (size_t at = 0; self->batch && at < 2 * self->batch->query_count; at++) {
        const slice query = whole_slice(&self->batch->queries[at / 2]);
        TRY(RESERVE(space->masks, query.length + 2 * MASK_MARGIN, error));
        uint8_t *strand = space->masks.at + MASK_MARGIN;
        write_masks(space->setting, false, at % 2 ? other_strand(query) : query, strand);
        const mask_pair whole = {.query = strand, .m = (int32_t)query.length, .n = n};
        seed_list seeds;
        TRY(cut_seeds(space, &whole, &seeds, error));
        add_seeds(self->index, &seeds);
    }
    TRY(note_occurrences(space->setting, target, masks, &self->index, error));
    __atomic_store_n(&self->ready, true, __ATOMIC_RELEASE);
    return ADIAG_OK;
}

adiag_status shared_target_prepare(shared_target *self, shortcut_space *space, slice target,
                                   adiag_error *error)
{
    if (__atomic_load_n(&self->ready, __ATOMIC_ACQUIRE))
        return ADIAG_OK;
    pthread_mutex_lock(&self->lock);
    const bool ready = __atomic_load_n(&self->ready, __ATOMIC_RELAXED);
    const adiag_status status = ready ? ADIAG_OK : encode_and_index(self, space, target, error);
    pthread_mutex_unlock(&self->lock);
    return status;
}
