#include "cli/table_options.h"

#include "base/numbers.h"
#include "cli/messages.h"
#include "cli/option_values.h"

enum { KEY_DECIMAL = 256 };

static const struct argp_option options[] = {
    {"decimal", KEY_DECIMAL, "MARK", 0, "The decimal mark in text: auto (default), point or comma",
     0},
    {0},
};

static error_t parse_table(int key, char *value, struct argp_state *state)
{
    static const char *const marks[] = {
        [DECIMAL_AUTO] = "auto", [DECIMAL_POINT] = "point", [DECIMAL_COMMA] = "comma"};
    table_options *self = state->input;
    if (key == ARGP_KEY_INIT)
        *self = (table_options){.max_values = SIZE_MAX, .warn = warning_callback};
    else if (key == KEY_DECIMAL)
        self->decimal = (decimal_mark)parse_choice("decimal mark", value, marks, COUNT_OF(marks));
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

const struct argp table_argp = {.options = options, .parser = parse_table};
