#include "cli/request_options.h"

#include "cli/messages.h"
#include "pipeline/inputs.h"

#include <string.h>
#include <unistd.h>

enum { FIRST_KEY = 256 };

static struct argp_option scoring[ADIAG_MOST_OPTIONS], finding[ADIAG_MOST_OPTIONS],
    ranking[ADIAG_MOST_OPTIONS];

void list_request_options(void)
{
    for (size_t index = 0; adiag_option_at(index); index++) {
        const adiag_option *option = adiag_option_at(index);
        struct argp_option *row = option->topic == ADIAG_TOPIC_SEARCH    ? ranking
                                  : option->topic <= ADIAG_TOPIC_SCORING ? scoring
                                                                         : finding;
        while (row->name)
            row++;
        *row = (struct argp_option){option->name + 2, FIRST_KEY + (int)index, option->value, 0,
                                    option->help,     (int)option->topic};
    }
}

static error_t parse_option(int key, char *value, struct argp_state *state)
{
    const adiag_option *option = adiag_option_at((size_t)key - FIRST_KEY);
    if (!option)
        return ARGP_ERR_UNKNOWN;
    input_settings *self = state->input;
    adiag_error error;
    const adiag_status status = adiag_request_set(&self->request, option->name, value, &error);
    if (strcmp(option->name, "--matrix") == 0) {
        /* A built-in name wins over a file, so that a command means the same in every folder. */
        self->matrix_is_file =
            status != ADIAG_OK && (strpbrk(value, "./") || access(value, F_OK) == 0);
        if (self->matrix_is_file) {
            self->request.scoring.matrix = value;
            return 0;
        }
    }
    end_on_mistake(status, &error);
    return 0;
}

const struct argp scoring_argp = {.options = scoring, .parser = parse_option};
const struct argp finding_argp = {.options = finding, .parser = parse_option};
const struct argp ranking_argp = {.options = ranking, .parser = parse_option};
