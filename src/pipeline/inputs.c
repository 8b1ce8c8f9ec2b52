#include "pipeline/inputs.h"

#include "io/scanner.h"

#include <string.h>

enum { MAX_MATRIX_BYTES = 1 << 20 };

static const char *const roles[] = {"query", "target"};

static void score_by_file(adiag_scoring_options wanted, adiag_scoring **scoring)
{
    scanner file = {0};
    scanner_open(&file, wanted.matrix, 1);
    scanner_start_text(&file);
    const size_t size = scanner_need(&file, MAX_MATRIX_BYTES + 1);
    if (size > MAX_MATRIX_BYTES || strlen(file.next) != size)
        scanner_refuse(&file, 0, "not a matrix, which is a text of under 1 MiB");
    OR_QUIT(scanner_status(&file, &error));
    wanted.matrix = file.file.name.text;
    wanted.matrix_text = file.next;
    OR_QUIT(adiag_scoring_create(&wanted, scoring, &error));
    scanner_close(&file);
}

static void make_scoring(inputs *self)
{
    const sequence_source *query = self->sources[QUERY], *target = self->sources[TARGET];
    adiag_scoring_options wanted = self->request.scoring;
    const char *doubt = NULL;
    if (query)
        OR_QUIT(adiag_request_scoring(&self->request, sequences_sample(query),
                                      sequences_sample(target ? target : query), &wanted, &doubt,
                                      &error));
    else if (!wanted.alphabet && !wanted.matrix)
        wanted.alphabet = wanted.preset && strcmp(wanted.preset, "bwa") == 0
                              ? ADIAG_ALPHABET_DNA
                              : ADIAG_ALPHABET_PROTEIN;
    if (doubt)
        warning("%s", doubt);
    if (self->paths[MATRIX])
        score_by_file(wanted, &self->scoring);
    else
        OR_QUIT(adiag_scoring_create(&wanted, &self->scoring, &error));
}

void inputs_open(inputs *self, const invocation *run, bool rewindable_target)
{
    for (int side = QUERY; side <= TARGET && self->arguments[side]; side++) {
        const sequence_options how = {.region = self->regions[side],
                                      .rewindable = side == TARGET && rewindable_target,
                                      .threads = run->threads,
                                      .mask_lowercase = self->mask_lowercase,
                                      .keep_descriptions = self->keep_descriptions,
                                      .keep_sam_fields = side == QUERY && self->keep_sam_fields,
                                      .warn = run->quiet ? NULL : warning_callback,
                                      .linear = self->request.linear};
        const char *argument = self->arguments[side];
        OR_QUIT(self->literal
                    ? sequences_literal(roles[side], argument, &how, &self->sources[side], &error)
                    : sequences_open(argument, &how, &self->sources[side], &error));
    }
    make_scoring(self);
    const adiag_scoring_values *values = adiag_scoring_describe(self->scoring);
    detail("scoring: %s", values->description);
    const adiag_alphabet translated[] = {ADIAG_ALPHABET_DNA_PROTEIN, ADIAG_ALPHABET_PROTEIN_DNA};
    const unsigned wild = values->wildcards;
    for (int side = QUERY; side <= TARGET && self->sources[side]; side++)
        sequences_set_alphabet(self->sources[side],
                               values->sides == translated[side] ? ADIAG_ALPHABET_DNA
                                                                 : values->alphabet,
                               self->sources[TARGET] ? wild >> side & 1 : wild != 0);
}

void inputs_close(inputs *self)
{
    sequences_close(self->sources[QUERY]);
    sequences_close(self->sources[TARGET]);
    adiag_scoring_free(self->scoring);
}
