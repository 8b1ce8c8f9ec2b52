#include "cli/comparison_options.h"

#include "base/numbers.h"
#include "cli/messages.h"
#include "cli/option_values.h"

#include <string.h>

enum { KEY_STRAND = 256, KEY_SCORE_ONLY, KEY_MIN_SCORE, KEY_PART };

static const struct argp_option options[] = {
    {NULL, 0, NULL, 0, "Results:", 3},
    {"strand", KEY_STRAND, "STRAND", 0,
     "For DNA: forward (default of align), reverse, or both for the better one (default of search)",
     0},
    {"score-only", KEY_SCORE_ONLY, NULL, 0, "No coordinates and no CIGAR, which is faster", 0},
    {"min-score", KEY_MIN_SCORE, "S", 0, "Leave out alignments that score below S", 0},
    {"part", KEY_PART, "K/N", 0,
     "Only the K-th of N runs of queries; the parts' rows, in order, are those of one whole run",
     0},
    {"format", 'f', "FORMAT", 0,
     "pretty (default of align), tsv (default of search), blast6, paf, sam, bam, json, fasta or "
     "identity-matrix; else the extension of --output decides",
     0},
    {0},
};

static const char *format_name(size_t index)
{
    return report_format_at(index) ? report_format_at(index)->name : NULL;
}

static void parse_part(comparison_options *self, const char *value)
{
    const char *slash = strchr(value, '/');
    if (!slash)
        usage_error("--part needs K/N, such as 3/16, not '%s'", value);
    char part[32];
    snprintf(part, sizeof(part), "%.*s", (int)(slash - value), value);
    self->parts = (uint32_t)parse_count("--part", slash + 1, 1, UINT32_MAX);
    self->part = (uint32_t)parse_count("--part", part, 1, self->parts);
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
        self->filter = (row_filter){ADIAG_UNSET, ADIAG_UNSET};
        state->child_inputs[0] = &self->pair;
        state->child_inputs[1] = &self->common;
        return 0;
    case KEY_STRAND:
        self->how.strand = (adiag_strand)parse_choice("strand", value, strands, COUNT_OF(strands));
        self->strand_given = true;
        return 0;
    case KEY_SCORE_ONLY:
        self->how.score_only = true;
        return 0;
    case KEY_MIN_SCORE:
        self->filter.min_score = parse_number("--min-score", value);
        return 0;
    case KEY_PART:
        parse_part(self, value);
        return 0;
    case 'f':
        self->format = report_format_at(parse_listed("format", value, format_name));
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static const struct argp_child children[] = {{.argp = &pair_argp}, {.argp = &common_argp}, {0}};

const struct argp comparison_argp = {
    .options = options, .parser = parse_option, .children = children};

static void check_arguments(const comparison_options *self)
{
    const pair_options *pair = &self->pair;
    if (self->parts && (self->paired || self->all_vs_all))
        usage_error("--part cannot go with %s", self->paired ? "--paired" : "--all-vs-all");
    if (!self->all_vs_all) {
        if (!pair->arguments[TARGET])
            usage_error("%s", self->search
                                  ? "search needs QUERY and DATABASE; see 'antidiag search --help'"
                                  : "align needs QUERY and TARGET; see 'antidiag align --help'");
        return;
    }
    const char *rival = self->paired                                    ? "--paired"
                        : pair->literal                                 ? "--literal"
                        : pair->regions[QUERY] || pair->regions[TARGET] ? "a region"
                                                                        : NULL;
    if (rival)
        usage_error("--all-vs-all cannot go with %s", rival);
    if (!pair->arguments[QUERY] || pair->arguments[TARGET])
        usage_error("--all-vs-all needs exactly one file");
}

static void settle_identity_matrix(comparison_options *self)
{
    adiag_scoring_options *scoring = &self->pair.scoring;
    if (!self->all_vs_all)
        usage_error("the identity-matrix format needs align --all-vs-all");
    if (!isnan(self->filter.min_score))
        usage_error("--min-score would leave holes in an identity matrix");
    /* needle is the one preset that is end to end already. */
    const bool needle = scoring->preset && strcmp(scoring->preset, "needle") == 0;
    if (scoring->mode == ADIAG_MODE_DEFAULT && !needle)
        scoring->mode = ADIAG_MODE_GLOBAL;
}

void settle_comparison_options(comparison_options *self)
{
    check_arguments(self);
    if (!self->format)
        self->format = report_format_of_path(self->common.output);
    if (!self->format)
        self->format = self->search || self->how.score_only ? &tsv_report : &pretty_report;
    if (self->how.score_only && !self->format->allows_score_only)
        usage_error("--score-only cannot go with the %s format, which needs the alignment",
                    self->format->name);
    if (self->format == &identity_matrix_report)
        settle_identity_matrix(self);
}
