/* antidiag align: its own options and help. The rest it shares with search, in comparison.c. */
#include "cli/command_line.h"
#include "cli/commands.h"
#include "cli/comparison.h"
#include "pipeline/pairings.h"

enum { KEY_PAIRED = 256, KEY_ALL_VS_ALL };

static const struct argp_option options[] = {
    {"paired", KEY_PAIRED, NULL, 0, "Align record i of QUERY with record i of TARGET only", 0},
    {"all-vs-all", KEY_ALL_VS_ALL, NULL, 0, "Align each pair of records in one file, once", 0},
    {0},
};

static error_t parse_option(int key, char *value, struct argp_state *state)
{
    (void)value;
    comparison_options *self = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = self;
        return 0;
    case KEY_PAIRED:
        self->paired = true;
        return 0;
    case KEY_ALL_VS_ALL:
        self->all_vs_all = true;
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static const struct argp_child children[] = {{.argp = &comparison_argp}, {0}};

static const struct argp align_argp = {
    .options = options,
    .parser = parse_option,
    .args_doc = "QUERY TARGET\n--all-vs-all FILE",
    .doc =
        "Align every query with every target, and show the alignments.\v" INPUT_HELP "Examples:\n"
        "  antidiag align --literal GATTACAGATTACA GATTACGATTACA\n"
        "  antidiag align --preset needle data/examples/hba.fa data/examples/hbb.fa\n"
        "  antidiag align --mode glocal --strand both -f sam \\\n"
        "      data/examples/reads.fq data/examples/mt-human.fa\n"
        "  antidiag align --circular --strand both -f vcf \\\n"
        "      data/examples/clone.fa data/examples/plasmid.embl\n"
        "  antidiag align --max-differences 3 -f tsv \\\n"
        "      data/examples/primers.fa data/examples/mt-human.fa\n"
        "  antidiag align --split -f summary \\\n"
        "      data/examples/pylori-g27.fa data/examples/pylori-sjm180.fa\n"
        "  antidiag align --all-vs-all -f identity-matrix data/examples/globins.fa",
    .children = children,
};

int run_align(int argc, char **argv)
{
    comparison_options chosen = {0};
    parse_command_line(&align_argp, argc, argv, &chosen);
    return run_comparison(&chosen, chosen.paired       ? align_paired
                                   : chosen.all_vs_all ? align_all_vs_all
                                                       : align_each_with_each);
}
