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

static const char *hits_option(const comparison_options *self)
{
    return self->given.max_differences ? "--max-differences"
           : self->all_hits            ? "--all-hits"
           : self->split               ? "--split"
                                       : NULL;
}

static const char *filter_on_columns(const adiag_filter *filter)
{
    return filter->min_identity > 0   ? "--min-identity"
           : filter->min_coverage > 0 ? "--min-coverage"
                                      : NULL;
}

const char *given_filter(const comparison_options *self)
{
    return self->given.max_differences       ? "--max-differences"
           : !isnan(self->filter.min_score)  ? "--min-score"
           : !isnan(self->filter.max_evalue) ? "--max-evalue"
                                             : filter_on_columns(&self->filter);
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

static bool sets_scores(const adiag_scoring_options *scoring)
{
    return scoring->matrix || !isnan(scoring->match) || !isnan(scoring->mismatch) ||
           !isnan(scoring->gap_open) || !isnan(scoring->gap_extend) ||
           (scoring->preset && strcmp(scoring->preset, "edit") != 0);
}

static void expand_max_differences(comparison_options *self)
{
    adiag_scoring_options *scoring = &self->pair.scoring;
    const bool other_mode = scoring->free_ends || (scoring->mode != ADIAG_MODE_DEFAULT &&
                                                   scoring->mode != ADIAG_MODE_GLOCAL);
    refuse("--max-differences", self->split                       ? "--split"
                                : !isnan(self->filter.min_score)  ? "--min-score"
                                : !isnan(self->filter.max_evalue) ? "--max-evalue"
                                : other_mode                      ? "a mode but glocal"
                                : sets_scores(scoring) ? "other scores, since it counts edits"
                                                       : NULL);
    const adiag_wildcards wildcards = scoring->wildcards;
    adiag_allow_differences(self->max_differences, scoring, &self->how, &self->filter);
    if (self->pair.wildcards_given)
        scoring->wildcards = wildcards;
}

static void settle_hits(comparison_options *self)
{
    self->how.hits = self->all_hits ? ADIAG_HITS_ALL
                     : self->split  ? ADIAG_HITS_SPLIT
                                    : ADIAG_HITS_BEST;
    if (self->split)
        refuse("--split", self->all_hits ? "--all-hits" : self->given.top ? "--top" : NULL);
    if (self->given.max_differences)
        expand_max_differences(self);
    if (!isnan(self->filter.max_drop) && !hits_option(self))
        usage_error("--max-drop needs --all-hits or --split");
    if (self->how.score_only)
        refuse("--score-only",
               hits_option(self) ? hits_option(self) : filter_on_columns(&self->filter));
}

static void settle_identity_matrix(comparison_options *self)
{
    adiag_scoring_options *scoring = &self->pair.scoring;
    if (!self->all_vs_all)
        usage_error("the identity-matrix format needs align --all-vs-all");
    refuse(hits_option(self), "an identity matrix, which has one alignment for each pair");
    if (given_filter(self))
        usage_error("%s would leave holes in an identity matrix", given_filter(self));
    /* needle is the one preset that is end to end already, with free overhangs. */
    const bool needle = scoring->preset && strcmp(scoring->preset, "needle") == 0;
    if (scoring->mode == ADIAG_MODE_DEFAULT && !needle)
        scoring->mode = ADIAG_MODE_GLOBAL;
    self->how.detail = ADIAG_DETAIL_TOTALS;
}

static void settle_format(comparison_options *self)
{
    if (!self->format)
        self->format = report_format_of_path(self->common.output);
    if (!self->format)
        self->format = self->search || self->how.score_only || self->column_names ? &tsv_report
                                                                                  : &pretty_report;
    const report_format *format = self->format;
    if (self->how.score_only && !format->allows_score_only)
        usage_error("--score-only cannot go with the %s format, which needs the alignment",
                    format->name);
    if (self->column_names && !format->has_columns)
        usage_error("--columns is for the tsv and json formats, not %s", format->name);
    if (self->given.mapq && !format->marks_primary)
        usage_error("--mapq is for the sam, bam and paf formats, not %s", format->name);
    adiag_error error;
    if (self->column_names &&
        parse_columns(self->column_names, self->search, &self->columns, &error) != ADIAG_OK)
        usage_error("%s", error.message);
    if (format->all_vs_all)
        settle_identity_matrix(self);
    self->pair.keep_descriptions = report_columns_need_descriptions(&self->columns);
    self->pair.keep_sam_fields = format->maps_reads;
}

static void warn_of_fraction(const char *option, double percent)
{
    if (percent > 0 && percent < 1)
        warning("%s is in percent, so %.10g lets nearly all pass; did you mean %.10g?", option,
                percent, 100 * percent);
}

void settle_comparison(comparison_options *self)
{
    check_arguments(self);
    settle_hits(self);
    settle_format(self);
    warn_of_fraction("--min-identity", self->filter.min_identity);
    warn_of_fraction("--min-coverage", self->filter.min_coverage);
}

/* ---- With the scoring ---- */

static adiag_status check_mode(const comparison_options *self, adiag_mode mode, adiag_error *error)
{
    const char *name = adiag_mode_name((size_t)mode - ADIAG_MODE_LOCAL);
    const bool circular = self->how.topology == ADIAG_CIRCULAR;
    if (mode == ADIAG_MODE_LOCAL)
        return ADIAG_OK;
    if (self->split || !isnan(self->filter.max_drop))
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "%s is for the local mode, not %s",
                    self->split ? "--split" : "--max-drop", name);
    if (mode != ADIAG_MODE_GLOCAL && (self->all_hits || circular))
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "%s is for the local and glocal modes, not %s",
                    circular ? "--circular" : "--all-hits", name);
    return ADIAG_OK;
}

static adiag_status check_statistics(const comparison_options *self,
                                     const adiag_scoring_values *values, adiag_error *error)
{
    if (values->has_statistics)
        return ADIAG_OK;
    const bool filtered = !isnan(self->filter.max_evalue);
    if (filtered || self->format->needs_statistics)
        return FAIL(error, ADIAG_ERROR_ARGUMENT,
                    "%s needs E-values, and NCBI has none for this scoring (%.300s)",
                    filtered ? "--max-evalue" : "the blast6 format", values->description);
    if (hits_option(self) && isnan(self->filter.min_score))
        return FAIL(error, ADIAG_ERROR_ARGUMENT,
                    "%s needs --min-score, since this scoring has no E-values (%.300s)",
                    hits_option(self), values->description);
    return ADIAG_OK;
}

adiag_status settle_with_scoring(const comparison_options *self, const adiag_scoring *scoring,
                                 adiag_filter *filter, adiag_error *error)
{
    const adiag_scoring_values *values = adiag_scoring_describe(scoring);
    const bool dna = values->alphabet == ADIAG_ALPHABET_DNA;
    if (!dna && (self->how.strand == ADIAG_STRAND_REVERSE || self->how.strand == ADIAG_STRAND_BOTH))
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "--strand is for DNA, and this is protein");
    if (!dna && self->format->dna_only)
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "the %s format is for DNA, and this is protein",
                    self->format->name);
    TRY(check_mode(self, values->mode, error));
    TRY(check_statistics(self, values, error));

    adiag_filter wanted = self->filter;
    if (!self->given.identity_of && self->format->identity_follows_preset)
        wanted.identity_of = values->identity_of;
    adiag_align_options how = self->how;
    how.filter = &wanted;
    *filter = wanted;
    return adiag_check_options(scoring, &how, filter, error);
}
