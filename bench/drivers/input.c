#include "input.h"

#include "base/numbers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void free_list(sequence_list *self)
{
    free(self->sequences);
    free(self->letters);
    sequence_block_free(&self->block);
}

void input_free(input *self)
{
    free_list(&self->queries);
    free_list(&self->targets);
}

void input_reset(input *self, const command *request)
{
    input_free(self);
    *self = (input){
        .alphabet = command_flag(request, "protein") ? ADIAG_ALPHABET_PROTEIN : ADIAG_ALPHABET_DNA,
        .paired = command_flag(request, "paired"),
        .all_vs_all = command_flag(request, "all_vs_all"),
    };
}

static void load_list(sequence_list *self, const char *path, adiag_alphabet alphabet)
{
    adiag_error error;
    sequence_source *source;
    require(sequences_open(path, &(sequence_options){.threads = 1}, &source, &error), &error);
    sequences_set_alphabet(source, alphabet, false);
    require(sequences_read(source, SIZE_MAX, SIZE_MAX, &self->block, &error), &error);
    sequences_close(source);
    self->count = self->block.count;
    self->sequences = require_memory(self->count, sizeof *self->sequences);
    memcpy(self->sequences, self->block.sequences, self->count * sizeof *self->sequences);
}

void input_load(input *self, const command *request)
{
    input_reset(self, request);
    load_list(&self->queries, command_text(request, "queries", ""), self->alphabet);
    load_list(&self->targets, command_text(request, "targets", ""), self->alphabet);
    if (self->paired && self->queries.count != self->targets.count)
        errx(1, "%zu queries cannot pair with %zu targets", self->queries.count,
             self->targets.count);
}

static size_t share_of(size_t count, double share)
{
    return MAX((size_t)((double)count * share), 1);
}

void input_cut(input *self, double share)
{
    sequence_list *queries = &self->queries, *targets = &self->targets;
    if (input_pair_count(self) == 1) {
        if (self->paired)
            queries->sequences[0].length = share_of(queries->sequences[0].length, share);
        targets->sequences[0].length = share_of(targets->sequences[0].length, share);
        return;
    }
    if (self->paired || self->all_vs_all || targets->count == 1)
        queries->count = share_of(queries->count, share);
    targets->count = share_of(targets->count, share);
}

void input_pick_query(input *self, size_t length)
{
    for (size_t i = 0; i < self->queries.count; i++)
        if (self->queries.sequences[i].length == length) {
            self->queries.sequences[0] = self->queries.sequences[i];
            self->queries.count = 1;
            return;
        }
    errx(1, "no query has %zu letters", length);
}

static void write_list(const sequence_list *self, const char *path, char prefix)
{
    FILE *file = fopen(path, "w");
    if (!file)
        err(1, "%s", path);
    for (size_t i = 0; i < self->count; i++) {
        fprintf(file, ">%c%zu\n", prefix, i);
        fwrite(self->sequences[i].letters, 1, self->sequences[i].length, file);
        fputc('\n', file);
    }
    if (ferror(file) || fclose(file))
        err(1, "%s", path);
}

void input_write(const input *self, const command *request)
{
    write_list(&self->queries, command_text(request, "queries", ""), 'q');
    write_list(&self->targets, command_text(request, "targets", ""), 't');
}

size_t input_pair_count(const input *self)
{
    if (self->all_vs_all)
        return self->queries.count * (self->queries.count - 1) / 2;
    return self->paired ? self->queries.count : self->queries.count * self->targets.count;
}

adiag_pair input_pair(const input *self, size_t index)
{
    if (self->paired)
        return (adiag_pair){index, index};
    return (adiag_pair){index / self->targets.count, index % self->targets.count};
}

static double letters_of(const sequence_list *self)
{
    size_t letters = 0;
    for (size_t i = 0; i < self->count; i++)
        letters += self->sequences[i].length;
    return (double)letters;
}

double input_cells(const input *self)
{
    const double all = letters_of(&self->queries) * letters_of(&self->targets);
    if (!self->paired && !self->all_vs_all)
        return all;
    double diagonal = 0;
    for (size_t i = 0; i < self->queries.count; i++)
        diagonal +=
            (double)self->queries.sequences[i].length * (double)self->targets.sequences[i].length;
    return self->paired ? diagonal : (all - diagonal) / 2;
}
