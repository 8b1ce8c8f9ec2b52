#include "cli/comparison.h"

#include "base/status.h"
#include "cli/command_line.h"
#include "cli/comparison_checks.h"
#include "cli/invocation.h"
#include "cli/messages.h"

#include <unistd.h>

static void configure(pipeline *stages, const comparison_options *options, bool compressed)
{
    const adiag_scoring_values *values = adiag_scoring_describe(stages->in.scoring);
    stages->how = options->how;
    stages->how.filter = &stages->filter;
    stages->report =
        (alignment_report){.format = options->format,
                           .out = stages->run->out,
                           .scoring = stages->in.scoring,
                           .score_only = options->how.score_only,
                           .compressed = compressed,
                           .search = options->search,
                           .command_line = command_line(),
                           .columns = options->columns,
                           .identity_of = stages->filter.identity_of,
                           .mapq = options->mapq,
                           .read_groups = sequences_read_groups(stages->in.sources[QUERY]),
                           .warn = stages->run->warn};
    if (values->alphabet != ADIAG_ALPHABET_DNA)
        return;
    if (options->search && options->how.strand == ADIAG_STRAND_DEFAULT)
        stages->how.strand = ADIAG_STRAND_BOTH; /* in the calls that trace its hits too */
    if (options->common.quiet)
        return;
    const bool wild = values->wildcards != ADIAG_WILDCARDS_NONE;
    stages->advice.check_codes = !wild;
    stages->advice.check_masks[QUERY] = wild && values->wildcards != ADIAG_WILDCARDS_TARGET;
    stages->advice.check_masks[TARGET] = wild && values->wildcards != ADIAG_WILDCARDS_QUERY;
    stages->advice.check_strand = options->how.strand == ADIAG_STRAND_DEFAULT && !options->search &&
                                  options->how.hits == ADIAG_HITS_BEST;
}

static adiag_status prepare(pipeline *stages, const comparison_options *options, invocation *work,
                            adiag_error *error)
{
    const report_format *format = options->format;
    const bool compressed = format->bgzf || is_gzip_path(options->common.output);
    TRY(invocation_start(work, &options->common, options->pair.paths, PAIR_PATHS, error));
    work->format = format->name;
    work->compressed = compressed;
    if (compressed || format->binary)
        TRY(expect_binary_output(work, compressed ? "compressed output" : format->name, error));
    TRY(open_inputs(work, &stages->in, &options->pair, true, error));
    TRY(settle_with_scoring(options, stages->in.scoring, &stages->filter, error));
    if (options->parts)
        TRY(sequences_keep_part(stages->in.sources[QUERY], options->part - 1, options->parts,
                                error));
    configure(stages, options, compressed);
    return ADIAG_OK;
}

static void advise_on_strand(const run_advice *advice)
{
    const char *query = advice->strand_pair[QUERY].text, *target = advice->strand_pair[TARGET].text;
    if (isnan(advice->strand.reverse))
        warning("%s is more like %s on the reverse strand; try --strand both", query, target);
    else
        warning("%s scores higher against %s on the reverse strand (%.12g, not %.12g); try "
                "--strand both",
                query, target, advice->strand.reverse, advice->strand.forward);
}

static void advise_on_circles(const inputs *files)
{
    const adiag_mode mode = adiag_scoring_describe(files->scoring)->mode;
    const char *record = files->circular[files->circular[TARGET].text[0] ? TARGET : QUERY].text;
    if (record[0] && (mode == ADIAG_MODE_LOCAL || mode == ADIAG_MODE_GLOCAL))
        warning("%s is marked circular; --circular lets an alignment cross the target's origin",
                record);
}

static void advise(const pipeline *stages, const comparison_options *options)
{
    const run_advice *advice = &stages->advice;
    const char *limit = given_filter(options) ? given_filter(options) : "the threshold";
    if (advice->strand.found)
        advise_on_strand(advice);
    if (advice->has_codes)
        warning("%s has ambiguity codes, which count as mismatches; --wildcards %s lets each match "
                "the bases that it stands for",
                advice->coded.text, advice->coded_side == QUERY ? "query" : "target");
    if (advice->masked.text[0])
        warning("--mask turns the lower-case letters of %s into N, and as a wildcard N matches "
                "every base",
                advice->masked.text);
    if (options->how.hits != ADIAG_HITS_BEST && options->format == &pretty_report &&
        stages->rows_sent == 0)
        warning("no alignment passes %s", limit);
    if (options->how.topology != ADIAG_CIRCULAR && !options->pair.regions[TARGET])
        advise_on_circles(&stages->in);
    if (advice->top_cut && !options->given.top && (given_filter(options) || options->all_hits))
        warning("more targets pass %s than the %zu shown for a query; --top all shows every one",
                limit, options->how.top);
}

int run_comparison(comparison_options *options, pipeline_driver drive)
{
    settle_comparison(options);
    invocation work = {0};
    pipeline stages = {.run = &work.run};
    adiag_error error;
    adiag_status status = prepare(&stages, options, &work, &error);
    if (status == ADIAG_OK)
        status = pipeline_run(&stages, drive, &error);
    if (status == ADIAG_OK)
        advise(&stages, options);
    const int exit_status = invocation_finish(&work, status, &error);
    if (!pipeline_close(&stages))
        _exit(exit_status);
    return exit_status;
}
