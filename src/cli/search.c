/* antidiag search: its own options and help. The rest it shares with align, in comparison.c. */
#include "pipeline/search.h"
#include "cli/command_line.h"
#include "cli/commands.h"
#include "cli/comparison.h"
#include "cli/request_options.h"

static error_t share_input(int key, char *value, struct argp_state *state)
{
    (void)value;
    if (key != ARGP_KEY_INIT)
        return ARGP_ERR_UNKNOWN;
    comparison_options *self = state->input;
    state->child_inputs[0] = &self->pair;
    state->child_inputs[1] = self;
    return 0;
}

static const struct argp_child children[] = {
    {.argp = &ranking_argp}, {.argp = &comparison_argp}, {0}};

static const struct argp search_argp = {
    .parser = share_input,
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
