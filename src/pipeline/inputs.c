#include "pipeline/inputs.h"

#include "base/status.h"
#include "io/scanner.h"

#include <string.h>

enum { MAX_MATRIX_BYTES = 1 << 20 };

static const char *const roles[] = {"query", "target"};

static adiag_status parse_matrix(scanner *file, adiag_scoring_options wanted,
                                 adiag_scoring **scoring, adiag_error *error)
{
    scanner_start_text(file);
    const size_t size = scanner_need(file, MAX_MATRIX_BYTES + 1);
    if (size > MAX_MATRIX_BYTES || strlen(file->next) != size)
        scanner_refuse(file, 0, "not a matrix, which is a text of under 1 MiB");
    TRY(scanner_status(file, error));
    wanted.matrix = file->file.name.text;
    wanted.matrix_text = file->next;
    return adiag_scoring_create(&wanted, scoring, error);
}

static adiag_status score_by_file(adiag_scoring_options wanted, adiag_scoring **scoring,
                                  adiag_error *error)
{
    scanner file = {0};
    scanner_open(&file, wanted.matrix, 1);
    const adiag_status status = parse_matrix(&file, wanted, scoring, error);
    scanner_close(&file);
    return status;
}

static adiag_status make_scoring(inputs *self, const input_settings *settings,
                                 const run_resources *resources, adiag_error *error)
{
    const sequence_source *query = self->sources[QUERY], *target = self->sources[TARGET];
    adiag_scoring_options wanted = settings->request.scoring;
    const char *doubt = NULL;
    if (query)
        TRY(adiag_request_scoring(&settings->request, sequences_sample(query),
                                  sequences_sample(target ? target : query), &wanted, &doubt,
                                  error));
    else if (!wanted.alphabet && !wanted.matrix)
        wanted.alphabet = wanted.preset && strcmp(wanted.preset, "bwa") == 0
                              ? ADIAG_ALPHABET_DNA
                              : ADIAG_ALPHABET_PROTEIN;
    if (doubt && resources->warn)
        resources->warn(NULL, doubt);
    return settings->matrix_is_file ? score_by_file(wanted, &self->scoring, error)
                                    : adiag_scoring_create(&wanted, &self->scoring, error);
}

adiag_status inputs_open(inputs *self, const input_settings *settings,
                         const run_resources *resources, bool rewindable_target, adiag_error *error)
{
    for (int side = QUERY; side <= TARGET && settings->arguments[side]; side++) {
        const unsigned wild = settings->request.scoring.wildcards;
        const sequence_options how = {.region = settings->regions[side],
                                      .rewindable = side == TARGET && rewindable_target,
                                      .threads = resources->threads,
                                      .mask_lowercase = settings->mask_lowercase,
                                      .wildcards = settings->arguments[TARGET] ? wild >> side & 1
                                                                               : wild != 0,
                                      .keep_descriptions = settings->keep_descriptions,
                                      .keep_sam_fields = side == QUERY && settings->keep_sam_fields,
                                      .warn = resources->warn,
                                      .linear = settings->request.linear};
        const char *argument = settings->arguments[side];
        TRY(settings->literal
                ? sequences_literal(roles[side], argument, &how, &self->sources[side], error)
                : sequences_open(argument, &how, &self->sources[side], error));
    }
    TRY(make_scoring(self, settings, resources, error));
    const adiag_scoring_values *values = adiag_scoring_describe(self->scoring);
    const adiag_alphabet translated[] = {ADIAG_ALPHABET_DNA_PROTEIN, ADIAG_ALPHABET_PROTEIN_DNA};
    for (int side = QUERY; side <= TARGET && self->sources[side]; side++)
        sequences_set_alphabet(self->sources[side], values->sides == translated[side]
                                                        ? ADIAG_ALPHABET_DNA
                                                        : values->alphabet);
    return ADIAG_OK;
}

void inputs_close(inputs *self)
{
    sequences_close(self->sources[QUERY]);
    sequences_close(self->sources[TARGET]);
    adiag_scoring_free(self->scoring);
    *self = (inputs){0};
}
