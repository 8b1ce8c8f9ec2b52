#include "cli/pair_options.h"

#include "base/numbers.h"
#include "cli/messages.h"
#include "cli/option_values.h"
#include "io/same_file.h"

#include <string.h>
#include <strings.h>
#include <unistd.h>

enum {
    KEY_LITERAL = 256,
    KEY_ALPHABET,
    KEY_QUERY_REGION,
    KEY_TARGET_REGION,
    KEY_PRESET,
    KEY_MODE,
    KEY_FREE_ENDS,
    KEY_MATCH,
    KEY_MISMATCH,
    KEY_MATRIX,
    KEY_GAP_OPEN,
    KEY_GAP_EXTEND,
    KEY_WILDCARDS,
    KEY_MASK
};

static const struct argp_option options[] = {
    {NULL, 0, NULL, 0, "Input:", 1},
    {"literal", KEY_LITERAL, NULL, 0, "The arguments are sequences, not files", 0},
    {"alphabet", KEY_ALPHABET, "KIND", 0, "auto (default), dna or protein", 0},
    {"query-region", KEY_QUERY_REGION, "REGION", 0, "Only this NAME[:FROM-TO] of the queries", 0},
    {"target-region", KEY_TARGET_REGION, "REGION", 0, "The same for the targets", 0},
    {"mask", KEY_MASK, "WHAT", 0,
     "lowercase reads lower-case letters as N or X; the default is none", 0},
    {NULL, 0, NULL, 0, "Scoring (a gap of k letters costs open + k * extend):", 2},
    {"preset", KEY_PRESET, "NAME", 0,
     "blast (default), water, needle, ssearch, bwa, edit or textbook; other options override it",
     0},
    {"mode", KEY_MODE, "MODE", 0,
     "local (default), global, glocal (the whole query, anywhere in the target) or semi-global", 0},
    {"free-ends", KEY_FREE_ENDS, "LIST", 0,
     "Global, with free overhangs at any of query-start, query-end, target-start, target-end", 0},
    {"match", KEY_MATCH, "N", 0, "Score of two equal letters", 0},
    {"mismatch", KEY_MISMATCH, "N", 0, "Penalty for two different letters", 0},
    {"matrix", KEY_MATRIX, "NAME|FILE", 0,
     "BLOSUM45, 50, 62, 80 or 90, PAM30, 70 or 250, EBLOSUM62, EDNAFULL, or a file in NCBI format",
     0},
    {"gap-open", KEY_GAP_OPEN, "N", 0, "Penalty for each gap", 0},
    {"gap-extend", KEY_GAP_EXTEND, "N", 0, "Penalty for each letter in a gap", 0},
    {"wildcards", KEY_WILDCARDS, "SIDE", 0,
     "query, target or both: there an ambiguity code of DNA matches each base that it stands for",
     0},
    {0},
};

static adiag_alphabet parse_alphabet(const char *text)
{
    static const char *const names[] = {[ADIAG_ALPHABET_AUTO] = "auto",
                                        [ADIAG_ALPHABET_DNA] = "dna",
                                        [ADIAG_ALPHABET_PROTEIN] = "protein"};
    return (adiag_alphabet)parse_choice("alphabet", text, names, COUNT_OF(names));
}

static unsigned parse_free_ends(const char *list)
{
    unsigned ends = 0;
    for (;; list++) {
        char word[64];
        const size_t length = strcspn(list, ",");
        snprintf(word, sizeof(word), "%.*s", (int)length, list);
        ends |= 1U << parse_listed("end", word, adiag_free_end_name);
        list += length;
        if (!*list)
            return ends;
    }
}

/* A built-in name wins over a file, so that a command means the same in every folder. */
static bool is_matrix_file(const char *text)
{
    for (size_t i = 0; adiag_matrix_name(i); i++)
        if (strcasecmp(text, adiag_matrix_name(i)) == 0)
            return false;
    return strpbrk(text, "./") || access(text, F_OK) == 0;
}

static error_t parse_scoring(input_settings *self, int key, const char *value)
{
    adiag_scoring_options *scoring = &self->scoring;
    static const char *const sides[] = {[ADIAG_WILDCARDS_NONE] = "none",
                                        [ADIAG_WILDCARDS_QUERY] = "query",
                                        [ADIAG_WILDCARDS_TARGET] = "target",
                                        [ADIAG_WILDCARDS_BOTH] = "both"};
    switch (key) {
    case KEY_WILDCARDS:
        scoring->wildcards = (adiag_wildcards)parse_choice("side", value, sides, COUNT_OF(sides));
        self->wildcards_given = true;
        return 0;
    case KEY_ALPHABET:
        scoring->alphabet = parse_alphabet(value);
        return 0;
    case KEY_PRESET:
        scoring->preset = adiag_preset_name(parse_listed("preset", value, adiag_preset_name));
        return 0;
    case KEY_MODE:
        scoring->mode =
            (adiag_mode)(ADIAG_MODE_LOCAL + parse_listed("mode", value, adiag_mode_name));
        return 0;
    case KEY_FREE_ENDS:
        scoring->free_ends = parse_free_ends(value);
        return 0;
    case KEY_MATCH:
        scoring->match = parse_number("--match", value);
        return 0;
    case KEY_MISMATCH:
        scoring->mismatch = parse_number("--mismatch", value);
        return 0;
    case KEY_MATRIX:
        self->matrix_is_file = is_matrix_file(value);
        scoring->matrix = self->matrix_is_file
                              ? value
                              : adiag_matrix_name(parse_listed("matrix", value, adiag_matrix_name));
        return 0;
    case KEY_GAP_OPEN:
        scoring->gap_open = parse_number("--gap-open", value);
        return 0;
    case KEY_GAP_EXTEND:
        scoring->gap_extend = parse_number("--gap-extend", value);
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

/* Two readers of one pipe would each get a part of it, whatever they call it. */
static void refuse_shared_pipe(const char *one, const char *other)
{
    struct stat first, second;
    if (stat_input(one, &first) && (S_ISFIFO(first.st_mode) || S_ISSOCK(first.st_mode)) &&
        stat_input(other, &second) && same_file(&first, &second))
        usage_error("'%s' and '%s' are one pipe, which can feed only one input", one, other);
}

static void list_paths(input_settings *self)
{
    self->paths[2] = self->matrix_is_file ? self->scoring.matrix : NULL;
    if (self->literal)
        return;
    memcpy(self->paths, self->arguments, sizeof(self->arguments));
    if (self->arguments[TARGET] && strcmp(self->arguments[QUERY], "-") == 0 &&
        strcmp(self->arguments[TARGET], "-") == 0)
        usage_error("only one input can be standard input");
    for (size_t i = 0; i < PAIR_PATHS; i++)
        refuse_shared_pipe(self->paths[i], self->paths[(i + 1) % PAIR_PATHS]);
}

static error_t parse_pair(int key, char *value, struct argp_state *state)
{
    static const char *const masks[] = {"none", "lowercase"};
    input_settings *self = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        *self = (input_settings){.scoring = ADIAG_SCORING_OPTIONS_INIT};
        return 0;
    case KEY_LITERAL:
        self->literal = true;
        return 0;
    case KEY_MASK:
        self->mask_lowercase = parse_choice("mask", value, masks, COUNT_OF(masks)) == 1;
        return 0;
    case KEY_QUERY_REGION:
    case KEY_TARGET_REGION:
        self->regions[key == KEY_QUERY_REGION ? QUERY : TARGET] = value;
        return 0;
    case ARGP_KEY_ARG:
        if (self->arguments[TARGET])
            return ARGP_ERR_UNKNOWN;
        self->arguments[self->arguments[QUERY] ? TARGET : QUERY] = value;
        return 0;
    case ARGP_KEY_END:
        list_paths(self);
        return 0;
    default:
        return parse_scoring(self, key, value);
    }
}

const struct argp pair_argp = {.options = options, .parser = parse_pair};
