/* Seeded sequences. Targets are random, and each query is a noisy copy of a stretch of one. */
#include "input.h"

#include "base/numbers.h"

#include <string.h>

/* Amino acids appear about as often as in UniProt, which keeps chance scores realistic. */
static const char amino_acids[] =
    "AAAAACDDDDEEEEFFFGGGGHHIIIIKKKKLLLLLLMMNNNPPPQQQRRRSSSSTTTVVVVWYY";

typedef struct generator {
    uint64_t state;
    const char *letters;
    size_t letter_count;
    size_t longest_gap;
} generator;

/* The high half of Knuth's 64-bit linear congruential generator. */
static uint32_t draw(generator *self)
{
    self->state = self->state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(self->state >> 32);
}

static size_t draw_below(generator *self, size_t limit)
{
    return (size_t)((uint64_t)draw(self) * limit >> 32);
}

static double draw_fraction(generator *self)
{
    return (draw(self) + 0.5) / 4294967296.0;
}

static char draw_letter(generator *self)
{
    return self->letters[draw_below(self, self->letter_count)];
}

/* Log-normal, with the given mean. */
static size_t draw_length(generator *self, double mean, double spread)
{
    if (spread == 0)
        return (size_t)mean;
    const double radius = sqrt(-2 * log(draw_fraction(self)));
    const double normal = radius * cos(2 * M_PI * draw_fraction(self));
    return 1 + (size_t)(mean * exp(spread * normal - spread * spread / 2));
}

static void lay_out(sequence_list *self, generator random, size_t count, double mean, double spread)
{
    self->count = count;
    self->sequences = require_memory(count, sizeof *self->sequences);
    size_t letters = 0;
    for (size_t i = 0; i < count; i++) {
        self->sequences[i].length = draw_length(&random, mean, count > 1 ? spread : 0);
        letters += self->sequences[i].length;
    }
    self->letters = require_memory(letters, 1);
    letters = 0;
    for (size_t i = 0; i < count; i++) {
        self->sequences[i].letters = self->letters + letters;
        letters += self->sequences[i].length;
    }
}

static char *writable_letters(const sequence_list *self, size_t index)
{
    return self->letters + (self->sequences[index].letters - self->letters);
}

static void fill(generator *random, char *to, size_t length)
{
    generator local = *random; /* stays in registers, though `to` may alias anything */
    for (size_t i = 0; i < length; i++)
        to[i] = draw_letter(&local);
    *random = local;
}

/* The letters up to the next event that has this chance at each. */
static size_t draw_distance(generator *self, double chance, size_t limit)
{
    const double distance = chance > 0 ? -log(draw_fraction(self)) / chance : INFINITY;
    return distance < (double)limit ? (size_t)distance : limit;
}

/* Of five edits, three are substitutions, one inserts and one deletes up to longest_gap letters. */
static void copy_noisily(generator *random, const adiag_sequence *source, double divergence,
                         char *to, size_t length)
{
    size_t written = 0, read = 0;
    if (source->length > length)
        read = draw_below(random, source->length - length + 1);
    else
        written = draw_below(random, length - source->length + 1);
    fill(random, to, written);
    while (written < length && read < source->length) {
        const size_t room = MIN(length - written, source->length - read);
        const size_t clean = draw_distance(random, divergence, room);
        memcpy(to + written, source->letters + read, clean);
        written += clean;
        const size_t kind = draw_below(random, 5),
                     gap = 1 + draw_below(random, random->longest_gap);
        const size_t inserted = kind == 0 ? gap : kind != 1, deleted = kind == 1 ? gap : kind != 0;
        fill(random, to + written, MIN(inserted, length - written));
        written = MIN(written + inserted, length);
        read += clean + deleted;
    }
    fill(random, to + written, length - written);
}

static void make_queries(input *self, generator *random, const command *request)
{
    const double divergence = command_number(request, "divergence", 0);
    const double unknown = command_number(request, "unknown", 0);
    const double reversed = command_number(request, "reversed", 0);
    for (size_t i = 0; i < self->queries.count; i++) {
        const adiag_sequence *query = &self->queries.sequences[i];
        const size_t source = self->paired ? i : draw_below(random, self->targets.count);
        char *letters = writable_letters(&self->queries, i);
        copy_noisily(random, &self->targets.sequences[source], divergence, letters, query->length);
        for (size_t at = 0; (at += draw_distance(random, unknown, query->length)) < query->length;)
            letters[at++] = 'N';
        if (draw_fraction(random) < reversed)
            adiag_reverse_complement(query->letters, query->length, letters);
    }
}

void input_generate(input *self, const command *request)
{
    input_reset(self, request);
    generator random = {.state = 1};
    random.letters = self->alphabet == ADIAG_ALPHABET_PROTEIN ? amino_acids : "ACGT";
    random.letter_count = strlen(random.letters);
    random.longest_gap = (size_t)command_number(request, "longest_gap", 3);

    /* Both sides draw their lengths from one state, so that a ragged pair's two grow together. */
    const double spread = command_number(request, "spread", 0);
    lay_out(&self->queries, random, (size_t)command_number(request, "queries", 1),
            command_number(request, "query_length", 1), spread);
    lay_out(&self->targets, random, (size_t)command_number(request, "targets", 1),
            command_number(request, "target_length", 1), spread);
    for (size_t i = 0; i < self->targets.count; i++)
        fill(&random, writable_letters(&self->targets, i), self->targets.sequences[i].length);
    if (self->all_vs_all)
        memcpy(self->queries.sequences, self->targets.sequences,
               MIN(self->queries.count, self->targets.count) * sizeof *self->queries.sequences);
    else
        make_queries(self, &random, request);
}
