#include "cli/comparison_options.h"

#include "base/numbers.h"
#include "cli/messages.h"
#include "cli/option_values.h"
#include "cli/pair_options.h"

#include <string.h>

enum {
    KEY_STRAND = 256,
    KEY_CIRCULAR,
    KEY_ALL_HITS,
    KEY_SPLIT,
    KEY_MAX_DIFFERENCES,
    KEY_MAX_DROP,
    KEY_PART,
    KEY_MIN_SCORE,
    KEY_MAX_EVALUE,
    KEY_MIN_IDENTITY,
    KEY_MIN_COVERAGE,
    KEY_IDENTITY_OF,
    KEY_COMPOSITION,
    KEY_SCORE_ONLY,
    KEY_COLUMNS,
    KEY_MAPQ
};
enum { MOST_DIFFERENCES = 1000000 };

static const struct argp_option options[] = {
    {NULL, 0, NULL, 0, "What to find:", 3},
    {"strand", KEY_STRAND, "STRAND", 0,
     "For DNA: forward, reverse or both. The default is both in search and under --all-hits and "
     "--split, and else forward",
     0},
    {"circular", KEY_CIRCULAR, NULL, 0, "The targets are circles: align across their origin too",
     0},
    {"all-hits", KEY_ALL_HITS, NULL, 0,
     "Every place in a target where the query passes the filters, as for gene copies", 0},
    {"split", KEY_SPLIT, NULL, 0,
     "Each stretch of the query at its own best place, as for genomes with inversions", 0},
    {"max-differences", KEY_MAX_DIFFERENCES, "K", 0,
     "Every site of a primer or guide within K edits; its ambiguity codes are wildcards", 0},
    {"max-drop", KEY_MAX_DROP, "S", 0,
     "Under --all-hits and --split, cut a local alignment where its score falls by more than S "
     "(default: 200 times the highest score of two letters)",
     0},
    {"part", KEY_PART, "K/N", 0,
     "Only the K-th of N runs of queries; the parts' rows, in order, are those of one whole run",
     0},
    {NULL, 0, NULL, 0, "Filters:", 4},
    {"min-score", KEY_MIN_SCORE, "S", 0, "Leave out alignments that score below S", 0},
    {"max-evalue", KEY_MAX_EVALUE, "E", 0,
     "Leave out those with an E-value above E. Under --all-hits and --split it is 0.001 unless "
     "--min-score is given",
     0},
    {"min-identity", KEY_MIN_IDENTITY, "P", 0, "Leave out those under P percent identity", 0},
    {"min-coverage", KEY_MIN_COVERAGE, "P", 0,
     "Leave out those that cover under P percent of the query", 0},
    {NULL, 0, NULL, 0, "Output:", 5},
    {"format", 'f', "FORMAT", 0,
     "By default the extension of --output decides, and else it is pretty in align and tsv in "
     "search. One of",
     0},
    {"columns", KEY_COLUMNS, "LIST", 0,
     "The columns of tsv and json, with commas between; a leading + adds to the usual ones. Any of",
     0},
    {"identity-of", KEY_IDENTITY_OF, "WHAT", 0,
     "Count matches against the alignment's columns (alignment, the default), those and the "
     "unaligned letters as needle does (whole), or the shorter sequence (shorter)",
     0},
    {"composition", KEY_COMPOSITION, "HOW", 0,
     "auto (default) corrects the E-values of proteins with a biased composition; off does not", 0},
    {"mapq", KEY_MAPQ, "N", 0, "The mapping quality in sam, bam and paf (default: 255, unknown)",
     0},
    {"score-only", KEY_SCORE_ONLY, NULL, 0, "No coordinates and no CIGAR, which is faster", 0},
    {0},
};

static const char *format_name(size_t index)
{
    return report_format_at(index) ? report_format_at(index)->name : NULL;
}

static char *complete_help(int key, const char *text, void *input)
{
    (void)input;
    if (key == 'f' || key == KEY_COLUMNS)
        return help_with_names(text, key == 'f' ? format_name : column_name);
    return text ? strdup(text) : NULL;
}

static void parse_part(comparison_options *self, const char *value)
{
    const char *slash = strchr(value, '/');
    char part[32];
    if (!slash || (size_t)(slash - value) >= sizeof(part))
        usage_error("--part needs K/N, such as 3/16, not '%s'", value);
    snprintf(part, sizeof(part), "%.*s", (int)(slash - value), value);
    self->parts = (uint32_t)parse_count("--part", slash + 1, 1, UINT32_MAX);
    self->part = (uint32_t)parse_count("--part", part, 1, self->parts);
}

static double parse_not_negative(const char *option, const char *value)
{
    const double number = parse_number(option, value);
    if (number < 0)
        usage_error("%s cannot be negative", option);
    return number;
}

static double parse_percent(const char *option, const char *value)
{
    const double number = parse_number(option, value);
    if (number < 0 || number > 100)
        usage_error("%s needs a percentage from 0 to 100, not '%s'", option, value);
    return number;
}

static error_t parse_filter(adiag_filter *filter, int key, const char *value)
{
    switch (key) {
    case KEY_MIN_SCORE:
        filter->min_score = parse_number("--min-score", value);
        return 0;
    case KEY_MAX_EVALUE:
        filter->max_evalue = parse_not_negative("--max-evalue", value);
        return 0;
    case KEY_MIN_IDENTITY:
        filter->min_identity = parse_percent("--min-identity", value);
        return 0;
    case KEY_MIN_COVERAGE:
        filter->min_coverage = parse_percent("--min-coverage", value);
        return 0;
    case KEY_MAX_DROP:
        filter->max_drop = parse_not_negative("--max-drop", value);
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static error_t parse_output(comparison_options *self, int key, const char *value)
{
    static const char *const bases[] = {[ADIAG_IDENTITY_OF_ALIGNMENT] = "alignment",
                                        [ADIAG_IDENTITY_OF_WHOLE] = "whole",
                                        [ADIAG_IDENTITY_OF_SHORTER] = "shorter"};
    static const char *const corrections[] = {
        [ADIAG_COMPOSITION_AUTO] = "auto", [ADIAG_COMPOSITION_OFF] = "off"};
    switch (key) {
    case 'f':
        self->format = report_format_at(parse_listed("format", value, format_name));
        return 0;
    case KEY_COLUMNS:
        self->column_names = value;
        return 0;
    case KEY_IDENTITY_OF:
        self->filter.identity_of = (adiag_identity_of)parse_choice("value of --identity-of", value,
                                                                   bases, COUNT_OF(bases));
        self->given.identity_of = true;
        return 0;
    case KEY_COMPOSITION:
        self->pair.scoring.composition = (adiag_composition)parse_choice(
            "value of --composition", value, corrections, COUNT_OF(corrections));
        return 0;
    case KEY_MAPQ:
        self->mapq = (int)parse_count("--mapq", value, 0, UNKNOWN_MAPPING_QUALITY);
        self->given.mapq = true;
        return 0;
    case KEY_SCORE_ONLY:
        self->how.score_only = true;
        return 0;
    default:
        return parse_filter(&self->filter, key, value);
    }
}

static error_t parse_option(int key, char *value, struct argp_state *state)
{
    static const char *const strands[] = {[ADIAG_STRAND_FORWARD] = "forward",
                                          [ADIAG_STRAND_REVERSE] = "reverse",
                                          [ADIAG_STRAND_BOTH] = "both"};
    comparison_options *self = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        self->how = (adiag_align_options)ADIAG_ALIGN_OPTIONS_INIT;
        self->how.strand = ADIAG_STRAND_DEFAULT;
        self->filter = (adiag_filter)ADIAG_FILTER_INIT;
        self->mapq = UNKNOWN_MAPPING_QUALITY;
        state->child_inputs[0] = &self->pair;
        state->child_inputs[1] = &self->common;
        return 0;
    case KEY_STRAND:
        self->how.strand = (adiag_strand)parse_choice("strand", value, strands, COUNT_OF(strands));
        return 0;
    case KEY_CIRCULAR:
        self->how.topology = ADIAG_CIRCULAR;
        return 0;
    case KEY_ALL_HITS:
        self->all_hits = true;
        return 0;
    case KEY_SPLIT:
        self->split = true;
        return 0;
    case KEY_MAX_DIFFERENCES:
        self->max_differences =
            (unsigned)parse_count("--max-differences", value, 0, MOST_DIFFERENCES);
        self->given.max_differences = true;
        return 0;
    case KEY_PART:
        parse_part(self, value);
        return 0;
    default:
        return parse_output(self, key, value);
    }
}

static const struct argp_child children[] = {{.argp = &pair_argp}, {.argp = &common_argp}, {0}};

const struct argp comparison_argp = {
    .options = options, .parser = parse_option, .children = children, .help_filter = complete_help};
