/* antidiag align and antidiag search, which compare two sets of sequences: their options, the
 * checks of those, and the run of the pipeline with the driver that each needs. */
#include "cli/command_line.h"
#include "pipeline/pipeline.h"

#include <string.h>

#define INPUT_HELP                                                                                 \
    "Inputs are FASTA, FASTQ, GenBank, EMBL, ABIF, SAM or BAM, plain or under gzip, xz, bzip2 or " \
    "zstd; - is standard input.\n\n"

/* Most options go straight to the pipeline's inputs and its report. */
typedef struct comparison {
    invocation work;
    pipeline stages;
    bool all_vs_all;
    uint32_t part, parts;     /* of the queries, from 1; 0 for all of them */
    const char *column_names; /* NULL: the default */
    bool mapq_given;
} comparison;

/* ---- The options ---- */

static const char *format_name(size_t index)
{
    return report_format_at(index) ? report_format_at(index)->name : NULL;
}

static void take_part(const char *option, const char *value, void *field)
{
    comparison *self = field;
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
    comparison *self = field;
    self->stages.report.mapq = (int)parse_count(option, value, 0, UNKNOWN_MAPPING_QUALITY);
    self->mapq_given = true;
}

static void parse_comparison(syntax *words, comparison *self, int argc, char **argv)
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
    add_heading(words, ADIAG_TOPIC_FINDING, "What to find:");
    add_topic(words, ADIAG_TOPIC_FINDING, &self->stages.in);
    add_option(words, "--part", "K/N", take_part, self,
               "Only the K-th of N runs of queries; the parts' rows, in order, are those of one "
               "whole run");
    add_heading(words, ADIAG_TOPIC_FILTER, "Filters:");
    add_topic(words, ADIAG_TOPIC_FILTER, &self->stages.in);
    add_heading(words, ADIAG_TOPIC_OUTPUT, "Output:");
    add_topic(words, ADIAG_TOPIC_OUTPUT, &self->stages.in);
    add_option(words, "--format", "FORMAT", take_format, &self->stages.report.format, formats);
    add_letter(words, 'f');
    add_option(words, "--columns", "LIST", take_text, &self->column_names, columns);
    add_option(words, "--mapq", "N", take_mapq, self,
               "One mapping quality for all of sam, bam or paf. By default search gives 0 to 60, "
               "and align and --split 255, for unknown");
    parse_pair_command(words, &self->stages.in, &self->work, argc, argv);
}

/* ---- What the files and formats need of the other options ---- */

/* Refuses two options together. Either is NULL if it was not given. */
static void refuse(const char *option, const char *other)
{
    if (option && other)
        usage_error("%s cannot go with %s", option, other);
}

static void check_arguments(const comparison *self)
{
    const alignment_report *report = &self->stages.report;
    const inputs *pair = &self->stages.in;
    if (self->parts)
        refuse("--part", report->paired ? "--paired" : self->all_vs_all ? "--all-vs-all" : NULL);
    if (!self->all_vs_all) {
        if (!pair->arguments[TARGET])
            usage_error("%s", report->search
                                  ? "search needs QUERY and DATABASE; see 'antidiag search --help'"
                                  : "align needs QUERY and TARGET; see 'antidiag align --help'");
        return;
    }
    refuse("--all-vs-all", report->paired                                  ? "--paired"
                           : pair->literal                                 ? "--literal"
                           : pair->regions[QUERY] || pair->regions[TARGET] ? "a region"
                                                                           : NULL);
    if (!pair->arguments[QUERY] || pair->arguments[TARGET])
        usage_error("--all-vs-all needs exactly one file");
}

static void settle_identity_matrix(comparison *self)
{
    adiag_request *request = &self->stages.in.request;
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
static void settle_columns(comparison *self)
{
    alignment_report *report = &self->stages.report;
    adiag_align_options *options = &self->stages.in.request.options;
    if (!self->column_names && options->mapping_quality && report->format->has_columns)
        self->column_names = "+mapq";
    if (self->column_names)
        OR_QUIT(parse_columns(self->column_names, report->search, &report->columns, &error));
    if (!has_column(&report->columns, COLUMN_MAPQ))
        return;
    if (!report->search || options->score_only || options->hits == ADIAG_HITS_SPLIT)
        usage_error("the column mapq is for search, without --split or --score-only");
    options->mapping_quality = true;
}

static void settle_format(comparison *self)
{
    alignment_report *report = &self->stages.report;
    const bool score_only = self->stages.in.request.options.score_only;
    if (!report->format)
        report->format = report_format_of_path(self->work.output);
    if (!report->format)
        report->format =
            report->search || score_only || self->column_names ? &tsv_report : &pretty_report;
    const report_format *format = report->format;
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
    self->stages.in.keep_descriptions = report_columns_need_descriptions(&report->columns);
    self->stages.in.keep_sam_fields = format->maps_reads;
}

/* The other checks, once the inputs have told their alphabet. */
static void check_format(const report_format *format, const adiag_scoring_values *values)
{
    /* These formats lay the columns along the letters of a target. */
    if (values->genetic_code && (format->targets || format->marks_primary))
        usage_error("the %s format cannot hold a translated alignment, of DNA with protein; "
                    "pretty, tsv, json, blast6, fasta and summary can",
                    format->name);
    if (format->dna_only && values->alphabet != ADIAG_ALPHABET_DNA)
        usage_error("the %s format is for DNA, and this is protein", format->name);
    if (format->needs_statistics && !values->has_statistics)
        usage_error("the %s format needs E-values, and NCBI has none for this scoring (%.300s)",
                    format->name, values->description);
}

/* ---- The run ---- */

static void configure(comparison *self, const adiag_request *settled)
{
    pipeline *stages = &self->stages;
    alignment_report *report = &stages->report;
    stages->run = &self->work;
    stages->how = settled->options;
    stages->filter = settled->filter;
    stages->how.filter = &stages->filter;
    stages->how.mapping_quality |= report->search && report->format->marks_primary &&
                                   !self->mapq_given && stages->how.hits != ADIAG_HITS_SPLIT;
    if (!self->mapq_given)
        report->mapq = stages->how.mapping_quality ? OWN_MAPPING_QUALITY : UNKNOWN_MAPPING_QUALITY;
    report->out = &self->work.out;
    report->scoring = stages->in.scoring;
    report->score_only = stages->how.score_only;
    report->command_line = command_line;
    report->identity_of = stages->filter.identity_of;
    report->read_groups = sequences_read_groups(stages->in.sources[QUERY]);
    report->warn = warning_callback;
    /* A summary judges what a pair's alignments cover together. */
    if (report->format == &summary_report && stages->how.hits != ADIAG_HITS_BEST) {
        report->min_coverage = stages->filter.min_coverage;
        report->min_target_coverage = stages->filter.min_target_coverage;
        stages->filter.min_coverage = stages->filter.min_target_coverage = 0;
    }
}

static void advise(pipeline *stages)
{
    const alignment_report *report = &stages->report;
    const char *limit = adiag_request_option(&stages->in.request, ADIAG_OPTION_FILTERS);
    adiag_advise_on_request(&stages->in.request, &stages->advice);
    for (size_t kind = 0; kind < ADIAG_ADVICE_KINDS; kind++)
        if (*stages->advice.lines[kind])
            warning("%s", stages->advice.lines[kind]);
    if (report->format == &pretty_report && stages->writer.rows_sent == 0 &&
        (report->search || limit || stages->how.hits != ADIAG_HITS_BEST))
        warning("no alignment passes %s", limit ? limit : "the limit against chance hits");
}

static void run_comparison(syntax *words, comparison *self, int argc, char **argv)
{
    invocation *work = &self->work;
    inputs *in = &self->stages.in;
    alignment_report *report = &self->stages.report;
    parse_comparison(words, self, argc, argv);
    check_arguments(self);
    OR_QUIT(adiag_request_finish(&in->request, &error));
    settle_format(self);

    const report_format *format = report->format;
    work->format = format->name;
    work->compressed = report->compressed = format->bgzf || is_gzip_path(work->output);
    invocation_start(work, in->paths, PAIR_PATHS);
    if (work->compressed || format->binary)
        expect_binary_output(work, work->compressed ? "compressed output" : format->name);
    inputs_open(in, work, true);
    adiag_request settled;
    OR_QUIT(adiag_request_settle(&in->request, in->scoring, report->search, &settled, &error));
    const adiag_scoring_values *values = adiag_scoring_describe(in->scoring);
    check_format(format, values);
    if (self->parts)
        OR_QUIT(sequences_keep_part(in->sources[QUERY], self->part - 1, self->parts, &error));

    /* A placement has defaults of its own. */
    const bool placed = format->placement && values->alphabet == ADIAG_ALPHABET_DNA;
    configure(self, placed ? &in->request : &settled);
    pipeline_run(&self->stages, placed             ? place_on_targets
                                : report->paired   ? align_paired
                                : self->all_vs_all ? align_all_vs_all
                                                   : compare_each_with_each);
    advise(&self->stages);
    inputs_close(in);
    invocation_finish(work);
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

void run_align(int argc, char **argv)
{
    comparison chosen = {0};
    syntax words = {"QUERY TARGET\n--all-vs-all FILE", .help = align_help};
    add_option(&words, "--paired", NULL, take_switch, &chosen.stages.report.paired,
               "Align record i of QUERY with record i of TARGET only");
    add_option(&words, "--all-vs-all", NULL, take_switch, &chosen.all_vs_all,
               "Align each pair of records in one file, once");
    run_comparison(&words, &chosen, argc, argv);
}

static const char search_help[] =
    "Find each query's best targets in a database, exactly: no hit is missed.\v" INPUT_HELP
    "Examples:\n"
    "  antidiag search --top 3 data/examples/hba.fa data/examples/globins.fa\n"
    "  antidiag search --max-evalue 1e-5 -f blast6 \\\n"
    "      data/examples/hba.fa data/examples/globins.fa\n"
    "  antidiag search -f paf data/examples/reads.fq data/examples/mt-human.fa";

void run_search(int argc, char **argv)
{
    comparison chosen = {.stages.report.search = true};
    syntax words = {"QUERY DATABASE", .help = search_help};
    add_topic(&words, ADIAG_TOPIC_SEARCH, &chosen.stages.in);
    run_comparison(&words, &chosen, argc, argv);
}
