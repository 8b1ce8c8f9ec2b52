#include "support/sample.h"

#include "base/numbers.h"
#include "support/harness.h"

#include <stdlib.h>
#include <string.h>

sample sample_of(random_source *source, adiag_scoring *scoring)
{
    return (sample){
        .rng = source, .scoring = scoring, .alphabet = random_alphabet(source, scoring)};
}

void sample_free(sample *self)
{
    adiag_scoring_free(self->scoring);
    free(self->queries.memory.data);
    free(self->targets.memory.data);
    free(self->pairs.data);
    arena_free(&self->memory);
}

char *add_random(sample *self, sequence_list *side, size_t length)
{
    char *letters = arena_take(&self->memory, length, 1, NULL);
    if (!letters)
        fail_test("the test is out of memory");
    random_letters(self->rng, self->alphabet, letters, length);
    MUST(growable_reserve(&side->memory, side->count + 1, sizeof *side->items, &error));
    side->items = side->memory.data;
    side->items[side->count++] = (adiag_sequence){letters, length};
    return letters;
}

char *add_related(sample *self, sequence_list *side, adiag_sequence model, size_t percent,
                  size_t length)
{
    char *letters = add_random(self, side, length);
    related_letters(self->rng, self->alphabet, model, percent, letters, length);
    return letters;
}

void add_bridged(sample *self, char *query, size_t m, size_t n)
{
    char *target = memset(add_random(self, &self->targets, n), self->alphabet[1], n);
    const size_t end = MIN(m / 3, n / 2);
    memset(query, self->alphabet[2], m / 3);
    memset(query + m - m / 3, self->alphabet[3], m / 3);
    memset(query + m / 3, self->alphabet[0], m - m / 3 * 2);
    memcpy(target, query + m / 3 - end, end);
    memcpy(target + n - end, query + m - m / 3, end);
}

void add_pair(sample *self, size_t query, size_t target)
{
    MUST(growable_reserve(&self->pairs, self->pair_count + 1, sizeof(adiag_pair), &error));
    ((adiag_pair *)self->pairs.data)[self->pair_count++] = (adiag_pair){query, target};
}

void add_random_pair(sample *self, size_t m, size_t n)
{
    add_pair(self, self->queries.count, self->targets.count);
    const size_t kind = random_between(self->rng, 0, 4);
    char *query = add_random(self, &self->queries, m);
    if (kind == 0) {
        repetitive_letters(self->rng, self->alphabet, query, m);
        repetitive_letters(self->rng, self->alphabet, add_random(self, &self->targets, n), n);
    } else if (kind == 1) {
        add_random(self, &self->targets, n);
    } else {
        add_related(self, &self->targets, (adiag_sequence){query, m},
                    random_between(self->rng, 0, 25), n);
    }
}

adiag_batch batch_of(const sample *self)
{
    return (adiag_batch){sizeof(adiag_batch), self->queries.items, self->queries.count,
                         self->targets.items, self->targets.count, self->pairs.data,
                         self->pair_count};
}
