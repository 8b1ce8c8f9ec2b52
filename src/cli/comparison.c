#include "cli/comparison.h"

#include "base/status.h"
#include "cli/command_line.h"
#include "cli/comparison_checks.h"
#include "cli/invocation.h"
#include "cli/messages.h"

#include <unistd.h>

static void configure(pipeline *stages, const comparison_options *options,
                      const adiag_request *settled, bool compressed)
{
    const adiag_scoring_values *values = adiag_scoring_describe(stages->in.scoring);
    stages->how = settled->options;
    stages->filter = settled->filter;
    stages->how.filter = &stages->filter;
    stages->report =
        (alignment_report){.format = options->format,
                           .out = stages->run->out,
                           .scoring = stages->in.scoring,
                           .score_only = stages->how.score_only,
                           .compressed = compressed,
                           .search = options->search,
                           .command_line = command_line,
                           .paired = options->paired,
                           .columns = options->columns,
                           .identity_of = stages->filter.identity_of,
                           .mapq = options->mapq,
                           .read_groups = sequences_read_groups(stages->in.sources[QUERY]),
                           .warn = stages->run->warn};
    /* A summary judges what a pair's alignments cover together. */
    if (options->format == &summary_report && stages->how.hits != ADIAG_HITS_BEST) {
        stages->report.min_coverage = stages->filter.min_coverage;
        stages->report.min_target_coverage = stages->filter.min_target_coverage;
        stages->filter.min_coverage = stages->filter.min_target_coverage = 0;
    }
    if (options->common.quiet)
        return;
    stages->advice.request = &options->pair.request;
    const bool wild = values->wildcards != ADIAG_WILDCARDS_NONE;
    stages->advice.check_masks[QUERY] = wild && values->wildcards != ADIAG_WILDCARDS_TARGET;
    stages->advice.check_masks[TARGET] = wild && values->wildcards != ADIAG_WILDCARDS_QUERY;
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
    configure(stages, options, &settled, compressed);
    return ADIAG_OK;
}

static void advise(pipeline *stages, const comparison_options *options)
{
    run_advice *advice = &stages->advice;
    const adiag_request *request = &options->pair.request;
    const char *limit = adiag_request_filter(request);
    adiag_advise_on_request(request, advice->top_cut, &advice->found);
    for (size_t kind = 0; kind < ADIAG_ADVICE_KINDS; kind++)
        if (*advice->found.lines[kind])
            warning("%s", advice->found.lines[kind]);
    if (advice->masked.text[0])
        warning("--mask turns the lower-case letters of %s into N, and as a wildcard N matches "
                "every base",
                advice->masked.text);
    if (stages->how.hits != ADIAG_HITS_BEST && options->format == &pretty_report &&
        stages->rows_sent == 0)
        warning("no alignment passes %s", limit ? limit : "the threshold");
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
