/* A counting sort in two steps, each within the cache: places go to partitions by their word's
 * first letters, and then each partition is sorted by the rest. */
#include "seeds/word_index.h"

#include "base/status.h"

#include <stdlib.h>
#include <string.h>

enum {
    PARTITION_BITS = 10,
    PARTITIONS = 1 << PARTITION_BITS,
    CACHED_WORD = 10, /* a table for words up to this long costs next to nothing */
    BLOCK = 4096,
    FEWEST_IN_SHARE = 1 << 18,
    MOST_SHARES = 64,
    MOST_READINGS = 256,     /* of one word */
    LETTERS_PER_READING = 2, /* at least, in a share of the text */
    LETTERS_PER_BLURRED = 16 /* at least, or none is kept */
};

enum { MISSING = 2 * DNA_N }; /* a code for a missing piece's letters, which is read as A */

typedef uint32_t partition_counts[PARTITIONS + 1]; /* the last is for the blurred words */

typedef struct index_builder {
    adiag_index *index;
    const call *owner;
    const uint64_t *wanted;
    int rest_bits;
    size_t shares;            /* of the text, one for each task */
    partition_counts *counts; /* for each share; later where its next place goes */
    uint32_t starts[PARTITIONS + 1];
    uint16_t *rests; /* of each place's word; NULL while the words are only counted */
} index_builder;

/* Where the words of one share of the text go. */
typedef struct word_sink {
    const uint64_t *wanted;
    uint32_t *counts, *places;
    uint16_t *rests;
    int rest_bits;
    uint32_t readings_left;
} word_sink;

int word_length_for(double letters)
{
    const int length = (int)(log2(fmax(letters, 1)) / 2 + 0.4);
    return MIN(MAX(length, MIN(MAX(length + 2, PARTITION_BITS / 2), CACHED_WORD)), LONGEST_WORD);
}

const text_segment *segment_at(const adiag_index *self, uint32_t place)
{
    const text_segment *low = self->segments.at;
    for (size_t count = self->segments.count; count > 1; count -= count / 2)
        low += low[count / 2].place <= place ? count / 2 : 0;
    return low;
}

/* Counts a place of a word, or deals it out. */
static inline void visit_word(const word_sink *sink, uint32_t word, uint32_t place)
{
    if (sink->wanted && !(sink->wanted[word / 64] >> word % 64 & 1))
        return;
    const uint32_t slot = sink->counts[word >> sink->rest_bits]++;
    if (sink->rests) {
        sink->places[slot] = place;
        sink->rests[slot] = (uint16_t)word;
    }
}

/* Every query has to go through the list, so only a word with too many readings is put there. */
static void visit_blurred_word(adiag_index *index, blurred_word found, word_sink *sink)
{
    const uint32_t unknown = found.unknown;
    const uint32_t readings = 1U << __builtin_popcount(unknown);
    if (readings <= MIN(MOST_READINGS, sink->readings_left)) {
        sink->readings_left -= readings - 1;
        for (uint32_t bases = unknown; bases; bases = (bases - 1) & unknown)
            visit_word(sink, found.word | bases, found.place);
        if (unknown >> (2 * index->word_length - 1)) /* else visit_block reads it so */
            visit_word(sink, found.word, found.place);
        return;
    }
    if (index->blurred)
        index->blurred[sink->counts[PARTITIONS]] = found;
    sink->counts[PARTITIONS]++;
}

/* No local alignment ends in a missing piece, and none that crosses one is forgiven. */
static void mark_missing_pieces(uint8_t *codes, const uint8_t *end)
{
    for (size_t run = 0; (codes = memchr(codes, DNA_N, (size_t)(end - codes))); codes += run) {
        for (run = 1; codes + run < end && codes[run] == DNA_N;)
            run++;
        if (run >= MISSING_RUN)
            memset(codes, MISSING, run);
    }
}

/* For a scoring with one code for all ambiguous letters, as no other has a use for these words. */
static void visit_blurred(adiag_index *index, uint8_t *codes, uint32_t place, uint32_t count,
                          word_sink *sink)
{
    const uint32_t length = (uint32_t)index->word_length;
    const uint8_t *const end = codes + count + length - 1;
    mark_missing_pieces(codes, end);
    const uint8_t *next = codes;
    for (uint32_t at = 0; (next = memchr(next, DNA_N, (size_t)(end - next))); next++) {
        const uint32_t last = (uint32_t)(next - codes);
        for (at = MAX(at + length, last + 1) - length; at <= last && at < count; at++) {
            blurred_word found = {.place = place + at};
            for (const uint8_t *code = codes + at; code < codes + at + length; code++) {
                found.word = found.word << 2 | (*code & 3);
                found.unknown = found.unknown << 2 | (*code == DNA_N ? 3 : 0);
            }
            if (codes[at] != MISSING)
                visit_blurred_word(index, found, sink);
        }
    }
}

/* Counts or deals out the words that start at so many places of a segment. */
static void visit_block(index_builder *self, const text_segment *segment, uint32_t place,
                        uint32_t count, word_sink *sink)
{
    const uint32_t length = (uint32_t)self->index->word_length, from = place - segment->place;
    const uint32_t mask = (1U << 2 * length) - 1;
    const slice letters =
        slice_between(&self->owner->batch.targets[segment->target], segment->start + from,
                      segment->start + MIN(from + count + length, segment->length), false);
    uint8_t codes[BLOCK + LONGEST_WORD];
    memset(codes + count, 0, length);
    const uint8_t highest =
        write_codes(self->owner->context->kernels, &self->owner->scoring->alphabet, letters, codes);
    if (highest == NOT_A_LETTER)
        __atomic_store_n(&self->index->has_bad_letter, true, __ATOMIC_RELAXED);
    if (highest >= DNA_N)
        visit_blurred(self->index, codes, place, count, sink);

    const word_sink near = *sink; /* in registers */
    uint32_t letters_so_far = 0;
    for (uint32_t at = 0; at + 1 < length; at++)
        letters_so_far = letters_so_far << 2 | (codes[at] & 3);
    for (uint32_t at = 0; at < count; at++) {
        letters_so_far = letters_so_far << 2 | (codes[at + length - 1] & 3);
        if (codes[at] < DNA_N)
            visit_word(&near, letters_so_far & mask, place + at);
    }
}

static adiag_status visit_share(void *shared, size_t share, int worker, adiag_error *error)
{
    (void)worker;
    index_builder *self = shared;
    const uint64_t length = self->index->text_length;
    const uint32_t end = (uint32_t)(length * (share + 1) / self->shares);
    uint32_t place = (uint32_t)(length * share / self->shares);
    word_sink sink = {self->wanted, self->counts[share], self->index->places,
                      self->rests,  self->rest_bits,     0};
    if (forgives_codes(self->owner->scoring, &self->owner->filter))
        sink.readings_left = (end - place) / LETTERS_PER_READING;
    for (const text_segment *segment = segment_at(self->index, place); place < end;) {
        const uint32_t segment_end = segment->place + segment->length;
        const uint32_t count = MIN(MIN(end, segment_end) - place, BLOCK);
        visit_block(self, segment, place, count, &sink);
        place += count;
        segment += place == segment_end;
        if (count == BLOCK)
            TRY(monitor_advance(self->owner->monitor, 0, error));
    }
    return ADIAG_OK;
}

/* Fills in the partition's part of the table with where each word's places end. */
static void sort_partition(const index_builder *self, size_t partition, uint32_t *copy)
{
    const uint32_t start = self->starts[partition], count = self->starts[partition + 1] - start;
    const uint32_t words = 1U << self->rest_bits;
    const uint16_t *rests = self->rests + start;
    uint32_t *places = self->index->places, *next = self->index->first + 1 + partition * words;
    memcpy(copy, places + start, count * sizeof *places);
    memset(next, 0, words * sizeof *next);
    for (uint32_t at = 0; at < count; at++)
        next[rests[at] & (words - 1)]++;
    for (uint32_t word = 0, sum = start; word < words; word++) {
        const uint32_t own = next[word];
        next[word] = sum;
        sum += own;
    }
    for (uint32_t at = 0; at < count; at++)
        places[next[rests[at] & (words - 1)]++] = copy[at];
}

static adiag_status sort_share(void *shared, size_t share, int worker, adiag_error *error)
{
    (void)worker;
    const index_builder *self = shared;
    FREED_BY(list_free) GROWABLE(uint32_t) copy = {0};
    for (size_t partition = share; partition < PARTITIONS; partition += self->shares) {
        TRY(RESERVE(copy, self->starts[partition + 1] - self->starts[partition], error));
        sort_partition(self, partition, copy.at);
    }
    return ADIAG_OK;
}

adiag_status index_build(adiag_index *index, const call *owner, const uint64_t *wanted,
                         adiag_error *error)
{
    workers *pool = owner->context->pool;
    FREED_BY(arena_free) arena memory = {0};
    index_builder self = {index, owner, wanted,
                          .rest_bits = 2 * index->word_length - PARTITION_BITS};
    self.shares = MIN(index->text_length / FEWEST_IN_SHARE + 1,
                      (size_t)MIN(workers_count(pool), MOST_SHARES));
    TRY(TAKE(&memory, self.counts, self.shares, error));
    memset(self.counts, 0, self.shares * sizeof *self.counts);
    TRY(workers_run(pool, self.shares, visit_share, &self, error));
    uint32_t sum = 0;
    for (size_t partition = 0; partition < PARTITIONS; partition++) {
        for (size_t share = 0; share < self.shares; share++) {
            const uint32_t own = self.counts[share][partition];
            self.counts[share][partition] = sum;
            sum += own;
        }
        self.starts[partition + 1] = sum;
    }
    for (size_t share = 0; share < self.shares; share++) {
        const uint32_t own = self.counts[share][PARTITIONS];
        self.counts[share][PARTITIONS] = (uint32_t)index->blurred_count;
        index->blurred_count += own;
    }
    if (index->blurred_count <= index->text_length / LETTERS_PER_BLURRED + BLOCK)
        TRY(TAKE(&index->memory, index->blurred, index->blurred_count, error));
    TRY(TAKE(&index->memory, index->first, ((size_t)1 << 2 * index->word_length) + 1, error));
    TRY(TAKE(&index->memory, index->places, sum, error));
    TRY(TAKE(&memory, self.rests, sum, error));
    *index->first = 0;
    TRY(workers_run(pool, self.shares, visit_share, &self, error));
    return workers_run(pool, self.shares, sort_share, &self, error);
}

void index_clear(adiag_index *self)
{
    free(self->segments.at);
    arena_free(&self->memory);
    *self = (adiag_index){.forgone_time = self->forgone_time};
}
