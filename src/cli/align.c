/* antidiag align: its own options and help. The rest it shares with search, in comparison.c. */
#include "cli/commands.h"
#include "cli/comparison.h"

static const char help[] =
    "Align every query with every target, and show the alignments.\v" INPUT_HELP "Examples:\n"
    "  antidiag align --literal GATTACAGATTACA GATTACGATTACA\n"
    "  antidiag align --preset needle data/examples/hba.fa data/examples/hbb.fa\n"
    "  antidiag align --mode glocal -f sam \\\n"
    "      data/examples/reads.fq data/examples/mt-human.fa\n"
    "  antidiag align -f vcf \\\n"
    "      data/examples/clone.fa data/examples/plasmid.embl\n"
    "  antidiag align --max-differences 3 -f tsv \\\n"
    "      data/examples/primers.fa data/examples/mt-human.fa\n"
    "  antidiag align --split -f summary \\\n"
    "      data/examples/pylori-g27.fa data/examples/pylori-sjm180.fa\n"
    "  antidiag align --all-vs-all -f identity-matrix data/examples/globins.fa";

int run_align(int argc, char **argv)
{
    comparison_options chosen = {0};
    syntax words = {"QUERY TARGET\n--all-vs-all FILE", .help = help};
    add_option(&words, "--paired", NULL, take_switch, &chosen.paired,
               "Align record i of QUERY with record i of TARGET only");
    add_option(&words, "--all-vs-all", NULL, take_switch, &chosen.all_vs_all,
               "Align each pair of records in one file, once");
    parse_comparison(&words, &chosen, argc, argv);
    return run_comparison(&chosen, chosen.paired       ? align_paired
                                   : chosen.all_vs_all ? align_all_vs_all
                                                       : align_each_with_each);
}
