/* antidiag search: its own options and help. The rest it shares with align, in comparison.c. */
#include "pipeline/search.h"
#include "cli/commands.h"
#include "cli/comparison.h"
#include "cli/messages.h"
#include "cli/option_values.h"

enum { KEY_TOP = 256, KEY_MAX_EVALUE };

static const struct argp_option options[] = {
    {"top", KEY_TOP, "N", 0, "Keep each query's best N targets (default 10)", 0},
    {"max-evalue", KEY_MAX_EVALUE, "E", 0, "Leave out hits with an E-value above E", 0},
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
        self->wanted.how.top = parse_count("--top", value, 1, UINT32_MAX);
        return 0;
    case KEY_MAX_EVALUE:
        self->wanted.filter.max_evalue = parse_number("--max-evalue", value);
        if (self->wanted.filter.max_evalue < 0)
            usage_error("--max-evalue cannot be negative");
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
    .doc = "Find each query's best targets in a database, by exact alignment with all of them.\v"
           "Inputs are FASTA, FASTQ, SAM or BAM, plain or gzip; - is standard input.\n\n"
           "Examples:\n"
           "  antidiag search --top 3 data/examples/hba.fa data/examples/globins.fa\n"
           "  antidiag search --max-evalue 1e-5 -f blast6 \\\n"
           "      data/examples/hba.fa data/examples/globins.fa\n"
           "  antidiag search -f paf data/examples/reads.fq data/examples/mt-human.fa",
    .children = children,
};

int run_search(int argc, char **argv)
{
    comparison_options chosen = {.wanted.search = true};
    parse_command_line(&search_argp, argc, argv, &chosen);
    return run_comparison(&chosen, search_database);
}
