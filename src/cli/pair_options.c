#include "cli/pair_options.h"

#include "base/numbers.h"
#include "cli/messages.h"
#include "cli/option_values.h"
#include "cli/request_options.h"
#include "io/same_file.h"

#include <string.h>

enum { KEY_LITERAL = 256, KEY_QUERY_REGION, KEY_TARGET_REGION, KEY_MASK };

static const struct argp_option options[] = {
    {NULL, 0, NULL, 0, "Input:", 1},
    {"literal", KEY_LITERAL, NULL, 0, "The arguments are sequences, not files", 0},
    {"query-region", KEY_QUERY_REGION, "REGION", 0, "Only this NAME[:FROM-TO] of the queries", 0},
    {"target-region", KEY_TARGET_REGION, "REGION", 0, "The same for the targets", 0},
    {"mask", KEY_MASK, "WHAT", 0,
     "lowercase reads lower-case letters as N or X; the default is none", 0},
    {NULL, 0, NULL, 0, "Scoring (a gap of k letters costs open + k * extend):", 2},
    {0},
};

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
    self->paths[2] = self->matrix_is_file ? self->request.scoring.matrix : NULL;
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
        *self = (input_settings){.request = ADIAG_REQUEST_INIT};
        state->child_inputs[0] = self;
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
        return ARGP_ERR_UNKNOWN;
    }
}

static const struct argp_child children[] = {{.argp = &scoring_argp}, {0}};

const struct argp pair_argp = {.options = options, .parser = parse_pair, .children = children};
