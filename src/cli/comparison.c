#include "cli/comparison.h"

#include "base/numbers.h"
#include "base/status.h"
#include "cli/invocation.h"
#include "cli/messages.h"
#include "cli/option_values.h"
#include "cli/pair_options.h"

#include <string.h>
#include <unistd.h>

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
        self->wanted.how = (adiag_align_options)ADIAG_ALIGN_OPTIONS_INIT;
        self->wanted.filter = (adiag_filter)ADIAG_FILTER_INIT;
        state->child_inputs[0] = &self->pair;
        state->child_inputs[1] = &self->common;
        return 0;
    case KEY_STRAND:
        self->wanted.how.strand =
            (adiag_strand)parse_choice("strand", value, strands, COUNT_OF(strands));
        self->strand_given = true;
        return 0;
    case KEY_SCORE_ONLY:
        self->wanted.how.score_only = true;
        return 0;
    case KEY_MIN_SCORE:
        self->wanted.filter.min_score = parse_number("--min-score", value);
        return 0;
    case KEY_PART:
        parse_part(self, value);
        return 0;
    case 'f':
        self->wanted.format = report_format_at(parse_listed("format", value, format_name));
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
    const input_settings *pair = &self->pair;
    if (self->parts && (self->paired || self->all_vs_all))
        usage_error("--part cannot go with %s", self->paired ? "--paired" : "--all-vs-all");
    if (!self->all_vs_all) {
        if (!pair->arguments[TARGET])
            usage_error("%s", self->wanted.search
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
    if (!isnan(self->wanted.filter.min_score))
        usage_error("--min-score would leave holes in an identity matrix");
    /* needle is the one preset that is end to end already. */
    const bool needle = scoring->preset && strcmp(scoring->preset, "needle") == 0;
    if (scoring->mode == ADIAG_MODE_DEFAULT && !needle)
        scoring->mode = ADIAG_MODE_GLOBAL;
}

static void settle_options(comparison_options *self)
{
    check_arguments(self);
    if (!self->wanted.format)
        self->wanted.format = report_format_of_path(self->common.output);
    if (!self->wanted.format)
        self->wanted.format =
            self->wanted.search || self->wanted.how.score_only ? &tsv_report : &pretty_report;
    if (self->wanted.how.score_only && !self->wanted.format->allows_score_only)
        usage_error("--score-only cannot go with the %s format, which needs the alignment",
                    self->wanted.format->name);
    if (self->wanted.format == &identity_matrix_report)
        settle_identity_matrix(self);
}

/* The checks and defaults that had to wait for the alphabet. */
static adiag_status fit_to_scoring(comparison_options *self, const adiag_scoring *scoring,
                                   adiag_error *error)
{
    pipeline_settings *wanted = &self->wanted;
    const adiag_scoring_values *values = adiag_scoring_describe(scoring);
    const bool dna = values->alphabet == ADIAG_ALPHABET_DNA;
    if (!dna && wanted->how.strand != ADIAG_STRAND_FORWARD)
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "--strand is for DNA, and this is protein");
    if (!dna && wanted->format->maps_reads)
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "the %s format is for DNA, and this is protein",
                    wanted->format->name);
    const bool filtered = !isnan(wanted->filter.max_evalue);
    if (!values->has_statistics && (filtered || wanted->format->needs_statistics))
        return FAIL(error, ADIAG_ERROR_ARGUMENT,
                    "%s needs E-values, and NCBI has none for this scoring (%.300s)",
                    filtered ? "--max-evalue" : "the blast6 format",
                    adiag_scoring_describe(scoring)->description);
    wanted->how.min_score = wanted->filter.min_score;
    if (dna && wanted->search && !self->strand_given)
        wanted->how.strand = ADIAG_STRAND_BOTH;
    wanted->strand_hint = dna && !self->strand_given && wanted->format == &pretty_report;
    return ADIAG_OK;
}

static adiag_status prepare(comparison_options *self, invocation *work, inputs *files,
                            adiag_error *error)
{
    pipeline_settings *wanted = &self->wanted;
    TRY(invocation_start(work, &self->common, self->pair.paths, PAIR_PATHS, error));
    wanted->command_line = command_line();
    wanted->compressed = wanted->format == &bam_report || is_gzip_path(self->common.output);
    if (wanted->compressed)
        TRY(expect_binary_output(work, "compressed output", error));
    TRY(open_inputs(work, files, &self->pair, true, error));
    TRY(fit_to_scoring(self, files->scoring, error));
    return self->parts
               ? sequences_keep_part(files->sources[QUERY], self->part - 1, self->parts, error)
               : ADIAG_OK;
}

int run_comparison(comparison_options *self, pipeline_driver drive)
{
    settle_options(self);
    invocation work = {0};
    pipeline stages = {.settings = &self->wanted, .run = &work.run};
    adiag_error error;
    adiag_status status = prepare(self, &work, &stages.in, &error);
    if (status == ADIAG_OK)
        status = pipeline_run(&stages, drive, &error);
    const int exit_status = invocation_finish(&work, status, &error);
    if (!pipeline_close(&stages))
        _exit(exit_status);
    return exit_status;
}
