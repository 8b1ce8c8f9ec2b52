/* The options that align and search share. */
#ifndef CLI_COMPARISON_OPTIONS_H
#define CLI_COMPARISON_OPTIONS_H

#include "cli/invocation.h"
#include "io/alignments/report.h"

#define INPUT_HELP                                                                            \
    "Inputs are FASTA, FASTQ, GenBank, EMBL, ABIF, SAM or BAM, plain or gzip; - is standard " \
    "input.\n\n"

/* Starts as {0} but for `search`. */
typedef struct comparison_options {
    bool search;
    common_options common;
    input_settings pair;
    bool paired, all_vs_all;
    uint32_t part, parts; /* of the queries, from 1; 0 for all of them */

    const report_format *format;
    column_list columns;
    const char *column_names; /* NULL: the default */
    int mapq;
    bool mapq_given;
} comparison_options;

/* As parse_command, with these options too. */
void parse_comparison(syntax *words, comparison_options *self, int argc, char **argv);

#endif
