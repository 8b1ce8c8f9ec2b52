#include "api/options.h"

#include "base/numbers.h"
#include "base/status.h"
#include "core/filter.h"
#include "core/recurrence.h"

#include <string.h>

/* The limit against chance hits. The percentage keeps primers and peptides. */
static const double default_max_evalue = 0.001, enough_of_perfect = 80;

/* Refuses two options together. Either is NULL if it is not in use. */
static adiag_status refuse(const char *option, const char *other, adiag_error *error)
{
    return option && other
               ? FAIL(error, ADIAG_ERROR_ARGUMENT, "%s cannot go with %s", option, other)
               : ADIAG_OK;
}

static const char *hits_name(adiag_hits hits)
{
    return hits == ADIAG_HITS_ALL ? "--all-hits" : hits == ADIAG_HITS_SPLIT ? "--split" : NULL;
}

static adiag_status refuse_mode(const char *option, const char *modes, const adiag_scoring *scoring,
                                adiag_error *error)
{
    return FAIL(error, ADIAG_ERROR_ARGUMENT, "%s is for the %s, not %s", option, modes,
                mode_names[scoring->values.mode - ADIAG_MODE_LOCAL]);
}

/* ---- The options of every call ---- */

static adiag_status settle_strand(call *self, adiag_error *error)
{
    adiag_strand *strand = &self->options.strand;
    const bool dna = self->scoring->values.alphabet == ADIAG_ALPHABET_DNA;
    if ((unsigned)*strand > ADIAG_STRAND_DEFAULT)
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "unknown strand");
    const bool left_open = *strand >= ADIAG_STRAND_AUTO;
    if (self->translated) {
        *strand = left_open ? ADIAG_STRAND_BOTH : *strand;
        return ADIAG_OK;
    }
    if (left_open && dna && (self->searching || has_several_hits(self)))
        *strand = ADIAG_STRAND_BOTH;
    else if (left_open &&
             (!dna || (*strand == ADIAG_STRAND_DEFAULT && self->scoring->keeps_strand)))
        *strand = ADIAG_STRAND_FORWARD;
    else if (left_open) /* without a lambda, nothing tells what chance can do */
        *strand = self->scoring->lambda > 0 ? ADIAG_STRAND_AUTO : ADIAG_STRAND_BOTH;
    if (*strand != ADIAG_STRAND_FORWARD && !dna)
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "--strand is for DNA, and this is protein");
    return ADIAG_OK;
}

static adiag_status check_mode(const call *self, adiag_error *error)
{
    const scoring_scheme *scheme = &self->scoring->scheme;
    if (self->options.hits == ADIAG_HITS_SPLIT && !scheme->local)
        return refuse_mode("--split", "local mode", self->scoring, error);
    const char *option =
        self->options.topology == ADIAG_CIRCULAR ? "--circular" : hits_name(self->options.hits);
    if (option && !has_places(scheme))
        return refuse_mode(option, "local and glocal modes", self->scoring, error);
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
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "%s cannot be negative",
                    filter->max_drop < 0 ? "--max-drop" : "--max-evalue");
    if (!is_percentage(filter->min_identity) || !is_percentage(filter->min_coverage) ||
        !is_percentage(filter->min_target_coverage))
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "identity and coverage go from 0 to 100 percent");
    if ((unsigned)filter->identity_of > ADIAG_IDENTITY_OF_SHORTER)
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "unknown kind of identity");
    if (filter->database_letters && !filter->database_sequences)
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "the database has letters but no sequences");
    if (isfinite(filter->max_evalue) && !self->scoring->values.has_statistics &&
        !(filter->enough_of_perfect > 0 && self->scoring->lambda > 0))
        return FAIL(error, ADIAG_ERROR_ARGUMENT,
                    "--max-evalue needs E-values, and NCBI has none for this scoring (%.300s)",
                    self->scoring->values.description);
    double percent = 0;
    if (self->options.score_only && limits_columns(filter))
        return refuse("--score-only", percent_in_use(filter, INFINITY, &percent), error);
    return ADIAG_OK;
}

static adiag_status check_sites(const call *self, adiag_error *error)
{
    const adiag_align_options *options = &self->options;
    const adiag_scoring *scoring = self->scoring;
    if (options->sites && ((unsigned)options->sites > ADIAG_SITES_MISMATCHES ||
                           options->hits != ADIAG_HITS_ALL || !(self->filter.min_score <= 0) ||
                           edit_costs_of(&scoring->scheme).unit != 1 || scoring->scale != 1))
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "sites need what adiag_allow_differences sets");
    if (*options->pam && !options->sites)
        return FAIL(error, ADIAG_ERROR_ARGUMENT,
                    "--pam needs --max-differences or --max-mismatches");
    if (*options->pam && scoring->values.alphabet != ADIAG_ALPHABET_DNA)
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "--pam is for DNA, and this is protein");
    for (size_t at = 0; options->pam[at]; at++)
        if (at + 1 == sizeof options->pam ||
            !canonical_letter(ADIAG_ALPHABET_DNA, options->pam[at]))
            return FAIL(error, ADIAG_ERROR_ARGUMENT, "--pam: letter %zu is not one of DNA", at + 1);
    return ADIAG_OK;
}

static adiag_status settle_several_hits(call *self, adiag_error *error)
{
    const adiag_scoring *scoring = self->scoring;
    adiag_filter *filter = &self->filter;
    const char *option = hits_name(self->options.hits);
    if (self->options.score_only)
        return refuse("--score-only", option, error);
    if (!limits_score(filter) && isnan(filter->max_evalue))
        return FAIL(error, ADIAG_ERROR_ARGUMENT,
                    "%s needs --min-score, since nothing tells a hit from chance under this "
                    "scoring (%.300s)",
                    option, scoring->values.description);
    return ADIAG_OK;
}

/* Where the mode lets a few letters pass for an alignment. A whole protein may score below 0 and
 * still be related. */
static bool may_be_chance(const call *self)
{
    const scoring_scheme *scheme = &self->scoring->scheme;
    if (is_glocal(scheme))
        return self->scoring->values.alphabet == ADIAG_ALPHABET_DNA ||
               (self->translated && limits_columns(&self->filter));
    return scheme->local ||
           (may_be_empty(scheme) && self->filter.identity_of == ADIAG_IDENTITY_OF_ALIGNMENT);
}

/* What a user who sets no limit, or no `top`, must get. Settled options come out as they went in.
 */
static void settle_what_passes(call *self)
{
    const adiag_scoring *scoring = self->scoring;
    adiag_align_options *chosen = &self->options;
    adiag_filter *filter = &self->filter;
    const bool dna = scoring->values.sides != ADIAG_ALPHABET_PROTEIN;
    const bool filtered =
        limits_score(filter) || limits_columns(filter) || chosen->hits == ADIAG_HITS_ALL;
    if (isnan(filter->min_score) && isnan(filter->max_evalue) && scoring->lambda > 0 &&
        may_be_chance(self) &&
        (self->searching || chosen->hits != ADIAG_HITS_BEST || limits_columns(filter))) {
        filter->max_evalue = default_max_evalue;
        filter->enough_of_perfect = enough_of_perfect;
    }
    if (chosen->top != ADIAG_TOP_DEFAULT)
        return;
    chosen->top = filtered ? ADIAG_TOP_ALL : DEFAULT_TOP;
    if (filtered && self->searching && dna && chosen->hits == ADIAG_HITS_BEST &&
        !chosen->score_only && limits_score(filter) && has_places(&scoring->scheme))
        chosen->hits = ADIAG_HITS_ALL;
}

adiag_status settle_options(call *self, const adiag_align_options *options, adiag_error *error)
{
    adiag_align_options *chosen = &self->options;
    TRY(REQUIRE_INIT(options, adiag_align_options, error));
    *chosen = options ? *options : (adiag_align_options)ADIAG_ALIGN_OPTIONS_INIT;
    TRY(REQUIRE_INIT(chosen->filter, adiag_filter, error));
    self->filter = chosen->filter ? *chosen->filter : (adiag_filter)ADIAG_FILTER_INIT;
    if ((unsigned)chosen->hits > ADIAG_HITS_SPLIT || (unsigned)chosen->topology > ADIAG_CIRCULAR ||
        (unsigned)chosen->detail > ADIAG_DETAIL_TOTALS)
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "unknown hits, topology or detail");
    if (self->filter.identity_of == ADIAG_IDENTITY_OF_DEFAULT)
        self->filter.identity_of = self->scoring->values.identity_of;
    if (!has_places(&self->scoring->scheme))
        chosen->circular = NULL;
    self->translated = self->scoring->values.genetic_code != 0;
    settle_what_passes(self);
    chosen->mapping_quality &=
        self->searching && chosen->hits != ADIAG_HITS_SPLIT && !chosen->score_only;
    if (chosen->mapping_quality && self->translated)
        return refuse("a mapping quality", "DNA against protein", error);
    /* Labelling and cutting walk the columns in their order. */
    if (self->scoring->values.wildcards || reads_columns_in_order(self->scoring, &self->filter) ||
        has_several_hits(self) || chosen->mapping_quality)
        chosen->detail = ADIAG_DETAIL_CIGAR;
    TRY(settle_strand(self, error));
    TRY(check_mode(self, error));
    TRY(check_filter(self, error));
    TRY(check_sites(self, error));
    return has_several_hits(self) ? settle_several_hits(self, error) : ADIAG_OK;
}

void adiag_allow_differences(unsigned most, adiag_scoring_options *scoring,
                             adiag_align_options *options, adiag_filter *filter)
{
    scoring->preset = "edit";
    scoring->mode = ADIAG_MODE_GLOCAL;
    scoring->wildcards = ADIAG_WILDCARDS_AUTO;
    options->hits = ADIAG_HITS_ALL;
    options->sites = ADIAG_SITES_DIFFERENCES;
    filter->min_score = 0.0 - most;
}

/* ---- Requests, which also know what the user gave ---- */

static const char *const contradictions[][2] = {
    {"--split", "--all-hits"},
    {"--mapping-quality", "--split"},
    {"--mapping-quality", "--score-only"},
    {"--linear", "--circular"},
    {"--max-differences", "--max-mismatches"},
};

static adiag_status expand_sites(adiag_request *self, const char *option, adiag_error *error)
{
    static const char *const others[] = {"--split", "--min-score", "--max-evalue"};
    for (size_t index = 0; index < COUNT_OF(others); index++)
        TRY(refuse(option, if_given(self, others[index]), error));
    TRY(refuse(if_given(self, "--score-only"), option, error));
    adiag_scoring_options *scoring = &self->scoring;
    if (scoring->free_ends ||
        (scoring->mode != ADIAG_MODE_DEFAULT && scoring->mode != ADIAG_MODE_GLOCAL))
        return refuse(option, "a mode but glocal", error);
    if (scoring->matrix || !isnan(scoring->match) || !isnan(scoring->mismatch) ||
        !isnan(scoring->gap_open) || !isnan(scoring->gap_extend) ||
        (scoring->preset && strcmp(scoring->preset, "edit") != 0))
        return refuse(option, "other scores, since it counts edits", error);
    const adiag_wildcards wildcards = scoring->wildcards;
    adiag_allow_differences((unsigned)self->max_differences, scoring, &self->options,
                            &self->filter);
    if (if_given(self, "--max-mismatches"))
        self->options.sites = ADIAG_SITES_MISMATCHES;
    if (if_given(self, "--wildcards"))
        scoring->wildcards = wildcards;
    return ADIAG_OK;
}

adiag_status adiag_request_finish(adiag_request *request, adiag_error *error)
{
    for (size_t index = 0; index < COUNT_OF(contradictions); index++)
        TRY(refuse(if_given(request, contradictions[index][0]),
                   if_given(request, contradictions[index][1]), error));
    const char *sites = if_given(request, "--max-mismatches")
                            ? "--max-mismatches"
                            : if_given(request, "--max-differences");
    return sites ? expand_sites(request, sites, error) : ADIAG_OK;
}

adiag_status adiag_request_settle(const adiag_request *request, const adiag_scoring *scoring,
                                  bool searching, adiag_request *settled, adiag_error *error)
{
    adiag_align_options options = request->options;
    options.filter = &request->filter;
    if (searching && options.hits == ADIAG_HITS_SPLIT && options.top != ADIAG_TOP_DEFAULT)
        return refuse("--split", "--top", error);
    if (!isnan(request->filter.max_drop) && options.hits == ADIAG_HITS_BEST)
        return FAIL(error, ADIAG_ERROR_ARGUMENT, "--max-drop needs --all-hits or --split");
    if (!isnan(request->filter.max_drop) && !scoring->scheme.local)
        return refuse_mode("--max-drop", "local mode", scoring, error);
    if (if_given(request, "--genetic-code") && !scoring->values.genetic_code)
        return FAIL(error, ADIAG_ERROR_ARGUMENT,
                    "--genetic-code is for DNA against protein, and both are read as %s (if that "
                    "is wrong, set --alphabet to dna-protein or protein-dna)",
                    scoring->values.alphabet == ADIAG_ALPHABET_DNA ? "DNA" : "protein");
    call self = {.scoring = scoring, .searching = searching};
    TRY(settle_options(&self, &options, error));
    *settled = *request;
    settled->filter = self.filter;
    settled->options = self.options;
    settled->options.filter = &settled->filter;
    return ADIAG_OK;
}
