/* antidiag align and antidiag search, which compare two sets of sequences: their options, the
 * checks of those, and the run of the pipeline with the driver that each needs. */
#include "base/status.h"
#include "cli/invocation.h"
#include "cli/messages.h"
#include "io/alignments/report.h"
#include "pipeline/pipeline.h"

#include <string.h>
#include <unistd.h>

#define INPUT_HELP                                                                                 \
    "Inputs are FASTA, FASTQ, GenBank, EMBL, ABIF, SAM or BAM, plain or under gzip, xz, bzip2 or " \
    "zstd; - is standard input.\n\n"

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

/* ---- The options ---- */

static const char *format_name(size_t index)
{
    return report_format_at(index) ? report_format_at(index)->name : NULL;
}

static void take_part(const char *option, const char *value, void *field)
{
    comparison_options *self = field;
    const char *slash = strchr(value, '/');
    char part[32];
    if (!slash || (size_t)(slash - value) >= sizeof(part))
        usage_error("--part needs K/N, such as 3/16, not '%s'", value);
    snprintf(part, sizeof(part), "%.*s", (int)(slash - value), value);
    self->parts = (uint32_t)parse_count(option, slash + 1, 1, UINT32_MAX);
    self->part = (uint32_t)parse_count(option, part, 1, self->parts);
}

static void take_format(const char *option, const char *value, void *field)
{
    *(const report_format **)field = report_format_at(parse_listed(option + 2, value, format_name));
}

static void take_mapq(const char *option, const char *value, void *field)
{
    comparison_options *self = field;
    self->mapq = (int)parse_count(option, value, 0, UNKNOWN_MAPPING_QUALITY);
    self->mapq_given = true;
}

static void parse_comparison(syntax *words, comparison_options *self, int argc, char **argv)
{
    const word_list names = list_words(format_name);
    char formats[1024], columns[1024];
    snprintf(formats, sizeof formats,
             "By default the extension of --output decides, and else it is pretty in align and tsv "
             "in search. One of %s",
             join_words(names.at, names.count).text);
    snprintf(columns, sizeof columns,
             "The columns of tsv and json, with commas between; a leading + adds to the usual "
             "ones. Any of %s",
             join_words(list_words(column_name).at, COLUMN_COUNT).text);
    self->mapq = UNKNOWN_MAPPING_QUALITY;
    add_heading(words, ADIAG_TOPIC_FINDING, "What to find:");
    add_topic(words, ADIAG_TOPIC_FINDING, &self->pair);
    add_option(words, "--part", "K/N", take_part, self,
               "Only the K-th of N runs of queries; the parts' rows, in order, are those of one "
               "whole run");
    add_heading(words, ADIAG_TOPIC_FILTER, "Filters:");
    add_topic(words, ADIAG_TOPIC_FILTER, &self->pair);
    add_heading(words, ADIAG_TOPIC_OUTPUT, "Output:");
    add_topic(words, ADIAG_TOPIC_OUTPUT, &self->pair);
    add_option(words, "--format", "FORMAT", take_format, &self->format, formats);
    add_letter(words, 'f');
    add_option(words, "--columns", "LIST", take_text, &self->column_names, columns);
    add_option(words, "--mapq", "N", take_mapq, self,
               "One mapping quality for all of sam, bam or paf. By default search gives 0 to 60, "
               "and align and --split 255, for unknown");
    parse_pair_command(words, &self->pair, &self->common, argc, argv);
}

/* ---- What the files and formats need of the other options ---- */

/* Refuses two options together. Either is NULL if it was not given. */
static void refuse(const char *option, const char *other)
{
    if (option && other)
        usage_error("%s cannot go with %s", option, other);
}

static void check_arguments(const comparison_options *self)
{
    const input_settings *pair = &self->pair;
    if (self->parts)
        refuse("--part", self->paired ? "--paired" : self->all_vs_all ? "--all-vs-all" : NULL);
    if (!self->all_vs_all) {
        if (!pair->arguments[TARGET])
            usage_error("%s", self->search
                                  ? "search needs QUERY and DATABASE; see 'antidiag search --help'"
                                  : "align needs QUERY and TARGET; see 'antidiag align --help'");
        return;
    }
    refuse("--all-vs-all", self->paired                                    ? "--paired"
                           : pair->literal                                 ? "--literal"
                           : pair->regions[QUERY] || pair->regions[TARGET] ? "a region"
                                                                           : NULL);
    if (!pair->arguments[QUERY] || pair->arguments[TARGET])
        usage_error("--all-vs-all needs exactly one file");
}

static void settle_identity_matrix(comparison_options *self)
{
    adiag_request *request = &self->pair.request;
    adiag_scoring_options *scoring = &request->scoring;
    if (!self->all_vs_all)
        usage_error("the identity-matrix format needs align --all-vs-all");
    refuse(adiag_request_option(request, ADIAG_OPTION_HITS),
           "an identity matrix, which has one alignment for each pair");
    const char *filter = adiag_request_option(request, ADIAG_OPTION_FILTERS);
    if (filter)
        usage_error("%s would leave holes in an identity matrix", filter);
    /* needle is the one preset that is end to end already, with free overhangs. */
    const bool needle = scoring->preset && strcmp(scoring->preset, "needle") == 0;
    if (scoring->mode == ADIAG_MODE_DEFAULT && !needle)
        scoring->mode = ADIAG_MODE_GLOBAL;
    request->options.detail = ADIAG_DETAIL_TOTALS;
}

/* The column and the option each bring the other. */
static void settle_columns(comparison_options *self)
{
    adiag_align_options *options = &self->pair.request.options;
    if (!self->column_names && options->mapping_quality && self->format->has_columns)
        self->column_names = "+mapq";
    adiag_error error;
    if (self->column_names)
        end_on_mistake(parse_columns(self->column_names, self->search, &self->columns, &error),
                       &error);
    if (!has_column(&self->columns, COLUMN_MAPQ))
        return;
    if (!self->search || options->score_only || options->hits == ADIAG_HITS_SPLIT)
        usage_error("the column mapq is for search, without --split or --score-only");
    options->mapping_quality = true;
}

static void settle_format(comparison_options *self)
{
    const bool score_only = self->pair.request.options.score_only;
    if (!self->format)
        self->format = report_format_of_path(self->common.output);
    if (!self->format)
        self->format =
            self->search || score_only || self->column_names ? &tsv_report : &pretty_report;
    const report_format *format = self->format;
    if (score_only && !format->allows_score_only)
        usage_error("--score-only cannot go with the %s format, which needs the alignment",
                    format->name);
    if (self->column_names && !format->has_columns)
        usage_error("--columns is for the tsv and json formats, not %s", format->name);
    if (self->mapq_given && !format->marks_primary)
        usage_error("--mapq is for the sam, bam and paf formats, not %s", format->name);
    settle_columns(self);
    if (format->placement && self->all_vs_all)
        usage_error("--all-vs-all cannot go with the %s format", format->name);
    if (format->all_vs_all)
        settle_identity_matrix(self);
    self->pair.keep_descriptions = report_columns_need_descriptions(&self->columns);
    self->pair.keep_sam_fields = format->maps_reads;
}

/* The other checks, once the inputs have told their alphabet. */
static adiag_status settle_with_scoring(const comparison_options *self,
                                        const adiag_scoring *scoring, adiag_request *settled,
                                        adiag_error *error)
{
    const adiag_scoring_values *values = adiag_scoring_describe(scoring);
    const report_format *format = self->format;
    TRY(adiag_request_settle(&self->pair.request, scoring, self->search, settled, error));
    /* These formats lay the columns along the letters of a target. */
    if (values->genetic_code && (format->targets || format->marks_primary))
        return FAIL(error, ADIAG_ERROR_ARGUMENT,
                    "the %s format cannot hold a translated alignment, of DNA with protein; "
                    "pretty, tsv, json, blast6, fasta and summary can",
                    format->name);
    if (format->dna_only && values->alphabet != ADIAG_ALPHABET_DNA)
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "the %s format is for DNA, and this is protein",
                    format->name);
    if (format->needs_statistics && !values->has_statistics)
        return FAIL(error, ADIAG_ERROR_ARGUMENT,
                    "the %s format needs E-values, and NCBI has none for this scoring (%.300s)",
                    format->name, values->description);
    return ADIAG_OK;
}

/* ---- The run ---- */

static bool is_placed(const comparison_options *options, const adiag_scoring *scoring)
{
    return options->format->placement &&
           adiag_scoring_describe(scoring)->alphabet == ADIAG_ALPHABET_DNA;
}

static void configure(pipeline *stages, const comparison_options *options,
                      const adiag_request *settled, bool compressed)
{
    stages->how = settled->options;
    stages->filter = settled->filter;
    stages->how.filter = &stages->filter;
    stages->how.mapping_quality |= options->search && options->format->marks_primary &&
                                   !options->mapq_given && stages->how.hits != ADIAG_HITS_SPLIT;
    stages->report = (alignment_report){
        .format = options->format,
        .out = stages->run->out,
        .scoring = stages->in.scoring,
        .score_only = stages->how.score_only,
        .compressed = compressed,
        .search = options->search,
        .command_line = command_line,
        .paired = options->paired,
        .columns = options->columns,
        .identity_of = stages->filter.identity_of,
        .mapq = stages->how.mapping_quality && !options->mapq_given ? OWN_MAPPING_QUALITY
                                                                    : options->mapq,
        .read_groups = sequences_read_groups(stages->in.sources[QUERY]),
        .warn = stages->run->warn};
    /* A summary judges what a pair's alignments cover together. */
    if (options->format == &summary_report && stages->how.hits != ADIAG_HITS_BEST) {
        stages->report.min_coverage = stages->filter.min_coverage;
        stages->report.min_target_coverage = stages->filter.min_target_coverage;
        stages->filter.min_coverage = stages->filter.min_target_coverage = 0;
    }
    stages->request = options->common.quiet ? NULL : &options->pair.request;
}

static adiag_status prepare(pipeline *stages, const comparison_options *options, invocation *work,
                            adiag_error *error)
{
    const report_format *format = options->format;
    const bool compressed = format->bgzf || is_gzip_path(options->common.output);
    work->format = format->name;
    work->compressed = compressed;
    TRY(invocation_start(work, &options->common, options->pair.paths, PAIR_PATHS, error));
    if (compressed || format->binary)
        TRY(expect_binary_output(work, compressed ? "compressed output" : format->name, error));
    TRY(open_inputs(work, &stages->in, &options->pair, true, error));
    adiag_request settled;
    TRY(settle_with_scoring(options, stages->in.scoring, &settled, error));
    if (options->parts)
        TRY(sequences_keep_part(stages->in.sources[QUERY], options->part - 1, options->parts,
                                error));
    /* A placement has defaults of its own. */
    const bool placed = is_placed(options, stages->in.scoring);
    configure(stages, options, placed ? &options->pair.request : &settled, compressed);
    return ADIAG_OK;
}

static void advise(pipeline *stages, const comparison_options *options)
{
    const adiag_request *request = &options->pair.request;
    const char *limit = adiag_request_option(request, ADIAG_OPTION_FILTERS);
    adiag_advise_on_request(request, &stages->advice);
    for (size_t kind = 0; kind < ADIAG_ADVICE_KINDS; kind++)
        if (*stages->advice.lines[kind])
            warning("%s", stages->advice.lines[kind]);
    if (options->format == &pretty_report && stages->rows_sent == 0 &&
        stages->report.target_count &&
        (options->search || limit || stages->how.hits != ADIAG_HITS_BEST))
        warning("no alignment passes %s", limit ? limit : "the limit against chance hits");
}

static int run_comparison(syntax *words, comparison_options *options, int argc, char **argv)
{
    adiag_error error;
    parse_comparison(words, options, argc, argv);
    check_arguments(options);
    end_on_mistake(adiag_request_finish(&options->pair.request, &error), &error);
    settle_format(options);
    invocation work = {0};
    pipeline stages = {.run = &work.run};
    adiag_status status = prepare(&stages, options, &work, &error);
    if (status == ADIAG_OK)
        status = pipeline_run(&stages,
                              is_placed(options, stages.in.scoring) ? place_on_targets
                              : options->paired                     ? align_paired
                              : options->all_vs_all                 ? align_all_vs_all
                                                                    : compare_each_with_each,
                              &error);
    if (status == ADIAG_OK)
        advise(&stages, options);
    const int exit_status = invocation_finish(&work, status, &error);
    if (!pipeline_close(&stages))
        _exit(exit_status);
    return exit_status;
}

/* ---- The commands ---- */

static const char align_help[] =
    "Align every query with every target, and show the alignments.\v" INPUT_HELP "Examples:\n"
    "  antidiag align --literal GATTACAGATTACA GATTACGATTACA\n"
    "  antidiag align --preset needle data/examples/hba.fa data/examples/hbb.fa\n"
    "  antidiag align --mode glocal -f sam \\\n"
    "      data/examples/reads.fq data/examples/mt-human.fa\n"
    "  antidiag align -f vcf data/examples/clone.fa data/examples/plasmid.embl\n"
    "  antidiag align --max-differences 3 -f tsv \\\n"
    "      data/examples/primers.fa data/examples/mt-human.fa\n"
    "  antidiag align --split -f summary \\\n"
    "      data/examples/pylori-g27.fa data/examples/pylori-sjm180.fa\n"
    "  antidiag align --all-vs-all -f identity-matrix data/examples/globins.fa";

int run_align(int argc, char **argv)
{
    comparison_options chosen = {0};
    syntax words = {"QUERY TARGET\n--all-vs-all FILE", .help = align_help};
    add_option(&words, "--paired", NULL, take_switch, &chosen.paired,
               "Align record i of QUERY with record i of TARGET only");
    add_option(&words, "--all-vs-all", NULL, take_switch, &chosen.all_vs_all,
               "Align each pair of records in one file, once");
    return run_comparison(&words, &chosen, argc, argv);
}

static const char search_help[] =
    "Find each query's best targets in a database, exactly: no hit is missed.\v" INPUT_HELP
    "Examples:\n"
    "  antidiag search --top 3 data/examples/hba.fa data/examples/globins.fa\n"
    "  antidiag search --max-evalue 1e-5 -f blast6 \\\n"
    "      data/examples/hba.fa data/examples/globins.fa\n"
    "  antidiag search -f paf data/examples/reads.fq data/examples/mt-human.fa";

int run_search(int argc, char **argv)
{
    comparison_options chosen = {.search = true};
    syntax words = {"QUERY DATABASE", .help = search_help};
    add_topic(&words, ADIAG_TOPIC_SEARCH, &chosen.pair);
    return run_comparison(&words, &chosen, argc, argv);
}
