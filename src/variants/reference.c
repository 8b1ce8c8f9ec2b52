#include "variants/reference.h"

#include "base/status.h"

#include <ctype.h>

enum { STRIDE = 16, MOST_WORDS = 1 << 25, MOST_PLACES = 32 /* that are tried for one word */ };

adiag_status segment_add(segment_list *list, segment added, adiag_error *error)
{
    TRY(RESERVE(*list, list->count + 1, error));
    list->at[list->count++] = added;
    return ADIAG_OK;
}

bool copy_bases(const adiag_scoring *scoring, adiag_sequence from, bool ambiguous_in_lower_case,
                char *to)
{
    for (size_t at = 0; at < from.length; at++) {
        const uint8_t code = scoring->alphabet.code[(uint8_t)from.letters[at]];
        if (code == NOT_A_LETTER)
            return false;
        const int letter = code < DNA_N ? DNA_LETTERS[code]
                                        : canonical_letter(ADIAG_ALPHABET_DNA, from.letters[at]);
        to[at] = (char)(code >= DNA_N && ambiguous_in_lower_case ? tolower(letter) : letter);
    }
    return true;
}

static uint32_t *list_of(const reference *self, const char *word)
{
    const word_shape shape = self->shape;
    const uint8_t *bytes = (const uint8_t *)word;
    return &self->first[hash_word(half_word(shape, bytes),
                                  half_word(shape, bytes + shape.second)) >>
                        (32 - self->bits)];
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
                            adiag_error *error)
{
    const adiag_sequence *targets = owner->batch.targets;
    size_t size = WORD_PADDING + WORD_PADDING;
    for (size_t target = first; target < first + count; target++) {
        self->letters += targets[target].length;
        size += targets[target].length * (is_circle(owner, target) ? 3 : 1) + 1;
    }
    /* By chance, one word of a query in 64 is found on each strand. */
    const int bits = ilogb((double)self->letters + 2);
    self->word = MIN(bits / 2 + 4, 16);
    self->shape = shape_of(self->word);
    self->bits = MIN(bits, ilogb(MOST_WORDS));
    self->step = 1 + self->letters / MOST_WORDS;
    self->contigs = arena_take(&self->memory, count, sizeof *self->contigs, error);
    self->text = arena_take(&self->memory, size + WORD_PADDING, 1, error);
    self->first = arena_take(&self->memory, 1U << self->bits, sizeof *self->first, error);
    self->next = arena_take(&self->memory, size / self->step, sizeof *self->next, error);
    if (!self->contigs || !self->text || !self->first || !self->next)
        return ADIAG_ERROR_MEMORY;
    memset(self->text, 0, size + WORD_PADDING);
    memset(self->first, 0, sizeof *self->first << self->bits);

    char *out = self->text + WORD_PADDING;
    for (size_t target = first; target < first + count; target++, out++) {
        const size_t length = targets[target].length;
        const bool circular = length > 0 && is_circle(owner, target);
        self->contigs[self->count++] =
            (contig){out + (circular ? length : 0), (int64_t)length, target, circular};
        for (int lap = 0; lap < (circular ? 3 : 1); lap++, out += length)
            if (!copy_bases(owner->scoring, targets[target], true, out))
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

/* The match that holds a word, on the query's forward strand. */
static segment extend_word(const contig *on, const char *word, const char *strand, int64_t at,
                           int64_t length, bool reverse)
{
    const int64_t diagonal = word - on->letters - at;
    const int64_t lowest = MAX(0, -diagonal), highest = MIN(length, on->length - diagonal);
    int64_t start = at, end = at;
    while (start - STRIDE >= lowest &&
           memcmp(strand + start - STRIDE, on->letters + diagonal + start - STRIDE, STRIDE) == 0)
        start -= STRIDE;
    while (end + STRIDE <= highest &&
           memcmp(strand + end, on->letters + diagonal + end, STRIDE) == 0)
        end += STRIDE;
    while (start > lowest && strand[start - 1] == on->letters[start - 1 + diagonal])
        start--;
    while (end < highest && strand[end] == on->letters[end + diagonal])
        end++;
    return reverse ? (segment){length - end, length - start, -end - diagonal, -start - diagonal, on,
                               true}
                   : (segment){start, end, start + diagonal, end + diagonal, on, false};
}

/* After a match, the search goes on from its end. One word just before that is looked up too, for
 * the other copies of a repeat. */
adiag_status list_seeds(const reference *self, char *const strands[2], int64_t length,
                        adiag_strand allowed, segment_list *seeds, adiag_error *error)
{
    for (int64_t end = self->word, reach = 0, listed = -1; end <= length;) {
        for (int reverse = allowed == ADIAG_STRAND_REVERSE;
             reverse <= (allowed != ADIAG_STRAND_FORWARD); reverse++) {
            const int64_t at = reverse ? length - end : end - self->word;
            uint32_t place = *list_of(self, strands[reverse] + at);
            for (int seen = 0; place && seen < MOST_PLACES; seen++, place = self->next[place]) {
                const char *word = self->text + place * self->step;
                if (memcmp(word, strands[reverse] + at, (size_t)self->word) != 0)
                    continue;
                const segment found =
                    extend_word(contig_at(self, word), word, strands[reverse], at, length, reverse);
                if (found.query <= listed)
                    continue;
                reach = MAX(reach, found.query_end);
                TRY(segment_add(seeds, found, error));
            }
        }
        const bool again = listed < 0 && reach - self->word > end;
        listed = again ? end - self->word : -1;
        end = again ? reach - self->word / 2 : MAX(reach, end) + 1;
    }
    return ADIAG_OK;
}
