/* Random sequences under one scoring, and the pairs to be made of them. */
#ifndef SUPPORT_SAMPLE_H
#define SUPPORT_SAMPLE_H

#include "base/memory.h"
#include "support/random.h"

typedef struct sequence_list {
    adiag_sequence *items;
    size_t count;
    growable memory;
} sequence_list;

typedef struct sample {
    random_source *rng;
    adiag_scoring *scoring;
    const char *alphabet;
    sequence_list queries, targets;
    growable pairs;
    size_t pair_count;
    arena memory; /* letters, and whatever else should last as long */
} sample;

/* Takes the scoring over. */
sample sample_of(random_source *source, adiag_scoring *scoring);
void sample_free(sample *self);

/* Each puts a sequence in one of the sample's lists, and returns its letters for changing. */
char *add_random(sample *self, sequence_list *side, size_t length);
char *add_related(sample *self, sequence_list *side, adiag_sequence model, size_t percent,
                  size_t length);

/* Makes the query three runs of a letter each, and adds a target with another run in the middle.
 * Where mismatches are dear, their best alignment has an insertion next to a deletion. */
void add_bridged(sample *self, char *query, size_t m, size_t n);

void add_pair(sample *self, size_t query, size_t target);

/* A new query and target, paired: related, unrelated or repetitive, by chance. */
void add_random_pair(sample *self, size_t m, size_t n);

/* Without pairs, that is every query against every target. */
adiag_batch batch_of(const sample *self);

#endif
