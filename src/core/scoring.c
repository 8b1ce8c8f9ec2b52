#include "core/scoring.h"

#include "base/numbers.h"
#include "base/words.h"
#include "core/recurrence.h"
#include "core/score_matrix.h"

#include <stdio.h>
#include <string.h>

enum { ALL_ENDS = QUERY_ENDS | TARGET_ENDS };

/* Beside a matrix, match and mismatch serve a caller who gives only one of the two. A mismatch of
 * 0 means that there are none. */
typedef struct preset_costs {
    const char *matrix;
    double match, mismatch, open, extend;
} preset_costs;

typedef struct preset {
    const char *name;
    adiag_mode mode;
    preset_costs dna, protein;
} preset;

static const preset presets[] = {
    {"blast", ADIAG_MODE_LOCAL, {NULL, 2, 3, 5, 2}, {"BLOSUM62", 0, 0, 11, 1}},
    {"water", ADIAG_MODE_LOCAL, {"EDNAFULL", 5, 4, 9.5, 0.5}, {"EBLOSUM62", 0, 0, 9.5, 0.5}},
    {"needle", ADIAG_MODE_SEMI_GLOBAL, {"EDNAFULL", 5, 4, 9.5, 0.5}, {"EBLOSUM62", 0, 0, 9.5, 0.5}},
    {"ssearch", ADIAG_MODE_LOCAL, {NULL, 5, 4, 12, 4}, {"BLOSUM50", 0, 0, 10, 2}},
    {"bwa", ADIAG_MODE_LOCAL, {NULL, 1, 4, 6, 1}, {NULL, 0, 0, 0, 0}},
    {"textbook", ADIAG_MODE_LOCAL, {NULL, 2, 1, 0, 1}, {NULL, 2, 1, 0, 1}},
    {"edit", ADIAG_MODE_GLOBAL, {NULL, 0, 1, 0, 1}, {NULL, 0, 1, 0, 1}},
};

static const preset_costs blastp_gaps[] = {
    {"BLOSUM45", 0, 0, 14, 2}, {"BLOSUM50", 0, 0, 13, 2}, {"BLOSUM62", 0, 0, 11, 1},
    {"BLOSUM80", 0, 0, 10, 1}, {"BLOSUM90", 0, 0, 10, 1}, {"PAM30", 0, 0, 9, 1},
    {"PAM70", 0, 0, 10, 1},    {"PAM250", 0, 0, 14, 2},
};

/* A scoring on its way from the options to a scheme. */
typedef struct scoring_draft {
    const adiag_scoring_options *options;
    const preset *preset;
    const preset_costs *defaults;
    const char *builtin; /* the matrix's name, if it is a built-in one */
    score_matrix table;
    int32_t open, extend; /* hundredths */
} scoring_draft;

const char *adiag_preset_name(size_t index)
{
    return index < COUNT_OF(presets) ? presets[index].name : NULL;
}

const char *const mode_names[] = {"local", "global", "glocal", "semi-global"};
const char *const free_end_names[] = {"query-start", "query-end", "target-start", "target-end"};

static const char *alphabet_name(adiag_alphabet kind)
{
    return kind == ADIAG_ALPHABET_DNA ? "DNA" : "protein";
}

static adiag_status choose_preset(scoring_draft *draft, adiag_error *error)
{
    const char *name = draft->options->preset ? draft->options->preset : presets[0].name;
    for (draft->preset = presets; draft->preset < presets + COUNT_OF(presets); draft->preset++)
        if (strcasecmp(name, draft->preset->name) == 0)
            return ADIAG_OK;
    return FAIL(error, ADIAG_ERROR_ARGUMENT, "there is no preset named '%s'", name);
}

static adiag_status choose_mode(const scoring_draft *draft, adiag_scoring_values *values,
                                adiag_error *error)
{
    static const unsigned ends_by_mode[] = {[ADIAG_MODE_LOCAL] = ALL_ENDS,
                                            [ADIAG_MODE_GLOCAL] = TARGET_ENDS,
                                            [ADIAG_MODE_SEMI_GLOBAL] = ALL_ENDS};
    const unsigned ends = draft->options->free_ends;
    values->mode = draft->options->mode;
    if (values->mode == ADIAG_MODE_DEFAULT)
        values->mode = ends ? ADIAG_MODE_GLOBAL : draft->preset->mode;
    if ((size_t)values->mode >= COUNT_OF(ends_by_mode) || ends > ALL_ENDS)
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "unknown mode or free ends");
    if (ends && values->mode != ADIAG_MODE_GLOBAL)
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "free ends go only with the global mode");
    values->free_ends = ends | ends_by_mode[values->mode];
    return ADIAG_OK;
}

static adiag_status load_matrix(adiag_scoring *self, scoring_draft *draft, const char *name,
                                const char *text, adiag_error *error)
{
    if (!text) {
        const word_list names = list_words(adiag_matrix_name);
        const size_t index = find_word(name, names.at, names.count);
        if (index == names.count)
            return FAIL(error, ADIAG_ERROR_ARGUMENT, "there is no matrix named '%s'", name);
        name = draft->builtin = names.at[index];
        text = matrix_text(index);
    }
    (void)snprintf(self->matrix_name, sizeof self->matrix_name, "%s", name ? name : "matrix");
    self->values.matrix = self->matrix_name;
    self->values.match = self->values.mismatch = ADIAG_UNSET;
    return matrix_parse(text, self->matrix_name, &draft->table, error);
}

static adiag_status choose_alphabet(adiag_scoring *self, scoring_draft *draft, adiag_error *error)
{
    adiag_alphabet kind = draft->options->alphabet;
    if ((unsigned)kind > ADIAG_ALPHABET_PROTEIN_DNA)
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "unknown alphabet");
    if (kind > ADIAG_ALPHABET_PROTEIN) {
        TRY(check_genetic_code(draft->options->genetic_code, error));
        self->values.genetic_code = draft->options->genetic_code;
        kind = ADIAG_ALPHABET_PROTEIN;
    }
    if (self->values.matrix) {
        if (kind != ADIAG_ALPHABET_AUTO && kind != draft->table.alphabet)
            return FAIL(error, ADIAG_ERROR_ARGUMENT, "%s is a matrix for %s, not for %s",
                        self->values.matrix, alphabet_name(draft->table.alphabet),
                        alphabet_name(kind));
        kind = draft->table.alphabet;
    }
    if (draft->options->wildcards && kind == ADIAG_ALPHABET_PROTEIN)
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "wildcards are for DNA, and this is protein");
    if (draft->options->wildcards)
        kind = ADIAG_ALPHABET_DNA;
    if (kind == ADIAG_ALPHABET_AUTO)
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "give an alphabet, or a matrix that implies one");
    self->values.alphabet = kind;
    self->values.sides = self->values.genetic_code ? draft->options->alphabet : kind;
    self->values.letters = kind == ADIAG_ALPHABET_DNA ? DNA_LETTERS : PROTEIN_LETTERS;
    draft->defaults = kind == ADIAG_ALPHABET_DNA ? &draft->preset->dna : &draft->preset->protein;
    if (!draft->defaults->matrix && draft->defaults->mismatch == 0)
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "the %s preset is for DNA only",
                    draft->preset->name);
    return ADIAG_OK;
}

/* Takes the size of the given number, or else of the default. */
static adiag_status choose_number(const char *what, double given, double fallback, double *value,
                                  int32_t *hundredths, adiag_error *error)
{
    if (!to_hundredths(fabs(isnan(given) ? fallback : given), hundredths))
        return FAIL(error, ADIAG_ERROR_ARGUMENT,
                    "the %s is %.10g, but may go up to 10000 with at most two decimals", what,
                    given);
    *value = *hundredths / 100.0;
    return ADIAG_OK;
}

static adiag_status tabulate_match(adiag_scoring *self, scoring_draft *draft, adiag_error *error)
{
    const adiag_scoring_options *options = draft->options;
    if (draft->defaults->mismatch == 0 && (isnan(options->match) || isnan(options->mismatch)))
        return FAIL(error, ADIAG_ERROR_ARGUMENT,
                    "for protein, give both the match score and the mismatch penalty");
    if (options->match < 0)
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "the match score cannot be negative");
    int32_t match = 0;
    int32_t mismatch = 0;
    TRY(choose_number("match score", options->match, draft->defaults->match, &self->values.match,
                      &match, error));
    TRY(choose_number("mismatch penalty", options->mismatch, draft->defaults->mismatch,
                      &self->values.mismatch, &mismatch, error));
    draft->table.scored = UINT32_MAX;
    for (int32_t query = 0; query < self->scheme.codes; query++)
        for (int32_t target = 0; target < self->scheme.codes; target++)
            draft->table.hundredths[query][target] =
                query == target && query < self->scheme.identities ? match : -mismatch;
    return ADIAG_OK;
}

static adiag_status choose_table(adiag_scoring *self, scoring_draft *draft, adiag_error *error)
{
    const adiag_scoring_options *options = draft->options;
    const bool by_match = !isnan(options->match) || !isnan(options->mismatch);
    if (options->matrix || options->matrix_text) {
        if (by_match)
            return FAIL(error, ADIAG_ERROR_ARGUMENT,
                        "give a matrix or match and mismatch scores, not both");
        TRY(load_matrix(self, draft, options->matrix, options->matrix_text, error));
    }
    TRY(choose_alphabet(self, draft, error));
    if (!self->values.matrix && !by_match && draft->defaults->matrix)
        TRY(load_matrix(self, draft, draft->defaults->matrix, NULL, error));

    const bool dna = self->values.alphabet == ADIAG_ALPHABET_DNA;
    const int32_t letters = (int32_t)strlen(self->values.letters);
    /* Match and mismatch treat all ambiguous bases alike, and fewer codes shrink the profiles. */
    self->scheme.codes = dna && !self->values.matrix && !options->wildcards ? DNA_N + 1 : letters;
    self->scheme.identities = dna ? DNA_N : letters;
    return self->values.matrix ? ADIAG_OK : tabulate_match(self, draft, error);
}

static adiag_status choose_gaps(adiag_scoring_values *values, scoring_draft *draft,
                                adiag_error *error)
{
    const preset_costs *gaps = draft->defaults;
    for (size_t index = 0; index < COUNT_OF(blastp_gaps); index++)
        if (!draft->options->preset && draft->builtin &&
            strcmp(draft->builtin, blastp_gaps[index].matrix) == 0)
            gaps = &blastp_gaps[index];
    TRY(choose_number("gap open penalty", draft->options->gap_open, gaps->open, &values->gap_open,
                      &draft->open, error));
    return choose_number("gap extend penalty", draft->options->gap_extend, gaps->extend,
                         &values->gap_extend, &draft->extend, error);
}

/* An ambiguity code's row, or column, becomes the best of those of its bases. N also matches every
 * other code, whichever base that stands for. */
static void apply_wildcards(adiag_wildcards sides, int32_t table[SCHEME_CODES][SCHEME_CODES])
{
    for (unsigned side = ADIAG_WILDCARDS_QUERY; side <= ADIAG_WILDCARDS_TARGET; side++) {
        const bool rows = side == ADIAG_WILDCARDS_QUERY;
        for (uint8_t code = DNA_N; (sides & side) && code < DNA_CODES; code++)
            for (int other = 0; other < DNA_CODES; other++) {
                int32_t best = INT32_MIN;
                for (int base = 0; base < DNA_N; base++) {
                    const int met =
                        code == DNA_N && bases_of((uint8_t)other) >> base & 1 ? base : other;
                    if (bases_of(code) >> base & 1)
                        best = MAX(best, rows ? table[base][met] : table[met][base]);
                }
                *(rows ? &table[code][other] : &table[other][code]) = best;
            }
    }
}

/* By the smallest factor that makes every value whole: small scores run in narrow lanes. */
static void scale_to_integers(adiag_scoring *self, const scoring_draft *draft)
{
    scoring_scheme *scheme = &self->scheme;
    int32_t unit = common_divisor(common_divisor(100, draft->open), draft->extend);
    for (int32_t query = 0; query < scheme->codes; query++)
        for (int32_t target = 0; target < scheme->codes; target++)
            unit = common_divisor(unit, draft->table.hundredths[query][target]);

    self->scale = 100 / unit;
    scheme->open = draft->open / unit;
    scheme->extend = draft->extend / unit;
    for (int32_t query = 0; query < scheme->codes; query++)
        for (int32_t target = 0; target < scheme->codes; target++) {
            const int32_t score = draft->table.hundredths[query][target] / unit;
            scheme->table[query][target] = score;
            scheme->highest = MAX(scheme->highest, score);
            scheme->lowest = MIN(scheme->lowest, score);
        }
}

static void find_statistics(adiag_scoring *self, const scoring_draft *draft)
{
    adiag_scoring_values *values = &self->values;
    if (!self->scheme.local && !is_glocal(&self->scheme))
        return;
    if (draft->builtin && self->scale == 1)
        values->has_statistics =
            statistics_for_matrix(draft->builtin, &self->scheme, &self->statistics);
    else if (!values->matrix && values->alphabet == ADIAG_ALPHABET_DNA)
        values->has_statistics = statistics_for_dna(&self->scheme, &self->statistics);
    self->corrects_composition =
        values->has_statistics && draft->options->composition == ADIAG_COMPOSITION_AUTO;
}

/* Such as "local, DNA, +2/-3, a gap of k letters costs 5 + 2k". */
static void describe(adiag_scoring *self)
{
#define SAY(...) \
    (void)snprintf(strchr(line, '\0'), sizeof self->description - strlen(line), __VA_ARGS__)
    static const char *const wildcard_sides[] = {NULL, "the query", "the target", "both"};
    adiag_scoring_values *values = &self->values;
    char *line = self->description;
    SAY("%s", mode_names[values->mode - ADIAG_MODE_LOCAL]);
    const char *joint = " with free ";
    for (size_t end = 0; values->mode == ADIAG_MODE_GLOBAL && end < COUNT_OF(free_end_names); end++)
        if (values->free_ends >> end & 1) {
            SAY("%s%s", joint, free_end_names[end]);
            joint = " and ";
        }
    SAY(", %s", alphabet_name(values->alphabet));
    if (values->genetic_code)
        SAY(" and DNA in genetic code %u", values->genetic_code);
    if (values->wildcards)
        SAY(" with wildcards in %s", wildcard_sides[values->wildcards]);
    if (values->matrix)
        SAY(", %.200s", values->matrix);
    else
        SAY(", %+.7g/-%.7g", values->match, values->mismatch);
    SAY(", a gap of k letters costs %.7g + ", values->gap_open);
    if (values->gap_extend != 1)
        SAY("%.7g", values->gap_extend);
    SAY("k");
    values->description = line;
#undef SAY
}

adiag_status scoring_init(adiag_scoring *self, const adiag_scoring_options *options,
                          adiag_error *error)
{
    memset(self, 0, sizeof *self);
    if ((unsigned)options->wildcards > ADIAG_WILDCARDS_BOTH ||
        (unsigned)options->composition > ADIAG_COMPOSITION_OFF)
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "unknown wildcards or composition");
    scoring_draft draft = {.options = options};
    TRY(choose_preset(&draft, error));
    TRY(choose_mode(&draft, &self->values, error));
    TRY(choose_table(self, &draft, error));
    TRY(choose_gaps(&self->values, &draft, error));
    apply_wildcards(options->wildcards, draft.table.hundredths);
    self->values.wildcards = options->wildcards;
    if (strcmp(draft.preset->name, "needle") == 0)
        self->values.identity_of = ADIAG_IDENTITY_OF_WHOLE;

    self->scheme.local = self->values.mode == ADIAG_MODE_LOCAL;
    self->scheme.free_ends = self->values.free_ends;
    scale_to_integers(self, &draft);
    self->mirror = mirror_of(&self->scheme);
    alphabet_init(&self->alphabet, self->values.alphabet, self->scheme.codes, draft.table.scored);
    mask_scheme_init(&self->masks, self);
    self->lambda = ungapped_lambda(self);
    self->keeps_strand = self->lambda == 0 || strcmp(draft.preset->name, "textbook") == 0 ||
                         strcmp(draft.preset->name, "edit") == 0;
    for (unsigned at = 0; self->values.genetic_code && at < 2 * CODONS; at++)
        self->amino_acids[at / CODONS][at % CODONS] =
            amino_acid(self->values.genetic_code, at % CODONS, at >= CODONS);
    find_statistics(self, &draft);
    describe(self);
    return ADIAG_OK;
}
