#include "api/options.h"

#include "api/arguments.h"
#include "base/numbers.h"
#include "core/filter.h"
#include "core/recurrence.h"

#include <string.h>

static const double default_max_evalue = 0.001;
enum { DEFAULT_DROP_MATCHES = 200 };

static adiag_status settle_strand(call *self, adiag_error *error)
{
    adiag_strand *strand = &self->options.strand;
    const bool dna = self->scoring->values.alphabet == ADIAG_ALPHABET_DNA;
    if ((unsigned)*strand > ADIAG_STRAND_DEFAULT)
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "unknown strand");
    if (*strand == ADIAG_STRAND_DEFAULT)
        *strand = dna && (self->searching || self->options.hits != ADIAG_HITS_BEST)
                      ? ADIAG_STRAND_BOTH
                      : ADIAG_STRAND_FORWARD;
    if (*strand != ADIAG_STRAND_FORWARD && !dna)
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "only DNA has a reverse strand");
    return ADIAG_OK;
}

static adiag_status check_mode(const call *self, adiag_error *error)
{
    const scoring_scheme *scheme = &self->scoring->scheme;
    if (self->options.hits == ADIAG_HITS_SPLIT && !scheme->local)
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "split alignment needs the local mode");
    if (self->options.hits == ADIAG_HITS_ALL && !scheme->local && !is_glocal(scheme))
        return FAIL(error, ADIAG_ERROR_ARGUMENT,
                    "finding all hits needs the local or the glocal mode");
    if (self->options.topology == ADIAG_CIRCULAR && !scheme->local && !is_glocal(scheme))
        return FAIL(error, ADIAG_ERROR_ARGUMENT,
                    "a circular target needs the local or the glocal mode");
    return ADIAG_OK;
}

static bool is_percentage(double number)
{
    return isnan(number) || (number >= 0 && number <= 100);
}

static adiag_status check_filter(const call *self, adiag_error *error)
{
    const adiag_filter *filter = &self->filter;
    if (filter->max_evalue < 0 || filter->max_drop < 0)
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "the highest %s cannot be negative",
                    filter->max_drop < 0 ? "drop" : "E-value");
    if (!is_percentage(filter->min_identity) || !is_percentage(filter->min_coverage))
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "identity and coverage go from 0 to 100 percent");
    if ((unsigned)filter->identity_of > ADIAG_IDENTITY_OF_SHORTER)
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "unknown kind of identity");
    if (filter->database_letters && !filter->database_sequences)
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "the database has letters but no sequences");
    if (!isnan(filter->max_evalue) && !self->scoring->values.has_statistics)
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "there are no E-values for this scoring (%.300s)",
                    self->scoring->values.description);
    if (self->options.score_only && limits_columns(filter))
        return FAIL(error, ADIAG_ERROR_ARGUMENT,
                    "scores alone cannot be filtered by identity or coverage");
    return ADIAG_OK;
}

static adiag_status settle_several_hits(call *self, adiag_error *error)
{
    const adiag_scoring *scoring = self->scoring;
    adiag_filter *filter = &self->filter;
    if (self->options.score_only)
        return FAIL(error, ADIAG_ERROR_ARGUMENT,
                    "several hits of a pair cannot be found by scores alone");
    if (!limits_score(filter) && !scoring->values.has_statistics)
        return FAIL(
            error, ADIAG_ERROR_ARGUMENT,
            "several hits of a pair need a lowest score, since there are no E-values for this "
            "scoring (%.300s)",
            scoring->values.description);
    if (!limits_score(filter))
        filter->max_evalue = default_max_evalue;
    if (isnan(filter->max_drop))
        filter->max_drop = DEFAULT_DROP_MATCHES * unscaled(scoring, scoring->scheme.highest);
    return ADIAG_OK;
}

adiag_status settle_options(call *self, const adiag_align_options *options, adiag_error *error)
{
    adiag_align_options *chosen = &self->options;
    *chosen = (adiag_align_options)ADIAG_ALIGN_OPTIONS_INIT;
    self->filter = (adiag_filter)ADIAG_FILTER_INIT;
    TRY(adopt_options(chosen, options, "adiag_align_options", error));
    TRY(adopt_options(&self->filter, chosen->filter, "adiag_filter", error));
    if ((unsigned)chosen->hits > ADIAG_HITS_SPLIT || (unsigned)chosen->topology > ADIAG_CIRCULAR ||
        (unsigned)chosen->detail > ADIAG_DETAIL_TOTALS)
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "unknown hits, topology or detail");
    if (self->searching && chosen->top == 0)
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "a search must keep at least one hit a query");
    if (self->searching)
        self->filter.min_score = fmax(self->filter.min_score, chosen->min_score);
    /* Labelling and cutting walk the columns in their order. */
    if (self->scoring->values.wildcards || chosen->hits != ADIAG_HITS_BEST)
        chosen->detail = ADIAG_DETAIL_CIGAR;
    TRY(settle_strand(self, error));
    TRY(check_mode(self, error));
    TRY(check_filter(self, error));
    return chosen->hits == ADIAG_HITS_BEST ? ADIAG_OK : settle_several_hits(self, error);
}

adiag_status adiag_check_options(const adiag_scoring *scoring, const adiag_align_options *options,
                                 adiag_filter *settled, adiag_error *error)
{
    TRY(require(scoring, "the scoring", error));
    if (settled && settled->size < sizeof settled->size)
        return FAIL(error, ADIAG_ERROR_ARGUMENT,
                    "adiag_filter has no size: start it from its _INIT macro");
    call self = {.scoring = scoring, .searching = true};
    TRY(settle_options(&self, options, error));
    if (settled) {
        self.filter.size = settled->size;
        memcpy(settled, &self.filter, MIN(settled->size, sizeof self.filter));
    }
    return ADIAG_OK;
}

void adiag_allow_differences(unsigned most, adiag_scoring_options *scoring,
                             adiag_align_options *options, adiag_filter *filter)
{
    scoring->preset = "edit";
    scoring->mode = ADIAG_MODE_GLOCAL;
    scoring->wildcards = ADIAG_WILDCARDS_QUERY;
    options->hits = ADIAG_HITS_ALL;
    filter->min_score = 0.0 - most;
}
