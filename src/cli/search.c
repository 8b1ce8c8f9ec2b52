/* antidiag search: its own options and help. The rest it shares with align, in comparison.c. */
#include "pipeline/search.h"
#include "cli/command_line.h"
#include "cli/commands.h"
#include "cli/comparison.h"
#include "cli/option_values.h"

#include <strings.h>

enum { KEY_TOP = 256 };

static const struct argp_option options[] = {
    {"top", KEY_TOP, "N|all", 0,
     "Keep each query's best N targets that pass the filters (default: 10)", 0},
    {0},
};

static error_t parse_option(int key, char *value, struct argp_state *state)
{
    comparison_options *self = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = self;
        return 0;
    case KEY_TOP:
        self->how.top = strcasecmp(value, "all") == 0 ? ADIAG_TOP_ALL
                                                      : parse_count("--top", value, 1, UINT32_MAX);
        self->given.top = true;
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static const struct argp_child children[] = {{.argp = &comparison_argp}, {0}};

static const struct argp search_argp = {
    .options = options,
    .parser = parse_option,
    .args_doc = "QUERY DATABASE",
    .doc = "Find each query's best targets in a database, by exact alignment with all of "
           "them.\v" INPUT_HELP "Examples:\n"
           "  antidiag search --top 3 data/examples/hba.fa data/examples/globins.fa\n"
           "  antidiag search --top all --max-evalue 1e-5 -f blast6 \\\n"
           "      data/examples/hba.fa data/examples/globins.fa\n"
           "  antidiag search -f paf data/examples/reads.fq data/examples/mt-human.fa",
    .children = children,
};

int run_search(int argc, char **argv)
{
    comparison_options chosen = {.search = true};
    parse_command_line(&search_argp, argc, argv, &chosen);
    return run_comparison(&chosen, search_database);
}
