/* The index of the targets, and the exact matches of a query in it. */
#include "variants/placing.h"

#include <ctype.h>

enum { STRIDE = 16, MOST_WORDS = 1 << 25, MOST_PLACES = 32 /* that are tried for one word */ };

bool copy_bases(const call *owner, const char *from, size_t count, bool marked, char *to)
{
    for (size_t at = 0; at < count; at++) {
        const uint8_t code = owner->scoring->alphabet.code[(uint8_t)from[at]];
        if (code == NOT_A_LETTER)
            return false;
        const int letter =
            code < DNA_N ? DNA_LETTERS[code] : canonical_letter(ADIAG_ALPHABET_DNA, from[at]);
        to[at] = (char)(code >= DNA_N && marked ? tolower(letter) : letter);
    }
    return true;
}

static uint32_t *list_of(const reference *self, const char *word)
{
    const word_shape shape = self->shape;
    const uint8_t *bytes = (const uint8_t *)word;
    const uint32_t hash =
        hash_word(half_word(shape, bytes), half_word(shape, bytes + shape.second));
    return &self->first[hash >> (32 - self->bits)];
}

/* Backwards, so that each list starts with its earliest place. */
static void index_words(reference *self)
{
    for (const contig *on = self->contigs + self->count; on-- > self->contigs;) {
        const size_t start = (size_t)(on->letters - self->text);
        for (size_t place = (start + (size_t)on->length - 1) / self->step;
             place * self->step >= start; place--) {
            const char *word = self->text + place * self->step;
            if (*word >= 'a')
                continue;
            uint32_t *list = list_of(self, word);
            self->next[place] = *list;
            *list = (uint32_t)place;
        }
    }
}

adiag_status reference_init(reference *self, const call *owner, size_t first, size_t count,
                            arena *memory, adiag_error *error)
{
    const adiag_sequence *targets = owner->batch.targets;
    size_t size = WORD_PADDING + WORD_PADDING;
    for (size_t target = first; target < first + count; target++) {
        self->letters += targets[target].length;
        size += targets[target].length * (is_circle(owner, target) ? 2 : 1) + 1;
    }
    /* By chance, one word of a query in 64 is found on each strand. */
    const int bits = ilogb((double)self->letters + 2);
    self->word = MIN(bits / 2 + 4, 16);
    self->shape = shape_of(self->word);
    self->bits = MIN(bits, ilogb(MOST_WORDS));
    self->step = 1 + self->letters / MOST_WORDS;
    TRY(TAKE(memory, self->contigs, count, error));
    TRY(TAKE(memory, self->text, size + WORD_PADDING, error));
    TRY(TAKE(memory, self->first, 1U << self->bits, error));
    TRY(TAKE(memory, self->next, size / self->step + 1, error));
    memset(self->text, 0, size + WORD_PADDING);
    memset(self->first, 0, sizeof *self->first << self->bits);

    char *out = self->text + WORD_PADDING;
    for (size_t target = first; target < first + count; target++, out++) {
        const size_t length = targets[target].length;
        const bool circular = length > 0 && is_circle(owner, target);
        self->contigs[self->count++] = (contig){out, 0, (int64_t)length, target, circular};
        for (int lap = 0; lap <= circular; lap++, out += length)
            if (!copy_bases(owner, targets[target].letters, length, true, out))
                return FAIL(error, ADIAG_ERROR_INPUT, "target %zu has a letter that is no base",
                            target + 1);
    }
    index_words(self);
    return ADIAG_OK;
}

static const contig *contig_at(const reference *self, const char *letter)
{
    const contig *on = self->contigs;
    for (size_t count = self->count; count > 1; count -= count / 2)
        on += on[count / 2].letters <= letter ? count / 2 : 0;
    return on;
}

/* The match that holds a word. */
static segment extend_word(const placing *self, const char *word, int64_t at, bool reverse)
{
    const contig *on = contig_at(self->on, word);
    on = on->letters == self->circle.letters ? &self->circle : on;
    const int64_t place = word - on->letters;
    const int64_t diagonal = place + (place < on->start ? on->length : 0) - at;
    const int64_t lowest = MAX(0, on->start - diagonal);
    const int64_t highest = MIN(self->length, on->start + on->length - diagonal);
    const char *query = self->strands[reverse], *target = on->letters;
    int64_t start = at, end = at;
    while (start - STRIDE >= lowest &&
           !memcmp(query + start - STRIDE, &target[start - STRIDE + diagonal], STRIDE))
        start -= STRIDE;
    while (end + STRIDE <= highest && !memcmp(query + end, &target[end + diagonal], STRIDE))
        end += STRIDE;
    while (start > lowest && query[start - 1] == target[start - 1 + diagonal])
        start--;
    while (end < highest && query[end] == target[end + diagonal])
        end++;
    return turned(self, (segment){start, end, start + diagonal, end + diagonal, on, reverse});
}

/* Lists matches that cannot be extended, along the query. After one, the search goes on from its
 * end, so that the time goes by the differences and not by the repeats. One word just before that
 * is looked up too, for the other copies of a repeat. */
adiag_status list_seeds(placing *self, adiag_error *error)
{
    const reference *index = self->on;
    const adiag_strand allowed = self->owner->options.strand;
    for (int64_t end = index->word, reach = 0, listed = -1; end <= self->length;) {
        for (int reverse = allowed == ADIAG_STRAND_REVERSE;
             reverse <= (allowed != ADIAG_STRAND_FORWARD); reverse++) {
            const int64_t at = reverse ? self->length - end : end - index->word;
            uint32_t place = *list_of(index, self->strands[reverse] + at);
            for (int seen = 0; place && seen < MOST_PLACES; seen++, place = index->next[place]) {
                const char *word = index->text + place * index->step;
                if (memcmp(word, self->strands[reverse] + at, (size_t)index->word) != 0)
                    continue;
                const segment found = extend_word(self, word, at, reverse);
                if (found.query <= listed)
                    continue;
                reach = MAX(reach, found.query_end);
                TRY(APPEND(self->seeds, found, error));
            }
        }
        const bool again = listed < 0 && reach - index->word > end;
        listed = again ? end - index->word : -1;
        end = again ? reach - index->word / 2 : MAX(reach, end) + 1;
    }
    return ADIAG_OK;
}
