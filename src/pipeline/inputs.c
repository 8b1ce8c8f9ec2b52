#include "pipeline/inputs.h"

#include "base/status.h"
#include "io/text.h"

#include <string.h>

enum { MAX_MATRIX_BYTES = 1 << 20 };

static const char *const roles[] = {"query", "target"};

static adiag_status parse_matrix(text *file, adiag_scoring_options wanted, adiag_scoring **scoring,
                                 adiag_error *error)
{
    TRY(text_need(file, MAX_MATRIX_BYTES + 1, error));
    const size_t size = (size_t)(file->end - file->next);
    if (size > MAX_MATRIX_BYTES || strlen(file->next) != size)
        return FAIL(error, ADIAG_ERROR_INPUT, "%s: not a matrix, which is a text of under 1 MiB",
                    file->name);
    wanted.matrix = file->name;
    wanted.matrix_text = file->next;
    return adiag_scoring_create(&wanted, scoring, error);
}

static adiag_status create_scoring(const input_settings *settings, adiag_alphabet alphabet,
                                   adiag_scoring **scoring, adiag_error *error)
{
    adiag_scoring_options wanted = settings->request.scoring;
    wanted.alphabet = alphabet;
    if (!settings->matrix_is_file)
        return adiag_scoring_create(&wanted, scoring, error);

    stream *bytes;
    TRY(stream_open(wanted.matrix, 1, &bytes, error));
    text file = {0};
    adiag_status status = text_open(&file, bytes, error);
    if (status == ADIAG_OK)
        status = parse_matrix(&file, wanted, scoring, error);
    text_close(&file);
    stream_close(bytes);
    return status;
}

static adiag_status open_source(const input_settings *settings, int side, sequence_options how,
                                sequence_source **source, adiag_error *error)
{
    how.region = settings->regions[side];
    if (settings->literal)
        return sequences_literal(roles[side], settings->arguments[side], &how, source, error);
    return sequences_open(settings->arguments[side], &how, source, error);
}

static adiag_status score_by_content(inputs *self, const input_settings *settings,
                                     adiag_error *error)
{
    const sequence_source *query = self->sources[QUERY], *target = self->sources[TARGET];
    const char *preset = settings->request.scoring.preset;
    const bool has_matrix = settings->request.scoring.matrix != NULL;
    adiag_alphabet alphabet = has_matrix ? ADIAG_ALPHABET_AUTO : ADIAG_ALPHABET_PROTEIN;
    const bool expects_dna = settings->request.scoring.wildcards != ADIAG_WILDCARDS_NONE;
    if (query)
        TRY(sequences_judge(query, target ? target : query, expects_dna, has_matrix, &alphabet,
                            error));
    else if (!has_matrix && preset && strcmp(preset, "bwa") == 0)
        alphabet = ADIAG_ALPHABET_DNA;
    return create_scoring(settings, alphabet, &self->scoring, error);
}

static adiag_status take_wildcards(inputs *self, const input_settings *settings, adiag_error *error)
{
    const sequence_source *query = self->sources[QUERY], *target = self->sources[TARGET];
    adiag_scoring_options wanted = settings->request.scoring;
    wanted.wildcards = adiag_guess_wildcards(&settings->request, sequences_sample(query),
                                             sequences_sample(target ? target : query));
    if (wanted.wildcards == settings->request.scoring.wildcards)
        return ADIAG_OK;
    adiag_scoring_free(self->scoring);
    return adiag_scoring_create(&wanted, &self->scoring, error);
}

adiag_status inputs_open(inputs *self, const input_settings *settings,
                         const run_resources *resources, bool rewindable_target, adiag_error *error)
{
    if (settings->request.scoring.alphabet != ADIAG_ALPHABET_AUTO)
        TRY(create_scoring(settings, settings->request.scoring.alphabet, &self->scoring, error));
    for (int side = QUERY; side <= TARGET && settings->arguments[side]; side++) {
        const unsigned wild = settings->request.scoring.wildcards;
        const sequence_options how = {.rewindable = side == TARGET && rewindable_target,
                                      .threads = resources->threads,
                                      .mask_lowercase = settings->mask_lowercase,
                                      .wildcards = settings->arguments[TARGET] ? wild >> side & 1
                                                                               : wild != 0,
                                      .keep_descriptions = settings->keep_descriptions,
                                      .keep_sam_fields = side == QUERY && settings->keep_sam_fields,
                                      .warn = resources->warn,
                                      .linear = settings->request.linear};
        TRY(open_source(settings, side, how, &self->sources[side], error));
    }
    if (!self->scoring)
        TRY(score_by_content(self, settings, error));
    if (self->sources[QUERY] && adiag_scoring_describe(self->scoring)->sides == ADIAG_ALPHABET_DNA)
        TRY(take_wildcards(self, settings, error));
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
