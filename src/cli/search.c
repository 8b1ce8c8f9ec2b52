/* antidiag search: its own options and help. The rest it shares with align, in comparison.c. */
#include "cli/commands.h"
#include "cli/comparison.h"
#include "cli/pair_options.h"

static const char help[] =
    "Find each query's best targets in a database, by exact alignment with all of "
    "them.\v" INPUT_HELP "Examples:\n"
    "  antidiag search --top 3 data/examples/hba.fa data/examples/globins.fa\n"
    "  antidiag search --top all --max-evalue 1e-5 -f blast6 \\\n"
    "      data/examples/hba.fa data/examples/globins.fa\n"
    "  antidiag search -f paf data/examples/reads.fq data/examples/mt-human.fa";

int run_search(int argc, char **argv)
{
    comparison_options chosen = {.search = true};
    syntax words = {"QUERY DATABASE", .help = help};
    add_topic(&words, ADIAG_TOPIC_SEARCH, &chosen.pair);
    parse_comparison(&words, &chosen, argc, argv);
    return run_comparison(&chosen, search_database);
}
