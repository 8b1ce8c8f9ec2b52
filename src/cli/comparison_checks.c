#include "cli/comparison_checks.h"

#include "base/status.h"
#include "cli/messages.h"

#include <string.h>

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
    refuse(adiag_request_hits(request),
           "an identity matrix, which has one alignment for each pair");
    if (adiag_request_filter(request))
        usage_error("%s would leave holes in an identity matrix", adiag_request_filter(request));
    /* needle is the one preset that is end to end already, with free overhangs. */
    const bool needle = scoring->preset && strcmp(scoring->preset, "needle") == 0;
    if (scoring->mode == ADIAG_MODE_DEFAULT && !needle)
        scoring->mode = ADIAG_MODE_GLOBAL;
    request->options.detail = ADIAG_DETAIL_TOTALS;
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
    adiag_error error;
    if (self->column_names)
        end_on_mistake(parse_columns(self->column_names, self->search, &self->columns, &error),
                       &error);
    if (format->all_vs_all)
        settle_identity_matrix(self);
    self->pair.keep_descriptions = report_columns_need_descriptions(&self->columns);
    self->pair.keep_sam_fields = format->maps_reads;
}

void settle_comparison(comparison_options *self)
{
    check_arguments(self);
    adiag_error error;
    end_on_mistake(adiag_request_finish(&self->pair.request, &error), &error);
    settle_format(self);
}

adiag_status settle_with_scoring(const comparison_options *self, const adiag_scoring *scoring,
                                 adiag_request *settled, adiag_error *error)
{
    const adiag_scoring_values *values = adiag_scoring_describe(scoring);
    const report_format *format = self->format;
    TRY(adiag_request_settle(&self->pair.request, scoring, self->search, settled, error));
    if (format->dna_only && values->alphabet != ADIAG_ALPHABET_DNA)
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "the %s format is for DNA, and this is protein",
                    format->name);
    if (format->needs_statistics && !values->has_statistics)
        return FAIL(error, ADIAG_ERROR_ARGUMENT,
                    "the %s format needs E-values, and NCBI has none for this scoring (%.300s)",
                    format->name, values->description);
    return ADIAG_OK;
}
